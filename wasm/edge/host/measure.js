// Runs a built Worker as local.js does, with a folder of snapshots in its bucket, and watches its memory.
// It prints its address, and when its standard input ends, the most bytes that the Worker had.
//
//     node --experimental-websocket measure.js FOLDER STORED

import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions as readConfig } from "wrangler";

// The inspector leaves out WebAssembly's memory, so this module goes around the Worker to tell of it.
const probe = `
  import worker from "./worker.js";
  const memories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...parts) { memories.push(super(...parts).exports.mem); }
  };
  const bytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  export default { fetch: (request, env) => (request.url.endsWith("/memory") ? Response.json(bytes()) : worker.fetch(request, env)) };`;

const [folder, stored] = process.argv.slice(2);
const runtime = new Miniflare({
  ...readConfig(join(folder, "wrangler.jsonc")).workerOptions,
  ratelimits: {},
  modulesRoot: folder,
  modules: [
    { type: "ESModule", path: join(folder, "probe.js"), contents: probe },
    { type: "ESModule", path: join(folder, "worker.js") },
    { type: "CompiledWasm", path: join(folder, "edge.wasm") },
  ],
  host: "127.0.0.1",
  port: 0,
  inspectorPort: 0,
  cf: false,
});

const { SNAPSHOTS } = /** @type {Pick<Env, "SNAPSHOTS">} */ (await runtime.getBindings());
for (const name of await readdir(stored)) await SNAPSHOTS.put(name, new Uint8Array(await readFile(join(stored, name))));

const inspector = new WebSocket(new URL("/core:user:", await runtime.getInspectorURL()));
await once(inspector, "open");

/** Returns the bytes of JavaScript's heap and its buffers, with the garbage that has yet to be collected. */
async function scriptBytes() {
  inspector.send(JSON.stringify({ id: 1, method: "Runtime.getHeapUsage" }));
  for (;;) {
    const [{ data }] = await once(inspector, "message");
    const { result } = JSON.parse(data);
    if (result) return result.totalSize + result.embedderHeapUsedSize + result.backingStorageSize;
  }
}

const address = await runtime.ready;
console.log(String(address));
process.stdin.resume();
let script = 0;
while (!process.stdin.readableEnded) {
  script = Math.max(script, await scriptBytes());
  await sleep(2);
}
const module = await (await fetch(new URL("/memory", address))).json();
console.log(module, script);
inspector.close();
await runtime.dispose();
