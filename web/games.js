// Choosing among the games of a file.

import { button, byId, field, fill, html, onClick } from "./dom.js";
import { movesSoFar, on, send, view } from "./session.js";
import { number, openingName, say } from "./text.js";

/** @import { Listed, Messages } from "./messages.js" */

/** @type {Messages["games"] | null} */
let page = null;
/** What the list was last asked for. */
let asked = "";
let isWaiting = false;
let first = 0;

/** @param {Listed} game */
export const pairing = ({ black_player: black, white_player: white }) =>
  black || white ? say("versus", { black: black ?? "?", white: white ?? "?" }) : "";

/** Only one request is under way at a time, since a large file takes longer than a key. */
export function listGames() {
  const { study } = view();
  const filter = { player: field("player").value, opening: field("opening").value, byPosition: field("by-position").checked };
  const wanted = JSON.stringify([filter, study?.name, study?.games, filter.byPosition && movesSoFar()]);
  if (!study || byId("games").hidden || isWaiting || (wanted === asked && first === page?.first)) return;
  if (wanted !== asked) first = 0;
  [asked, isWaiting] = [wanted, true];
  byId("game-list").setAttribute("aria-busy", "true");
  send({ type: "games", ...filter, first });
}

/** @param {Listed} game */
function row(game) {
  const { event, date, opening, result, winner, length } = game;
  const ending = result && (winner ? say("won", { side: say(winner) }) : say("ended-draw"));
  const facts = [event, date, opening && openingName(opening), ending, say("length", { count: length })];
  const content = [`${game.number}. ${pairing(game)}`, html("small", {}, facts.filter(Boolean).join(" · "))];
  const attributes = { class: "flat", "aria-current": game.number === view().study?.game.number, "data-key": game.number };
  return html("div", {}, button(content, () => send({ type: "choose", number: game.number }), attributes));
}

function draw() {
  if (!page) return;
  const last = page.first + page.games.length;
  fill(byId("game-list"), page.games.map(row));
  byId("found").textContent = say(last ? "found" : "none-found", { first: number(page.first + 1), last: number(last), found: number(page.found) });
  field("previous").disabled = page.first === 0;
  field("next").disabled = last >= page.found;
}

on("games", (message) => {
  [page, isWaiting] = [message, false];
  byId("game-list").removeAttribute("aria-busy");
  byId("game-list").scrollTop = 0;
  const chosen = field("opening").value;
  const openings = message.openings.map((it) => html("option", { value: it.code }, openingName(it)));
  fill(byId("opening"), [html("option", { value: "" }, say("any-opening")), ...openings]);
  field("opening").value = chosen;
  draw();
});
on("error", () => (isWaiting = false));
on("view", () => {
  listGames();
  draw();
});
for (const id of ["player", "opening", "by-position"]) byId(id).addEventListener("input", listGames);
for (const [id, sign] of /** @type {const} */ ([["previous", -1], ["next", 1]])) {
  onClick(id, () => {
    first = (page?.first ?? 0) + sign * (page?.perPage ?? 0);
    listGames();
  });
}
