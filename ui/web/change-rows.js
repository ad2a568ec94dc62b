// The rows of the table of changes: which there are under a filter, and in what order. It draws nothing.
// What runs for every row takes a change by its indices, since destructuring is slow until a browser has optimized it.

/** @typedef {{Name: string, Stage: string, Platform?: string}} Variant */
/** A variant's place, and its figures before and after. @typedef {[number, number, number]} Change */
/** @typedef {{Name: string, HigherIsBetter: boolean, Changes: Change[], Omitted: number}} Measure */
/** protocol.ChangeTable. @typedef {{Variants: Variant[], Measures: Measure[], First: string, Platforms: string[] | null}} Table */
/** @typedef {{measure: string, column: string, reversed: boolean, search: string, outcome: string, platform: string}} Choices */

/** @type {(measure: Measure, change: Change) => boolean} */
export const isHurt = (measure, change) => change[2] > change[1] !== measure.HigherIsBetter;

/** It is infinite from 0. @type {(change: Change) => number} */
export const percentage = (change) => (100 * (change[2] - change[1])) / change[1];

/** @type {(value: number) => string} */
export const figure = (value) => String(Math.round(100 * value) / 100);

/** @type {(value: number, text: string) => string} */
export const signed = (value, text) => (value < 0 ? "−" : "+") + text;

/** @param {Change} change */
export function percentageText(change) {
  const value = percentage(change);
  return Number.isFinite(value) ? signed(value, `${Math.abs(value).toFixed(2)}%`) : "from 0";
}

/**
 * Returns the changes that pass the filters.
 * @param {Table} table
 * @param {Measure} measure
 * @param {Choices} choices
 */
export function filtered({ Variants }, measure, { search, outcome, platform }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0 && !outcome && !platform) return measure.Changes;
  return measure.Changes.filter((change) => {
    const { Name, Stage, Platform = "" } = Variants[change[0]];
    if (platform && platform !== Platform) return false;
    if (outcome && isHurt(measure, change) !== (outcome === "hurt")) return false;
    if (words.length === 0) return true;
    const text = `${Name} ${Stage} ${Platform}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/**
 * Returns what a column sorts by, the lowest first. Figures start from the largest, and changes from the worst.
 * @param {Table} table
 * @param {Measure} measure
 * @param {string} column
 * @returns {(change: Change) => number}
 */
function keyOf({ Variants, Platforms }, { HigherIsBetter }, column) {
  const worse = HigherIsBetter ? 1 : -1;
  switch (column) {
    case "variant": {
      const stages = [...new Set(Variants.map(({ Stage }) => Stage))].sort(new Intl.Collator("en", { numeric: true }).compare);
      const ranks = new Map(stages.map((stage, rank) => [stage, rank]));
      return (change) => ranks.get(Variants[change[0]].Stage) ?? 0;
    }
    case "platform":
      return (change) => Platforms?.indexOf(Variants[change[0]].Platform ?? "") ?? 0;
    case "before":
      return (change) => -change[1];
    case "after":
      return (change) => -change[2];
    case "change":
      return (change) => worse * (change[2] - change[1]);
    default:
      // Changes from 0 go beyond all others, in their own order.
      return (change) => worse * (change[1] === 0 ? change[2] * 1e12 : percentage(change));
  }
}

/**
 * Sorts changes, and those that tie by name. A typed array of the keys sorts much faster than a comparison would.
 * @param {Table} table
 * @param {Measure} measure
 * @param {Change[]} changes in the order of their names
 * @param {Choices} choices
 * @returns {Change[]}
 */
export function sorted(table, measure, changes, { column, reversed }) {
  if (column === "shader") return reversed ? [...changes].reverse() : changes;
  const key = keyOf(table, measure, column);
  const keys = new Float64Array(changes.length);
  for (let i = 0; i < keys.length; i++) keys[i] = reversed ? -key(changes[i]) : key(changes[i]);
  const ordered = keys.slice().sort();
  // Each change goes to the first free place among those of its key.
  const taken = new Uint32Array(keys.length);
  const rows = changes.slice();
  for (let i = 0; i < keys.length; i++) {
    const start = firstNotBelow(ordered, keys[i]);
    rows[start + taken[start]++] = changes[i];
  }
  return rows;
}

/**
 * @param {Float64Array} ordered
 * @param {number} value
 */
function firstNotBelow(ordered, value) {
  let low = 0;
  let high = ordered.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ordered[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The variants that each measure lists. @type {WeakMap<Measure, Float64Array>} */
const variantsOf = new WeakMap();

/**
 * Finds a variant's change in a measure.
 * @param {Measure} measure
 * @param {number} variant
 */
export function changeOf(measure, variant) {
  const variants = variantsOf.get(measure) ?? new Float64Array(measure.Changes.map((change) => change[0]));
  variantsOf.set(measure, variants);
  const place = firstNotBelow(variants, variant);
  return variants[place] === variant ? measure.Changes[place] : undefined;
}
