// Runs the engine. A message is a request, or the engine's module. A worker of the pool first gets the picked files,
// and its requests are tasks. Whatever is thrown here reaches the page as an error event, which replaces the worker.

import { keepBaselines, keptBaselines } from "./kept.js";

/** @typedef {import("./kept.js").Files} Files */
/** @typedef {string | {task: string, shelf: string}} Request */

/** @type {PickedFiles | undefined} */
let picked;
/** The requests that came before the module, or undefined once it has. @type {Request[] | undefined} */
let waiting = [];
/** The baselines of the present task. */
const shelf = { name: "", text: "" };

/**
 * @param {Files} files
 * @param {string} name
 * @param {number} [start]
 * @param {number} [end]
 */
function read(files, name, start, end) {
  const found = files.get(name);
  if (!found) return "the file cannot be opened";
  if (found.size > BUILD.corpusBytes) return `the file is larger than the limit of ${BUILD.corpusBytes >> 20} MiB`;
  const file = found instanceof Blob ? found : found.pack.slice(found.start, found.start + found.size);
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
  } catch {
    return "the file has changed since it was picked, or cannot be read; pick it again";
  }
}

/**
 * @param {{shaders: Files, logs: Files}} files
 * @returns {PickedFiles}
 */
function readerOf({ shaders, logs }) {
  return {
    names: () => JSON.stringify([...shaders.keys()]),
    read: (name) => read(shaders, name),
    readLog: (name, start, end) => read(logs, name, start, end),
    kept: () => shelf.text,
    keep: (text) => void keepBaselines(shelf.name, text),
  };
}

/** @param {string} request */
function reply(request) {
  const text = nirlabEngine(request, picked);
  if (text) postMessage(text);
}

/** @param {Request} request */
function answer(request) {
  if (typeof request === "string") return reply(request);
  // The engine cannot wait for the database, so its shelf is fetched first.
  keptBaselines(request.shelf)
    .then((text) => {
      shelf.name = request.shelf;
      shelf.text = text;
      reply(request.task);
    })
    .catch(reportError);
}

onmessage = ({ data }) => {
  if (data.shaders) {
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
