// The page's end of the session: sending requests, and hearing what comes back.

import { connect } from "./connection.js";

/** @import { Messages, Request, View } from "./messages.js" */

/** @type {Map<string, ((message: never) => void)[]>} */
const listeners = new Map();

/** @type {View | undefined} */
let latest;

const connection = connect((text) => {
  const message = JSON.parse(text);
  if (message.type === "view") latest = message;
  listeners.get(message.type)?.forEach((listener) => listener(/** @type {never} */ (message)));
});

/**
 * @template {keyof Messages} T
 * @param {T} type
 * @param {(message: Messages[T]) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/**
 * @param {Request} request
 * @param {Uint8Array} [file]
 */
export function send(request, file = new Uint8Array()) {
  const line = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
  const message = new Uint8Array(line.length + file.length);
  message.set(line);
  message.set(file, line.length);
  connection.then((deliver) => deliver(message));
}

/** The board as the session last showed it. Nothing can be used before there is one. */
export function view() {
  if (!latest) throw new Error("the session has not answered yet");
  return latest;
}

/** The moves that lead to the study's position. */
export const movesSoFar = () => view().study?.line.slice(0, view().study?.ply).map(({ taken }) => taken.move) ?? [];
