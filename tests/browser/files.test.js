import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { SITE, eventually, kagetsu, newFolder, openBoard } from "./harness.js";
import { GAME, boardTest, browser } from "./suite.js";

const LIBRARY = "(;RU[Renju];B[hh]LB[hg:a][ig:好](;W[hg]C[直止];B[ig])(;W[ig]))";
const TOURNAMENT = [
  "(;PB[Ando Meritee]PW[中村茂];B[hh];W[hg];B[ig];W[aa])",
  "(;PB[Tunnet Taimla]PW[Ando Meritee];B[hh];W[ig];B[ii])",
  "(;PB[曹冬]PW[Tunnet Taimla];B[hh];W[gh];B[gi])",
].join("\n");

boardTest("every format opens", {}, async (board) => {
  for (const format of ["psq", "sgf", "txt"]) {
    kagetsu(board.folder, "convert", ...GAME.split(" "), "--out", `game.${format}`);
    await board.open(`game.${format}`, readFileSync(join(board.folder, `game.${format}`)));
    await board.says("#title", new RegExp(`game.${format}`));
    await board.has(".stone", GAME);
  }
  await board.open("game.pos", [2, 112, 113]);
  await board.says("#moves", /^1h82/);
  await board.paste("https://www.playok.com/p/?g=gm");
  await board.says(".notice.error", /only the number of a game/);
  await board.paste("https://gomocalc.com/#/h8h9i9");
  await board.has(".stone", "h8 h9 i9");
});

boardTest("a file is dropped, and moves are pasted and copied", { permissions: ["clipboard-read", "clipboard-write"] }, async (board) => {
  const dataTransfer = await board.page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["(;B[hh];W[aa])"], "dropped.sgf"));
    return data;
  });
  await board.page.dispatchEvent("#board", "drop", { dataTransfer });
  await board.has(".stone", "h8 a15");
  await board.page.evaluate(() => navigator.clipboard.writeText("h8i9j10"));
  await board.page.keyboard.press("Control+v");
  await board.has(".stone", "h8 i9 j10");
  await board.press("Save");
  await board.press("Copy the moves");
  await board.says(".notice", /copied/);
  assert.equal(await board.page.evaluate(() => navigator.clipboard.readText()), "h8 i9 j10");
});

boardTest("a game is chosen by player, opening or position", {}, async (board) => {
  const lists = (...numbers) => eventually(async () =>
    assert.deepEqual(await board.page.$$eval("#game-list button", (rows) => rows.map((row) => Number(row.dataset.key))), numbers));
  await board.open("tournament.sgf", TOURNAMENT);
  await lists(1, 2, 3);
  await board.fill({ player: "meritee" });
  await lists(1, 2);
  await board.fill({ player: "", opening: "I7" });
  await lists(2);
  await board.page.click("#game-list button");
  await board.has(".stone", "h8 i9 i7");
  await board.fill({ opening: "", player: "曹冬" });
  await lists(3);
  await board.page.click("#game-list button");
  await board.says("#title", /曹冬 v Tunnet Taimla/);
  await board.fill({ player: "", "by-position": true });
  await lists(1, 3);
});

boardTest("a library is browsed with its labels, and saved", {}, async (board) => {
  await board.open("library.sgf", LIBRARY);
  await board.page.click("#forward");
  await board.says("#board .label", /^a\n好$/);
  await board.fill({ tool: "label" });
  await board.click("g7");
  await board.fill({ label: "new" });
  await board.press("OK");
  await board.open("saved.lib", await board.save("lib"));
  await board.says("#title", /saved.lib/);
  await board.page.click("#forward");
  await board.has(".label", "h9 i9 g7");
  await board.fill({ tool: "play" });
  await board.play("h9");
  assert.equal(await board.page.inputValue("#comment"), "直止");
  assert.match(String(await board.save("svg")), /^<svg[^]*>2<\/text>/);
});

boardTest("a bad file is named, and the board stays", {}, async (board) => {
  await board.play("h8");
  for (const [bytes, cause] of [["", /empty/], ["\0\x01\x02\x03\xff", /cannot be opened/], ["Dear diary", /cannot be (opened|read)/]]) {
    await board.open("bad.sgf", bytes);
    await board.says(".notice.error", cause);
    await board.page.click(".notice.error button");
  }
  await board.has(".stone", "h8");
});

boardTest("a reload loses nothing, and earlier work is under Recent", {}, async (board) => {
  await board.open("library.sgf", LIBRARY);
  await board.play("h8 a1");
  await board.fill({ comment: "mine" });
  await board.says("#moves", /a1✎/);
  await board.visit();
  await board.has(".stone", "h8 a1");
  assert.equal(await board.page.inputValue("#comment"), "mine");
  await board.submit("new", {});
  await board.has(".stone", "");
  await board.press("Recent");
  await board.page.click("#works button:has-text('library.sgf')");
  await board.has(".stone", "h8 a1");
});

boardTest("a second page takes the board over", {}, async (board) => {
  await board.play("h8");
  const second = await board.page.context().newPage();
  await second.goto(board.server.address);
  await second.locator(".stone[data-point=h8]").waitFor();
  await board.says(".notice", /another tab/);
});

test("a killed program loses nothing, and never changes the user's file", { skip: Boolean(SITE) }, async (t) => {
  const folder = newFolder(t);
  writeFileSync(join(folder, "mine.sgf"), LIBRARY);
  const first = await openBoard(t, browser, { folder, words: ["mine.sgf"] });
  await first.play("h8 a1");
  const kept = () => readdirSync(join(folder, "kept")).map((name) => readFileSync(join(folder, "kept", name), "utf8"));
  await eventually(() => assert.match(kept().join(), /"a1"/));
  await first.server.stop();
  await first.says(".notice", /connection to Kagetsu is lost/);
  for (const [words, stones] of [[[], "h8 a1"], [["h8", "i9"], "h8 i9"], [["mine.sgf"], "h8 a1"]]) {
    const next = await openBoard(t, browser, { folder, words });
    await next.has(".stone", stones);
    await next.server.stop();
  }
  assert.equal(readFileSync(join(folder, "mine.sgf"), "utf8"), LIBRARY);
});
