// The keys that are the page's own: the command palette, the shortcuts, and the ways through tabs, lists and fields.

const stepKeys = new Map([
  ["ArrowUp", -1],
  ["ArrowLeft", -1],
  ["ArrowDown", 1],
  ["ArrowRight", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

/** How far each key moves the palette's mark. */
const paletteKeys = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
  ["PageUp", -10],
  ["PageDown", 10],
]);

/**
 * Moves along the tabs or the list that has the focus, and picks the item reached.
 * @param {KeyboardEvent} event
 */
function stepThroughItems(event) {
  const step = stepKeys.get(event.key);
  const item = /** @type {HTMLElement} */ (event.target);
  const group = item.closest("[role=tablist], [role=listbox]:not(#commands)");
  if (!step || !group || event.altKey) return;
  event.preventDefault();
  const items = /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[data-click]")]);
  const next = items[Math.max(0, Math.min(items.length - 1, items.indexOf(item) + step))];
  next.focus();
  next.click();
}

/**
 * Returns the event that a key raises wherever the focus is, if any.
 * @param {KeyboardEvent} event
 * @returns {Parameters<Dispatch> | undefined}
 */
function shortcut(event) {
  const letters = document.getElementById("app")?.dataset.shortcuts;
  if (!letters) return undefined; // an embed leaves the keys to the page around it
  const pane = /** @type {Element} */ (event.target).closest(".pane")?.id ?? "detail";
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  if (isCommand && event.key === "k") return ["palette", "", pane];
  // With Option, a Mac's key is another character, and only its place on the keyboard tells the letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.match(/^Key(.)$/)?.[1];
  if (event.altKey && event.shiftKey && !event.ctrlKey && letter && letters.includes(letter)) return ["shortcut", letter, pane];
  return undefined;
}

/**
 * Returns the event that a key raises where it was pressed, if any.
 * @param {KeyboardEvent} event
 * @returns {Parameters<Dispatch> | undefined}
 */
function localKey({ key, target, isComposing }) {
  const element = /** @type {HTMLInputElement} */ (target);
  if (isComposing) return undefined;
  if (element.closest("#palette")) {
    if (key === "Enter") return ["run-command", "", ""];
    return paletteKeys.has(key) ? ["move-palette", String(paletteKeys.get(key)), ""] : undefined;
  }
  if (element.id === "name-field" && key === "Enter") return ["name", "", element.value];
  if (element.id === "name-field" && key === "Escape") return ["cancel-name", "", ""];
  const restores = key === "Escape" && document.querySelector("[data-maximized]") && !document.querySelector("dialog");
  return restores ? ["maximize", "", ""] : undefined;
}

/** @param {Dispatch} dispatch */
export function listenToKeys(dispatch) {
  /** @type {(read: (event: KeyboardEvent) => Parameters<Dispatch> | undefined) => (event: KeyboardEvent) => void} */
  const raising = (read) => (event) => {
    const raised = event.defaultPrevented ? undefined : read(event);
    if (!raised) return;
    event.preventDefault();
    dispatch(...raised);
  };
  // Captured, so that an editor does not take them first.
  document.addEventListener("keydown", raising(shortcut), { capture: true });
  document.addEventListener("keydown", raising(localKey));
  document.addEventListener("keydown", stepThroughItems);
}
