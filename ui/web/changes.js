// The table of the variants that changed in a corpus. It may have a hundred thousand rows, so only those in sight
// are in the document, with the one that the Tab key enters at. A row raises its action as a view's control does.

import { plots } from "./change-plots.js";
import { changeOf, figure, filtered, isHurt, percentageText, signed, sorted } from "./change-rows.js";
import { element } from "./dom.js";

/** @typedef {import("./change-rows.js").Change} Change */
/** @typedef {import("./change-rows.js").Measure} Measure */
/** @typedef {import("./change-rows.js").Table} Table */
/** @typedef {import("./change-rows.js").Variant} Variant */

/** How many measures get a column, and how many rows are drawn beyond each edge. */
const [mostMeasures, spareRows] = [4, 6];
const keySteps = new Map(Object.entries({ ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }));

/** @type {(a: Variant, b: Variant) => boolean} */
export const isSameVariant = (a, b) => a.Name === b.Name && a.Stage === b.Stage && a.Platform === b.Platform;

/** @type {(menu: HTMLSelectElement, choices: string[][], value: string) => void} */
function fill(menu, choices, value) {
  menu.replaceChildren(...choices.map(([choice, label = choice]) => new Option(label, choice, false, choice === value)));
}

export class Changes {
  /** @type {Table} */
  table = { Variants: [], Measures: [], First: "", Platforms: null };
  /** They outlast a report. @type {import("./change-rows.js").Choices} */
  choices = { measure: "", column: "percentage", reversed: false, search: "", outcome: "", platform: "" };
  /** The changes that pass the filters, by name and as sorted. @type {Change[]} */
  passed = [];
  /** @type {Change[]} */
  rows = [];
  /** The row that the Tab key enters at. */
  current = 0;
  /** Where the table and its pane were scrolled to when a row was last opened. @type {number[] | undefined} */
  left;
  /** The timer that draws the plots. @type {number | undefined} */
  plotting;
  /** @type {Map<number, HTMLElement>} */
  drawn = new Map();

  menus = {
    measure: element("select", { id: "changes-measure", "aria-label": "Measure" }),
    outcome: element("select", { id: "changes-outcome", "aria-label": "HURT or helped" }),
    platform: element("select", { id: "changes-platform", "aria-label": "Platform of the rows" }),
  };
  search = element("input", { id: "changes-filter", type: "search", "aria-label": "Filter the shaders", placeholder: "Filter" });
  count = element("span", { id: "changes-count", class: "muted", role: "status" });
  head = element("tr", { "aria-rowindex": "1" });
  body = element("tbody");
  grid = element("table", { "aria-label": "Variants that changed" }, element("thead", {}, this.head), this.body);
  scroller = element("div", { class: "rows", role: "group", "aria-label": "Rows", tabindex: "0" }, this.grid);
  figures = element("div", { class: "plots" });
  root = element("div", {}, element("div", { class: "filters" }, ...Object.values(this.menus), this.search, this.count), this.scroller, this.figures);

  constructor() {
    fill(this.menus.outcome, [["", "HURT and helped"], ["hurt", "HURT"], ["helped", "Helped"]], "");
    for (const [name, field] of Object.entries({ ...this.menus, search: this.search })) {
      field.addEventListener(name === "search" ? "input" : "change", () => this.choose({ [name]: field.value }));
    }
    this.scroller.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.scroller);
    this.body.addEventListener("keydown", (event) => this.step(event));
    this.body.addEventListener("click", ({ target }) => {
      const row = /** @type {Element} */ (target).closest("tr");
      if (!row) return;
      this.mark(Number(row.getAttribute("aria-rowindex")) - 2);
      this.left = this.scrollers().map(({ scrollTop }) => scrollTop);
    });
  }

  /** @param {Table | undefined} table */
  show(table) {
    this.table = table ?? { Variants: [], Measures: [], First: "", Platforms: null };
    this.left = undefined;
    if (!table) return;
    const platforms = table.Platforms ?? [];
    const platform = platforms.length > 1 && platforms.includes(this.choices.platform) ? this.choices.platform : "";
    fill(this.menus.platform, [["", "All platforms"], ...platforms.map((name) => [name])], platform);
    this.menus.platform.hidden = platforms.length < 2;
    this.root.classList.toggle("one-platform", platforms.length < 2);
    const island = document.getElementById("changes"); // it comes and goes with the report
    if (this.root.parentNode !== island) island?.append(this.root);
    this.choose({ platform });
  }

  /** @returns {Measure} */
  get measure() {
    const named = (/** @type {string} */ name) => this.table.Measures.find(({ Name }) => Name === name);
    return named(this.choices.measure) ?? named(this.table.First) ?? this.table.Measures[0];
  }

  /** Those that have a column. The chosen one stands next to its figures. */
  get measures() {
    return [this.measure, ...this.table.Measures.filter((other) => other !== this.measure)].slice(0, mostMeasures);
  }

  /** @param {Partial<import("./change-rows.js").Choices>} choices */
  choose(choices) {
    Object.assign(this.choices, choices);
    const { table, measure } = this;
    fill(this.menus.measure, table.Measures.map(({ Name }) => [Name]), measure.Name);
    this.passed = filtered(table, measure, this.choices);
    const hurt = this.passed.filter((change) => isHurt(measure, change)).length;
    const omitted = measure.Omitted ? `. The ${measure.Omitted} smallest changes are left out.` : "";
    this.count.textContent = `Variants: ${hurt} HURT, ${this.passed.length - hurt} helped${omitted}`;
    this.sort();
    // The rows need not wait for the plots.
    clearTimeout(this.plotting);
    this.plotting = setTimeout(() => this.plot(), 30);
  }

  plot() {
    const { table, measure, passed } = this;
    const describe = (/** @type {Change} */ change) =>
      `${Object.values(table.Variants[change[0]]).join(" ")}: ${figure(change[1])} → ${figure(change[2])} (${percentageText(change)})`;
    this.figures.replaceChildren(...(measure ? plots(measure, passed, { describe, pick: (change) => this.goTo(this.rows.indexOf(change)) }) : []));
  }

  sort() {
    this.rows = sorted(this.table, this.measure, this.passed, this.choices);
    this.current = 0;
    this.drawn.clear();
    this.body.replaceChildren();
    this.grid.setAttribute("aria-rowcount", String(this.rows.length + 1));
    this.root.style.setProperty("--rows", String(this.rows.length));
    this.root.style.setProperty("--measures", String(this.measures.length));
    this.drawHead();
    this.scroller.scrollTop = 0;
    this.draw();
  }

  drawHead() {
    const hadFocus = this.head.contains(document.activeElement);
    this.head.replaceChildren(
      ...["Shader", "Variant", "Platform", "Before", "After", "Change"].map((label) => this.heading(label, label.toLowerCase(), this.measure)),
      ...this.measures.map((measure) => this.heading(measure.Name, "percentage", measure)),
    );
    if (hadFocus) this.head.querySelector("[aria-sort]")?.querySelector("button")?.focus();
  }

  /**
   * @param {string} label
   * @param {string} column
   * @param {Measure} measure
   */
  heading(label, column, measure) {
    const isOfOther = measure !== this.measure;
    const isSorted = column === this.choices.column && !isOfOther;
    const button = element("button", { class: "link", title: label }, label);
    button.onclick = () => {
      Object.assign(this.choices, { column, reversed: isSorted && !this.choices.reversed });
      if (isOfOther) this.choose({ measure: measure.Name });
      else this.sort();
    };
    const cell = element("th", { scope: "col", class: isOfOther ? "other" : column }, button);
    const isOfChange = ["change", "percentage"].includes(column);
    const rises = isOfChange ? measure.HigherIsBetter : !["before", "after"].includes(column);
    if (isSorted) cell.setAttribute("aria-sort", rises !== this.choices.reversed ? "ascending" : "descending");
    return cell;
  }

  /** Brings the rows in the document into line with those in sight, and leaves alone those that stay. */
  draw() {
    if (this.table.Measures.length === 0) return;
    const height = this.head.getBoundingClientRect().height || Infinity; // it has none while hidden
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / height) - spareRows);
    const end = Math.min(this.rows.length, first + Math.ceil(this.scroller.clientHeight / height) + 2 * spareRows);
    const wanted = new Set(Array.from({ length: end - first }, (_, i) => first + i));
    if (this.rows.length > 0) wanted.add(this.current);
    for (const [place, row] of this.drawn) {
      if (wanted.has(place)) continue;
      row.remove();
      this.drawn.delete(place);
    }
    /** @type {HTMLElement | null} */
    let next = null;
    for (const place of [...wanted].sort((a, b) => b - a)) {
      next = this.drawn.get(place) ?? this.body.insertBefore(this.row(place), next);
      this.drawn.set(place, next);
      next.classList.toggle("chosen", place === this.current);
      next.querySelector("button")?.setAttribute("tabindex", place === this.current ? "0" : "-1");
    }
  }

  /** @param {number} place */
  row(place) {
    const change = this.rows[place];
    const [number, before, after] = change;
    const variant = this.table.Variants[number];
    /** @type {(measure: Measure, change: Change) => string} */
    const outcome = (measure, change) => (isHurt(measure, change) ? "hurt" : "helped");
    const shares = this.measures.map((measure) => {
      const found = changeOf(measure, number);
      const column = measure === this.measure ? "percentage" : "other";
      if (!found) return element("td", { class: column });
      return element("td", { class: `${column} ${outcome(measure, found)}`, title: `${figure(found[1])} → ${figure(found[2])}` }, percentageText(found));
    });
    // A log's shaders have no platform, and no source to open.
    const name = element(variant.Platform ? "button" : "span", { class: "link", title: variant.Name }, element("bdi", {}, variant.Name));
    const row = element("tr", { "aria-rowindex": String(place + 2), style: `--place:${place}`, "data-outcome": outcome(this.measure, change) },
      element("th", { scope: "row", class: "shader" }, name),
      element("td", { class: "variant" }, variant.Stage),
      element("td", { class: "platform" }, variant.Platform ?? ""),
      element("td", { class: "before" }, figure(before)),
      element("td", { class: "after" }, figure(after)),
      element("td", { class: `change ${outcome(this.measure, change)}` }, signed(after - before, figure(Math.abs(after - before)))),
      ...shares,
    );
    if (variant.Platform) Object.assign(row.dataset, { click: "open-program", target: JSON.stringify(variant) });
    return row;
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    const step = keySteps.get(event.key);
    if (!step || event.altKey) return;
    event.preventDefault();
    this.goTo(Math.max(0, Math.min(this.rows.length - 1, this.current + step)));
  }

  /** @param {number} place */
  mark(place) {
    this.current = place;
    this.draw();
  }

  /**
   * Brings a row into sight, and gives it the focus.
   * @param {number} place
   */
  goTo(place) {
    this.mark(place);
    const row = this.drawn.get(place);
    row?.scrollIntoView({ block: "nearest" });
    row?.querySelector("button")?.focus({ preventScroll: true });
    this.draw();
  }

  scrollers() {
    return [this.scroller, this.root.closest(".scroll") ?? this.scroller, document.documentElement];
  }

  /**
   * Goes back to the row that opened a variant, as it was on the screen, and says whether a row did.
   * @param {Variant} variant
   */
  revisit(variant) {
    const { left } = this;
    this.left = undefined;
    const change = this.rows[this.current];
    if (!left || !change || !isSameVariant(this.table.Variants[change[0]], variant)) return false;
    this.scrollers().forEach((scroller, i) => (scroller.scrollTop = left[i]));
    this.goTo(this.current);
    return true;
  }
}
