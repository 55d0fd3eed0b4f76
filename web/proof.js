// Why it wins: solving the position, and then seeing any defence refuted.

import { button, byId, fill, html } from "./dom.js";
import { opponent } from "./goban.js";
import { on, send } from "./session.js";
import { moveName, number, say } from "./text.js";

/** @import { View } from "./messages.js" */

/** @param {View} shown */
function content({ task, proof, ending }) {
  const solve = button(say("solve"), () => send({ type: "solve" }), { class: "primary", disabled: Boolean(ending), "data-key": "solve" });
  const end = (/** @type {string} */ key) => button(say(key), () => send({ type: "cancel" }), { "data-key": "solve" });
  if (task === "solve") return [html("progress"), end("cancel")];
  if (!proof?.win) return [html("p", { class: !proof && "quiet" }, say(proof ? "unproven" : "solve-about")), solve];
  const [side, plies] = proof.win;
  const winner = say(side);
  return [
    html("p", { class: "good" }, say("proven", { winner, plies })),
    proof.answer && !ending && html("p", {}, say("refuted", { winner, point: proof.answer[0], plies: proof.answer[1] })),
    html("p", { class: "quiet" }, say("try-defence", { loser: say(opponent(side)) })),
    end("done"),
  ];
}

on("view", (shown) => {
  if (shown.task !== "solve") byId("solving").textContent = "";
  fill(byId("proof"), content(shown));
});
on("solving", ({ proven, left, line }) => {
  const counts = say("solving", { proven: number(proven), left: number(left) });
  byId("solving").textContent = [counts, line.slice(0, 9).map(moveName).join(" ")].filter(Boolean).join(" · ");
});
