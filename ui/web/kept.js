// What stays in the browser's database between visits: the user's corpus, and the baselines. See docs/page.md.

/** A file of the kept corpus. All are parts of one blob, since a browser is slow to store thousands. @typedef {{pack: Blob, start: number, size: number}} Part */
/** Each file by its path, undefined if the browser could not open it. @typedef {Map<string, Blob | Part | undefined>} Files */
/** @typedef {{version: number, roots: string[], at: number, files: Files}} KeptCorpus */

const version = 2;
const corpusKey = "corpus";
/** The shelves of the user's own programs, as ui/internal/page/corpus_run.go names them. */
const ownShelves = () => IDBKeyRange.bound("own/", "own0");

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("nirlab");
    request.onupgradeneeded = () => request.result.createObjectStore("kept");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Does some work in one transaction, and returns the result of the request that it gives.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} work
 */
async function transact(mode, work) {
  const transaction = (await (database ??= open())).transaction("kept", mode, { durability: "relaxed" });
  const request = work(transaction.objectStore("kept"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return request.result;
}

/** @returns {Promise<KeptCorpus | undefined>} */
export async function keptCorpus() {
  const kept = await transact("readonly", (store) => store.get(corpusKey));
  return kept?.version === version ? kept : undefined;
}

/**
 * Stores a copy of the files in place of the last. The baselines of a corpus of another name go with that.
 * @param {string[]} roots the names of the files and folders at the top
 * @param {Map<string, File | undefined>} picked
 */
export async function keepCorpus(roots, picked) {
  const fits = (/** @type {File | undefined} */ file) => file !== undefined && file.size <= BUILD.corpusBytes;
  const pack = new Blob(/** @type {File[]} */ ([...picked.values()].filter(fits)));
  /** @type {Files} */
  const files = new Map();
  let start = 0;
  for (const [path, file] of picked) {
    const part = file && fits(file) ? { pack, start, size: file.size } : undefined;
    files.set(path, part);
    start += part?.size ?? 0;
  }
  // The earlier copy goes first, so that it does not come back if there is no room for this one.
  const dropEarlier = transact("readwrite", (store) => {
    const earlier = store.get(corpusKey);
    earlier.onsuccess = () => String(earlier.result?.roots) === String(roots) || store.delete(ownShelves());
    return store.delete(corpusKey);
  });
  await Promise.all([dropEarlier, transact("readwrite", (store) => store.put({ version, roots, at: Date.now(), files }, corpusKey))]);
}

export const forgetAll = () => transact("readwrite", (store) => store.clear());

/** Its name has a hash of all its bytes. */
const thisEngine = () => BUILD.assets["engine.wasm"];

/**
 * Returns what this build of the engine left on a shelf. Baselines only save time, so a failure here is no error.
 * @param {string} shelf
 * @returns {Promise<string>}
 */
export async function keptBaselines(shelf) {
  const kept = await transact("readonly", (store) => store.get(shelf)).catch(() => undefined);
  return kept?.engine === thisEngine() ? kept.text : "";
}

/** @type {(shelf: string, text: string) => Promise<void>} */
export const keepBaselines = (shelf, text) =>
  transact("readwrite", (store) => store.put({ engine: thisEngine(), text }, shelf)).catch(() => undefined);
