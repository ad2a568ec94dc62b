// The workers that run a corpus: ui.Workers, method for method.

import { picked } from "./picking.js";

/** Each holds a compiler and a cache, so memory bounds their number before cores do. */
const mostWorkers = 8;

/**
 * @param {() => Promise<WebAssembly.Module>} engine
 * @param {Dispatch} dispatch
 */
export function createPool(engine, dispatch) {
  /** @type {({worker: Worker, ready: Promise<unknown>} | undefined)[]} */
  const members = [];

  /** @param {number} number */
  function start(number) {
    const worker = new Worker(BUILD.assets["worker.js"]);
    /** @type {(action: string, value: string) => void} */
    const report = (action, value) => members[number]?.worker === worker && dispatch(action, String(number), value);
    worker.onmessage = ({ data }) => report("worker-replied", data);
    worker.onerror = (event) => {
      event.preventDefault();
      report("worker-died", event.message ?? "its script did not load");
    };
    worker.postMessage(picked);
    const ready = engine().then(
      (module) => worker.postMessage(module),
      ({ message }) => report("worker-died", message),
    );
    return { worker, ready };
  }

  return {
    workerCount: () => Math.min(mostWorkers, Math.max(2, navigator.hardwareConcurrency - 1)),
    /** @type {(number: number, task: string) => void} */
    askWorker(number, task) {
      const { worker, ready } = (members[number] ??= start(number));
      ready.then(() => worker.postMessage(task));
    },
    /** @param {number} number */
    stopWorker(number) {
      members[number]?.worker.terminate();
      members[number] = undefined;
    },
  };
}
