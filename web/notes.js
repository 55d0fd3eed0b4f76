// Comments and labels, in the game and in the book.

import { byId, dialog, field } from "./dom.js";
import { movesSoFar, on, send, view } from "./session.js";
import { say } from "./text.js";

/** @import { Point } from "./messages.js" */

let position = "";
/** The point whose labels are being edited. @type {Point} */
let labelled = "";

const LABEL_FIELDS = ["label", "book-label", "book-mark"];

/** In the order of their fields. @param {Point} point */
function labelsOf(point) {
  const known = view().book?.moves.find((move) => move.point === point);
  return [view().study?.labels.find((label) => label.point === point)?.text, known?.label, known?.mark].map((text) => text ?? "");
}

/** @param {Point} point */
export function editLabel(point) {
  const { book, position: { stones } } = view();
  labelled = point;
  labelsOf(point).forEach((text, index) => (field(LABEL_FIELDS[index]).value = text));
  byId("label-title").textContent = say("label-title", { point });
  byId("book-fields").hidden = !book || book.readOnly || stones.some((stone) => stone.point === point);
  dialog("label-dialog").showModal();
}

byId("label-dialog").addEventListener("submit", () => {
  const [text, label, mark] = LABEL_FIELDS.map((id) => field(id).value);
  const [point, old] = [labelled, labelsOf(labelled)];
  // A mark that the list lacks, such as another program's, has no option, and stays.
  const isUnlisted = !byId("book-mark").querySelector(":checked");
  if (text !== old[0]) send({ type: "label", point, text });
  if (!byId("book-fields").hidden && (label !== old[1] || (mark !== old[2] && !isUnlisted))) {
    send({ type: "book-move", point, label, mark: (isUnlisted ? old[2] : mark) || null });
  }
});

on("view", ({ study, book }) => {
  const now = `${study?.game.number} ${movesSoFar()}`;
  // What is being typed is newer than the session's echo of it.
  for (const [id, text] of [["comment", study?.comment], ["book-comment", book?.comment]]) {
    const area = field(id ?? "");
    if (area !== document.activeElement || now !== position) area.value = text ?? "";
  }
  position = now;
  byId("book-comment").hidden = !book;
  field("book-comment").readOnly = Boolean(book?.readOnly);
});

for (const type of /** @type {const} */ (["comment", "book-comment"])) {
  byId(type).addEventListener("input", () => send({ type, text: field(type).value }));
}
