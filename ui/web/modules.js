// Loads the WebAssembly programs. The embeds of one page lend each other theirs, so each is downloaded and
// compiled once, whatever the browser's cache holds and whether or not it lets a frame use storage.

import { get } from "./network.js";

/** @typedef {Map<string, Promise<WebAssembly.Module>>} Modules by address */

/** @type {Modules} */
const modules = new Map();
Object.assign(window, { nirlabModules: modules });

/**
 * Finds a module that this frame or one beside it has, or is fetching.
 * @param {string} address
 */
function borrow(address) {
  for (let i = 0; i < parent.length; i++) {
    try {
      const lent = /** @type {Window & {nirlabModules?: Modules}} */ (parent[i]).nirlabModules?.get(address);
      if (lent) return lent;
    } catch {
      // That frame is of another origin.
    }
  }
  return undefined;
}

/**
 * @param {string} name
 * @param {(bytes: number) => void} [advance]
 */
async function download(name, advance) {
  const response = await get(name).catch((error) => {
    error.message = `${name}: ${error.message}`;
    throw error;
  });
  // A browser keeps the machine code for the next visit only if it is handed the server's own response.
  const type = "application/wasm";
  if (!advance && response.headers.get("Content-Type") === type) return WebAssembly.compileStreaming(response);
  const counter = new TransformStream({
    transform(chunk, controller) {
      advance?.(chunk.length);
      controller.enqueue(chunk);
    },
  });
  // Many static hosts do not know the type.
  return WebAssembly.compileStreaming(new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": type } }));
}

/**
 * Returns a compiled module. After a failure, the next call tries again.
 * @param {string} name
 * @param {(bytes: number) => void} [advance] hears of each part that arrives
 * @returns {Promise<WebAssembly.Module>}
 */
export function loadModule(name, advance) {
  const address = new URL(name, document.baseURI).href;
  const known = modules.get(address);
  if (known) return known;
  const lent = borrow(address);
  if (lent) return Promise.resolve(lent).catch(() => loadModule(name, advance));

  const loading = new Promise((resolve, reject) => {
    const fail = (/** @type {Error} */ error) => {
      modules.delete(address);
      reject(error);
    };
    download(name, advance).then(resolve, fail);
    // The fetch of a frame that is removed never ends, and others may be waiting for it.
    addEventListener("pagehide", ({ persisted }) => persisted || fail(new Error(`${name}: the page was closed`)));
  });
  modules.set(address, loading);
  return loading;
}
