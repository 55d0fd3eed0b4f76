import assert from "node:assert/strict";

import { boardTest } from "./suite.js";

boardTest("variations are played, stepped through, promoted, deleted and undone", {}, async (board) => {
  await board.play("h8 h9 i9");
  await board.says("#caption", /D4 Kagetsu/);
  await board.says("#board .stone[data-point=i9]", /^3$/);
  await board.page.click("#back");
  await board.has(".child", "i9");
  await board.play("g7");
  await board.says("#moves .others", /^i9$/);
  await board.press("Make main line");
  await board.page.keyboard.press("Home");
  await board.has(".stone", "");
  await board.page.keyboard.press("End");
  await board.has(".stone", "h8 h9 g7");
  await board.page.keyboard.press("ArrowDown");
  await board.has(".stone", "h8 h9 i9");
  await board.fill({ comment: "花月" });
  await board.press("Delete from here");
  await board.has(".child", "g7");
  await board.press("Undo");
  await board.has(".stone", "h8 h9 i9");
  assert.equal(await board.page.inputValue("#comment"), "花月");
  assert.match(String(await board.save("sgf")), /B\[hh\]\s*;W\[hg\]\s*\(;B\[gi\]\)\s*\(;B\[ig\]C\[花月\]\)/);
});

boardTest("a set-up shows its fouls and threats, and turns", {}, async (board) => {
  await board.fill({ rule: "renju", tool: "black" });
  await board.play("b3 c3 d4 d5");
  await board.has(".foul", "d3");
  await board.fill({ tool: "white" });
  await board.play("k10 k11 k12 a1");
  await board.fill({ tool: "erase", threats: true });
  await board.click("a1");
  await board.has(".stone.white", "k10 k11 k12");
  await board.has(".threat.white", "k8 k9 k13 k14");
  await board.press("Other side to move");
  await board.says("#status", /White to move/);
  await board.press("Mirror");
  await board.has(".foul", "l3");
  await board.press("Rotate");
  await board.has(".foul", "c4");
  await board.fill({ rule: "freestyle" });
  await board.has(".foul", "");
});

boardTest("each rule judges six in a row its own way, on any size", {}, async (board) => {
  const endings = { freestyle: /Black wins with five/, standard: /White to move/, renju: /foul/, caro: /Black wins|White to move/ };
  for (const [rule, ending] of Object.entries(endings)) {
    await board.submit("new", { "new-rule": rule, "new-width": "26", "new-height": "7" });
    await board.has(".stone", "");
    await board.play("t3 a1 u3 c1 v3 e1 x3 g1 y3 z7 w3");
    await board.says("#status", ending);
  }
});

boardTest("a bad move is named, and the board stays", {}, async (board) => {
  await board.play("h8");
  await board.click("h8");
  await board.says(".notice.error", /h8 is occupied/);
  for (const [typed, cause] of [["z26", /z26 is off the board/], ["hello", /not a point/]]) {
    await board.fill({ typed });
    await board.page.keyboard.press("Enter");
    await board.says(".notice.error", cause);
  }
  await board.has(".stone", "h8");
});

boardTest("the keyboard alone plays, steps and starts anew", {}, async (board) => {
  const press = async (keys) => {
    for (const key of keys.split(" ")) await board.page.keyboard.press(key);
  };
  await press("b Enter ArrowUp Enter ArrowRight Space Escape");
  await board.has(".stone", "h8 h9 i9");
  await press("Control+z");
  await board.has(".stone", "h8 h9");
  await press("ArrowLeft");
  await board.has(".stone", "h8");
  await board.visit();
  await press("Tab Enter Tab 9 Enter");
  await board.says("#board .coordinate", /^a\n[^j]*\n9$/);
});

boardTest("a finger plays on a phone", { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true }, async (board) => {
  for (const point of ["a1", "o15", "h8"]) await board.page.touchscreen.tap(...await board.place(point));
  await board.has(".stone", "a1 o15 h8");
});
