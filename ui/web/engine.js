// The page's end of a worker that runs the engine. The other end is worker.js.

import { get } from "./network.js";

let script = BUILD.assets["worker.js"];

/** Holds the worker's script in memory. Workers start at any time, and a deployment takes it from the server. */
export async function keepWorkerScript() {
  if (script.startsWith("blob:")) return;
  const source = await (await get(script)).text();
  script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

/**
 * Starts a worker, which takes requests at once and answers them when the engine has arrived.
 * @param {() => Promise<WebAssembly.Module>} engine
 * @param {(event: "replied" | "died" | "missing", value: string) => void} hear is not called after stop
 * @param {{shaders: import("./kept.js").Files, logs: import("./kept.js").Files}} [files] for a worker of the pool
 */
export function startWorker(engine, hear, files) {
  const worker = new Worker(script);
  let stopped = false;
  /** @type {typeof hear} */
  const report = (event, value) => stopped || hear(event, value);
  worker.onmessage = ({ data }) => report("replied", data);
  worker.onerror = (event) => {
    event.preventDefault();
    report("died", event.message ?? "its script did not load");
  };
  if (files) worker.postMessage(files);
  engine().then(
    (module) => worker.postMessage(module),
    ({ message }) => report("missing", message),
  );
  return {
    /** @param {string | {task: string, shelf: string}} request */
    ask: (request) => worker.postMessage(request),
    stop() {
      stopped = true;
      worker.terminate();
    },
  };
}
