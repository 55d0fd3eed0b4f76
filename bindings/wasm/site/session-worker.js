// Runs the board's session. The first message sets it up, and the others are the page's requests.

import { newFlag, raise } from "./flag.js";
import { BoardSession, initSync } from "./native.js";
import { Store } from "./store.js";

/** @param {{ module: WebAssembly.Module, port: MessagePort }} setUp `port` leads to the thinker. */
async function start({ module, port }) {
  initSync({ module });
  let flag = newFlag();
  const send = (/** @type {string} */ order) => {
    raise(flag);
    flag = newFlag();
    port.postMessage({ order, flag });
  };
  const fail = (/** @type {string} */ detail) => postMessage(JSON.stringify({ type: "error", code: "store", points: [], detail }));
  const session = new BoardSession(await Store.open(fail), (/** @type {string} */ text) => postMessage(text), send);
  port.onmessage = ({ data }) => session.hear(data);
  return session;
}

/** @type {Promise<BoardSession> | undefined} */
let started;

addEventListener("message", ({ data }) => {
  const work = started?.then((session) => session.receive(data)) ?? (started = start(data));
  work.catch(reportError);
});
