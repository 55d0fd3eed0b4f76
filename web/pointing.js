// Choosing a point, by mouse, finger or keys, and what the chosen tool does with it.

import { byId, field, onClick, svg } from "./dom.js";
import { coordinates, opponent } from "./goban.js";
import { editLabel } from "./notes.js";
import { on, send, view } from "./session.js";
import { goban } from "./table.js";
import { say } from "./text.js";

/** @import { Point } from "./messages.js" */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const board = byId("board");
const pointer = board.appendChild(svg("g"));
/** Where the keys are. @type {Point | null} */
let cursor = null;

const tool = () => (view().study ? field("tool").value : "play");
const stoneOn = (/** @type {Point} */ point) => view().position.stones.find((stone) => stone.point === point);

/** @param {Point} point */
function use(point) {
  const chosen = tool();
  if (view().play?.task.mayPlaceRed && field("red").checked) send({ type: "act", action: `red:${point}` });
  else if (chosen === "play") send({ type: "point", point });
  else if (chosen === "exclude") send({ type: "exclude", point });
  else if (chosen === "label") editLabel(point);
  else send({ type: "set-up", point, colour: chosen === "erase" || stoneOn(point)?.side === chosen ? null : chosen });
}

/** @param {Point | null} point */
function showGhost(point) {
  const { play, side, ending } = view();
  const colour = { play: ending ? null : (play?.task.stone ?? side), black: "black", white: "white" }[tool()];
  const isWanted = point && colour && !stoneOn(point) && (!play || play.seats[play.actor].person);
  const body = svg("circle", { r: 4.6, fill: `url(#${colour}-stone)` });
  pointer.replaceChildren(...(isWanted ? [goban.at(point, "ghost", body)] : []));
}

/** @param {Point | null} point */
function moveCursor(point) {
  cursor = point;
  pointer.replaceChildren(...(point ? [goban.at(point, "cursor", svg("rect", { x: -5, y: -5, width: 10, height: 10, rx: 1.5 }))] : []));
  const stone = point && stoneOn(point);
  byId("spoken").textContent = stone ? `${point} ${say(stone.side)}` : point;
}

// A click leaves the focus off the board, so that the arrows go on stepping through the game.
board.addEventListener("mousedown", (event) => {
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
});
board.addEventListener("click", (event) => {
  const point = goban.pointUnder(event);
  if (point) use(point);
});
board.addEventListener("contextmenu", (event) => {
  const point = goban.pointUnder(event);
  if (!point || !view().study) return;
  event.preventDefault();
  send({ type: "exclude", point });
});
board.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && !cursor) showGhost(goban.pointUnder(event));
});
board.addEventListener("pointerleave", () => moveCursor(cursor));
board.addEventListener("focus", () => moveCursor(view().position.last ?? goban.pointAt(goban.width >> 1, goban.height >> 1)));
board.addEventListener("blur", () => moveCursor(null));
board.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (!cursor || !(arrow || ["Enter", " ", "Escape"].includes(event.key))) return;
  event.preventDefault();
  const [column, row] = coordinates(cursor);
  if (arrow) moveCursor(goban.pointAt(column + arrow[0], row + arrow[1]) ?? cursor);
  else if (event.key === "Escape") board.blur();
  else use(cursor);
});

byId("typed").addEventListener("keydown", ({ key }) => {
  const point = field("typed").value.trim();
  if (key !== "Enter" || !point) return;
  send({ type: "point", point: point === say("pass") ? "pass" : point });
  field("typed").value = "";
});

function showTool() {
  byId("other-side").hidden = !["black", "white", "erase"].includes(tool());
}

byId("tool").addEventListener("change", showTool);
onClick("other-side", () => send({ type: "side", colour: opponent(view().side) }));
onClick("pass", () => send({ type: "point", point: "pass" }));
onClick("rotate", () => send({ type: "turn", turning: "rotate" }));
onClick("mirror", () => send({ type: "turn", turning: "mirror" }));
on("view", () => {
  moveCursor(cursor);
  showTool();
});
