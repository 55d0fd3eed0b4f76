// One browser for all the tests of a file.

import { after, test } from "node:test";

import { SITE, launch, openBoard } from "./harness.js";

export const browser = await launch();
after(() => browser.close());

/** A test on a fresh board. With `native`, it is only for `kagetsu board`. */
export function boardTest(name, { native = false, ...options }, body) {
  test(name, { skip: native && Boolean(SITE) }, async (t) => body(await openBoard(t, browser, options), t));
}

/** White lets Black's three stand at move 6, and Black misses the win at move 7. */
export const GAME = "h8 h9 i9 g7 i8 g8 i7 a1 i6 i5 i10";
