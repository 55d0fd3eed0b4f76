// A review's graph of Black's win rate.

import { svg } from "./dom.js";
import { marks } from "./remarks.js";

/** @import { Review } from "./messages.js" */

const [WIDTH, HEIGHT, MARGIN] = [600, 130, 8];

/**
 * @param {Element} element An `svg`.
 * @param {Review} review
 * @param {number | null} ply The position to point at.
 */
export function drawGraph(element, review, ply) {
  const count = review.moves.length;
  const x = (/** @type {number} */ number) => MARGIN + ((WIDTH - 2 * MARGIN) * number) / Math.max(count, 1);
  const y = (/** @type {number} */ number) => HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * review.black_win_rates[number];
  const curve = review.black_win_rates.map((_, number) => `${x(number)},${y(number)}`).join(" ");
  element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  element.replaceChildren(
    svg("polygon", { points: `0,${HEIGHT} 0,${y(0)} ${curve} ${WIDTH},${y(count)} ${WIDTH},${HEIGHT}` }),
    svg("path", { class: "middle", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "now", d: ply === null ? "" : `M${x(ply)} 0V${HEIGHT}` }),
    ...marks(review).map(({ mark, number }) => svg("circle", { cx: x(number), cy: y(number), r: 6, class: `marked ${mark}` })),
  );
}

/**
 * The number of moves at the place of a click.
 * @param {MouseEvent} event
 * @param {Review} review
 */
export function plyUnder(event, review) {
  const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  const share = ((WIDTH * (event.clientX - box.left)) / box.width - MARGIN) / (WIDTH - 2 * MARGIN);
  return Math.round(Math.min(Math.max(share, 0), 1) * review.moves.length);
}
