// Shows a listing or a diff that the engine has laid out.

import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";
import { colours, listing, valuePattern } from "./languages.js";
import { linked, reveal, visibleLines } from "./linking.js";
import { explainOps } from "./ops.js";

/**
 * The JSON form of protocol.Rows.
 * @typedef {{text: string, marks: string, sourceLines: number[], stalls: number[], focus: number, instructionSet: "ir" | "eu"}} Rows
 */

/** @type {Rows} */
const noRows = { text: "", marks: "", sourceLines: [], stalls: [], focus: 0, instructionSet: "ir" };

/** @type {Record<string, Decoration | undefined>} */
const markedLine = {
  "+": Decoration.line({ class: "added" }),
  "-": Decoration.line({ class: "removed" }),
  "@": Decoration.line({ class: "skipped" }),
};
const use = Decoration.mark({ class: "use" });

/** @param {import("@codemirror/state").Line} line */
const values = ({ from, text }) =>
  [...text.matchAll(valuePattern)].map(({ 0: name, index }) => ({ name, from: from + index, to: from + index + name.length }));

/** @param {EditorState} state */
function valueAtCursor({ selection, doc }) {
  const { head } = selection.main;
  return head > 0 ? values(doc.lineAt(head)).find(({ from, to }) => from <= head && head <= to) : undefined;
}

/** Lights each use of the value or register under the cursor. */
const showUses = EditorView.decorations.of((view) => {
  const picked = valueAtCursor(view.state);
  const uses = picked ? visibleLines(view).flatMap(values).filter(({ name }) => name === picked.name) : [];
  return Decoration.set(uses.map(({ from, to }) => use.range(from, to)));
});

class Stall extends GutterMarker {
  /** @param {number} cycles */
  constructor(cycles) {
    super();
    this.cycles = cycles;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), { textContent: `${this.cycles}c`, title: `Waits for ${this.cycles} cycles` });
  }
}

/** @param {number[]} stalls the cycles that each line waits */
function stallGutter(stalls) {
  return gutter({
    class: "stalls",
    lineMarker(view, { from }) {
      const cycles = stalls[view.state.doc.lineAt(from).number - 1];
      return cycles ? new Stall(cycles) : null;
    },
  });
}

export class Viewer {
  /**
   * @param {HTMLElement} island
   * @param {(value: string) => void} onPick hears of the value under the cursor, after its line's mark
   */
  constructor(island, onPick) {
    this.onPick = onPick;
    this.label = island.dataset.label ?? "";
    this.view = new EditorView({ parent: island });
  }

  /** @param {Rows} rows */
  show({ text, marks, sourceLines, stalls, focus, instructionSet } = noRows) {
    const sourceOf = (/** @type {number} */ line) => sourceLines[line - 1] ?? 0;
    const showMarks = EditorView.decorations.of((view) =>
      Decoration.set(visibleLines(view).flatMap((line) => markedLine[marks[line.number - 1]]?.range(line.from) ?? [])),
    );
    const tellPick = EditorView.updateListener.of(({ selectionSet, state }) => {
      const picked = selectionSet && instructionSet === "ir" && valueAtCursor(state);
      if (picked) this.onPick((marks[state.doc.lineAt(picked.from).number - 1] ?? "") + picked.name);
    });
    const extensions = [
      tellPick,
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: "0", inputmode: "none" }),
      keymap.of([...standardKeymap, ...searchKeymap]),
      lineNumbers({ formatNumber: (line) => String(sourceOf(line) || "") }),
      stalls.some(Boolean) ? stallGutter(stalls) : [],
      [listing, colours, showMarks, showUses, linked(sourceOf), explainOps(() => instructionSet)],
    ];
    const { view } = this;
    const { scrollTop } = view.scrollDOM;
    view.setState(EditorState.create({ doc: text, extensions }));

    // The reader keeps their place, unless no change can be seen from there.
    requestAnimationFrame(() => {
      view.scrollDOM.scrollTop = scrollTop;
      const { doc } = view.state;
      const lineAtHeight = (/** @type {number} */ height) => doc.lineAt(view.lineBlockAtHeight(height).from).number;
      const inSight = marks.slice(lineAtHeight(scrollTop) - 1, lineAtHeight(scrollTop + view.scrollDOM.clientHeight));
      const firstChange = marks.search(/[+-]/) + 1;
      if (focus > 0 && focus <= doc.lines) {
        view.dispatch({ selection: { anchor: doc.line(focus).from } });
        reveal(view, doc.line(focus).from);
      } else if (firstChange > 0 && firstChange <= doc.lines && !/[+-]/.test(inSight)) {
        reveal(view, doc.line(firstChange).from);
      }
    });
  }
}
