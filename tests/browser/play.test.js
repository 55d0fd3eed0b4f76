import assert from "node:assert/strict";

import { eventually } from "./harness.js";
import { boardTest } from "./suite.js";

const countOf = (board, kind, count) => eventually(async () => assert.equal((await board.points(kind)).length, count));

/** Does what the hint says, by clicking. */
async function followHint(board) {
  const turns = await board.page.locator("#turns > span").count();
  await board.press("Hint");
  const [action] = (await board.page.textContent("#task .good")).replace("Hint: ", "").split(", ");
  const [kind, what = kind] = action.split(" ");
  if (kind === "red") await board.fill({ red: true });
  if (kind === "declare") await board.fill({ count: what });
  const buttons = { swap: "[data-key=swap]", stay: "[data-key=stay], [data-key=stop]", declare: "#declare" };
  await (kind in buttons ? board.page.click(buttons[kind]) : board.click(what));
  await board.page.locator("#turns > span").nth(turns).waitFor();
}

boardTest("the engine answers, a move is taken back, and the game becomes a study", {}, async (board) => {
  await board.submit("play", { level: "3", minutes: "5", increment: "2" });
  await board.says("#seats", /You[45]:\d\d.*Kagetsu, level 35:00/);
  await board.play("h8");
  await countOf(board, ".stone", 2);
  await board.visit();
  await countOf(board, ".stone", 2);
  await board.press("Take back");
  await board.has(".stone", "");
  await board.play("g7");
  await countOf(board, ".stone", 2);
  await board.press("Resign");
  await board.says("#status", /Black resigns/);
  await board.press("Study this game");
  await board.says("#moves", /^1g72/);
});

boardTest("a clock runs out", {}, async (board) => {
  await board.submit("play", { minutes: "0.02" });
  await board.says("#status", /Black loses on time/);
});

boardTest("the steps of Soosõrv-8 are explained and enforced", {}, async (board) => {
  await board.submit("play", { procedure: "soosorv-8", seat: "all" });
  await board.says("#about", /26 openings/);
  await board.has(".allowed", "h8");
  await board.click("a1");
  await board.says(".notice.error", /a1 is outside the marked zone/);
  await board.play("h8 h9 h10");
  await board.press("Swap");
  await board.play("h7");
  await board.fill({ count: "2" });
  await board.press("Declare");
  await board.press("Keep my colour");
  await board.says("#task", /2 to go/);
  await board.play("g8");
  await board.click("i8");
  await board.says(".notice.error", /i8 is symmetric to g8/);
  await board.play("g9");
  await board.says("#task", /Keep one of the offers/);
  await board.click("g9");
  await board.has(".stone", "h8 h9 h10 h7 g9");
  await board.says("#status", /White to move/);
});

boardTest("every procedure begins against the engine, with its first step explained", {}, async (board) => {
  const procedures = await board.page.$$eval("#procedure option", (options) => options.slice(1).map((it) => [it.value, it.textContent]));
  assert.equal(procedures.length, 11);
  for (const [procedure, name] of procedures) {
    await board.submit("play", { procedure, seat: "1", level: "2", minutes: "0.3" });
    await board.says("#caption", new RegExp(`${name}$`));
    await board.says("#task p", /move|Swap/);
    await board.says("#about", /\.$/);
    assert.ok((await board.points(".stone")).length > 0, procedure);
  }
});

boardTest("hints lead through Taraguchi-10", {}, async (board) => {
  await board.submit("play", { procedure: "taraguchi-10", level: "2" });
  while (await board.page.locator("#task p").first().textContent() !== "Make a move.") await followHint(board);
  assert.ok((await board.points(".stone")).length >= 5);
});

boardTest("three-colour games are played", {}, async (board) => {
  await board.submit("play", { "play-rule": "three-player", seat: "2", level: "2" });
  await countOf(board, ".stone", 2);
  await board.play("s19");
  await board.has(".stone.red", "s19");
  await board.submit("play", { "play-rule": "red3", seat: "all" });
  await board.says("#task", /The next red is/);
  for (const point of "h8 h9 a1 a15 o1 o15 c3 c13 m3 m13".split(" ")) {
    if (await board.page.isVisible("#red")) break;
    await board.play(point);
  }
  await board.fill({ red: true });
  await board.play("e8");
  await board.has(".stone.red", "e8");
  await board.open("red.sgf", await board.save("sgf"));
  await board.says("#caption", /Three reds/);
});
