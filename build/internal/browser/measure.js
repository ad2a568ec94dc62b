// Times the site that the tab has open: its workers alone, and the page as a user works it.

/** @typedef {{name: string, text: string}} Source */

/** The largest memories that memory.js has told of, in bytes. */
const largest = { page: 0, worker: 0 };
const memorySizes = new BroadcastChannel("memory");
memorySizes.onmessage = ({ data: { inPage, bytes } }) => {
  const kind = inPage ? "page" : "worker";
  largest[kind] = Math.max(largest[kind], bytes);
};

/** @param {() => Promise<unknown>} work */
async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/**
 * @param {Worker} worker
 * @param {string} request
 * @returns {Promise<string>}
 */
function ask(worker, request) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(request);
  });
}

/**
 * While the clock runs, this thread only hands out work, as in the page's own runs.
 * @param {{engine: string, script: string}} assets
 * @param {Source[]} sources
 * @param {string} platform
 * @param {number} workers
 */
async function measure(assets, sources, platform, workers) {
  const engine = await WebAssembly.compileStreaming(fetch(assets.engine));
  const queue = sources.map((source) => JSON.stringify({ Kind: "figures", Experiment: { sources: [source], platform } })).entries();
  /** @type {string[]} */
  const replies = [];
  async function work() {
    const worker = new Worker(assets.script);
    worker.postMessage(engine);
    for (const [i, request] of queue) replies[i] = await ask(worker, request);
    worker.terminate();
  }
  const seconds = await secondsFor(() => Promise.all(Array.from({ length: workers }, work)));
  const stages = replies.map((reply, i) => {
    const compiled = JSON.parse(reply).Outcomes?.[0].stages;
    if (!compiled) throw new Error(`${sources[i].name} did not compile: ${reply}`);
    return JSON.stringify(compiled);
  });
  return { seconds, stages, workerBytes: largest.worker };
}

/**
 * Times a source's first compile with a base, on a worker that has compiled it once without.
 * @param {{engine: string, script: string}} assets
 * @param {Source} source
 * @param {string} platform
 * @param {string} base
 */
async function measureBase(assets, source, platform, base) {
  const worker = new Worker(assets.script);
  worker.postMessage(await WebAssembly.compileStreaming(fetch(assets.engine)));
  /** @param {object} side */
  async function compile(side) {
    const reply = await ask(worker, JSON.stringify({ Kind: "figures", Experiment: { sources: [source], platform, before: side, after: side } }));
    if (!JSON.parse(reply).Outcomes?.[0].stages) throw new Error(`${source.name} did not compile: ${reply}`);
  }
  await compile({});
  const seconds = await secondsFor(() => compile({ base }));
  worker.terminate();
  return seconds;
}

/** @typedef {{name: string, steps: {pass: string}[]}} Track */

/**
 * Returns two places in the first stage of each side: its largest IR, and its last assembly.
 * @param {string} reply to a run
 */
function placesIn(reply) {
  /** @type {{stages?: (Track & {variants?: Track[]})[]}[]} */
  const outcomes = JSON.parse(reply).Outcomes ?? [];
  return outcomes.map(({ stages }, Side) => {
    const [stage, variant] = [stages?.[0], stages?.[0].variants?.[0]];
    if (!stage || !variant) return [];
    const steps = [stage.steps.findIndex(({ pass }) => pass === "inline_functions"), stage.steps.length + variant.steps.length - 1];
    return steps.map((Step) => ({ Side, Stage: stage.name, Variant: variant.name, Step }));
  });
}

/**
 * Asks one worker for a run, and then for the other kinds of query. A listing is the difference of the sides, at each place.
 * @param {{engine: string, script: string}} assets
 * @param {object} Experiment
 * @param {string[]} kinds
 */
async function measureQueries(assets, Experiment, [run, ...kinds]) {
  const worker = new Worker(assets.script);
  worker.postMessage(await WebAssembly.compileStreaming(fetch(assets.engine)));
  const replies = [await ask(worker, JSON.stringify({ Kind: run, Experiment }))];
  const [before = [], after = []] = placesIn(replies[0]);
  for (const Kind of kinds) {
    for (const [i, New] of after.entries()) {
      if (Kind === "listing" || i === 0) replies.push(await ask(worker, JSON.stringify({ Kind, Experiment, Old: before[i], New })));
    }
  }
  await new Promise((resume) => setTimeout(resume, 200)); // the last size is sent after the last reply
  return { replies: replies.map((reply) => reply.slice(0, 1000)).join("\n"), workerBytes: largest.worker };
}

/**
 * Waits until the page has an element, and returns it.
 * @param {string} selector
 * @returns {Promise<HTMLInputElement>}
 */
function element(selector) {
  const patience = 900_000;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`the page never showed ${selector}`)), patience);
    const observer = new MutationObserver(look);
    function look() {
      const found = /** @type {HTMLInputElement | null} */ (document.querySelector(selector));
      if (!found) return;
      observer.disconnect();
      clearTimeout(timer);
      resolve(found);
    }
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    look();
  });
}

const settled = async () => Boolean(await element("#app:not([data-busy]) .workbench"));

/** Opens a new experiment, and waits for its results. */
async function startBlank() {
  (await element("[data-click=new]")).click();
  await new Promise((resume) => setTimeout(resume)); // the page takes the click later
  await settled();
}

/** The seconds for which the page waits for the keys to rest. */
const typingPause = 0.12;

/**
 * Pastes over an editor's text. It returns the seconds, less the pause, until a pane has gone out of date and is current again.
 * @param {string} editor
 * @param {string} text
 * @param {string} pane
 */
async function edit(editor, text, pane) {
  const content = await element(`${editor} .cm-content`);
  const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  content.dispatchEvent(new KeyboardEvent("keydown", { key: "a", [modifier]: true, bubbles: true }));
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const seconds = await secondsFor(async () => {
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    await element(`${pane} .stale`);
    await element(`${pane}:not(:has(.stale))`);
  });
  return seconds - typingPause;
}

/** @param {string[]} versions of a shader */
async function measureEdits(versions) {
  await startBlank();
  // Sides that are alike would be compiled only once.
  const search = await element("#search-switches");
  search.value = "peephole_ffma";
  search.dispatchEvent(new Event("input", { bubbles: true }));
  (await element('[aria-label="peephole_ffma, after"]')).click();
  const edits = [];
  for (const text of versions) {
    await settled();
    const seconds = await edit("#source-editor", text, "#statistics");
    await element("#figures");
    edits.push({ seconds, bytes: largest.page + largest.worker });
  }
  return edits;
}

/**
 * Runs a corpus in the page, and then again with a rule.
 * @param {Source[]} sources
 * @param {string} rule
 */
async function measureRule(sources, rule) {
  await startBlank();
  (await element("[data-click=corpus][data-target=corpus]")).click();
  const folder = new DataTransfer();
  for (const { name, text } of sources) folder.items.add(new File([text], name));
  const picker = await element("#pick-folder");
  picker.files = folder.files;
  picker.dispatchEvent(new Event("change", { bubbles: true }));
  await element("#corpus-input option:nth-child(2):checked");
  await element("#corpus:not([data-running]) .sheet:not(.stale) #report");
  const seconds = await edit("#rules-editor", rule, "#corpus");
  await element("#report");
  return { seconds, bytes: largest.worker };
}

/**
 * Picks a base, and waits for the statistics under it and for the count of its rules. Then it edits the shader.
 * @param {string} text
 * @param {string[]} versions of a shader
 */
async function measureBaseInPage(text, versions) {
  await measureEdits(versions.slice(0, 1));
  await settled();
  const files = new DataTransfer();
  files.items.add(new File([text], "nir_opt_algebraic.py"));
  const picker = await element("#pick-base");
  picker.files = files.files;
  const toStatistics = await secondsFor(async () => {
    picker.dispatchEvent(new Event("change", { bubbles: true }));
    await element("#statistics .stale");
    await element("#statistics:not(:has(.stale)) #figures");
  });
  const toCounts = toStatistics + (await secondsFor(() => element("#base-counts")));
  return { toStatistics, toCounts, edits: await measureEdits(versions) };
}

/**
 * Returns the longest time, in seconds, for which some work kept the page's thread from a message that was waiting.
 * No task, with the drawing that followed it, was longer.
 * @param {() => Promise<void>} work
 */
async function longestHold(work) {
  const { port1, port2 } = new MessageChannel();
  let [longest, last] = [0, performance.now()];
  port1.onmessage = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    port2.postMessage(0);
  };
  port2.postMessage(0);
  await work();
  port1.close();
  return longest / 1000;
}

/** Sorts the table of a corpus by each column both ways, scrolls through it, and filters it. */
async function workTable() {
  const rows = await element("#changes .rows");
  const filter = await element("#changes-filter");
  const pause = (milliseconds = 150) => new Promise((resume) => setTimeout(resume, milliseconds));
  await pause(1000);
  const sort = await longestHold(async () => {
    for (let column = 1; column <= rows.querySelectorAll("thead th").length; column++) {
      for (let way = 0; way < 2; way++) {
        (await element(`#changes thead th:nth-child(${column}) button`)).click();
        await pause();
      }
    }
  });
  const scroll = await longestHold(async () => {
    const steps = 60;
    for (let step = 0; step < 2 * steps; step++) {
      rows.scrollTop += step < steps ? 100 : rows.scrollHeight / steps;
      await new Promise(requestAnimationFrame);
    }
  });
  const search = await longestHold(async () => {
    for (const text of ["1", "12", "12 simd", ""]) {
      filter.value = text;
      filter.dispatchEvent(new Event("input", { bubbles: true }));
      await pause();
    }
  });
  return { rows: Number(rows.querySelector("table")?.getAttribute("aria-rowcount")) - 1, sort, scroll, search };
}

/**
 * Runs a rule that changes every one of many small shaders, and works the table.
 * @param {number} count
 * @param {string} rule
 * @param {string[]} morePlatforms
 */
async function measureTable(count, rule, morePlatforms) {
  await startBlank();
  await edit("#rules-editor", rule, "#statistics");
  (await element("[data-click=corpus][data-target=corpus]")).click();
  for (const platform of morePlatforms) (await element(`[data-click=toggle-platform][data-target=${platform}]`)).click();
  const folder = new DataTransfer();
  for (let i = 0; i < count; i++) {
    const root = "sqrt(".repeat(1 + (i % 7)) + "v.x" + ")".repeat(1 + (i % 7));
    folder.items.add(new File([`varying vec4 v; void main() { gl_FragColor = vec4(${root}${" * v.y + v.z".repeat(i % 11)}); }`], `${i}.frag`));
  }
  const picker = await element("#pick-folder");
  picker.files = folder.files;
  picker.dispatchEvent(new Event("change", { bubbles: true }));
  await element("#corpus-input option:nth-child(2):checked");
  await element("#corpus:not([data-running]) .sheet:not(.stale) #changes tbody tr");
  return workTable();
}

Object.assign(globalThis, { measureTable, measure, measureBase, measureBaseInPage, measureQueries, measureEdits, measureRule, settled });
