// Runs the engine. A message is a request, the engine's module or, for a worker of the pool, the picked files.
// Whatever is thrown here reaches the page as an error event, which replaces the worker.

/** @type {PickedFiles | undefined} */
let picked;
/** The requests that came before the module, or undefined once it has. @type {string[] | undefined} */
let waiting = [];

/**
 * @param {Map<string, File | undefined>} files
 * @returns {PickedFiles}
 */
function readerOf(files) {
  return {
    names: () => JSON.stringify([...files.keys()]),
    read(name, start, end) {
      const file = files.get(name);
      if (!file) return "the file cannot be opened";
      if (file.size > BUILD.corpusBytes) return `the file is larger than the limit of ${BUILD.corpusBytes >> 20} MiB`;
      try {
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
      } catch {
        return "the file has changed since it was picked, or cannot be read; pick it again";
      }
    },
  };
}

/** @param {string} request */
function answer(request) {
  const reply = nirlabEngine(request, picked);
  if (reply) postMessage(reply);
}

onmessage = ({ data }) => {
  if (data instanceof Map) {
    picked = readerOf(data);
  } else if (data instanceof WebAssembly.Module) {
    const go = new Go();
    go.env = { GODEBUG: "gcstoptheworld=2" }; // see ui/wasm/engine/collector.go
    go.exit = (code) => reportError(new Error(`the engine exited with status ${code}`));
    go.run(new WebAssembly.Instance(data, go.importObject));
    waiting?.forEach(answer);
    waiting = undefined;
  } else if (waiting) {
    waiting.push(data);
  } else {
    answer(data);
  }
};
