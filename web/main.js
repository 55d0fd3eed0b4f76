// The study board. Each module draws its own part whenever the session sends a view.

import "./table.js";
import { attend } from "./analysis.js";
import "./dialogs.js";
import { byId, field } from "./dom.js";
import "./files.js";
import { listGames, pairing } from "./games.js";
import "./keys.js";
import { wait } from "./notices.js";
import "./pointing.js";
import "./proof.js";
import "./review.js";
import { on, send } from "./session.js";
import { openingName, say, translatePage } from "./text.js";

/** @import { View } from "./messages.js" */

const tabs = [...byId("tabs").children];
const panelOf = (/** @type {Element} */ tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} panel */
function showPanel(panel) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(panelOf(tab) === panel));
    byId(panelOf(tab)).hidden = panelOf(tab) !== panel;
  }
}

/** @param {View} shown */
function status({ ending, side }) {
  if (!ending) return say("to-move", { side: say(side) });
  return say(`ended-${ending.kind}`, { winner: say(ending.winner ?? ""), loser: say(ending.loser ?? "") });
}

translatePage();
showPanel("analysis");
const endWait = wait(say("connecting"));
/** The file whose games were last offered. */
let offered = "";

on("view", (shown) => {
  const { study, play, rule, position } = shown;
  endWait();
  document.querySelector("main")?.removeAttribute("hidden");
  document.querySelectorAll("[data-for=study]").forEach((part) => part.toggleAttribute("hidden", !study));
  document.querySelectorAll("[data-for=play]:not(#history)").forEach((part) => part.toggleAttribute("hidden", !play));
  byId("history").hidden ||= !play;
  const title = study ? [pairing(study.game), study.name].filter(Boolean).join(" · ") || say("untitled") : say("a-game");
  byId("title").textContent = title;
  document.title = `${title} · Kagetsu`;
  byId("status").textContent = status(shown);
  const procedure = play?.procedure && say(play.procedure === "swap" ? "swap3" : play.procedure);
  byId("caption").textContent = [position.opening && openingName(position.opening), play && say(rule), procedure].filter(Boolean).join(" · ");
  if (study) field("rule").value = rule;

  const file = study && study.games > 1 ? `${study.name} ${study.games}` : "";
  tabs[3].toggleAttribute("hidden", !file);
  if (file !== offered && (file || !byId("games").hidden)) showPanel(file ? "games" : "analysis");
  offered = file;
  listGames();
});

for (const tab of tabs) {
  tab.addEventListener("click", () => {
    showPanel(panelOf(tab));
    listGames();
  });
}
byId("rule").addEventListener("change", () => send({ type: "rule", rule: field("rule").value }));

// A port that changes with each start has its own storage, so these last only as long as the address.
for (const id of ["engine", "numbers", "threats"]) {
  field(id).checked = (localStorage.getItem(id) ?? String(field(id).checked)) === "true";
  byId(id).addEventListener("change", () => localStorage.setItem(id, String(field(id).checked)));
}
attend();
