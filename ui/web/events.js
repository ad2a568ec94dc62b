// Turns DOM events into the page's actions. A view names the action of a control
// in a data-click, data-change or data-input attribute, and its object in data-target.
// Its value is its own, or that of the field which data-field names.

import { listenToKeys } from "./keys.js";
import { entriesOf, holdsRules, listenToPickers, takeCorpus, takeFolders } from "./picking.js";

let lastClicked = "";

/**
 * The first click of a double-click can put another control under the pointer, which the user has not seen yet.
 * @param {Event} event
 * @param {HTMLElement} control
 */
function isStrayClick(event, control) {
  if (!(event instanceof MouseEvent)) return false;
  const clicked = `${control.dataset.click} ${control.dataset.target}`;
  if (event.detail > 1) return clicked !== lastClicked;
  lastClicked = clicked;
  return false;
}

/**
 * A commit is rules, wherever it is pasted. Only among other rules is it an edit like any other.
 * @param {Dispatch} dispatch
 * @param {ClipboardEvent} event
 */
function takeCommit(dispatch, event) {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const editor = event.target instanceof Element ? event.target.closest("#rules-editor") : null;
  const isAmongRules = editor && !editor.querySelector(".cm-placeholder");
  if (isAmongRules || document.querySelector("#app.embed") || !/^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m.test(text)) return;
  event.preventDefault();
  event.stopPropagation();
  dispatch("paste-commit", "", text);
}

/** @param {Dispatch} dispatch */
export function listen(dispatch) {
  /** @type {(action: string, file: File) => Promise<void>} */
  async function send(action, file) {
    try {
      // UTF-16 takes two bytes a character; one more byte shows that a file is too long.
      const bytes = await file.slice(0, 2 * BUILD.sourceBytes + 3).arrayBuffer();
      dispatch(action, file.name, new Uint8Array(bytes));
    } catch (error) {
      dispatch("failed", `${file.name} could not be read`, String(error));
    }
  }

  /**
   * Rules come last, so that they apply to whatever came with them.
   * @param {Iterable<File>} list
   * @param {FileSystemEntry[]} [entries] of a drop
   */
  async function open(list, entries = []) {
    const othersTaken = takeFolders(dispatch, entries);
    const rules = [...list].filter(holdsRules);
    const others = [...list].filter((file) => !holdsRules(file));
    for (const file of othersTaken || (await takeCorpus(dispatch, others, entries)) ? rules : [...others, ...rules]) {
      await send(rules.indexOf(file) > 0 ? "add-rules" : "open-file", file);
    }
  }

  for (const type of ["click", "change", "input"]) {
    document.addEventListener(type, (event) => {
      const control = /** @type {HTMLInputElement | null} */ (/** @type {Element} */ (event.target).closest(`[data-${type}]`));
      if (!control || isStrayClick(event, control)) return;
      if (control.files) {
        if (control.dataset[type] === "open-file") open(control.files);
        else if (control.files.length) send(control.dataset[type] ?? "", control.files[0]);
        control.value = "";
        return;
      }
      const field = /** @type {HTMLInputElement | null} */ (document.getElementById(control.dataset.field ?? "")) ?? control;
      const value = field.type === "checkbox" ? (field.checked ? "on" : "off") : String(field.value ?? "");
      dispatch(control.dataset[type] ?? "", control.dataset.target ?? "", value);
    });
  }
  listenToKeys(dispatch);
  listenToPickers(dispatch);
  document.addEventListener("paste", (event) => takeCommit(dispatch, event), { capture: true });

  // Captured, or CodeMirror would paste a dropped file into the text.
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    const takeFiles = (/** @type {DragEvent} */ event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") open(event.dataTransfer.files, entriesOf(event.dataTransfer));
    };
    document.addEventListener(type, takeFiles, { capture: true });
  }
}
