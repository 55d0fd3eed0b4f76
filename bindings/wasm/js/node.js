// The package in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { EngineBase } from "./engine.js";
import load from "./native.js";

/** @import { EngineOptions } from "./index.js" */

export { Game, GameRecord, readRecords, writeRecords } from "./records.js";

const module = await WebAssembly.compile(new Uint8Array(await readFile(new URL("./native_bg.wasm", import.meta.url))));
await load({ module_or_path: module });

export class Engine extends EngineBase {
  /** @param {EngineOptions} [options] */
  constructor(options) {
    // Options such as --input-type are for the program's own script, and would stop the worker's.
    super(module, options, (hear, fail) =>
      new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] }).on("message", hear).on("error", fail));
  }
}
