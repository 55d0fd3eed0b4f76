// What `kagetsu bench` does, through the package.

import { readFileSync } from "node:fs";

export const POSITIONS = readFileSync("src/app/cli/bench.txt", "utf8").trim().split("\n");

/** It uses nothing from outside itself, so that a page can run it. The signature is the CRC-32 of `text`. */
export async function bench([source, positions, depth]) {
  const { Engine, Game } = await import(source);
  const engine = new Engine({ hashMib: 16 });
  let [text, nodes, timeMs] = ["", 0, 0];
  for (const [rule, size, ...moves] of positions.map((line) => line.split(" "))) {
    const game = new Game(moves, { rule, size: Number(size) });
    await engine.search(game, { nodes: 1 });
    await engine.clear();
    const found = await engine.search(game, { depth });
    text += `${found.bestMove.padEnd(3)} ${found.lines[0].score.padStart(6)} ${String(found.nodes).padStart(9)} nodes`;
    [nodes, timeMs] = [nodes + found.nodes, timeMs + found.timeMs];
  }
  engine.close();
  return { text, speed: (1000 * nodes) / timeMs };
}
