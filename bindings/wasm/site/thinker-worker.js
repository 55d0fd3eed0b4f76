// Runs the board's thinker, on the orders that come from the session.

import { watch } from "./flag.js";
import { BoardThinker, initSync } from "./native.js";

addEventListener("message", (event) => {
  /** @type {{ module: WebAssembly.Module, port: MessagePort }} */
  const { module, port } = event.data;
  initSync({ module });
  const thinker = BoardThinker.start();
  port.onmessage = ({ data }) => thinker.obey(data.order, watch(data.flag), (/** @type {string} */ report) => port.postMessage(report));
});
