// Downloads the page's program and starts it. The engine follows when the page first asks it something.

import { keepWorkerScript } from "./engine.js";
import { listen } from "./events.js";
import { whereabouts } from "./history.js";
import { createHost } from "./host.js";
import { loadModule } from "./modules.js";
import { Refusal } from "./network.js";
import { findCorpus } from "./picking.js";
import { arrival, isEmbed, reportSize, withSharing } from "./share.js";
import { startSplitters } from "./splitters.js";

const status = /** @type {HTMLElement} */ (document.getElementById("loading-status"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("loading-progress"));

/**
 * An embed fetches the engine late, when a new version may have taken its place. It then loads that, with the reader's edits.
 * @param {Error} error
 * @returns {never}
 */
function reloadIfReplaced(error) {
  const link = /** @type {HTMLAnchorElement | null} */ (document.getElementById("open-in-nirlab"));
  const address = new URL(location.href);
  if (error instanceof Refusal && error.status === 404 && link && !address.searchParams.has("reloaded")) {
    address.searchParams.set("reloaded", "");
    address.hash = link.hash;
    location.replace(address);
  }
  throw error;
}

async function loadEngine() {
  const [engine] = await Promise.all([loadModule(BUILD.assets["engine.wasm"]), keepWorkerScript()]).catch(reloadIfReplaced);
  // By now, the offline copy costs no download. Where service workers are forbidden, the page merely needs the network.
  if (!isEmbed) navigator.serviceWorker?.register("offline.js").catch(console.info);
  return engine;
}

async function boot() {
  progress.max = BUILD.pageBytes;
  const [page, opening] = await Promise.all([loadModule(BUILD.assets["page.wasm"], (bytes) => (progress.value += bytes)), arrival()]);
  const go = new Go();
  go.env = { GOGC: "400" };
  go.run(await WebAssembly.instantiate(page, go.importObject));

  // Drawing can itself raise events. Queued, they never re-enter Go.
  /** @type {Dispatch} */
  const dispatch = (...event) => queueMicrotask(() => deliver(...event));
  const earlier = whereabouts();
  const deliver = nirlabPage(withSharing(createHost(loadEngine, dispatch), dispatch));
  if (opening) dispatch(...opening);
  if (earlier) dispatch("return", "", earlier);
  if (!isEmbed) findCorpus(dispatch);
  listen(dispatch);
  startSplitters();
}

/** @param {string} reason */
function giveUp(reason) {
  progress.remove();
  status.role = "alert";
  status.textContent = reason;
  if (isEmbed) reportSize();
}

const isTooOld = getComputedStyle(/** @type {HTMLElement} */ (document.getElementById("too-old"))).display !== "none";
if (isTooOld) giveUp("");
else boot().catch((error) => giveUp(`nirlab could not start: ${error.message}. Reload the page to try again.`));
