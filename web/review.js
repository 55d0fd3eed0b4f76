// The review of a line: its graph, its mistakes, and a second try at each.

import { button, byId, fill, html } from "./dom.js";
import { drawGraph, plyUnder } from "./graph.js";
import { reviewedLength } from "./moves.js";
import { SIGNS, conclusion, marks, remarks } from "./remarks.js";
import { on, send, view } from "./session.js";
import { moveName, percent, say } from "./text.js";

/** @import { Review, View } from "./messages.js" */

/** @type {(number: number, key: string) => HTMLElement} */
const tryAgain = (number, key) => button(say("try-again"), () => send({ type: "retry", number }), { "data-key": key, "data-number": number });

/**
 * @param {Review} review
 * @param {NonNullable<View["retry"]>} retry
 * @param {boolean} isRating
 */
function secondTry(review, { number, winRate, isGood }, isRating) {
  const { side, better } = review.moves[number - 1];
  const showAnswer = () => {
    send({ type: "reviewed", ply: number - 1 });
    send({ type: "line", ply: number - 1, moves: better });
    send({ type: "go", ply: number });
  };
  const rate = percent(winRate ?? 0);
  return [
    html("p", {}, say("retry", { side: say(side), number })),
    isRating && html("progress"),
    winRate !== null && html("p", { class: isGood ? "good" : "bad" }, say(isGood ? "retry-good" : "retry-bad", { rate })),
    html("div", { class: "row" },
      winRate !== null && !isGood && tryAgain(number, "again"),
      button(say("show-answer"), showAnswer, { "data-key": "answer", "data-moves": better.join() }),
      button(say(winRate === null ? "cancel" : "done"), () => send({ type: "cancel" }), { "data-key": "end" })),
  ];
}

/**
 * @param {View} shown
 * @param {number | null} ply Of the reviewed game, if the position is one of its own.
 */
function verdict({ study, task, retry }, ply) {
  const start = (/** @type {string} */ key, /** @type {string} */ kind) =>
    button(say(key), () => send({ type: "review" }), { class: kind, disabled: !study?.line.length, "data-key": "review" });
  if (task === "review") return [button(say("cancel"), () => send({ type: "cancel" }), { "data-key": "review" })];
  if (!study?.review) return [html("p", { class: "quiet" }, say("review-about")), start("review-start", "primary")];
  if (retry) return secondTry(study.review, retry, task === "rate");
  return [
    html("div", { class: "row apart" }, html("b", {}, conclusion(study.review)), start("review-again", "flat quiet")),
    ...(ply === null ? [] : remarks(study.review, ply)).map((text) => html("p", {}, text)),
  ];
}

/** @type {(review: Review, ply: number | null) => HTMLElement[]} */
const mistakes = (review, ply) =>
  marks(review).map(({ number, mark }) => {
    const { side, move } = review.moves[number - 1];
    const text = [html("b", { class: `marked ${mark}` }, `${number}. ${moveName(move)}${SIGNS[mark]}`), ` ${say(side)} · ${say(mark)}`];
    const go = button(text, () => send({ type: "reviewed", ply: number }), { class: "flat", "aria-current": number === ply, "data-key": `go-${number}` });
    return html("div", {}, go, number > review.opening_moves && tryAgain(number, `try-${number}`));
  });

on("view", (shown) => {
  const { study, task } = shown;
  const review = task === "review" ? null : study?.review;
  const ply = study && study.ply <= reviewedLength(study) ? study.ply : null;
  byId("graph").toggleAttribute("hidden", !review);
  if (review) drawGraph(byId("graph"), review, ply);
  if (task !== "review") showProgress("", 0);
  byId("reviewing").hidden = task !== "review";
  fill(byId("verdict"), verdict(shown, ply));
  fill(byId("mistakes"), review ? mistakes(review, ply) : []);
});

/** @type {(text: string, share: number) => void} */
function showProgress(text, share) {
  const [label, bar] = byId("reviewing").children;
  label.textContent = text;
  bar.setAttribute("value", String(share));
}

on("reviewing", ({ done, total }) => showProgress(say("reviewing", { done, total }), done / total));
byId("graph").addEventListener("click", (event) => {
  const review = view().study?.review;
  if (review) send({ type: "reviewed", ply: plyUnder(event, review) });
});
