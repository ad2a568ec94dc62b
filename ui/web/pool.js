// The workers that run a corpus: poolHost in ui/internal/page/host.go, method for method.

import { startWorker } from "./engine.js";
import { picked, reread } from "./picking.js";

/** Each holds a compiler and a cache, so memory bounds their number before cores do. */
const mostWorkers = 8;

/**
 * @param {() => Promise<WebAssembly.Module>} engine
 * @param {Dispatch} dispatch
 */
export function createPool(engine, dispatch) {
  /** @type {(ReturnType<typeof startWorker> | undefined)[]} */
  const members = [];

  /** @param {number} number */
  const start = (number) =>
    startWorker(engine, (event, value) => dispatch(event === "replied" ? "worker-replied" : "worker-died", String(number), value), picked);

  return {
    workerCount: () => String(Math.min(mostWorkers, Math.max(2, navigator.hardwareConcurrency - 1))),
    /** @type {(number: number, task: string) => void} */
    askWorker: (number, task) => (members[number] ??= start(number)).ask(task),
    reread: () => void reread(dispatch),
    /** @param {number} number */
    stopWorker(number) {
      members[number]?.stop();
      members[number] = undefined;
    },
  };
}
