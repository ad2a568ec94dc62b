// The splitters between panes. A size is a share of the window, in a custom property on the root, which no
// drawing of the page touches. See style/layout.css.

const storageKey = "nirlab.layout";

/** In per cent of the window. */
const [smallest, largest, keyStep] = [8, 80, 2];

/** By the id of a pane. @type {Record<string, number | undefined>} */
const sizes = {};

/** @type {(splitter: Element) => HTMLElement} */
const paneOf = (splitter) => /** @type {HTMLElement} */ (document.getElementById(splitter.getAttribute("aria-controls") ?? ""));

/** @type {(splitter: Element) => boolean} */
const isUpright = (splitter) => splitter.getAttribute("aria-orientation") === "vertical";

/** @type {(splitter: Element) => number} */
function sizeOf(splitter) {
  const { width, height } = paneOf(splitter).getBoundingClientRect();
  return 100 * (isUpright(splitter) ? width / innerWidth : height / innerHeight);
}

/** 1 if the pane grows as its splitter goes down or right, and otherwise -1. @type {(splitter: Element) => number} */
const senseOf = (splitter) => (splitter.nextElementSibling === paneOf(splitter) ? -1 : 1);

/**
 * @param {Element} splitter
 * @param {number | undefined} size none for the usual one
 */
function resize(splitter, size) {
  const { id } = paneOf(splitter);
  const bounded = size && Math.min(largest, Math.max(smallest, size));
  sizes[id] = bounded;
  const root = document.documentElement;
  root.toggleAttribute(`data-sized-${id}`, bounded !== undefined);
  root.style.setProperty(`--${id}-size`, bounded ? `${bounded}${isUpright(splitter) ? "vw" : "vh"}` : null);
  splitter.setAttribute("aria-valuenow", String(Math.round(sizeOf(splitter))));
}

function save() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(sizes));
  } catch {
    // The sizes then last for this visit.
  }
}

/** @returns {Record<string, unknown>} */
function saved() {
  try {
    return JSON.parse(localStorage.getItem(storageKey) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {HTMLElement} splitter */
function work(splitter) {
  splitter.onpointerdown = (down) => {
    const first = sizeOf(splitter);
    splitter.setPointerCapture(down.pointerId);
    splitter.onpointermove = ({ clientX, clientY }) => {
      const moved = isUpright(splitter) ? (clientX - down.clientX) / innerWidth : (clientY - down.clientY) / innerHeight;
      resize(splitter, Math.max(smallest, first + 100 * moved * senseOf(splitter)));
    };
  };
  splitter.addEventListener("lostpointercapture", () => {
    splitter.onpointermove = null;
    save();
  });
  splitter.ondblclick = () => {
    resize(splitter, undefined);
    save();
  };
  splitter.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (event.altKey || (!way && event.key !== "Enter")) return;
    event.preventDefault();
    resize(splitter, way && sizeOf(splitter) + way * keyStep * senseOf(splitter));
    save();
  };
}

/** Gives the panes the sizes of the last visit, and lets the user change them. */
export function startSplitters() {
  const earlier = saved();
  for (const splitter of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".splitter"))) {
    resize(splitter, Number(earlier[paneOf(splitter).id]) || undefined);
    work(splitter);
  }
}
