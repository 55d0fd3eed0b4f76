import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Board, SITE, kagetsu, newFolder, newPage } from "./harness.js";
import { GAME, boardTest, browser } from "./suite.js";

/** Black has an open three, and plays elsewhere at move 7. White then makes an open four. */
const MISSED = "h8 a3 i8 a4 j8 a5 o1 a6 a7 a2";

async function openPage(t, path) {
  const page = await newPage(t, browser, "file:", { viewport: { width: 390, height: 780 } });
  await page.goto(pathToFileURL(path).href);
  return new Board(page);
}

boardTest("a review marks the mistake, judges a second try, and is saved as a page", {}, async (board, t) => {
  await board.paste(MISSED);
  await board.press("Review");
  await board.press("Review this line");
  await board.says("#verdict", /Black lost the game at move 7/);
  await board.says("#moves .marked", /o1\?\?/);
  assert.ok(await board.page.locator("#graph .marked").count());
  await board.page.click("#mistakes [data-number='7']");
  await board.has(".stone", "h8 a3 i8 a4 j8 a5");
  await board.play("o15");
  await board.says("#verdict", /There is better/);
  await board.press("Try again");
  await board.has(".stone", "h8 a3 i8 a4 j8 a5");
  await board.play("k8");
  await board.says("#verdict", /Well found/);
  await board.press("Done");

  writeFileSync(join(board.folder, "review.html"), await board.save("review"));
  await (await openPage(t, join(board.folder, "review.html"))).says("#caption", /Black lost the game at move 7/);
});

boardTest("a review shows its progress, and can be cancelled", {}, async (board) => {
  await board.paste("h8 i9 j8 g8 i7 k9 j9 j10 l8 k8 h10 k7 k6 j6 i5 k10 k11 i10");
  await board.press("Review");
  await board.press("Review this line");
  await board.says("#reviewing", /Reviewing: \d+ of \d+/);
  await board.press("Cancel");
  await board.says("#verdict", /Review this line/);
});

test("the page of `kagetsu review` is stepped through, and keeps names as text", { skip: Boolean(SITE) }, async (t) => {
  const [folder, name] = [newFolder(t), "</script><img src=x>{data}"];
  const game = kagetsu(folder, "convert", ...GAME.split(" "), "--to", "sgf");
  writeFileSync(join(folder, "game.sgf"), game.replace("SZ[15]", `SZ[15]PB[${name}]`));
  kagetsu(folder, "review", "game.sgf", "--nodes", "5000", "--html", "page.html");
  const board = await openPage(t, join(folder, "page.html"));
  const { page } = board;
  await page.keyboard.press("End");
  await board.has(".stone", GAME);
  await page.click("#graph", { position: { x: 4, y: 20 } });
  await board.has(".stone", "");
  await page.click("#forward");
  await board.has(".stone", "h8");
  await page.keyboard.press("m");
  await board.says("#remark", /Better: /);
  await page.keyboard.press("b");
  assert.ok((await board.points(".stone.shown")).length > 0);
  assert.ok((await page.textContent("#title")).includes(name));
  assert.deepEqual(await page.evaluate(() => [document.images.length, document.documentElement.scrollWidth]), [0, 390]);
});
