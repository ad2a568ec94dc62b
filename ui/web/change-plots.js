// The plots of a corpus: a point for each row of the table. Scales are logarithmic, as shaders come in all sizes.

import { figure, isHurt, percentage, signed } from "./change-rows.js";
import { element } from "./dom.js";

/** @typedef {import("./change-rows.js").Change} Change */
/** @typedef {import("./change-rows.js").Measure} Measure */
/** Where a value lies, from 0 to 1, and the values to label. @typedef {{at: (value: number) => number, ticks: number[], label: (value: number) => string}} Scale */

/** Points that fall in one cell of so fine a grid are drawn as one. */
const cells = 120;
/** How near a point the pointer has to be, in pixels. */
const reach = 14;

/**
 * @param {Change[]} changes
 * @param {(change: Change) => number} value
 */
function rangeOf(changes, value) {
  let low = Infinity;
  let high = -Infinity;
  for (const change of changes) {
    const found = value(change);
    if (found < low) low = found;
    if (found > high) high = found;
  }
  return [low, high];
}

/** @type {(low: number, high: number) => Scale} */
function logarithmic(low, high) {
  const [start, end] = [Math.log1p(low), Math.log1p(high)];
  const margin = 0.04 * (end - start) || 1;
  const at = (/** @type {number} */ value) => (Math.log1p(value) - start + margin) / (end - start + 2 * margin);
  const powers = Array.from({ length: 12 }, (_, exponent) => 10 ** exponent);
  const isClear = (/** @type {number} */ tick) => at(tick) > 0.2 && at(tick) < 0.8;
  return { at, ticks: [low, ...powers.filter(isClear), high], label: figure };
}

/** It takes in zero. @type {(low: number, high: number, unit: string) => Scale} */
function aroundZero(low, high, unit) {
  const [start, end] = [Math.min(low, 0), Math.max(high, 0)];
  const margin = 0.05 * (end - start);
  const at = (/** @type {number} */ value) => (value - start + margin) / (end - start + 2 * margin);
  const ticks = [0, ...[start, end].filter((tick) => Math.abs(at(tick) - at(0)) > 0.1)];
  return { at, ticks, label: (value) => (value === 0 ? "0" : signed(value, Number(Math.abs(value).toPrecision(3)) + unit)) };
}

/**
 * @param {string} className
 * @param {string} outline
 */
function path(className, outline) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", "path");
  made.setAttribute("class", className);
  made.setAttribute("d", outline);
  return made;
}

/** @typedef {{describe: (change: Change) => string, pick: (change: Change) => void}} Pointing */

/**
 * Lets the pointer name the nearest point, and pick it.
 * @param {HTMLElement} area
 * @param {Map<number, Change>} points by their cells
 * @param {Pointing} pointing
 */
function listenToPointer(area, points, { describe, pick }) {
  /** @param {MouseEvent} event */
  function nearest({ clientX, clientY }) {
    const { left, top, width, height } = area.getBoundingClientRect();
    let [found, least] = [/** @type {Change | undefined} */ (undefined), reach];
    for (const [cell, change] of points) {
      const [column, row] = [(cell >> 1) % (cells + 1), Math.floor((cell >> 1) / (cells + 1))];
      const distance = Math.hypot(left + (column * width) / cells - clientX, top + (row * height) / cells - clientY);
      if (distance < least) [found, least] = [change, distance];
    }
    return found;
  }
  area.onpointermove = (event) => {
    const change = nearest(event);
    area.title = change ? describe(change) : "";
  };
  area.onclick = (event) => {
    const change = nearest(event);
    if (change) pick(change);
  };
}

/**
 * @param {string} caption
 * @param {Measure} measure
 * @param {Change[]} changes
 * @param {{x: Scale, y: Scale, value: (change: Change) => number, unchanged: [number, number]}} axes
 *   unchanged is the heights, at the left and the right, of the line on which nothing changed
 * @param {Pointing} pointing
 */
function plot(caption, measure, changes, { x, y, value, unchanged }, pointing) {
  /** @type {Map<number, Change>} */
  const points = new Map();
  const isDrawn = new Uint8Array(2 * (cells + 1) ** 2);
  const outlines = ["", ""];
  for (const change of changes) {
    const column = Math.round(cells * x.at(change[1]));
    const row = Math.round(cells * (1 - y.at(value(change))));
    const kind = Number(isHurt(measure, change));
    const cell = 2 * (row * (cells + 1) + column) + kind;
    if (isDrawn[cell]) continue;
    isDrawn[cell] = 1;
    points.set(cell, change);
    outlines[kind] += `M${column} ${row}h.01`;
  }
  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  picture.setAttribute("viewBox", `0 0 ${cells} ${cells}`);
  picture.setAttribute("preserveAspectRatio", "none");
  const [left, right] = unchanged.map((height) => cells * (1 - height));
  picture.append(path("unchanged", `M0 ${left}L${cells} ${right}`), path("helped", outlines[0]), path("hurt", outlines[1]));
  /** @type {(scale: Scale, className: string, edge: string) => HTMLElement[]} */
  const ticks = (scale, className, edge) =>
    scale.ticks.map((tick) => element("span", { class: className, style: `${edge}:${100 * scale.at(tick)}%` }, scale.label(tick)));
  const area = element("div", { class: "plot", "aria-hidden": "true" }, picture, ...ticks(y, "tick", "bottom"), ...ticks(x, "foot", "left"));
  listenToPointer(area, points, pointing);
  return element("figure", {}, area, element("figcaption", { class: "muted" }, caption));
}

/**
 * Plots after against before. Most changes are too small to leave that diagonal, so a second plot has the change alone.
 * @param {Measure} measure
 * @param {Change[]} changes
 * @param {Pointing} pointing
 */
export function plots(measure, changes, pointing) {
  if (changes.length === 0) return [];
  const [low] = rangeOf(changes, (change) => Math.min(change[1], change[2]));
  const [, high] = rangeOf(changes, (change) => Math.max(change[1], change[2]));
  const sizes = logarithmic(low, high);
  const startsAtZero = changes.some((change) => change[1] === 0);
  const shift = startsAtZero ? (/** @type {Change} */ change) => change[2] - change[1] : percentage;
  const [fall, rise] = rangeOf(changes, shift);
  const shifts = aroundZero(fall, rise, startsAtZero ? "" : "%");
  const range = `${shifts.label(fall)} to ${shifts.label(rise)}`;
  return [
    plot(`${measure.Name} after, against before`, measure, changes, { x: sizes, y: sizes, value: (change) => change[2], unchanged: [0, 1] }, pointing),
    plot(`The change against before: ${range}`, measure, changes, { x: sizes, y: shifts, value: shift, unchanged: [shifts.at(0), shifts.at(0)] }, pointing),
  ];
}
