// Compiles programs on one worker of the site that the tab has open, and times that.

/**
 * @param {{name: string, text: string}[]} sources
 * @param {string} platform
 * @returns {Promise<{seconds: number, stages: string[]}>}
 */
async function measure(sources, platform) {
  const engine = await WebAssembly.compileStreaming(fetch("engine.wasm"));
  const start = performance.now();
  const worker = new Worker("worker.js");
  worker.postMessage(engine);
  const stages = [];
  for (const source of sources) {
    /** @type {string} */
    const message = await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(`${source.name}: ${message}`));
      worker.postMessage(JSON.stringify({ Kind: "figures", Experiment: { sources: [source], platform } }));
    });
    const reply = JSON.parse(message);
    if (!reply.Outcomes?.[0].stages) throw new Error(`${source.name} did not compile: ${message}`);
    stages.push(JSON.stringify(reply.Outcomes[0].stages));
  }
  worker.terminate();
  return { seconds: (performance.now() - start) / 1000, stages };
}

Object.assign(globalThis, { measure });
