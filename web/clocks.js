// The players of a game, with their clocks. The session keeps the time, and these only show it.

import { byId, fill, html } from "./dom.js";
import { on, send, view } from "./session.js";
import { say } from "./text.js";

/** @import { Play } from "./messages.js" */

let shownAt = 0;
let timer = 0;

/** @type {(play: Play, seat: number) => string} */
export function seatName({ seats, level }, seat) {
  if (!seats[seat].person) return say("engine-name", { level });
  return seats.filter(({ person }) => person).length === 1 ? say("you") : say("seat-name", { number: seat + 1 });
}

/** @param {number} ms */
function clockText(ms) {
  const seconds = Math.ceil(Math.max(ms, 0) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function tick() {
  const { play, ending } = view();
  clearTimeout(timer);
  if (!play) return;
  const isRunning = (/** @type {number} */ seat) => seat === play.actor && !ending;
  const left = play.seats.map(({ ms }, seat) => (ms !== null && isRunning(seat) ? ms - (performance.now() - shownAt) : ms));
  fill(byId("seats"), play.seats.map(({ side }, seat) => {
    const ms = left[seat];
    return html("div", { class: "seat", "aria-current": isRunning(seat) },
      html("span", { class: `chip ${side}`, role: "img", "aria-label": say(side) }), seatName(play, seat),
      ms !== null && html("time", {}, clockText(ms)));
  }));
  const own = left[play.actor];
  if (own === null || ending) return;
  if (own <= 0) send({ type: "flag" });
  else timer = window.setTimeout(tick, Math.min(own + 1, 200));
}

on("view", () => {
  shownAt = performance.now();
  tick();
});
on("closed", () => clearTimeout(timer));
