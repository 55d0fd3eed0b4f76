// Games and their files. The module must have been loaded.

import { Draft, Game, GameRecord } from "./native.js";

export { Game, GameRecord, readRecords } from "./native.js";

/**
 * @param {Game | GameRecord | (Game | GameRecord)[]} records
 * @param {string} format
 */
export function writeRecords(records, format = "sgf") {
  const draft = new Draft();
  for (const each of [records].flat()) {
    if (!(each instanceof Game || each instanceof GameRecord)) throw new TypeError("expected a Game or a GameRecord");
    draft.add(each instanceof Game ? new GameRecord(each) : each);
  }
  return /** @type {{ bytes: Uint8Array, warnings: string[] }} */ (draft.write(format));
}
