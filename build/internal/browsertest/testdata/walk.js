// The main walk, from inside the page, for a browser that no driver controls. It posts "passed" or what went wrong.

const text = (selector) => document.querySelector(selector)?.innerText ?? "";

async function until(what, holds) {
  for (const start = Date.now(); !holds(); await new Promise((wake) => setTimeout(wake, 50))) {
    if (Date.now() - start > 120_000) throw new Error(`never true: ${what}\n${text("#results").slice(0, 500)}`);
  }
}

const says = (selector, words) => until(`${selector} says ${words}`, () => text(selector).includes(words));

async function click(selector) {
  await until(selector, () => document.querySelector(`${selector}:not(:disabled)`));
  document.querySelector(selector).click();
}

async function type(editor, words) {
  document.querySelector(`${editor} .cm-content`).focus();
  document.execCommand("selectAll");
  document.execCommand("insertText", false, words);
  await says(editor, words);
}

async function walk() {
  await says("#shader-verdict", "Helped");
  const table = document.querySelector("#figures").getBoundingClientRect();
  if (table.right > innerWidth || table.bottom > innerHeight) throw new Error("the statistics are cut off");
  await click("#figures button.figure");
  await says("#step-viewer-caption", "after algebraic");
  history.back();
  await says("#tab-assembly[aria-selected=true]", "Assembly");

  await click("[data-click=new]");
  await says("#shader-verdict", "No figure changed");
  await type("#source-editor", "varying vec4 v; void main() { gl_FragColor = sqrt(v); }");
  await type("#rules-editor", "(('fsqrt', a), ('fmul', a, ('frsq', a))),");
  await says("#shader-verdict", "HURT");

  await click("[data-click=corpus][data-target=corpus]");
  await click("#corpus [data-click=open-program]");
  await says("#step-viewer-caption", "after algebraic");
  await click("#share");
  await says("#share-dialog", "#z=");
  const link = text("#share-dialog").match(/#z=\S+/)[0];
  await click("[data-click=close-share]");
  await click("[data-click=new]");
  location.hash = link;
  await says("#drift", "Run again, it gives the statistics");
}

const report = (body) => fetch("/walked", { method: "POST", body });
addEventListener("error", ({ message }) => report(`the page threw: ${message}`));
walk().then(() => report("passed"), ({ message }) => report(message));
