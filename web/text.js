// The page's words, in the language of the browser.

import { english } from "./text-en.js";
import { japanese } from "./text-ja.js";
import { chinese } from "./text-zh.js";

/** @import { Opening, Score } from "./messages.js" */

/** @type {Record<string, Record<string, string>>} */
const TEXTS = { en: english, zh: chinese, ja: japanese };

export const language = navigator.languages.map((tag) => tag.split("-")[0]).find((code) => code in TEXTS) ?? "en";

/**
 * @param {string} key
 * @param {Record<string, string | number | null | undefined>} [values] For the `{names}` in the text.
 */
export function say(key, values = {}) {
  const text = TEXTS[language][key.replaceAll(" ", "-")] ?? key;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ""));
}

/** Fills in the elements that have a `data-text`, a `data-label` or a `data-hint`. */
export function translatePage() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(element.getAttribute("data-text") ?? "");
  }
  for (const [source, name] of [["label", "aria-label"], ["label", "title"], ["hint", "placeholder"]]) {
    for (const element of document.querySelectorAll(`[data-${source}]`)) {
      element.setAttribute(name, say(element.getAttribute(`data-${source}`) ?? ""));
    }
  }
}

/** @param {number} rate */
export const percent = (rate) => `${Math.round(100 * rate)}%`;

/** @param {number} count */
export const number = (count) => count.toLocaleString(language);

/** @param {string | null} move */
export const moveName = (move) => move ?? say("pass");

/** The plies to a proven five, or else a win rate, which never looks certain. @param {Score} score */
export function scoreText({ winRate, plies }) {
  return plies === null ? percent(Math.min(Math.max(winRate, 0.01), 0.99)) : say(winRate > 0.5 ? "wins-short" : "loses-short", { plies });
}

/** The simplified characters of the openings' names that Japanese writes otherwise. */
const KANJI = new Map([..."溪疏游长云岚银"].map((letter, index) => [letter, "渓疎遊長雲嵐銀"[index]]));

/** @param {Opening} opening */
export function openingName({ code, japanese: romanised, chinese: characters }) {
  const kanji = [...characters].map((letter) => KANJI.get(letter) ?? letter).join("");
  return `${code} ${{ zh: characters, ja: kanji }[language] ?? romanised}`;
}

/** @param {string} action A point, or a step as the session writes it, such as `offer:h8`. */
export function actionText(action) {
  const [kind, what] = action.split(":");
  return /\d$/.test(kind) ? action : say(`did-${kind}`, { what });
}
