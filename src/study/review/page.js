"use strict";
const byId = (id) => document.getElementById(id);
const { games, players } = JSON.parse(byId("data").textContent);
const SIGNS = { mistake: "?", blunder: "??", "missed-win": "!?", "losing-move": "??" };
const other = (side) => (side === "black" ? "white" : "black");
const capital = (side) => side[0].toUpperCase() + side.slice(1);
const percent = (rate) => `${Math.round(100 * rate)}%`;
const pairing = (game) => game.players.map((player) => player.name).join(" v ");

// The game that is shown.
let review, moves, width, height;
// The number of moves made, and the line that is shown instead of the game, if any.
let ply = 0;
let detour = null;

function shape(parent, name, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return parent.appendChild(element);
}

function button(parent, text, attributes, action) {
  shape(parent, "button", attributes, text).addEventListener("click", action);
}

const place = (point) => ({ cx: 10 * (point.charCodeAt(0) - 96) + 3, cy: 10 * (height - point.slice(1)) + 7 });

function stone(point, side, label, ring) {
  const { cx, cy } = place(point);
  const [fill, ink] = side === "black" ? ["#111", "#fff"] : ["#fff", "#111"];
  const outline = { stroke: ring ?? "#111", "stroke-width": ring ? 1.2 : 0.3 };
  shape(byId("board"), "circle", { cx, cy, r: 4.5, fill, class: "stone", ...outline });
  shape(byId("board"), "text", { x: cx, y: cy + 1.6, "font-size": 4.5, fill: ink }, label);
}

function cross(point) {
  const { cx, cy } = place(point);
  const d = `M${cx - 2.5} ${cy - 2.5}l5 5m0 -5l-5 5`;
  shape(byId("board"), "path", { d, stroke: "#d00", "stroke-width": 1.2, class: "foul" });
}

function drawGrid() {
  const board = byId("board");
  const writing = { "font-size": 4, fill: "#333" };
  board.replaceChildren();
  board.setAttribute("viewBox", `0 0 ${10 * width + 10} ${10 * height + 11}`);
  let d = "";
  for (let column = 0; column < width; column++) {
    const x = 10 * column + 13;
    d += `M${x} 7v${10 * height - 10}`;
    shape(board, "text", { x, y: 10 * height + 7, ...writing }, String.fromCharCode(97 + column));
  }
  for (let row = 0; row < height; row++) {
    d += `M13 ${10 * row + 7}h${10 * width - 10}`;
    shape(board, "text", { x: 4, y: 10 * row + 8.4, ...writing }, height - row);
  }
  shape(board, "path", { d, stroke: "#333", "stroke-width": 0.3 });
}

function drawBoard() {
  drawGrid();
  for (const side of ["black", "white"]) review.set_up[side].forEach((point) => stone(point, side, ""));
  for (const { move, side, number, foul } of moves.slice(0, detour ? detour.from : ply)) {
    if (move) stone(move, side, detour || foul ? "" : number, !detour && number === ply ? "var(--chosen)" : null);
    if (foul) cross(move);
  }
  detour?.line.slice(0, detour.shown).forEach((point, index) => {
    stone(point, index % 2 ? other(detour.side) : detour.side, index + 1, "var(--good)");
  });
  const better = detour ? null : moves[ply - 1]?.better[0];
  if (better) shape(byId("board"), "circle", { ...place(better), r: 3, fill: "var(--good)", class: "better" });
  if (!detour) (moves[ply - 1] ?? review.set_up).fouls.forEach(cross);
  else if (detour.shown === detour.line.length) detour.fouls?.forEach(cross);
}

// The moves that have a mark, their own or that of a step which follows them.
function marked() {
  const markOf = ({ number, mark }) => mark ?? review.steps.find((step) => step.number === number && step.mark)?.mark;
  return moves.map((move) => ({ number: move.number, mark: markOf(move) })).filter((move) => move.mark);
}

function drawGraph() {
  const graph = byId("graph");
  const x = (number) => 8 + (584 * number) / Math.max(moves.length, 1);
  const y = (number) => 124 - 118 * review.black_win_rates[number];
  const curve = review.black_win_rates.map((_, number) => `${x(number)},${y(number)}`);
  graph.replaceChildren();
  shape(graph, "polygon", { points: `0,130 0,${y(0)} ${curve.join(" ")} 600,${y(moves.length)} 600,130`, fill: "#333" });
  shape(graph, "path", { d: "M0 65H600", stroke: "#999", "stroke-dasharray": 4 });
  shape(graph, "path", { d: `M${x(ply)} 0V130`, stroke: "var(--chosen)", "stroke-width": 3 });
  for (const { mark, number } of marked()) {
    shape(graph, "circle", { cx: x(number), cy: y(number), r: 6, class: `marked ${mark}` });
  }
}

// The better line in place of the last move, and the forced win after it.
function detours() {
  const last = moves[ply - 1];
  const win = ply < moves.length ? moves[ply].win : review.last_win;
  const mover = last ? other(last.side) : review.set_up.side;
  return [
    last?.better.length && { name: `Better: ${last.better[0]}`, from: ply - 1, side: last.side, line: last.better, fouls: last.win?.fouls },
    win && { name: `${capital(mover)}'s ${win.mode.toUpperCase()}`, from: ply, side: mover, line: win.line, fouls: win.fouls },
  ].filter(Boolean);
}

function drawSteps() {
  byId("steps").replaceChildren();
  for (const { player, actions, win_rate, remark } of review.steps.filter((step) => step.number === ply)) {
    const text = `${player ?? "Step"}: ${actions.join(" ")} (${percent(win_rate)}). ${remark ?? ""}`;
    shape(byId("steps"), "li", {}, text);
  }
}

function draw() {
  const last = moves[ply - 1];
  const made = last?.foul ? `a foul: ${last.foul}` : last?.threat;
  const what = last ? `${ply}. ${capital(last.side)} ${last.move ?? "passes"}${made ? `, ${made}` : ""}` : "The start";
  const rate = ply < review.opening_moves ? "the opening" : `Black ${percent(review.black_win_rates[ply])}`;
  byId("status").textContent = detour ? `${detour.name}, move ${detour.shown} of ${detour.line.length}` : `${what} · ${rate}`;
  drawSteps();
  // A step's remark stands beside the step.
  const remark = ply > review.opening_moves ? last.remark : last?.judged === false && review.opening_remark;
  byId("remark").textContent = remark || "";
  byId("comment").textContent = (last ?? review).comment;
  byId("lines").replaceChildren();
  for (const line of detours()) {
    button(byId("lines"), line.name, { "aria-current": line.name === detour?.name }, () => toggle(line));
  }
  [...byId("moves").children].forEach((element, index) => element.setAttribute("aria-current", index + 1 === ply));
  drawBoard();
  drawGraph();
}

function go(number) {
  [ply, detour] = [Math.min(Math.max(number, 0), moves.length), null];
  draw();
}

function advance(count) {
  if (!detour) return go(ply + count);
  detour.shown = Math.min(detour.shown + count, detour.line.length);
  if (detour.shown < 1) detour = null;
  draw();
}

function toggle(line) {
  detour = line && line.name !== detour?.name ? { ...line, shown: line.line.length } : null;
  draw();
}

function nextMistake() {
  go((marked().find((move) => move.number > ply) ?? marked()[0])?.number ?? ply);
}

function choose(game) {
  [review, moves] = [game, game.moves];
  [width, height] = game.size.split("x").map(Number);
  const marks = new Map(marked().map(({ number, mark }) => [number, mark]));
  byId("moves").replaceChildren();
  for (const { number, move, judged } of moves) {
    const mark = marks.get(number);
    const kind = mark ? `marked ${mark}` : judged ? "" : "unjudged";
    button(byId("moves"), `${number}. ${move ?? "pass"}${SIGNS[mark] ?? ""}`, { class: kind }, () => go(number));
  }
  const [black, white] = game.players.map((player) => player.name);
  const opening = game.opening && `${game.opening.code} ${game.opening.japanese} (${game.opening.chinese})`;
  document.title = pairing(game);
  byId("title").textContent = black === "Black" ? pairing(game) : `${black} (Black) v ${white} (White)`;
  byId("caption").textContent = [game.rule, game.size, game.procedure, opening, game.result, game.conclusion].filter(Boolean).join(" · ");
  byId("legend").hidden = game.rule !== "renju";
  go(game.losing_move ?? moves.length);
}

// How far across an element a pointer is, from 0 to 1.
function across(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return (event.clientX - box.left) / box.width;
}

const ACTIONS = { first: () => go(0), back: () => advance(-1), forward: () => advance(1), last: () => go(moves.length), mistake: nextMistake };
const KEYS = {
  Home: ACTIONS.first, ArrowLeft: ACTIONS.back, ArrowRight: ACTIONS.forward, End: ACTIONS.last,
  m: nextMistake, b: () => toggle(detours()[0]), Escape: () => go(ply),
};
Object.entries(ACTIONS).forEach(([id, action]) => byId(id).addEventListener("click", action));
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
byId("board").addEventListener("click", (event) => advance(across(event) < 0.35 ? -1 : 1));
byId("graph").addEventListener("click", (event) => go(Math.round(((600 * across(event) - 8) / 584) * moves.length)));
byId("games").addEventListener("change", (event) => choose(games[event.target.selectedIndex]));

for (const game of games) shape(byId("games"), "option", {}, `Game ${game.game}: ${pairing(game)}`);
byId("games").hidden = games.length === 1;
byId("summary").textContent = games.length === 1 ? "The players" : `The players in all ${games.length} games`;
for (const player of players) {
  const row = shape(byId("players"), "tr", {});
  const { name, choices, mean_loss, mistakes, blunders, missed_wins, losing_moves } = player;
  const cells = [name, player.games, choices, (100 * mean_loss).toFixed(1), mistakes, blunders, missed_wins, losing_moves];
  cells.forEach((cell) => shape(row, "td", {}, cell));
}
choose(games[0]);
