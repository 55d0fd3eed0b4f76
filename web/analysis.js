// The engine's lines: listed, drawn on the board, and shown there when they are pointed at.

import { button, byId, field, fill, html, onClick } from "./dom.js";
import { on, send, view } from "./session.js";
import { drawTable, overlay } from "./table.js";
import { number, percent, say, scoreText } from "./text.js";

/** @import { Analysis } from "./messages.js" */

const LINES = 5;
const MOST_MOVES = 16;
/** The first depths come far quicker than anyone reads, and drawing each would delay the next stone. */
const REDRAW_MS = 100;

/** @type {Analysis | null} */
let analysis = null;
/** Which line is pointed at, and how many of its moves. @type {[number, number] | null} */
let pointed = null;
let timer = 0;

/** @param {[number, number] | null} place */
function point(place) {
  pointed = place;
  overlay.preview = (place && analysis?.lines[place[0]]?.moves.slice(0, place[1])) ?? [];
  drawTable();
}

/** How many moves of its line an event's target stands for. @param {Event} event */
const countAt = ({ target }) => Number(/** @type {HTMLElement} */ (target).dataset.count ?? 0);

// The rows stay while their content changes, so that they keep the pointer and the focus.
const rows = Array.from({ length: LINES }, (_, rank) => {
  const row = html("button", { class: "flat", hidden: true }, html("b"), ...Array.from({ length: MOST_MOVES }, (_unused, index) => html("span", { "data-count": index + 1 })));
  row.addEventListener("pointerover", (event) => point([rank, countAt(event) || MOST_MOVES]));
  row.addEventListener("focus", () => point([rank, MOST_MOVES]));
  for (const type of ["pointerleave", "blur"]) row.addEventListener(type, () => point(null));
  row.addEventListener("click", (event) => {
    const moves = analysis?.lines[rank]?.moves.slice(0, countAt(event) || 1) ?? [];
    point(null);
    send({ type: "line", ply: view().study?.ply ?? 0, moves });
  });
  return byId("lines").appendChild(row);
});

function status() {
  const { task, ending, retry } = view();
  if (analysis) return say("depth", { depth: analysis.depth, nodes: number(analysis.nodes) });
  if (ending || retry) return "";
  return say(!field("engine").checked ? "engine-off" : task ? "engine-busy" : "thinking");
}

function drawBar() {
  const { side, ending } = view();
  const own = analysis?.lines[0].score.winRate;
  const decided = ending && (ending.winner ? Number(ending.winner === "black") : 0.5);
  const rate = own === undefined ? decided : side === "black" ? own : 1 - own;
  byId("bar").style.opacity = rate === null ? "0.3" : "1";
  if (rate === null) return;
  /** @type {HTMLElement} */ (byId("bar").firstElementChild).style.width = percent(rate);
  byId("bar").setAttribute("aria-label", say("black-rate", { rate: percent(rate) }));
}

function draw() {
  clearTimeout(timer);
  timer = 0;
  overlay.lines = analysis?.lines ?? [];
  rows.forEach((row, rank) => {
    const line = overlay.lines[rank];
    const texts = line ? [scoreText(line.score), ...line.moves] : [];
    [...row.children].forEach((cell, index) => fill(cell, [texts[index]]));
    row.hidden = !line;
  });
  byId("depth").textContent = status();
  byId("deeper").hidden = !analysis?.done || analysis.lines[0].score.plies !== null;
  drawBar();
  point(analysis && pointed);
}

on("view", ({ order, excluded = [] }) => {
  if (analysis?.order !== order) analysis = null;
  const chips = excluded.map((it) => button(`${it} ×`, () => send({ type: "exclude", point: it }), { "data-key": it }));
  fill(byId("excluded"), chips.length ? [html("span", { class: "quiet" }, say("ruled-out")), ...chips] : []);
  draw();
});
on("analysis", (message) => {
  analysis = message;
  timer ||= window.setTimeout(draw, REDRAW_MS);
});

export const attend = () => send({ type: "attend", analyses: field("engine").checked });

byId("engine").addEventListener("change", attend);
onClick("deeper", () => send({ type: "deeper" }));
