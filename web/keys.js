// The keys that work anywhere on the page, outside its fields.

import { byId, field } from "./dom.js";
import { send, view } from "./session.js";
import { overlay } from "./table.js";

/** @type {Record<string, (() => void) | undefined>} */
const STUDY_KEYS = {
  arrowleft: () => send({ type: "step", by: -1 }),
  arrowright: () => send({ type: "step", by: 1 }),
  arrowup: () => send({ type: "sibling", by: -1 }),
  arrowdown: () => send({ type: "sibling", by: 1 }),
  home: () => byId("first").click(),
  end: () => byId("last").click(),
  delete: () => byId("delete").click(),
  e: () => field("engine").click(),
  " ": () => overlay.lines.slice(0, 1).forEach(({ moves: [point] }) => send({ type: "point", point })),
};

/** Whether the element has its own use for the key. @param {KeyboardEvent} event */
function isTaken({ target, key, defaultPrevented }) {
  const within = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
  return defaultPrevented || within("dialog, select, textarea, input:not([type=checkbox])") || (key === " " && within("button, input"));
}

/** @param {KeyboardEvent} event */
function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.toLowerCase();
  if (ctrlKey || metaKey) return name === "z" && !shiftKey ? () => send({ type: "undo" }) : undefined;
  if (altKey) return undefined;
  if (name === "b") return () => byId("board").focus();
  return view().study && STUDY_KEYS[name];
}

document.addEventListener("keydown", (event) => {
  const action = !document.querySelector("main[hidden], main[inert]") && !isTaken(event) && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
