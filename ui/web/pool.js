// The workers that run a corpus: poolHost in ui/internal/page/host.go, method for method.

import { Changes, isSameVariant } from "./changes.js";
import { startWorker } from "./engine.js";
import { forgetCorpus, pickedFiles, reread } from "./picking.js";

/** Each holds a compiler and a cache, so memory bounds their number before cores do. */
const mostWorkers = 8;

/**
 * @param {() => Promise<WebAssembly.Module>} engine
 * @param {Dispatch} dispatch
 */
export function createPool(engine, dispatch) {
  /** @type {(ReturnType<typeof startWorker> | undefined)[]} */
  const members = [];
  /** @type {Changes | undefined} */
  let changes;

  /** @param {number} number */
  const start = (number) =>
    startWorker(engine, (event, value) => dispatch(event === "replied" ? "worker-replied" : "worker-died", String(number), value), pickedFiles());

  return {
    workerCount: () => String(Math.min(mostWorkers, Math.max(2, navigator.hardwareConcurrency - 1))),
    /** @type {(number: number, task: string, shelf: string) => void} */
    askWorker: (number, task, shelf) => (members[number] ??= start(number)).ask(shelf ? { task, shelf } : task),
    /** @type {(logs: boolean) => void} */
    reread: (logs) => void reread(dispatch, logs ? "logs" : "shaders"),
    forgetCorpus: () => forgetCorpus(dispatch),
    /** @type {(table: string) => void} */
    showChanges: (table) => (changes ??= new Changes()).show(table ? JSON.parse(table) : undefined),
    /** @param {string} program */
    revisit(program) {
      const variant = JSON.parse(program);
      if (changes?.revisit(variant)) return;
      const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#corpus button[data-click=open-program]")]);
      links.find(({ dataset }) => isSameVariant(JSON.parse(dataset.target ?? ""), variant))?.focus();
    },
    /** @param {number} number */
    stopWorker(number) {
      members[number]?.stop();
      members[number] = undefined;
    },
  };
}
