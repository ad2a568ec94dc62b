// Compiles programs on one worker of the site that the tab has open, and times that.

/**
 * @param {{name: string, text: string}[]} sources
 * @param {string} platform
 * @returns {Promise<number>} the seconds taken, from starting the worker to its last reply
 */
async function compileAll(sources, platform) {
  const engine = await WebAssembly.compileStreaming(fetch("engine.wasm"));
  const start = performance.now();
  const worker = new Worker("worker.js");
  worker.postMessage(engine);
  for (const source of sources) {
    /** @type {string} */
    const message = await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(`${source.name}: ${message}`));
      worker.postMessage(JSON.stringify({ Kind: "figures", Experiment: { sources: [source], platform } }));
    });
    const reply = JSON.parse(message);
    if (!reply.Outcomes?.[0].stages) throw new Error(`${source.name} did not compile: ${message}`);
  }
  return (performance.now() - start) / 1000;
}

Object.assign(globalThis, { compileAll });
