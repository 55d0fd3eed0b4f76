// Tests the package that scripts/web.sh has built. KAGETSU names the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { Engine, Game, GameRecord, readRecords, writeRecords } from "../../../target/npm/node.js";
import { kagetsu, launch, newFolder, newPage, serveFiles } from "../../../tests/browser/harness.js";
import { POSITIONS, bench } from "./bench.js";

const OPEN = new Game("h8 h9 j10", { rule: "renju" });
const WON = new Game(["h8", "h9", "i9", "a1", "j8", "a15"], { rule: "renju" });
const NATIVE_SIGNATURE = kagetsu(".", "bench", "--depth", "9").match(/signature (\w+)/)[1];
const signature = ({ text }) => crc32(text).toString(16).padStart(8, "0");

test("the bench has the native signature in Node", async () => {
  assert.equal(signature(await bench(["../../../target/npm/node.js", POSITIONS, 9])), NATIVE_SIGNATURE);
});

test("in Chromium it has that signature too, and a search stops with no shared memory", async (t) => {
  const browser = await launch();
  const { address } = await serveFiles(t, "target/npm");
  const page = await newPage(t, browser, new URL(address).origin);
  t.after(() => browser.close());
  await page.goto(`${address}package.json`);
  assert.equal(signature(await page.evaluate(bench, [`${address}browser.js`, POSITIONS, 9])), NATIVE_SIGNATURE);
  const stopped = await page.evaluate(async (source) => {
    const kagetsuInPage = await import(source);
    const options = { timeMs: Infinity, signal: AbortSignal.timeout(300) };
    const { depth } = await new kagetsuInPage.Engine().search(new kagetsuInPage.Game("h8 h9 j10", { rule: "renju" }), options);
    return [crossOriginIsolated, depth > 0];
  }, `${address}browser.js`);
  assert.deepEqual(stopped, [false, true]);
});

test("a game is played, judged and taken back", () => {
  const game = new Game("f8 a1 g8 a3 h6 a5 h7 a7", { rule: "renju", size: [15, 9] });
  assert.deepEqual([game.foul("h8"), game.stone("a1"), game.stone("h8"), game.size], ["double three", "white", null, [15, 9]]);
  assert.equal(game.legalMoves().length, 15 * 9 - 8 - 1);
  const copy = game.copy();
  copy.play("h8");
  assert.deepEqual([copy.winner, copy.isOver, game.isOver], ["white", true, false]);
  assert.ok(copy.undo() && String(copy) === String(game) && game.toSvg().startsWith("<svg"));
});

test("a higher level wins under a procedure", async () => {
  const [game, engines] = [new Game("", { procedure: "soosorv-8" }), [1, 7].map((level) => new Engine({ level, seed: 1 }))];
  while (!game.isOver) await engines[game.actor].play(game, { nodes: 1000 });
  assert.equal(game.seatOf(game.winner), 1);
  assert.match(game.steps.join(" "), /offer:.*keep:/);
});

test("a search tells its progress, stops with an answer, and leaves the engine usable", async () => {
  const [engine, controller] = [new Engine(), new AbortController()];
  const onProgress = ({ depth }) => depth === 3 && controller.abort();
  const endless = engine.search(OPEN, { timeMs: Infinity, lines: 2, signal: controller.signal, onProgress });
  const [first, second] = await Promise.all([endless, engine.search(OPEN, { depth: 2 })]);
  assert.ok(first.depth >= 3 && first.lines.length === 2 && OPEN.legalMoves().includes(first.bestMove));
  assert.equal(second.depth, 2);
  await assert.rejects(engine.review(WON, { timeMs: 1e9, signal: AbortSignal.abort() }), { name: "AbortError" });
  const cut = engine.search(OPEN, { timeMs: Infinity });
  engine.close();
  await assert.rejects(cut, /closed/);
  await assert.rejects(engine.clear(), /closed/);
});

test("a win is solved and its proof checked, and a game is reviewed", async () => {
  const engine = new Engine({ network: readFileSync("nets/kagetsu.knet") });
  assert.equal((await engine.solve(WON, { mode: "vcf" })).verdict, "no-win");
  const { proof } = await engine.solve(WON, { proof: true });
  const { game, winner } = await engine.verify(proof);
  assert.deepEqual([winner, game.stone("j8"), game.side], ["black", "black", "black"]);
  await assert.rejects(engine.verify(proof.replace('"j8"', '"o15"')), /the proof fails: after/);
  assert.equal((await engine.review(new Game("h8 a3 i8 a4 j8 a5 o1 a6 a7 a2"), { nodes: 2000 })).losing_move, 7);
  assert.deepEqual(await engine.policy(new Game("b1 a1 c1 o15 d1 o13 e1")), { f1: 1 });
});

test("records keep their names, comments and variations", () => {
  const { records: [record], warnings } = readRecords("(;PW[曹冬]RE[W+R];B[hh](;W[hg]C[直止])(;W[ig])(;W[hh]))");
  assert.match(warnings.join(), /h8 is occupied/);
  record.black = "中村]茂";
  const { bytes } = writeRecords([record, new GameRecord(WON), OPEN]);
  const [first, , third] = readRecords(bytes).records;
  assert.deepEqual([first.black, first.white, first.result, first.comments], [record.black, "曹冬", "White wins", ["", "", "直止"]]);
  assert.deepEqual([third.rule, third.game().moves], ["renju", OPEN.moves]);
  assert.match(new TextDecoder().decode(bytes), /W\[ig\]/);
});

test("bad arguments name the cause", async () => {
  const engine = new Engine();
  const cases = [
    [() => new Game("", { rule: "chess" }), /rule: .*freestyle/],
    [() => new Game("", { size: 4 }), /5 to 26/],
    [() => new Game("", { size: -1.5 }), /size: expected a number/],
    [() => new Game("", { szie: 9 }), /unknown field `szie`/],
    [() => new Game({ rule: "renju" }), /moves: .*expected a string/],
    [() => new Game("h8 h8"), /h8 is occupied/],
    [() => OPEN.play(7n), /move: it is not plain data/],
    [() => OPEN.play(), /move: .*expected a string/],
    [() => OPEN.stone("z26"), /off the board/],
    [() => readRecords(42), /Uint8Array or a string/],
    [() => writeRecords(OPEN, "pdf"), /sgf, lib, psq and moves/],
    [() => writeRecords([]), /no record/],
    [() => new Engine(5), /expected an object/],
    [() => new Engine({ level: 11 }).clear(), /1 to 10/],
    [() => new Engine({ network: new Uint8Array(9) }).clear(), /not a Kagetsu network/],
    [() => engine.search("h8"), /expected a Game/],
    [() => engine.search(OPEN, { timeMs: NaN }), /timeMs/],
    [() => engine.search(OPEN, { nodes: 0 }), /nodes/],
    [() => engine.search(OPEN, { time: 5 }), /unknown field `time`/],
    [() => engine.play(new Game("pass pass")), /game is over/],
    [() => engine.solve(OPEN, { mode: "mate" }), /vcf and vct/],
  ];
  for (const [attempt, cause] of cases) await assert.rejects(async () => attempt(), cause);
  for (const timeMs of [1e-9, 1e18, 1e300]) assert.ok((await engine.search(OPEN, { timeMs, nodes: 50 })).nodes > 0);
});

test("the packed archive runs the manual's example, and its types accept it", (t) => {
  const folder = newFolder(t);
  const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  mkdirSync(join(folder, "node_modules"));
  run("npm", "install", "--offline", "--no-audit", run("npm", "pack", resolve("target/npm")).trim());
  const [, example] = readFileSync("docs/javascript.md", "utf8").match(/```js\n([^]*?)```/);
  writeFileSync(join(folder, "example.mjs"), example);
  assert.match(run("node", "example.mjs"), /wins[^]*\nwin /);
  run(resolve("node_modules/.bin/tsc"), "--noEmit", "--checkJs", "--strict", "--module", "nodenext", "example.mjs");
});
