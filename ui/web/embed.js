// The <nirlab-embed> element, for other sites' pages. Its attributes are a promise: see docs/sharing.md.

import { get } from "./network.js";

const frameAddress = new URL("embed.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/**
 * Makes the fragment of a full link.
 * @param {Blob} snapshot
 */
async function fragmentOf(snapshot) {
  const packed = await new Response(snapshot.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return "#z=" + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Takes away the indentation and the blank ends that the page around a text gave it.
 * @param {Node | null} node
 */
function textOf(node) {
  const lines = (node?.textContent ?? "").replace(/^\s*\n/, "").trimEnd().split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n");
}

class NirlabEmbed extends HTMLElement {
  #frame = document.createElement("iframe");
  #fallback = document.createElement("slot");

  constructor() {
    super();
    // The frame is a child, not in the shadow tree, where the other embeds could not find it to borrow the engine.
    const frameSlot = Object.assign(document.createElement("slot"), { name: "frame" });
    frameSlot.style.display = this.#fallback.style.display = "block";
    this.attachShadow({ mode: "open" }).append(frameSlot, this.#fallback);
    this.#frame.slot = "frame";
    this.#frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
  }

  #watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      this.#watcher.disconnect();
      this.#load().catch((error) => this.append(`nirlab could not show this: ${error.message}.`));
    },
    { rootMargin: "200px" },
  );

  /** @param {MessageEvent} event */
  #resize = ({ source, origin, data }) => {
    if (source !== this.#frame.contentWindow || origin !== frameAddress.origin) return;
    this.#frame.style.height = `${data.nirlabHeight}px`;
    // The fallback stays for as long as there is nothing better, as when the site is gone.
    this.#fallback.style.display = data.opened ? "none" : "block";
  };

  connectedCallback() {
    this.style.display ||= "block";
    addEventListener("message", this.#resize);
    const watch = () => this.#frame.src || this.#watcher.observe(this);
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", watch);
    else watch();
  }

  disconnectedCallback() {
    removeEventListener("message", this.#resize);
    this.#watcher.disconnect();
  }

  async #load() {
    const address = new URL(frameAddress);
    for (const name of ["panes", "theme", "editable"]) {
      const value = this.getAttribute(name);
      if (value !== null) address.searchParams.set(name, value);
    }
    const src = this.getAttribute("src");
    const link = src ? new URL(src, document.baseURI) : undefined;
    const id = link?.pathname.match(/\/s\/([a-z2-7]{24})$/)?.[1];
    if (!link) {
      address.hash = await fragmentOf(new Blob([JSON.stringify(this.#inlineSnapshot())]));
    } else if (/^#z(=|%3D)/i.test(link.hash)) {
      address.hash = link.hash;
    } else if (id) {
      address.searchParams.set("s", id);
    } else {
      const response = await get(link);
      address.hash = await fragmentOf(new Blob([await response.text()]));
    }
    this.#frame.title = this.getAttribute("heading") ?? "A nirlab experiment";
    this.#frame.src = address.href;
    this.append(this.#frame);
  }

  /** Makes a snapshot, with no results, of the element's attributes and text. */
  #inlineSnapshot() {
    /** @param {string} side */
    const settings = (side) => {
      const assignments = this.getAttribute(side)?.match(/[^\s,]+/g) ?? [];
      return Object.fromEntries(assignments.map((assignment) => [...assignment.split("="), ""]));
    };
    const [source = this, rules = null] = this.querySelectorAll("pre");
    const experiment = {
      sources: [{ name: this.getAttribute("name") ?? "shader.glsl", text: textOf(source) }],
      platform: this.getAttribute("platform") ?? BUILD.defaultPlatform,
      before: { set: settings("before") },
      after: { set: settings("after"), rules: textOf(rules) },
    };
    return { version: 2, title: this.getAttribute("heading") ?? "", experiment };
  }
}

// Each snippet that is pasted into a page brings the script again.
if (!customElements.get("nirlab-embed")) customElements.define("nirlab-embed", NirlabEmbed);
