// What only the static site does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, eventually, openBoard } from "./harness.js";
import { browser } from "./suite.js";

test("after one visit the site works with its server gone", { skip: !SITE }, async (t) => {
  const board = await openBoard(t, browser, { engine: true });
  await board.play("h8");
  await board.page.evaluate(() => navigator.serviceWorker.ready.then(() => null));
  board.server.stop();
  await board.visit();
  await board.play("i9");
  await board.has(".stone", "h8 i9");
  await eventually(async () => assert.equal((await board.points(".rate")).length, 5));
});

test("a large file is kept with its edits", { skip: !SITE }, async (t) => {
  const board = await openBoard(t, browser);
  await board.open("large.sgf", `(;C[${"x".repeat(1 << 20)}];B[hh])`);
  await board.has(".stone", "h8");
  await board.play("a1");
  await board.visit();
  await board.has(".stone", "h8 a1");
});
