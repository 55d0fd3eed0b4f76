// The page that `kagetsu review --html` writes. It needs no session: its games are in it.

import { button, byId, field, fill, html, onClick, svg } from "./dom.js";
import { Goban, opponent } from "./goban.js";
import { drawGraph, plyUnder } from "./graph.js";
import { SIGNS, conclusion, marks, playerName, remarks, winAfter } from "./remarks.js";
import { moveName, openingName, percent, say, translatePage } from "./text.js";

/** @import { Player, Point, Review, Side } from "./messages.js" */
/** @typedef {{ name: string, from: number, side: Side, line: Point[], fouls?: Point[] }} Detour */

/** @type {{ games: Review[], players: Player[] }} */
const { games, players } = JSON.parse(byId("data").textContent ?? "");
const goban = new Goban(byId("board"));

let review = games[0];
let ply = 0;
/** The line that is shown instead of the game. @type {(Detour & { shown: number }) | null} */
let detour = null;

/** @param {Review} game */
const pairing = (game) => say("versus", { black: playerName(game, "black"), white: playerName(game, "white") });

function drawBoard() {
  const { moves, set_up } = review;
  const setUp = /** @type {const} */ (["black", "white"]).flatMap((side) => set_up[side].map((point) => goban.stone({ point, side })));
  const played = moves.slice(0, detour?.from ?? ply).flatMap(({ move: point, side, number, foul }) => {
    if (!point) return [];
    const stone = goban.stone({ point, side, number: detour || foul ? null : number }, !detour && number === ply ? "last" : "");
    return foul ? [stone, goban.cross(point, "foul")] : [stone];
  });
  const better = detour ? [] : (moves[ply - 1]?.better.slice(0, 1) ?? []);
  const fouls = detour ? (detour.shown === detour.line.length && detour.fouls) || [] : (moves[ply - 1] ?? set_up).fouls;
  goban.resize(review.size);
  goban.show([
    ...setUp,
    ...played,
    ...(detour ? goban.line(detour.line.slice(0, detour.shown), detour.side) : []),
    ...better.map((point) => goban.at(point, "badge best", svg("circle", { r: 3 }))),
    ...fouls.map((point) => goban.cross(point, "foul")),
  ]);
}

/** The better line in place of the last move, and the forced win after it. @returns {Detour[]} */
function detours() {
  const [last, win] = [review.moves[ply - 1], winAfter(review, ply)];
  const side = last ? opponent(last.side) : review.set_up.side;
  const instead = last?.better.length
    ? [{ name: say("better", { moves: last.better[0] }), from: ply - 1, side: last.side, line: last.better, fouls: last.win?.fouls }]
    : [];
  return win ? [...instead, { ...win, name: say("forced-win", { side: say(side), mode: say(win.mode) }), from: ply, side }] : instead;
}

function status() {
  if (detour) return say("line-at", { name: detour.name, shown: detour.shown, count: detour.line.length });
  const last = review.moves[ply - 1];
  const made = last?.foul ? say("foul", { kind: say(last.foul) }) : last?.threat && say(last.threat.split(" (")[0]);
  const rate = ply < review.opening_moves ? say("the-opening") : say("black-rate", { rate: percent(review.black_win_rates[ply]) });
  return [last ? `${ply}. ${say(last.side)} ${moveName(last.move)}` : say("the-start"), made, rate].filter(Boolean).join(" · ");
}

function draw() {
  const marked = new Map(marks(review).map(({ number, mark }) => [number, mark]));
  byId("status").textContent = status();
  byId("comment").textContent = (review.moves[ply - 1] ?? review).comment;
  fill(byId("remark"), remarks(review, ply).map((text) => html("p", {}, text)));
  fill(byId("lines"), detours().map(({ name }, index) =>
    button(name, () => toggle(detours()[index]), { "aria-current": name === detour?.name, "data-key": name })));
  fill(byId("moves"), review.moves.map(({ number, move, judged }) => {
    const mark = marked.get(number);
    const attributes = { class: mark ? `marked ${mark}` : !judged && "unjudged", "aria-current": number === ply, "data-key": number };
    return button(`${number}. ${moveName(move)}${mark ? SIGNS[mark] : ""}`, () => go(number), attributes);
  }));
  drawBoard();
  drawGraph(byId("graph"), review, ply);
}

/** @param {number} number */
function go(number) {
  [ply, detour] = [Math.min(Math.max(number, 0), review.moves.length), null];
  draw();
}

/** @param {number} count */
function advance(count) {
  if (!detour) return go(ply + count);
  detour.shown = Math.min(detour.shown + count, detour.line.length);
  if (detour.shown < 1) detour = null;
  draw();
}

/** @param {Detour | undefined} line */
function toggle(line) {
  detour = line && line.name !== detour?.name ? { ...line, shown: line.line.length } : null;
  draw();
}

/** @param {Review} game */
function choose(game) {
  review = game;
  const { rule, size, procedure, opening, winner } = game;
  document.title = byId("title").textContent = pairing(game);
  const facts = [say(rule), size, procedure, opening && openingName(opening), winner && say("won", { side: say(winner) })];
  byId("caption").textContent = [...facts, conclusion(game)].filter(Boolean).join(" · ");
  byId("legend").hidden = rule !== "renju";
  go(game.losing_move ?? game.moves.length);
}

const ACTIONS = {
  first: () => go(0),
  back: () => advance(-1),
  forward: () => advance(1),
  last: () => go(review.moves.length),
  mistake: () => go((marks(review).find(({ number }) => number > ply) ?? marks(review)[0])?.number ?? ply),
};
/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  home: ACTIONS.first, arrowleft: ACTIONS.back, arrowright: ACTIONS.forward, end: ACTIONS.last,
  m: ACTIONS.mistake, b: () => toggle(detours()[0]), escape: () => go(ply),
};

translatePage();
Object.entries(ACTIONS).forEach(([id, action]) => onClick(id, action));
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
byId("board").addEventListener("click", ({ offsetX }) => advance(offsetX < 0.35 * byId("board").clientWidth ? -1 : 1));
byId("graph").addEventListener("click", (event) => go(plyUnder(event, review)));
byId("games").addEventListener("change", () => choose(games[Number(field("games").value)]));
byId("games").hidden = games.length === 1;
fill(byId("games"), games.map((game, value) => html("option", { value }, `${say("game-number", { number: game.game })}: ${pairing(game)}`)));
fill(byId("players"), players.map((it) => {
  const cells = [it.name, it.games, it.choices, (100 * it.mean_loss).toFixed(1), it.mistakes, it.blunders, it.missed_wins, it.losing_moves];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, String(cell))));
}));
choose(games[0]);
