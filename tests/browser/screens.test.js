// Every screen in every language, at both widths. If SCREENSHOTS names a folder, their pictures go there.

import assert from "node:assert/strict";
import { test } from "node:test";

import { english } from "../../web/text-en.js";
import { japanese } from "../../web/text-ja.js";
import { chinese } from "../../web/text-zh.js";
import { boardTest } from "./suite.js";

const GAMES = `(;RU[Renju]PB[中村茂]PW[Ando Meritee]EV[A friendly match];B[hh];W[hg];B[ig];W[ii];B[gi](;W[jf];B[aa];W[gh])(;W[fj]))
(;RU[Renju]PB[曹冬]PW[Tunnet Taimla];B[hh];W[ig];B[ii])`;

test("each language has all the texts, with the same blanks", () => {
  const blanks = (texts) => Object.entries(texts).map(([key, text]) => [key, ...new Set(text.match(/\{\w+\}/g)?.sort())].join()).sort();
  assert.deepEqual(blanks(chinese), blanks(english));
  assert.deepEqual(blanks(japanese), blanks(english));
});

/** Calls `look` with the name of each screen, once that is shown. */
async function tour(board, look) {
  const { page } = board;
  const tab = (name) => page.click(`[aria-controls=${name}]`);
  await board.open("match.sgf", GAMES);
  await page.locator("#game-list button").first().waitFor();
  await board.play("h8 h9 i9 i7 g7 j10");
  await look("games");
  await tab("analysis");
  await board.fill({ threats: true });
  await page.locator("#board .rate").nth(4).waitFor();
  await look("analysis");
  await board.fill({ engine: false, threats: false });
  await board.play("a15");
  await tab("review");
  await page.click("#verdict button");
  await page.click("#mistakes button");
  await look("review");
  await board.play("a1 h10 a3");
  await tab("why");
  await page.click("#proof button");
  await page.locator("#proof .good").waitFor();
  await look("proof");
  for (const name of ["new", "open", "recent", "save", "play", "help"]) {
    await page.click(`[data-opens=${name}-dialog]`);
    await look(`${name}-dialog`);
    await page.keyboard.press("Escape");
  }
  await board.submit("play", { procedure: "soosorv-8", minutes: "10" });
  await board.has(".allowed", "h8");
  await board.play("h8 h9");
  await board.click("a1");
  await page.locator(".notice.error").waitFor();
  await look("play");
}

const LANGUAGES = { "en-GB": /Kagetsu/, "zh-CN": /花月/, ja: /花月/ };

for (const [index, [locale, opening]] of Object.entries(LANGUAGES).entries()) {
  for (const width of [1280, 390]) {
    const colorScheme = (index + width / 10) % 2 ? "dark" : "light";
    const options = { locale, colorScheme, engine: true, viewport: { width, height: 800 } };
    boardTest(`every screen fits ${width} px in ${locale}, and is translated`, options, (board) => tour(board, async (screen) => {
      const { page } = board;
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${locale}-${width}-${screen}.png`, fullPage: true });
      const overflows = () => [document.documentElement, ...document.querySelectorAll("dialog[open]")].some((it) => it.scrollWidth > it.clientWidth);
      assert.equal(await page.evaluate(overflows), false, screen);
      assert.match(await page.textContent("#caption"), screen === "play" ? /8/ : opening);
      const words = (await page.innerText("body")).split(/\s+/);
      assert.deepEqual(words.filter((word) => /^[a-z]+-[a-z-]+$|undefined|null|NaN|[{}]/.test(word) && word !== "model-translated"), [], screen);
      if (index > 0) assert.doesNotMatch(words.join(" "), /\b(the|Black|White|move)\b/, screen);
    }));
  }
}
