// Opening, dropping and pasting games, and saving them.

import { byId, dialog, field, onClick } from "./dom.js";
import { tell, wait } from "./notices.js";
import { movesSoFar, on, send, view } from "./session.js";
import { say } from "./text.js";

const MOST_BYTES = 128 << 20;

/** What the user is waiting for. Once it is cancelled, its answer is thrown away.
 * @type {{ awaits: "opened" | "file", end: () => void } | null} */
let waiting = null;
/** How many answers to `open` are still to come. Only the last counts. */
let opening = 0;

function endWait() {
  waiting?.end();
  waiting = null;
}

/** @type {(awaits: "opened" | "file", text: string) => typeof waiting} */
function beginWait(awaits, text) {
  endWait();
  return (waiting = { awaits, end: wait(text, endWait) });
}

/** @type {(blob: Blob, name: string) => Promise<void>} */
async function open(blob, name) {
  if (blob.size > MOST_BYTES) return tell(say("error-too-large"), "error");
  const own = beginWait("opened", say("opening-file", { name }));
  try {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    if (waiting !== own) return;
    opening += 1;
    send({ type: "open", name }, bytes);
  } catch (error) {
    endWait();
    tell(say("error-no-game", { detail: String(error) }), "error");
  }
}

/** @param {DataTransfer | null} data */
function take(data) {
  const [file, text] = [data?.files[0], data?.getData("text/plain") || data?.getData("text/uri-list")];
  if (file || text) dialog("open-dialog").close();
  if (file) open(file, file.name);
  else if (text) open(new Blob([text]), "");
}

on("opened", ({ isRead }) => {
  opening -= 1;
  if (opening > 0) return;
  const isWanted = waiting?.awaits === "opened";
  if (isRead) send({ type: isWanted ? "accept" : "discard" });
  if (isWanted) endWait();
});
on("error", () => {
  if (waiting?.awaits === "file") endWait();
});
on("file", ({ ending, base64, warnings }) => {
  if (waiting?.awaits !== "file") return;
  endWait();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
  link.download = `${view().study?.name.replace(/\.\w+$/, "") || "kagetsu"}.${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (warnings.length) tell([say("notice-written"), ...warnings].join("\n"), "news");
});
on("view", ({ study }) => {
  byId("save-all").hidden = !study || study.games < 2;
  byId("save-review").hidden = !study?.review;
});

onClick("choose-file", () => byId("file").click());
byId("file").addEventListener("change", () => {
  const file = field("file").files?.[0];
  dialog("open-dialog").close();
  if (file) open(file, file.name);
  field("file").value = "";
});
byId("open-dialog").addEventListener("submit", () => open(new Blob([field("pasted").value]), ""));

const isField = (/** @type {Event} */ { target }) => target instanceof Element && target.matches("input:not([type=checkbox]), textarea");
document.addEventListener("paste", (event) => {
  if (!isField(event)) take(event.clipboardData);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (isField(event) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  take(event.dataTransfer);
});

for (const element of document.querySelectorAll("[data-export]")) {
  element.addEventListener("click", () => {
    beginWait("file", say("writing-file"));
    send({ type: "export", format: element.getAttribute("data-export") ?? "" });
  });
}
onClick("copy-moves", () => {
  const moves = view().play?.turns.flatMap(({ actions }) => actions) ?? movesSoFar().map((move) => move ?? "pass");
  navigator.clipboard.writeText(moves.join(" ")).then(
    () => tell(say("copied"), "news"),
    (error) => tell(say("error-failed", { detail: String(error) }), "error"),
  );
});
