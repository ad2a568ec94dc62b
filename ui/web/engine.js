// The page's end of a worker that runs the engine. The other end is worker.js.

/**
 * Starts a worker, which takes requests at once and answers them when the engine has arrived.
 * @param {() => Promise<WebAssembly.Module>} engine
 * @param {(event: "replied" | "died" | "missing", value: string) => void} hear is not called after stop
 * @param {Map<string, File | undefined>} [files] for a worker of the pool
 */
export function startWorker(engine, hear, files) {
  const worker = new Worker(BUILD.assets["worker.js"]);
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
    /** @param {string} request */
    ask: (request) => worker.postMessage(request),
    stop() {
      stopped = true;
      worker.terminate();
    },
  };
}
