// The browser's storage: state.Storage in ui/internal/state/storage.go. Each method throws where storage is forbidden.

const tabKey = "nirlab.tab";

/** @param {Dispatch} dispatch */
export function createStorage(dispatch) {
  // A page that was frozen, or kept for the back button, has missed events.
  for (const type of ["storage", "pageshow", "focus"]) addEventListener(type, () => dispatch("storage-changed", "", ""));
  addEventListener("beforeunload", (event) => document.querySelector("#app[data-unsaved]") && event.preventDefault());

  return {
    storedKeys: () => JSON.stringify(Object.keys(localStorage)),
    /** @type {(key: string) => string} */
    stored: (key) => localStorage.getItem(key) ?? "",
    /** @type {(key: string, value: string) => void} */
    store: (key, value) => (value ? localStorage.setItem(key, value) : localStorage.removeItem(key)),
    tabNote: () => sessionStorage.getItem(tabKey) ?? "",
    /** @type {(note: string) => void} */
    noteInTab: (note) => sessionStorage.setItem(tabKey, note),
  };
}
