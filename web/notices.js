// Messages and waits, at the foot of the page.

import { button, byId, html } from "./dom.js";
import { on } from "./session.js";
import { say } from "./text.js";

/** @type {HTMLElement | undefined} */
let latest;

/**
 * Takes the place of the message before it. A short one goes away by itself.
 * @param {string} text
 * @param {"error" | "news"} kind
 */
export function tell(text, kind) {
  const close = button("×", () => notice.remove(), { class: "flat", "aria-label": say("close") });
  const notice = html("div", { class: `notice ${kind}` }, html("span", {}, text), close);
  latest?.remove();
  latest = byId("notices").appendChild(notice);
  if (text.length < 70) setTimeout(() => notice.remove(), 5000);
}

/**
 * Shows that something is under way, until the function that it returns is called.
 * @param {string} text
 * @param {() => void} [cancel]
 */
export function wait(text, cancel) {
  const notice = html("div", { class: "notice wait" }, html("span", {}, text), html("progress"), cancel && button(say("cancel"), cancel));
  latest?.remove();
  byId("notices").append(notice);
  return () => notice.remove();
}

on("error", ({ code, points: [point, other], detail }) => tell(say(`error-${code}`, { point, other, detail }), "error"));
on("notice", ({ code, details }) => tell([say(`notice-${code}`), ...details].join("\n"), "news"));
on("closed", ({ cause, detail }) => {
  document.body.classList.add("closed");
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  document.querySelectorAll("header, main").forEach((part) => part.toggleAttribute("inert", true));
  byId("notices").replaceChildren(html("div", { class: "notice error" }, say(`closed-${cause}`, { detail })));
});
