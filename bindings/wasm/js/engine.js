// An engine as the main thread sees it: a queue of orders for its worker. index.d.ts explains the methods.

import { newFlag, raise } from "./flag.js";
import { readRecords, writeRecords } from "./records.js";

/** @import { Game, GameRecord } from "./records.js" */
/** @import { EngineOptions } from "./index.js" */
/** @import { Order, Reply } from "./worker.js" */
/** @typedef {{ postMessage(order: Order): void, terminate(): unknown, ref?(): void, unref?(): void }} AnyWorker */
/** @typedef {(hear: (reply: Reply) => void, fail: (error: Error) => void) => AnyWorker} Start */
/** @typedef {{ signal?: AbortSignal, onProgress?: (progress: never) => void }} Options */

/** A search that is stopped still has an answer. The other tasks have none. */
const ANSWER_WHEN_STOPPED = ["search", "choose", "solve"];

export class EngineBase {
  /** @type {Order["setUp"]} */
  #setUp;
  #worker;
  /** The worker answers in order. @type {((reply: Reply) => void)[]} */
  #listeners = [];
  /** Why it takes no more orders. @type {string | undefined} */
  #end;

  /**
   * @param {WebAssembly.Module} module
   * @param {EngineOptions | undefined} options
   * @param {Start} start
   */
  constructor(module, options = {}, start) {
    if (options?.constructor !== Object) throw new TypeError("options: expected an object");
    this.#setUp = { module, options: { ...options } };
    this.#worker = start((reply) => this.#listeners[0]?.(reply), ({ message }) => this.#shut(message));
    this.#worker.unref?.();
  }

  /** @type {(game: Game, options?: Options) => Promise<unknown>} */
  search = async (game, options) => this.#ask("search", writeRecords(game).bytes, options);

  /** @type {(game: Game, options?: Options) => Promise<unknown>} */
  solve = async (game, options) => this.#ask("solve", writeRecords(game).bytes, options);

  /** @type {(game: Game | GameRecord, options?: Options) => Promise<unknown>} */
  review = async (game, options) => this.#ask("review", writeRecords(game).bytes, options);

  /** @type {(game: Game) => Promise<unknown>} */
  policy = async (game) => this.#ask("policy", writeRecords(game).bytes);

  /** @type {(game: Game, options?: Options) => Promise<unknown>} */
  play = async (game, options) => {
    const before = writeRecords(game).bytes;
    const actions = /** @type {string[]} */ (await this.#ask("choose", before, options));
    if (String(writeRecords(game).bytes) !== String(before)) throw new Error("the game was changed while the engine thought");
    game.play(actions.join(" "));
    return actions;
  };

  /** @type {(proof: Uint8Array | string, options?: Options) => Promise<unknown>} */
  verify = async (proof, options) => {
    const { winner, sgf } = /** @type {{ winner: string, sgf: string }} */ (await this.#ask("verify", proof, options));
    return { winner, game: /** @type {{ records: GameRecord[] }} */ (readRecords(sgf, {})).records[0].game() };
  };

  clear = async () => void await this.#ask("clear");

  close() {
    this.#shut("the engine is closed");
  }

  /** @param {string} error */
  #shut(error) {
    this.#end ??= error;
    while (this.#listeners.length) this.#listeners[0]({ error });
    this.#worker.terminate();
  }

  /**
   * @param {string} task
   * @param {Uint8Array | string} [file]
   * @param {Options} [given]
   */
  #ask(task, file, given = {}) {
    if (given?.constructor !== Object) throw new TypeError("options: expected an object");
    if (this.#end) throw new Error(this.#end);
    const { signal, onProgress, ...options } = given;
    const flag = newFlag();
    const stop = () => raise(flag);
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    return new Promise((resolve, reject) => {
      this.#worker.postMessage({ setUp: this.#setUp, task, file, options, flag, isWatched: Boolean(onProgress) });
      this.#worker.ref?.();
      this.#listeners.push((reply) => {
        if ("progress" in reply) return onProgress?.(/** @type {never} */ (reply.progress));
        this.#listeners.shift();
        if (!this.#listeners.length) this.#worker.unref?.();
        if ("result" in reply) this.#setUp = undefined;
        if (signal?.aborted && !ANSWER_WHEN_STOPPED.includes(task)) return reject(signal.reason);
        return "result" in reply ? resolve(reply.result) : reject(new Error(reply.error));
      });
    }).finally(() => {
      signal?.removeEventListener("abort", stop);
      stop();
    });
  }
}
