// The line of moves, with the alternatives to each, and stepping along it.

import { button, byId, field, fill, html, onClick } from "./dom.js";
import { SIGNS, marks } from "./remarks.js";
import { on, send } from "./session.js";
import { moveName, say } from "./text.js";

/** @import { Child, Study } from "./messages.js" */

/** No game is longer. */
const END = 1000;

/** For how many moves the line is the game that was reviewed. @param {Study} study */
export function reviewedLength({ line, review }) {
  const differs = line.findIndex(({ taken }, index) => taken.move !== review?.moves[index]?.move);
  return differs < 0 ? line.length : differs;
}

/** @param {Child} child */
function name({ move, label, marked, commented }) {
  const signs = [label && [...label].slice(0, 6).join(""), marked && "★", commented && "✎"].filter(Boolean).join(" ");
  return [moveName(move), signs && html("sup", {}, signs)];
}

/** @param {Study} study */
function items(study) {
  const known = study.review ? marks(study.review).filter(({ number }) => number <= reviewedLength(study)) : [];
  const marked = new Map(known.map(({ number, mark }) => [number, mark]));
  return study.line.flatMap(({ taken, others, more }, ply) => {
    const mark = marked.get(ply + 1);
    const content = [html("small", {}, String(ply + 1)), ...name(taken), mark && SIGNS[mark]];
    const own = button(content, () => send({ type: "go", ply: ply + 1 }), {
      class: `flat move ${mark ? `marked ${mark}` : ""}`, "aria-current": ply + 1 === study.ply, "data-key": `move-${ply}`,
    });
    const alternatives = others.map((child) =>
      button(name(child), () => send({ type: "branch", ply, rank: child.rank }), { class: "flat", "data-key": `move-${ply}`, "data-rank": child.rank }));
    const rest = more > 0 && html("span", {}, say("more", { count: more }));
    return [own, others.length > 0 && html("span", { class: "others" }, ...alternatives, rest)];
  });
}

on("view", ({ study }) => {
  if (!study) return;
  const list = byId("moves");
  fill(list, study.line.length ? items(study) : [html("p", { class: "quiet" }, say("no-moves"))]);
  // Only the list scrolls, so that the board stays in sight on a phone.
  const top = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"))?.offsetTop ?? 0;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - list.clientHeight / 2;
  field("promote").disabled = study.isMain;
  field("delete").disabled = study.ply === 0;
  field("undo").disabled = !study.canUndo;
});

onClick("first", () => send({ type: "go", ply: 0 }));
onClick("back", () => send({ type: "step", by: -1 }));
onClick("forward", () => send({ type: "step", by: 1 }));
onClick("last", () => send({ type: "go", ply: END }));
for (const type of /** @type {const} */ (["promote", "delete", "undo"])) onClick(type, () => send({ type }));
