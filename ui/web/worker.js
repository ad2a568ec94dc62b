// Runs the engine. The first message is its module, and each later one a request.
// Whatever is thrown here reaches the page as an error event, which replaces the worker.
// A worker of the pool is given the picked files before that.

/** @type {PickedFiles | undefined} */
let picked;

/**
 * @param {Map<string, File | undefined>} files
 * @returns {PickedFiles}
 */
function readerOf(files) {
  return {
    names: () => JSON.stringify([...files.keys()]),
    read(name) {
      const file = files.get(name);
      if (!file) return "the file cannot be opened";
      if (file.size > BUILD.corpusBytes) return `the file is larger than the limit of ${BUILD.corpusBytes >> 20} MiB`;
      try {
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
      } catch {
        return "the file has changed since it was picked, or cannot be read; pick it again";
      }
    },
  };
}

onmessage = ({ data }) => {
  if (data instanceof Map) {
    picked = readerOf(data);
  } else if (data instanceof WebAssembly.Module) {
    const go = new Go();
    // The collector is slow here, so it runs seldom, until the heap nears what a worker may take.
    go.env = { GOGC: "400", GOMEMLIMIT: "200MiB" };
    go.exit = (code) => reportError(new Error(`the engine exited with status ${code}`));
    go.run(new WebAssembly.Instance(data, go.importObject));
  } else {
    const reply = nirlabEngine(data, picked);
    if (reply) postMessage(reply);
  }
};
