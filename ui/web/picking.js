// Takes the folders, archives and logs that are dropped or picked. Only workers read them whole.

import { forgetAll, keepCorpus, keptCorpus } from "./kept.js";
import { isEmbed } from "./share.js";
import { kindOf } from "./sniffing.js";

/**
 * The last pick of a kind. A File cannot be read once it has changed, but the entry of a dropped one gives it anew.
 * @typedef {{files: Map<string, File | undefined>, entries: FileSystemEntry[], roots: string[]}} Pick
 */

/** @type {() => Pick} */
const nothing = () => ({ files: new Map(), entries: [], roots: [] });
const picks = { shaders: nothing(), logs: nothing() };
/** The corpus of an earlier visit, until another is picked. @type {import("./kept.js").Files | undefined} */
let kept;

export const pickedFiles = () => ({ shaders: kept ?? picks.shaders.files, logs: picks.logs.files });

/**
 * @param {Dispatch} dispatch
 * @param {"shaders" | "logs"} kind
 * @param {[string, File | undefined][]} list
 * @param {FileSystemEntry[]} [entries] those of a drop
 */
function pick(dispatch, kind, list, entries = []) {
  if (kind === "logs") list.sort(([, a], [, b]) => (a?.lastModified ?? 0) - (b?.lastModified ?? 0));
  const isSecondLog = kind === "logs" && picks.logs.files.size === 1 && list.length === 1;
  const earlier = isSecondLog ? picks.logs : nothing();
  const files = new Map(earlier.files);
  // Logs from two folders may have one name.
  for (const [path, file] of list) files.set(files.has(path) ? `${path} (2)` : path, file);
  const folders = entries.filter((entry) => entry.isDirectory).map(({ name }) => name);
  const roots = [...new Set([...folders, ...[...files.keys()].map((path) => path.split("/")[0])])];
  picks[kind] = { files, entries: [...earlier.entries, ...entries], roots };
  dispatch(`pick-${kind}`, "", JSON.stringify(roots));
  if (kind === "shaders" && !isEmbed) keep(dispatch);
}

/** @param {Dispatch} dispatch */
function keep(dispatch) {
  kept = undefined;
  const { roots, files } = picks.shaders;
  keepCorpus(roots, files).catch((error) => dispatch("failed", "The corpus is not kept for your next visit", String(error)));
}

/**
 * Offers the corpus of an earlier visit. Where storage is forbidden, there is none.
 * @param {Dispatch} dispatch
 */
export async function findCorpus(dispatch) {
  const before = picks.shaders;
  const found = await keptCorpus().catch(() => undefined);
  if (!found || picks.shaders !== before) return;
  kept = found.files;
  dispatch("found-corpus", new Date(found.at).toLocaleDateString("en", { dateStyle: "medium" }), JSON.stringify(found.roots));
}

/** @param {Dispatch} dispatch */
export function forgetCorpus(dispatch) {
  kept = undefined;
  picks.shaders = nothing();
  forgetAll().catch((error) => dispatch("failed", "The browser did not delete the corpus", String(error)));
}

/**
 * Takes the dropped files and folders as they are now. A file from a picker stays, and a worker says if it has changed.
 * @param {Dispatch} dispatch
 * @param {"shaders" | "logs"} kind
 */
export async function reread(dispatch, kind) {
  const before = picks[kind];
  const { entries } = before;
  const eachHasItsEntry = [...before.files.keys()].every((path) => entries.some(({ name }) => name === path));
  if (entries.some((entry) => entry.isDirectory) || (entries.length > 0 && eachHasItsEntry)) {
    const files = await Promise.all(entries.map((entry) => filesIn(entry).catch(() => [unreadable(entry)])));
    if (picks[kind] !== before) return; // the user has picked others meanwhile
    before.files = new Map(files.flat());
    if (kind === "shaders") keep(dispatch);
  }
  dispatch("files-reread", "", "");
}

/** @type {(entry: FileSystemEntry) => [string, undefined]} */
const unreadable = ({ name }) => [name, undefined];

/** @type {(file: File) => [string, File]} */
const withPath = (file) => [file.webkitRelativePath || file.name, file];

/** @type {(file: {name: string}) => boolean} */
export const holdsRules = ({ name }) => /\.(py|rules|diff|patch|mbox|mbx|eml)$/i.test(name);

/**
 * Takes files if they are a corpus or logs, and says whether it did.
 * @param {Dispatch} dispatch
 * @param {File[]} files
 * @param {FileSystemEntry[]} entries those of a drop
 */
export async function takeCorpus(dispatch, files, entries) {
  const mostSniffed = 16; // more than that are a corpus, whatever else is among them
  const isArchive = files.some(({ name }) => /\.(zip|foz)$/i.test(name));
  const kinds = isArchive || files.length > mostSniffed ? [] : await Promise.all(files.map(kindOf));
  /** @type {(kind: "shaders" | "logs", list: File[]) => true} */
  const take = (kind, list) => {
    const names = new Set(list.map(({ name }) => name));
    pick(dispatch, kind, list.map(withPath), entries.filter(({ name }) => names.has(name)));
    return true;
  };
  const logs = files.filter((_, i) => kinds[i] === "log");
  if (logs.length > 1) return take("logs", logs);
  // Beside one log, a file that is no shader is meant as the other.
  if (logs.length === 1 && !kinds.includes("shader")) return take("logs", files);
  const isLongDump = kinds[0] === "dump" && files[0].size > BUILD.sourceBytes;
  const areShaders = isArchive || isLongDump || (files.length > 1 && !files.some(({ name }) => /\.json$/i.test(name)));
  return areShaders && take("shaders", files.filter((file) => !logs.includes(file)));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File | undefined][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(undefined)));
    return [[entry.fullPath.slice(1), file]];
  }
  if (entry.name === ".git") return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}

/**
 * The files and folders of a drop, but for its files of rules.
 * @param {DataTransfer} drop
 */
export function entriesOf(drop) {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.filter((entry) => entry.isDirectory || !holdsRules(entry));
}

/**
 * Takes a drop if it has a folder, and says whether it did.
 * @param {Dispatch} dispatch
 * @param {FileSystemEntry[]} entries
 */
export function takeFolders(dispatch, entries) {
  if (!entries.some((entry) => entry.isDirectory)) return false;
  dispatch("reading-folder", "", "");
  Promise.all(entries.map(filesIn)).then(
    (files) => pick(dispatch, "shaders", files.flat(), entries),
    (error) => dispatch("failed", "The folder could not be read", String(error)),
  );
  return true;
}

/**
 * Serves the file inputs that name an action in data-pick.
 * @param {Dispatch} dispatch
 */
export function listenToPickers(dispatch) {
  document.addEventListener("change", async ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.dataset.pick && target.files?.length)) return;
    const files = [...target.files].filter(({ webkitRelativePath }) => !webkitRelativePath.includes("/.git/"));
    const kind = target.dataset.pick === "pick-logs" ? "logs" : "shaders";
    const goesByContent = kind === "shaders" && !target.webkitdirectory;
    target.value = "";
    if (!goesByContent || !(await takeCorpus(dispatch, files, []))) pick(dispatch, kind, files.map(withPath));
  });
}
