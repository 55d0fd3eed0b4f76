// The board of the page: the stones, and all that is marked on its empty points.

import { byId, field, svg } from "./dom.js";
import { Goban } from "./goban.js";
import { on, view } from "./session.js";
import { say, scoreText } from "./text.js";

/** @import { Analysis, Point, Score, View } from "./messages.js" */

/** A move that gives up more of the win rate than this is drawn as a poor one. */
const POOR = 0.08;

export const goban = new Goban(byId("board"));

/** What the other parts of the page have put on the board. */
export const overlay = {
  /** @type {Analysis["lines"]} */
  lines: [],
  /** The line that is pointed at. @type {Point[]} */
  preview: [],
};

/** The room on a point is too small for a percent sign. @param {Score} score */
const shortScore = (score) => scoreText(score).replace("%", "");

/** @type {(point: Point, text: string) => SVGElement} */
const tag = (point, text) => goban.at(point, "tag", svg("text", { x: 3.6, y: -3.8 }, [...text].slice(0, 3).join("")));

/**
 * The moves of the file and of the book, and over them the engine's. A label that loses its place
 * to a win rate moves to the corner.
 * @param {View} shown
 */
function studyMarks({ study, book, side, retry, excluded = [], position }) {
  if (!study || retry) return [];
  /** @type {Map<Point, SVGElement>} */
  const marks = new Map();
  /** @type {Map<Point, string>} */
  const labels = new Map();
  for (const { move } of study.children) {
    if (move) marks.set(move, goban.at(move, `child ${side}`, svg("circle", { r: 1.7 })));
  }
  for (const { point, mark, label, score } of book?.moves ?? []) {
    const own = label ?? mark;
    if (own) labels.set(point, own);
    marks.set(point, goban.badge(point, "book", score ? shortScore(score) : (own ?? "")));
  }
  const scored = new Set(book?.moves.filter(({ score }) => score).map(({ point }) => point));
  position.stones.forEach(({ point }) => scored.add(point));
  for (const { point, text } of study.labels) {
    labels.set(point, text);
    if (!scored.has(point)) marks.set(point, goban.badge(point, "label", text));
  }
  overlay.lines.forEach(({ moves: [point], score }, rank) => {
    const kind = overlay.lines[0].score.winRate - score.winRate > POOR ? "poor" : "candidate";
    marks.set(point, goban.badge(point, `rate ${rank ? kind : "best"}`, shortScore(score)));
    scored.add(point);
  });
  excluded.forEach((point) => marks.set(point, goban.cross(point, "excluded")));
  const tags = [...labels].filter(([point]) => scored.has(point)).map(([point, text]) => tag(point, text));
  return [...marks.values(), ...tags];
}

/** @param {View} shown */
function playMarks({ play }) {
  if (!play) return [];
  const hinted = play.hint.flatMap((action) => action.match(/[a-z]\d+$/) ?? []);
  return [
    ...play.task.offers.map((point, index) => goban.stone({ point, side: "black", number: index + 1 }, "offer")),
    ...hinted.map((point) => goban.at(point, "badge best hint", svg("circle", { r: 2.6 }))),
  ];
}

/** @param {View} shown */
function threatMarks({ position }) {
  return position.threats.map(({ point, side, kind }) => {
    const d = side === "black" ? "M-3.6 1.5h3.4l-1.7 -3z" : "M.2 1.5h3.4l-1.7 -3z";
    return goban.at(point, `threat ${side}`, svg("path", { d }), svg("title", {}, say("threat", { side: say(side), kind: say(kind) })));
  });
}

export function drawTable() {
  const shown = view();
  const { position, play, ending, side } = shown;
  const isPreview = overlay.preview.length > 0;
  const isNumbered = field("numbers").checked && !isPreview;
  const allowed = (!ending && play?.seats[play.actor].person && play.task.allowed) || [];
  const stones = position.stones.map((stone) =>
    goban.stone(isNumbered ? stone : { ...stone, number: null }, stone.point === position.last ? "last" : ""));
  const marks = isPreview ? goban.line(overlay.preview, side) : [
    ...(field("threats").checked ? threatMarks(shown) : []),
    ...studyMarks(shown),
    ...playMarks(shown),
    ...position.fouls.map(({ point, kind }) => goban.cross(point, "foul", say("foul", { kind: say(kind) }))),
  ];
  const square = () => svg("rect", { x: -5, y: -5, width: 10, height: 10 });
  goban.show([...allowed.map((point) => goban.at(point, "allowed", square())), ...stones, ...marks]);
}

on("view", ({ position }) => goban.resize(position.size));
for (const id of ["numbers", "threats"]) byId(id).addEventListener("change", drawTable);
