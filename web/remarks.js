// A review in words.

import { opponent } from "./goban.js";
import { actionText, percent, say } from "./text.js";

/** @import { Judged, Review, Side } from "./messages.js" */

/** @type {Record<string, string>} */
export const SIGNS = { mistake: "?", blunder: "??", "missed-win": "!?", "losing-move": "??" };

/** The moves that have a mark, their own or that of a step which follows them. @param {Review} review */
export function marks({ moves, steps }) {
  return moves.flatMap(({ number, mark: own }) => {
    const mark = own ?? steps.find((step) => step.number === number && step.mark)?.mark;
    return mark ? [{ number, mark }] : [];
  });
}

/** The forced win of the side to move. @type {(review: Review, ply: number) => Review["last_win"]} */
export const winAfter = ({ moves, last_win }, ply) => (ply < moves.length ? moves[ply].win : last_win);

/** @type {(review: Review, side: Side) => string} */
export function playerName({ players }, side) {
  const { name } = players[side === "black" ? 0 : 1] ?? players[0];
  return name.toLowerCase() === side ? say(side) : name;
}

/** Where the game was lost. @param {Review} review */
export function conclusion(review) {
  const { losing_move: number, lost_in_opening: early } = review;
  if (number) return say("lost-at", { player: playerName(review, review.moves[number - 1].side), number });
  if (early) return say("lost-early", { player: playerName(review, early), number: review.opening_moves });
  return say(marks(review).length ? "no-loss" : "faultless");
}

/** @param {Judged & { win?: { mode: string } | null }} judged */
function fall({ mark, win, win_rate, best_win_rate }) {
  const values = { title: say(mark ?? ""), best: percent(best_win_rate), played: percent(win_rate) };
  return win ? say("had-win", { ...values, mode: say(win.mode) }) : say("fall", values);
}

/** @param {Judged} judged */
const better = (judged) => say("better", { moves: judged.better.map(actionText).join(" ") });

/**
 * What is to be said of the position after `ply` moves, a sentence or two each.
 * @param {Review} review
 * @param {number} ply
 */
export function remarks(review, ply) {
  const steps = review.steps.filter((step) => step.number === ply).map((step) => {
    const done = `${step.player ?? say("step")}: ${step.actions.map(actionText).join(", ")} (${percent(step.win_rate)})`;
    return step.mark ? `${done} · ${fall(step)} ${better(step)}` : done;
  });
  const last = review.moves[ply - 1];
  if (last && !last.judged) return [...steps, say("unjudged")];
  if (ply <= review.opening_moves || !last.mark) return steps;
  const win = winAfter(review, ply);
  const gives = win ? say("gives", { side: say(opponent(last.side)), mode: say(win.mode) }) : "";
  return [...steps, `${fall(last)} ${gives}`, better(last)];
}
