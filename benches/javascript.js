// The package's nodes/s over the native program's, in turns. It fails below 50%.
//
//     KAGETSU=target/release/kagetsu node benches/javascript.js

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { POSITIONS, bench } from "../bindings/wasm/tests/bench.js";
import { kagetsu, newPage, serveFiles } from "../tests/browser/harness.js";
import { browser } from "../tests/browser/suite.js";

const [ROUNDS, DEPTH] = [16, 14];
/** Student's t for a 95% interval from so many rounds. */
const T = 2.131;

async function compare(t, run) {
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [, native, signature] = kagetsu(".", "bench", "--depth", DEPTH).match(/nodes\/s (\d+)\nsignature (\w+)/);
    const { speed, text } = await run();
    assert.equal(crc32(text), parseInt(signature, 16));
    ratios.push(speed / native);
  }
  const mean = ratios.reduce((sum, ratio) => sum + ratio) / ROUNDS;
  const error = T * Math.sqrt(ratios.reduce((sum, ratio) => sum + (ratio - mean) ** 2, 0) / (ROUNDS - 1) / ROUNDS);
  t.diagnostic(`${mean.toFixed(2)} [${(mean - error).toFixed(2)}, ${(mean + error).toFixed(2)}] of native, with its signature`);
  assert.ok(mean >= 0.5);
}

test("Node", (t) => compare(t, () => bench(["../../../target/npm/node.js", POSITIONS, DEPTH])));

test("Chromium", async (t) => {
  const { address } = await serveFiles(t, "target/npm");
  const page = await newPage(t, browser, new URL(address).origin);
  await page.goto(`${address}package.json`);
  await compare(t, () => page.evaluate(bench, [`${address}browser.js`, POSITIONS, DEPTH]));
});
