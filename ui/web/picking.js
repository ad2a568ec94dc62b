// Takes the folders, archives and logs that are dropped or picked. Only workers read them whole.

/** The last pick: each file by its path, undefined if the browser could not open it. @type {Map<string, File | undefined>} */
export let picked = new Map();
let awaitsSecondLog = false;

/**
 * @param {Dispatch} dispatch
 * @param {string} action "pick-shaders" or "pick-logs"
 * @param {[string, File | undefined][]} files
 * @param {string[]} [roots] the files and folders as the user gave them
 */
function pick(dispatch, action, files, roots) {
  const logs = action === "pick-logs";
  if (logs) files.sort(([, a], [, b]) => (a?.lastModified ?? 0) - (b?.lastModified ?? 0));
  const earlier = logs && awaitsSecondLog && files.length === 1 ? [...picked] : [];
  picked = new Map(earlier);
  // Logs from two folders may have one name.
  for (const [path, file] of files) picked.set(picked.has(path) ? `${path} (2)` : path, file);
  awaitsSecondLog = logs && picked.size === 1;
  dispatch(action, "", JSON.stringify(roots ?? [...new Set([...picked.keys()].map((path) => path.split("/")[0]))]));
}

/** @type {(file: File) => [string, File]} */
const withPath = (file) => [file.webkitRelativePath || file.name, file];

/** @type {(file: {name: string}) => boolean} */
export const holdsRules = ({ name }) => /\.(py|rules|diff|patch)$/i.test(name);

/** @param {File} file */
async function isLog(file) {
  const start = await file.slice(0, 1 << 20).text().catch(() => "");
  // Without its zero bytes, UTF-16 reads the same.
  return !start.includes("#version") && / - (.+ shader: |type: )\d/.test(start.replaceAll("\0", ""));
}

/**
 * Takes files if they are a corpus or logs, and says whether it did.
 * @param {Dispatch} dispatch
 * @param {File[]} files
 */
export async function takeCorpus(dispatch, files) {
  // Files can include each other only if they are read together.
  const hasHeader = files.length > 1 && files.some(({ name }) => /\.(h|inc|glsl[ih]?|glh)$/i.test(name));
  if (hasHeader || files.some(({ name }) => /\.(zip|foz)$/i.test(name))) {
    pick(dispatch, "pick-shaders", files.map(withPath));
    return true;
  }
  const logs = (await Promise.all(files.map(isLog))).some(Boolean);
  if (logs) pick(dispatch, "pick-logs", files.map(withPath));
  return logs;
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
 * Takes a drop, but for its files of rules, if it has a folder, and says whether it did.
 * @param {Dispatch} dispatch
 * @param {DataTransfer} drop
 */
export function takeFolders(dispatch, drop) {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []).filter((entry) => entry.isDirectory || !holdsRules(entry));
  if (!entries.some((entry) => entry.isDirectory)) return false;
  dispatch("reading-folder", "", "");
  Promise.all(entries.map(filesIn)).then(
    (files) => pick(dispatch, "pick-shaders", files.flat(), entries.map(({ name }) => name)),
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
