// A game in progress: what is to be done now and why, and what has been done.

import { seatName } from "./clocks.js";
import { button, byId, field, fill, html, onClick } from "./dom.js";
import { on, send } from "./session.js";
import { actionText, say } from "./text.js";

/** @import { Play, Request, View } from "./messages.js" */

/** How the procedure or the three-colour game goes. @type {(rule: string, procedure: string | null) => string} */
export function about(rule, procedure) {
  if (procedure) return say(`about-${procedure === "swap" ? "swap3" : procedure}`);
  if (rule.startsWith("red")) return say("about-red");
  return ["equal-turns", "three-player"].includes(rule) ? say(`about-${rule}`) : "";
}

/** @type {(key: string, request: Request, kind?: string) => HTMLElement} */
const choice = (key, request, kind) => button(say(key), () => send(request), { class: kind, "data-key": key });

/** @param {Play} play */
function task(play) {
  const { ways, stone, red } = play.task;
  const steps = ways.map(({ step, count }, index) => {
    const text = say(`way-${step}`, { number: play.number, stone: say(stone), count });
    return html("p", {}, index ? say("or", { text }) : text);
  });
  const due = red && html("p", { class: "quiet" }, say("red-due", { ...red, side: say(red.owner), number: play.number }));
  const hint = play.hint.length > 0 && html("p", { class: "good" }, say("hinted", { actions: play.hint.map(actionText).join(", ") }));
  return [...steps, due, hint];
}

/**
 * @param {View} shown
 * @param {Play} play
 * @param {(step: string) => boolean} may
 */
function choices({ ending, task: waiting }, play, may) {
  const isOwn = !ending && play.seats[play.actor].person;
  return [
    may("swap") && choice("swap", { type: "act", action: "swap" }, "primary"),
    may("swap") && choice("stay", { type: "act", action: "stay" }, "primary"),
    may("stop") && choice("stop", { type: "act", action: "stay" }, "primary"),
    isOwn && (waiting ? choice("cancel", { type: "cancel" }) : choice("hint", { type: "hint" })),
    play.canUndo && choice("take-back", { type: "undo" }),
    isOwn && choice("resign", { type: "resign" }),
    play.canStudy && choice("study-game", { type: "study" }, ending ? "primary" : undefined),
  ];
}

on("view", (shown) => {
  const { play, ending, rule } = shown;
  if (!play) return;
  const isOwn = !ending && play.seats[play.actor].person;
  const may = (/** @type {string} */ step) => isOwn && play.task.ways.some((way) => way.step === step);
  const isThinking = !ending && (!isOwn || shown.task !== null);
  fill(byId("task"), [...(isOwn ? task(play) : []), isThinking && html("progress", { "aria-label": say("thinking") })]);
  fill(byId("choices"), choices(shown, play, may));
  byId("declaring").hidden = !may("declare");
  field("count").max = String(play.task.ways.find(({ step }) => step === "declare")?.count ?? "");
  byId("red-choice").hidden = !(isOwn && play.task.mayPlaceRed);
  field("red").checked &&= !byId("red-choice").hidden;
  byId("about").textContent = about(rule, play.procedure);
  fill(byId("turns"), play.turns.map(({ seat, side, actions }) => {
    const text = actions.length ? actions.map(actionText).join(", ") : say("resign");
    // Under a procedure, a player places both colours and may change theirs.
    const name = !play.procedure ? say(side) : play.seats[seat].person ? seatName(play, seat) : "Kagetsu";
    return html("span", {}, html("small", {}, name), text);
  }));
  byId("turns").scrollTop = byId("turns").scrollHeight;
  byId("history").hidden = !play.turns.length && !byId("about").textContent;
});

onClick("declare", () => {
  if (field("count").reportValidity()) send({ type: "act", action: `declare:${field("count").value}` });
});
