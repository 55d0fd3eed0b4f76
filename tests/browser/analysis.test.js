import assert from "node:assert/strict";

import { eventually, kagetsu } from "./harness.js";
import { boardTest } from "./suite.js";

boardTest("win rates stand on the best points, and a line shows when it is pointed at", { engine: true }, async (board) => {
  await board.play("h8 a1 i8 a15");
  await board.says("#board .rate.best", /^W\d+$/);
  await board.page.keyboard.press("ArrowLeft");
  await board.page.keyboard.press("ArrowLeft");
  await board.page.keyboard.press("ArrowLeft");
  await eventually(async () => assert.equal((await board.points(".rate")).length, 5));
  await board.says("#lines b", /^\d+%\n/);
  await board.page.hover("#lines button b");
  await eventually(async () => assert.ok((await board.points(".stone.shown")).length > 1));
  await board.page.hover("#status");
  await board.has(".stone", "h8");
  await board.fill({ engine: false });
  await board.has(".rate", "");
});

boardTest("a point that is ruled out is not suggested", { engine: true }, async (board) => {
  await board.paste("h8 g8 i8 a1 j8 a3 k8 a15");
  await board.has(".rate.best", "l8");
  await board.click("l8", { button: "right" });
  await board.has(".excluded", "l8");
  await eventually(async () => assert.equal((await board.points(".rate.best")).length, 1));
  assert.ok(!(await board.points(".rate")).includes("l8"));
  await board.press("l8 ×");
  await board.has(".rate.best", "l8");
});

boardTest("a book shows what it knows, and keeps what is edited and found", { native: true, words: ["--book", "my.book"] }, async (board) => {
  await board.play("h8");
  await board.fill({ tool: "label", "book-comment": "my note" });
  await board.click("i9");
  await board.fill({ "book-label": "main", "book-mark": "!" });
  await board.press("OK");
  await board.says("#board .book[data-point=i9]", /main/);
  await board.fill({ tool: "play" });
  await board.play("a1 i8 a15");
  await board.fill({ engine: true });
  await board.says("#board .rate.best", /^W\d+$/);
  await board.page.click("#back");
  await board.fill({ engine: false });
  await board.says("#board .book[data-point=a15]", /^L\d+$/);
  await board.server.stop();
  const shown = kagetsu(board.folder, "book", "show", "my.book", "h8");
  assert.match(shown, /my note/);
  assert.match(shown, /main/);
});

boardTest("a solved position refutes any defence", {}, async (board) => {
  await board.paste("(;RU[Renju];B[hh];W[hg];B[ig];W[ii];B[gi];W[jf])");
  await board.press("Why it wins");
  await board.press("Solve this position");
  await board.says("#proof", /Black wins, with five in at most \d+ moves/);
  const count = async () => (await board.points(".stone")).length;
  for (const defence of "a1 o1 a15 o15 a8 o8 h1 h15".split(" ")) {
    if (/wins with five/.test(await board.page.textContent("#status"))) return;
    await eventually(async () => assert.equal((await count()) % 2, 1));
    const before = await count();
    await board.click(defence);
    await eventually(async () => assert.equal(await count(), before + 2));
  }
  assert.fail("the proof did not make five");
});

boardTest("solving shows its progress, and can be cancelled", { engine: true }, async (board) => {
  await board.paste("(;RU[Renju];B[hh];W[hg];B[ig])");
  await board.press("Why it wins");
  await board.press("Solve this position");
  await board.says("#solving", /positions proven/);
  await board.press("Cancel");
  await board.says("#proof", /Solve this position/);
  await eventually(async () => assert.ok((await board.points(".rate")).length > 0));
});
