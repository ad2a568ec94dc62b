// The rows of the table of changes: which there are under a filter, and in what order. It draws nothing.

/** @typedef {{Name: string, Stage: string, Platform?: string}} Variant */
/** A variant's place, and its figures before and after. @typedef {[number, number, number]} Change */
/** @typedef {{Name: string, HigherIsBetter: boolean, Changes: Change[], Omitted: number}} Measure */
/** protocol.ChangeTable. @typedef {{Variants: Variant[], Measures: Measure[], First: string, Platforms: string[] | null}} Table */
/** @typedef {{measure: string, column: string, reversed: boolean, search: string, outcome: string, platform: string}} Choices */

/** @type {(measure: Measure, change: Change) => boolean} */
export const isHurt = ({ HigherIsBetter }, [, before, after]) => after > before !== HigherIsBetter;

/** It is infinite from 0. @type {(change: Change) => number} */
export const percentage = ([, before, after]) => (100 * (after - before)) / before;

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
    case "shader":
      return ([variant]) => variant;
    case "variant": {
      const stages = [...new Set(Variants.map(({ Stage }) => Stage))].sort(new Intl.Collator("en", { numeric: true }).compare);
      const ranks = new Map(stages.map((stage, rank) => [stage, rank]));
      return ([variant]) => ranks.get(Variants[variant].Stage) ?? 0;
    }
    case "platform":
      return ([variant]) => Platforms?.indexOf(Variants[variant].Platform ?? "") ?? 0;
    case "before":
      return ([, before]) => -before;
    case "after":
      return ([, , after]) => -after;
    case "change":
      return ([, before, after]) => worse * (after - before);
    default:
      // Changes from 0 go beyond all others, in their own order.
      return (change) => worse * (change[1] === 0 ? change[2] * 1e12 : percentage(change));
  }
}

/**
 * Sorts changes, and those that tie by name. A typed array of the distinct keys sorts much faster than a comparison would.
 * @param {Table} table
 * @param {Measure} measure
 * @param {Change[]} changes in the order of their names
 * @param {Choices} choices
 * @returns {Change[]}
 */
export function sorted(table, measure, changes, { column, reversed }) {
  if (column === "shader") return reversed ? [...changes].reverse() : changes;
  const key = keyOf(table, measure, column);
  /** @type {Map<number, Change[]>} */
  const ties = new Map();
  for (const change of changes) {
    const value = key(change);
    const tie = ties.get(value);
    if (tie) tie.push(change);
    else ties.set(value, [change]);
  }
  const values = new Float64Array(ties.keys()).sort();
  if (reversed) values.reverse();
  const rows = [];
  for (const value of values) for (const change of ties.get(value) ?? []) rows.push(change);
  return rows;
}

/**
 * Finds a variant's change in a measure, by halving.
 * @param {Measure} measure
 * @param {number} variant
 * @returns {Change | undefined}
 */
export function changeOf({ Changes }, variant) {
  let [low, high] = [0, Changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (Changes[middle][0] < variant) low = middle + 1;
    else high = middle;
  }
  return Changes[low]?.[0] === variant ? Changes[low] : undefined;
}
