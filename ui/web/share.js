// What sharing asks of the browser: shareHost in ui/internal/page/host.go, method for method, and the way in for links.

import { whereabouts } from "./history.js";
import { get } from "./network.js";

export const isEmbed = "embed" in document.documentElement.dataset;

const query = new URLSearchParams(location.search);
const home = new URL(".", document.baseURI);
// It leads up from /s/ID, and the address may not stay there.
document.querySelector("base")?.setAttribute("href", home.href);

/** The fragment of a full link. Some chat programs escape its equals sign. */
const fullLink = /^#z(=|%3D)/i;

const loopback = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;

/** How long the endpoint has to answer, in milliseconds. */
const patience = 30_000;

/**
 * The JSON form of state.Site.
 * @param {URL} url
 */
const siteAt = (url) => ({ url: url.href, loopback: loopback.test(url.hostname), static: false });

/**
 * Calls the endpoint, and throws its reason if it refuses.
 * @param {string} route
 * @param {RequestInit} [request]
 */
function call(route, request) {
  return get(new URL(`api/${route}`, home), { ...request, signal: AbortSignal.timeout(patience) });
}

/** @param {unknown} error */
const reason = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Returns the event that opens the snapshot in the address, if there is one.
 * @returns {Promise<Parameters<Dispatch> | undefined>}
 */
export async function arrival() {
  if (fullLink.test(location.hash)) return ["open-link", "", location.hash];
  const id = isEmbed ? query.get("s") : location.pathname.slice(home.pathname.length).match(/^s\/(.+)/)?.[1];
  if (!id) return isEmbed ? ["failed", "There is nothing to show", "the address has neither ?s=ID nor #z=."] : undefined;
  try {
    const snapshot = await (await call(`snapshots/${encodeURIComponent(id)}`)).text();
    return ["open-stored", new URL(`s/${encodeURIComponent(id)}`, home).href, snapshot];
  } catch (error) {
    return ["failed", "The snapshot could not be fetched", `${reason(error)}.`];
  }
}

/** Tells the page around an embed how tall it is, and whether it has its snapshot. */
export function reportSize() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage({ nirlabHeight: height, opened: !!document.querySelector("#app[data-opened]") }, "*");
}

/**
 * Adds sharing to a host.
 * @param {{render(html: string): void}} host
 * @param {Dispatch} dispatch
 */
export function withSharing(host, dispatch) {
  // An entry with whereabouts is one that Back or Forward has come to.
  addEventListener("hashchange", () => !whereabouts() && fullLink.test(location.hash) && dispatch("open-link", "", location.hash));
  if (isEmbed) new ResizeObserver(reportSize).observe(document.body);
  const embed = { panes: query.get("panes") ?? "", theme: query.get("theme") ?? "", editable: query.has("editable") };

  return {
    ...host,
    /** @param {string} html */
    render(html) {
      host.render(html);
      // A browser does not run the observers of a frame that is out of sight.
      if (isEmbed) queueMicrotask(reportSize);
    },
    surroundings: () => JSON.stringify({ site: siteAt(home), embed: isEmbed ? embed : null }),
    async locate() {
      let site;
      try {
        const { url } = await (await call("site")).json();
        site = siteAt(new URL(url || home));
      } catch {
        site = { ...siteAt(home), static: true };
      }
      dispatch("located", "", JSON.stringify(site));
    },
    /**
     * @param {string} digest
     * @param {string} snapshot
     */
    async publish(digest, snapshot) {
      try {
        const body = await new Response(new Blob([snapshot]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
        const headers = { "Content-Type": "application/json", "Content-Encoding": "gzip" };
        const { url } = await (await call("snapshots", { method: "POST", headers, body })).json();
        dispatch("published", digest, new URL(url).href);
      } catch (error) {
        dispatch("not-published", digest, reason(error));
      }
    },
    /** @type {(name: string, content: string) => void} */
    download(name, content) {
      const href = URL.createObjectURL(new Blob([content]));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      URL.revokeObjectURL(href);
    },
    leaveLink: () => history.replaceState(history.state, "", home),
  };
}
