// Runs a built Worker in workerd, on loopback, and prints its address. It ends with its standard input.
//
//     node local.js FOLDER [POSTS_A_MINUTE]

import { join } from "node:path";
import { Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions as readConfig } from "wrangler";

const [folder, rate] = process.argv.slice(2);
const { workerOptions, main } = readConfig(join(folder, "wrangler.jsonc"));
if (rate) workerOptions.ratelimits = { POSTS: { simple: { limit: Number(rate), period: 60 } } };

const runtime = new Miniflare({ ...workerOptions, modules: true, modulesRoot: folder, scriptPath: String(main), host: "127.0.0.1", port: 0, cf: false });
console.log(String(await runtime.ready));
process.stdin.on("end", () => runtime.dispose()).resume();
