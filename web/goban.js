// Drawing a board. It knows where points lie, and nothing of the rules.

import { svg } from "./dom.js";

/** @import { Point, Side, Stone } from "./messages.js" */

const CELL = 10;
/** From the picture's edge to the first line: the coordinates stand on the left and below. */
const [LEFT, TOP, RIGHT, BOTTOM] = [11, 7, 7, 11];

/** The colours of a stone's highlight and of its rim. */
const SHADES = { black: ["#5a5c60", "#0d0e10"], white: ["#ffffff", "#d3d0c8"], red: ["#ee6f61", "#a5211a"] };

/** @type {(side: Side) => Side} */
export const opponent = (side) => (side === "black" ? "white" : "black");

/** Column and row, counted from 0 at the bottom left. @param {Point} point */
export const coordinates = (point) => [point.charCodeAt(0) - 97, Number(point.slice(1)) - 1];

export class Goban {
  #size = "";
  width = 0;
  height = 0;

  /** @param {Element} element An empty `svg`. */
  constructor(element) {
    this.element = element;
    this.grid = svg("g", { "aria-hidden": true });
    this.things = svg("g");
    const gradients = Object.entries(SHADES).map(([side, [light, dark]]) =>
      svg("radialGradient", { id: `${side}-stone`, cx: 0.36, cy: 0.3, r: 0.75 },
        svg("stop", { "stop-color": light }), svg("stop", { offset: 1, "stop-color": dark })),
    );
    element.append(svg("defs", {}, ...gradients), this.grid, this.things);
  }

  /** @param {string} size Such as `15x15`. */
  resize(size) {
    if (size === this.#size) return;
    this.#size = size;
    [this.width, this.height] = size.split("x").map(Number);
    const [right, bottom] = [LEFT + CELL * (this.width - 1), TOP + CELL * (this.height - 1)];
    this.element.setAttribute("viewBox", `0 0 ${right + RIGHT} ${bottom + BOTTOM}`);
    const columns = Array.from({ length: this.width }, (_, column) => LEFT + CELL * column);
    const rows = Array.from({ length: this.height }, (_, row) => bottom - CELL * row);
    const d = columns.map((x) => `M${x} ${TOP}V${bottom}`).join("") + rows.map((y) => `M${LEFT} ${y}H${right}`).join("");
    this.grid.replaceChildren(
      svg("rect", { class: "wood", width: "100%", height: "100%", rx: 2 }),
      svg("path", { class: "lines", d }),
      svg("rect", { class: "edge", x: LEFT, y: TOP, width: right - LEFT, height: bottom - TOP }),
      ...this.#stars().map((point) => svg("circle", { class: "star", r: 0.8, ...this.#centre(point) })),
      ...columns.map((x, column) => svg("text", { class: "coordinate", x, y: bottom + 7.6 }, String.fromCharCode(97 + column))),
      ...rows.map((y, row) => svg("text", { class: "coordinate", x: 3.4, y }, String(row + 1))),
    );
  }

  #stars() {
    const [right, top] = [this.width - 4, this.height - 4];
    const corners = Math.min(right, top) > 6 ? [[3, 3], [3, top], [right, 3], [right, top]] : [];
    const centre = this.width % 2 && this.height % 2 ? [[this.width >> 1, this.height >> 1]] : [];
    return [...corners, ...centre].flatMap(([column, row]) => this.pointAt(column, row) ?? []);
  }

  /** @param {Point} point */
  #centre(point) {
    const [column, row] = coordinates(point);
    return { cx: LEFT + CELL * column, cy: TOP + CELL * (this.height - 1 - row) };
  }

  /** @type {(column: number, row: number) => Point | null} */
  pointAt = (column, row) =>
    column >= 0 && column < this.width && row >= 0 && row < this.height
      ? `${String.fromCharCode(97 + column)}${row + 1}`
      : null;

  /** @param {MouseEvent} event */
  pointUnder({ clientX, clientY }) {
    const toBoard = /** @type {SVGSVGElement} */ (this.element).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    return this.pointAt(Math.round((x - LEFT) / CELL), this.height - 1 - Math.round((y - TOP) / CELL));
  }

  /**
   * A group of shapes about a point.
   * @param {Point} point
   * @param {string} kind Its classes.
   * @param {(SVGElement | "" | undefined)[]} shapes
   */
  at(point, kind, ...shapes) {
    const { cx, cy } = this.#centre(point);
    return svg("g", { class: kind, "data-point": point, transform: `translate(${cx} ${cy})` }, ...shapes);
  }

  /** @type {(stone: Stone, kind?: string) => SVGElement} */
  stone = ({ point, side, number }, kind = "") =>
    this.at(point, `stone ${side} ${kind}`,
      svg("circle", { class: "shadow", cx: 0.35, cy: 0.5, r: 4.6 }),
      svg("circle", { class: "body", r: 4.6, fill: `url(#${side}-stone)` }),
      number ? svg("text", {}, String(number)) : kind === "last" ? svg("circle", { class: "dot", r: 1.3 }) : "");

  /** @type {(point: Point, kind: string, title?: string) => SVGElement} */
  cross = (point, kind, title) =>
    this.at(point, kind, svg("path", { d: "M-2.2 -2.2l4.4 4.4m0 -4.4l-4.4 4.4" }), title && svg("title", {}, title));

  /** A plate with a short text on it, unlike any stone. A longer one shows in full when it is pointed at.
   * @type {(point: Point, kind: string, text: string) => SVGElement} */
  badge = (point, kind, text) => {
    const letters = [...text];
    const shown = letters.length > 4 ? `${letters.slice(0, 3).join("")}…` : text;
    const breadth = [...shown].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1.7 : 1), 0);
    return this.at(point, `badge ${kind}`, svg("rect", { x: -4.4, y: -3.4, width: 8.8, height: 6.8, rx: 1.8 }),
      svg("text", { "font-size": Math.min(4.6, 12.5 / breadth) }, shown), shown === text ? "" : svg("title", {}, text));
  };

  /** The stones of a line that is only shown. @type {(moves: Point[], side: Side) => SVGElement[]} */
  line = (moves, side) =>
    moves.map((point, index) => this.stone({ point, side: index % 2 ? opponent(side) : side, number: index + 1 }, "shown"));

  /** What has not changed stays, so that the browser paints only the rest. @param {SVGElement[]} things */
  show(things) {
    const key = (/** @type {Element} */ thing) => `${thing.getAttribute("transform")} ${thing.getAttribute("class")}`;
    const wanted = new Map(things.map((thing) => [key(thing), thing]));
    [...this.things.children].filter((old) => !old.isEqualNode(wanted.get(key(old)) ?? null)).forEach((old) => old.remove());
    let next = this.things.firstElementChild;
    for (const thing of things) {
      if (next?.isEqualNode(thing)) next = next.nextElementSibling;
      else this.things.insertBefore(thing, next);
    }
    while (this.things.childElementCount > things.length) this.things.lastElementChild?.remove();
  }
}
