// Takes the folders, archives and logs that are dropped or picked. Only workers read them whole.

/** The last pick: each file by its path, undefined if the browser could not open it. @type {Map<string, File | undefined>} */
export let picked = new Map();
/** A File cannot be read once it has changed. The entry of a dropped one gives it anew. @type {FileSystemEntry[]} */
let dropped = [];
let awaitsSecondLog = false;

/**
 * @param {Dispatch} dispatch
 * @param {string} action "pick-shaders" or "pick-logs"
 * @param {[string, File | undefined][]} files
 * @param {FileSystemEntry[]} [entries] those of a drop
 */
function pick(dispatch, action, files, entries = []) {
  const logs = action === "pick-logs";
  if (logs) files.sort(([, a], [, b]) => (a?.lastModified ?? 0) - (b?.lastModified ?? 0));
  const earlier = logs && awaitsSecondLog && files.length === 1 ? [...picked] : [];
  picked = new Map(earlier);
  dropped = earlier.length ? [...dropped, ...entries] : entries;
  addPicked(files);
  awaitsSecondLog = logs && picked.size === 1;
  const folders = entries.filter((entry) => entry.isDirectory).map(({ name }) => name);
  const roots = new Set([...folders, ...[...picked.keys()].map((path) => path.split("/")[0])]);
  dispatch(action, "", JSON.stringify([...roots]));
}

/** @param {[string, File | undefined][]} files */
function addPicked(files) {
  // Logs from two folders may have one name.
  for (const [path, file] of files) picked.set(picked.has(path) ? `${path} (2)` : path, file);
}

/**
 * Takes the dropped files and folders as they are now. A file from a picker stays, and a worker says if it has changed.
 * @param {Dispatch} dispatch
 */
export async function reread(dispatch) {
  const before = picked;
  const hasFolder = dropped.some((entry) => entry.isDirectory);
  const eachHasItsEntry = [...before.keys()].every((path) => dropped.some(({ name }) => name === path));
  if (hasFolder || eachHasItsEntry) {
    const files = await Promise.all(dropped.map((entry) => filesIn(entry).catch(() => [unreadable(entry)])));
    if (picked !== before) return; // the user has picked others meanwhile
    picked = new Map(files.flat());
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
 * Tells a log of statistics, and a dump of NIR, which may have such lines too.
 * @param {File} file
 */
async function kindOf(file) {
  const start = await file.slice(0, 1 << 20).text().catch(() => "");
  // Without its zero bytes, UTF-16 reads the same.
  const text = start.replaceAll("\0", "").replaceAll(/\p{Cc}\[[\d;]*m/gu, "");
  if (text.includes("shader: MESA_SHADER_")) return "dump";
  const hasStatistics = !text.includes("#version") && / - (.+ shader: |type: |Shader Stats: SGPRS: )\d/.test(text);
  return hasStatistics || /\.(log|csv)$/i.test(file.name) ? "log" : "other";
}

/**
 * Takes files if they are a corpus or logs, and says whether it did.
 * @param {Dispatch} dispatch
 * @param {File[]} files
 * @param {FileSystemEntry[]} entries those of a drop
 */
export async function takeCorpus(dispatch, files, entries) {
  const isArchive = files.some(({ name }) => /\.(zip|foz)$/i.test(name));
  const kinds = isArchive ? [] : await Promise.all(files.map(kindOf));
  const areLogs = kinds.includes("log");
  const isLongDump = kinds[0] === "dump" && files[0].size > BUILD.sourceBytes;
  const areShaders = isArchive || isLongDump || (files.length > 1 && !files.some(({ name }) => /\.json$/i.test(name)));
  if (areLogs || areShaders) pick(dispatch, areLogs ? "pick-logs" : "pick-shaders", files.map(withPath), entries);
  return areLogs || areShaders;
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
    (files) => pick(dispatch, "pick-shaders", files.flat(), entries),
    (error) => dispatch("failed", "The folder could not be read", String(error)),
  );
  return true;
}

/**
 * Serves the file inputs that name an action in data-pick.
 * @param {Dispatch} dispatch
 */
export function listenToPickers(dispatch) {
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.dataset.pick && target.files?.length)) return;
    pick(dispatch, target.dataset.pick, [...target.files].map(withPath));
    target.value = "";
  });
}
