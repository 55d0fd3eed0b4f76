// An engine's worker, on any platform.

import { watch } from "./flag.js";
import { Searcher, initSync } from "./native.js";

/** @import { Flag } from "./flag.js" */
/** @import { EngineOptions } from "./index.js" */
/**
 * @typedef {object} Order
 * @property {{ module: WebAssembly.Module, options: EngineOptions }} [setUp] Until an order has succeeded.
 * @property {string} task
 * @property {Uint8Array | string} [file]
 * @property {object} options
 * @property {Flag} flag
 * @property {boolean} isWatched
 */
/** @typedef {{ progress: unknown } | { result: unknown } | { error: string }} Reply */

/** @type {Searcher | undefined} */
let searcher;

/** @type {(order: Order, reply: (reply: Reply) => void) => void} */
export function obey({ setUp, task, file, options, flag, isWatched }, reply) {
  try {
    if (setUp && !searcher) {
      const { network, ...settings } = setUp.options;
      initSync({ module: setUp.module });
      searcher = new Searcher(settings, network);
    }
    const tell = (/** @type {unknown} */ progress) => isWatched && reply({ progress });
    reply({ result: searcher?.run(task, file, options, watch(flag), tell) });
  } catch (error) {
    reply({ error: /** @type {Error} */ (error).message });
  }
}
