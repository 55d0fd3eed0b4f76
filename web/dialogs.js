// The dialogs that put something else on the board: a new one, a game, or earlier work.

import { button, byId, dialog, field, fill, html, onClick } from "./dom.js";
import { about } from "./play.js";
import { on, send, view } from "./session.js";
import { language, say } from "./text.js";

/** @param {string} form */
const sizeIn = (form) => `${field(`${form}-width`).valueAsNumber}x${field(`${form}-height`).valueAsNumber}`;

/** The data of a list's chosen option. @param {string} id */
const chosen = (id) => /** @type {HTMLElement} */ (byId(id).querySelector(":checked")).dataset;

for (const element of document.querySelectorAll("[data-opens]")) {
  element.addEventListener("click", () => dialog(element.getAttribute("data-opens") ?? "").showModal());
}
for (const element of document.querySelectorAll("[data-close]")) {
  element.addEventListener("click", () => element.closest("dialog")?.close());
}
for (const form of ["new", "play"]) {
  byId(`${form}-width`).addEventListener("input", () => (field(`${form}-height`).value = field(`${form}-width`).value));
}

byId("new-dialog").addEventListener("submit", () => send({ type: "new", rule: field("new-rule").value, size: sizeIn("new") }));

function showTerms() {
  const isHere = field("here").checked;
  for (const id of ["procedure", "play-rule", "play-width", "play-height"]) field(id).disabled = isHere;
  byId("play-about").textContent = isHere ? "" : about(field("play-rule").value, field("procedure").value);
  byId("red-seat").hidden = isHere || field("play-rule").value !== "three-player";
  if (byId("red-seat").hidden && field("seat").value === "2") field("seat").value = "0";
}

byId("procedure").addEventListener("change", () => (field("play-rule").value = chosen("procedure").rule ?? field("play-rule").value));
byId("play-rule").addEventListener("change", () => {
  const { size } = chosen("play-rule");
  if (size) [field("play-width").value, field("play-height").value, field("procedure").value] = [size, size, ""];
});
byId("play-dialog").addEventListener("change", showTerms);
byId("play-dialog").addEventListener("submit", () => {
  const [seat, seconds] = [field("seat").value, Math.ceil(60 * field("minutes").valueAsNumber)];
  const terms = {
    rule: field("play-rule").value, size: sizeIn("play"), procedure: field("procedure").value || null,
    people: ["0", "1", "2"].map((each) => seat === each || seat === "all"), level: String(field("level").valueAsNumber),
    clock: /** @type {[number, number] | null} */ (seconds ? [seconds, field("increment").valueAsNumber] : null),
  };
  send({ type: "start", terms, here: field("here").checked });
});
on("view", ({ study, ending }) => {
  byId("here-choice").hidden = !study || Boolean(ending) || !view().position.stones.length;
  field("here").checked &&= !byId("here-choice").hidden;
  showTerms();
});

onClick("recent", () => send({ type: "recent" }));
on("recent", ({ works }) => {
  const rows = works.map(({ id, time, name, moves, isGame, isOpen }) => {
    const facts = [new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }), moves, isOpen && say("on-board")];
    const resume = () => {
      send({ type: "resume", id });
      dialog("recent-dialog").close();
    };
    const content = [name || say(isGame ? "a-game" : "untitled"), html("small", {}, facts.filter(Boolean).join(" · "))];
    const forget = () => confirm(say("forget-sure")) && send({ type: "forget", id });
    return html("div", {},
      button(content, resume, { class: "flat", "aria-current": isOpen, "data-key": id }),
      !isOpen && button(say("forget"), forget, { "data-key": `forget-${id}` }));
  });
  fill(byId("works"), rows.length ? rows : [html("p", { class: "quiet" }, say("no-recent"))]);
});
