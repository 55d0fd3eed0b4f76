// How quick the board is, as its user sees it in Chromium. It fails if a bar is missed.
//
//     KAGETSU=target/release/kagetsu node benches/board.js
//     KAGETSU=target/release/kagetsu KAGETSU_SITE=target/site node benches/board.js

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { SITE, kagetsu, openBoard } from "../tests/browser/harness.js";
import { browser } from "../tests/browser/suite.js";

const GAME = "c12 b11 e11 f12 c8 e10 f10 g9 f8 f9 h9 g12 g10 g11 h12 i10".split(" ");

function report(t, name, times, bar) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  t.diagnostic(`${name}: median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms of ${times.length}`);
  t.after(() => assert.ok(sorted.at(-1) < bar, `${name} took over ${bar} ms`));
}

/** The milliseconds from the input that `act` makes to the frames that first show `count` stones, and win rates on them. */
async function delays({ page }, count, act) {
  await page.evaluate((stones) => {
    window.timing = new Promise((resolve) => {
      const times = [];
      let start = Infinity;
      for (const type of ["click", "keydown"]) addEventListener(type, (event) => (start = event.timeStamp), { once: true, capture: true });
      const look = () => {
        const isThere = document.querySelectorAll("#board .stone").length === stones;
        if (isThere) times[0] ??= performance.now() - start;
        if (isThere && document.querySelector("#board .rate")) resolve([times[0], performance.now() - start]);
        else requestAnimationFrame(look);
      };
      look();
    });
  }, count);
  await act();
  return page.evaluate(() => window.timing);
}

async function stepThrough(t, board, name, length) {
  const steps = [];
  await board.page.evaluate(() => document.activeElement.blur());
  await board.page.keyboard.press("Home");
  await board.has(".stone", "");
  for (let round = 0; round < 3; round++) {
    for (let ply = 1; ply <= length; ply++) steps.push(await delays(board, ply, () => board.page.keyboard.press("ArrowRight")));
    // As a key that is held down does.
    for (let ply = length; ply > 1; ply--) await Promise.all([board.page.keyboard.press("ArrowLeft"), sleep(30)]);
    steps.push(await delays(board, 0, () => board.page.keyboard.press("ArrowLeft")));
  }
  report(t, `${name}: a step`, steps.map((it) => it[0]), 50);
  report(t, `${name}: its win rates`, steps.map((it) => it[1]), 300);
}

async function openFile(t, board, name) {
  const started = performance.now();
  await board.page.setInputFiles("#file", join(board.folder, name));
  await board.says("#title", new RegExp(name));
  report(t, `opening ${name}`, [performance.now() - started], 5000);
}

const randomPoints = (taken, count) => {
  const points = new Set(taken);
  while (points.size < taken.length + count) points.add([0, 0].map(() => "defghijkl"[Math.floor(9 * Math.random())]).join(""));
  return [...points].slice(taken.length);
};

/** SGF for 2.1 million nodes, a third of them with labels. */
function tree(line) {
  const branch = (point) => `(;${"BW"[line.length % 2]}[${point}]${tree([...line, point])})`;
  const points = randomPoints(line, [6, 8, 6, 6, 6, 5, 4, 3, 2, 0][line.length]);
  return (points.length && line.length % 2 ? `LB[${points[0]}:a]` : "") + points.map(branch).join("");
}

function tournament(count) {
  const name = ([column, row]) => `${column}${row.charCodeAt(0) - 96}`;
  const players = Array.from({ length: 1000 }, (_, id) => `<player id="${id}" name="Name" surname="Surname${id}"/>`);
  const games = Array.from({ length: count }, (_, id) => {
    const moves = id ? ["h8", ...randomPoints(["hh"], 44).map(name)] : GAME;
    return `<game id="${id}" black="${id % 1000}" white="${id % 999}" bresult="1"><move>${moves.join(" ")}</move></game>`;
  });
  return ["<database>", ...players, ...games, "</database>"].join("\n");
}

test("a game", async (t) => {
  const [board, clicks] = [await openBoard(t, browser, { engine: true }), []];
  for (const [index, point] of GAME.entries()) {
    const place = await board.place(point);
    await sleep(500);
    clicks.push(await delays(board, index + 1, () => board.page.mouse.click(...place)));
  }
  report(t, "a stone", clicks.map((it) => it[0]), 50);
  report(t, "its win rates", clicks.map((it) => it[1]), 300);
  await stepThrough(t, board, "a game", GAME.length);
});

test("a large library", async (t) => {
  const board = await openBoard(t, browser, { engine: true });
  writeFileSync(join(board.folder, "library.sgf"), `(;RU[Renju]${tree([])})`);
  kagetsu(board.folder, "convert", "library.sgf", "--out", "library.lib");
  await openFile(t, board, "library.lib");
  await stepThrough(t, board, "the library", 8);
  const place = await board.place("a1");
  report(t, "a new move in it", (await delays(board, 1, () => board.page.mouse.click(...place))).slice(0, 1), 50);
});

test("a large tournament", async (t) => {
  const board = await openBoard(t, browser, { engine: true });
  writeFileSync(join(board.folder, "games.rif"), tournament(100_000));
  await openFile(t, board, "games.rif");
  await board.says("#found", /100,000/);
  await stepThrough(t, board, "the tournament", GAME.length);
  const started = performance.now();
  await board.fill({ player: "surname123" });
  await board.says("#found", /of \d{3}$/);
  report(t, "finding a player", [performance.now() - started], 1000);
});

test("the static site", { skip: !SITE }, async (t) => {
  const bytes = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  t.diagnostic(`${bytes} bytes gzipped`);
  assert.ok(bytes < 3e6);
  const times = [];
  for (let visit = 0; visit < 10; visit++) {
    const { page } = await openBoard(t, browser, { engine: true });
    times.push(await (await page.waitForFunction(() => document.querySelector("#board .rate") && performance.now())).jsonValue());
    await page.close();
  }
  report(t, "the first win rate of a first visit", times, 1000);
});
