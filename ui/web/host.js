// What the page's Go program asks of the browser: host in ui/internal/page/host.go, method for method.

import morphdom from "morphdom";
import { copy } from "./clipboard.js";
import { drawWithDialogs } from "./dialogs.js";
import { Editor } from "./editor.js";
import { startWorker } from "./engine.js";
import { createHistory } from "./history.js";
import { opHelp } from "./ops.js";
import { createPool } from "./pool.js";
import { createStorage } from "./storage.js";
import { Viewer } from "./viewer.js";

const engineActions = { replied: "reply", died: "engine-died", missing: "engine-missing" };

/**
 * Makes the document match a view. CodeMirror owns the children of each island, and an unchanged part keeps its own.
 * @param {string} html
 */
function render(html) {
  const selected = () => [...document.querySelectorAll("[role=option][aria-selected=true]")];
  const previous = selected().map(({ id }) => id);
  morphdom(/** @type {HTMLElement} */ (document.getElementById("app")), html, {
    onBeforeElUpdated(from, to) {
      if (from.matches("[data-island], .splitter") || to.hasAttribute("data-unchanged")) return false;
      if (from instanceof HTMLDetailsElement) to.toggleAttribute("open", from.open);
      // A name is not sent while it is typed, so only its field has it.
      const isTyped = from === document.activeElement || from.id === "name-field";
      const typing = isTyped && from instanceof HTMLInputElement && from.type !== "checkbox";
      if (typing) to.setAttribute("value", from.value);
      const isField = from instanceof HTMLInputElement || from instanceof HTMLSelectElement || from instanceof HTMLTextAreaElement;
      return isField || !from.isEqualNode(to);
    },
  });
  for (const option of selected()) {
    const list = option.closest(".scroll");
    if (!list || previous.includes(option.id)) continue;
    // scrollIntoView would move the whole page on a narrow screen.
    const [inner, outer] = [option.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  }
}

/**
 * Gives an element the focus, or the editor in it, and unfolds what hides it.
 * @param {string} selector
 */
function focus(selector) {
  const found = document.querySelector(selector);
  const element = /** @type {HTMLElement | null} */ (found?.querySelector(".cm-content") ?? found);
  element?.closest("details")?.setAttribute("open", "");
  element?.focus();
  if (element instanceof HTMLInputElement) element.select();
}

/**
 * Returns a function that gives each island its one widget, made on first use.
 * @template T
 * @param {(island: HTMLElement) => T} create
 * @returns {(id: string) => T}
 */
function islands(create) {
  const widgets = new Map();
  return (id) => {
    if (!widgets.has(id)) widgets.set(id, create(/** @type {HTMLElement} */ (document.getElementById(id))));
    return widgets.get(id);
  };
}

/**
 * @param {() => Promise<WebAssembly.Module>} engine loads it, the first time
 * @param {Dispatch} dispatch
 */
export function createHost(engine, dispatch) {
  const editor = islands((island) => new Editor(island, (text) => dispatch("edit", island.id, text)));
  const viewer = islands((island) => new Viewer(island, (value) => dispatch("pick-value", island.id, value)));
  /** @type {ReturnType<typeof startWorker> | undefined} */
  let worker;

  return {
    /** @type {(html: string) => void} */
    render: (html) => drawWithDialogs(() => render(html), dispatch),
    focus,
    /** @type {(selector: string) => void} */
    click: (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click(),
    ...createHistory(dispatch),
    ...createPool(engine, dispatch),
    ...createStorage(dispatch),
    /** @type {(id: string, history: string, text: string, linesAbove: number) => void} */
    setText: (id, history, text, linesAbove) => editor(id).setText(history, text, linesAbove),
    /** @type {(id: string, diagnostics: string) => void} */
    annotate: (id, diagnostics) => editor(id).annotate(JSON.parse(diagnostics) ?? []),
    /** @type {(id: string, line: number, column: number) => void} */
    goTo: (id, line, column) => editor(id).goTo(line, column),
    /** @type {(id: string, rows: string) => void} */
    show: (id, rows) => viewer(id).show(rows ? JSON.parse(rows) : undefined),
    /** @type {(ops: string) => void} */
    describeOps: (ops) => Object.assign(opHelp, JSON.parse(ops)),
    /** @type {(request: string) => void} */
    ask(request) {
      worker ??= startWorker(engine, (event, value) => dispatch(engineActions[event], "", value));
      worker.ask(request);
    },
    stopEngine() {
      worker?.stop();
      worker = undefined;
    },
    /** @type {(milliseconds: number, action: string, target: string) => void} */
    after: (milliseconds, action, target) => setTimeout(() => dispatch(action, target, ""), milliseconds),
    /** @type {(text: string) => void} */
    copy: async (text) => {
      try {
        await copy(text);
        dispatch("copied", "", "");
      } catch (error) {
        dispatch("failed", "The browser refused to copy", String(error));
      }
    },
  };
}
