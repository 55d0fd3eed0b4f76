// The package in a browser.

import { EngineBase } from "./engine.js";
import load from "./native.js";

/** @import { EngineOptions } from "./index.js" */

export { Game, GameRecord, readRecords, writeRecords } from "./records.js";

const module = await WebAssembly.compileStreaming(fetch(new URL("./native_bg.wasm", import.meta.url)));
await load({ module_or_path: module });

export class Engine extends EngineBase {
  /** @param {EngineOptions} [options] */
  constructor(options) {
    super(module, options, (hear, fail) => {
      const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
      worker.addEventListener("message", ({ data }) => hear(data));
      worker.addEventListener("error", ({ message }) => fail(new Error(message ?? "the worker could not be loaded")));
      return worker;
    });
  }
}
