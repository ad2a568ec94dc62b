// The editors of the source, the rules and the order of the passes.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { forEachDiagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { colours, glsl, rules } from "./languages.js";
import { linked } from "./linking.js";
import { completeOps, explainOps } from "./ops.js";

/** @typedef {{line?: number, column?: number, length?: number, severity: "error" | "warning", text: string}} Diagnostic */

/** What each kind of editor understands. A pipeline has the comments of rules. @type {Record<string, (editor: Editor) => import("@codemirror/state").Extension>} */
const languages = {
  source: (editor) => [glsl, linked((line) => line + editor.linesAbove)],
  rules: () => [rules, completeOps, explainOps(() => "ir")],
  pipeline: () => rules,
};

/** Puts each line's first error on the line itself, which a narrow screen shows below it: there is no hovering there. */
const errorsOnLines = EditorView.decorations.of(({ state }) => {
  const errors = new Map();
  forEachDiagnostic(state, ({ severity, message }, from) => {
    const line = state.doc.lineAt(from).from;
    if (severity === "error" && !errors.has(line)) errors.set(line, Decoration.line({ attributes: { "data-error": message } }).range(line));
  });
  return Decoration.set([...errors.values()], true);
});

/** Marks a change that the page made, and so need not hear of. @type {import("@codemirror/state").AnnotationType<boolean>} */
const fromPage = Annotation.define();

/** @type {(update: import("@codemirror/view").ViewUpdate) => boolean} */
const isEdit = (update) => update.transactions.some((transaction) => transaction.docChanged && !transaction.annotation(fromPage));

/**
 * The one range that turns a text into another. The cursor keeps its place outside it.
 * @param {string} older
 * @param {string} newer
 */
function changeBetween(older, newer) {
  const shorter = Math.min(older.length, newer.length);
  let start = 0;
  while (start < shorter && older[start] === newer[start]) start++;
  let end = 0;
  while (start + end < shorter && older.at(-1 - end) === newer.at(-1 - end)) end++;
  return { from: start, to: older.length - end, insert: newer.slice(start, newer.length - end) };
}

export class Editor {
  /** The name of the undo history in use. */
  history = "";
  /** The lines of the source that stand before this file. */
  linesAbove = 0;
  /** The other histories, each with its text. @type {Map<string, EditorState>} */
  shelved = new Map();

  /**
   * @param {HTMLElement} island says, in data attributes, what it edits
   * @param {(text: string) => void} onEdit
   */
  constructor(island, onEdit) {
    this.extensions = [
      languages[island.dataset.island ?? ""](this),
      colours,
      lineNumbers({ formatNumber: (line) => String(line + this.linesAbove) }),
      errorsOnLines,
      EditorView.lineWrapping,
      history(),
      EditorState.readOnly.of("readonly" in island.dataset),
      bracketMatching(),
      indentUnit.of("    "),
      placeholder(island.dataset.placeholder ?? ""),
      // Tab is left to the browser, so that the keyboard is never trapped.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": island.dataset.label ?? "", tabindex: "0" }),
      EditorView.updateListener.of((update) => isEdit(update) && onEdit(update.state.doc.toString())),
    ];
    this.view = new EditorView({ parent: island });
  }

  /**
   * Shows a text. Within one history, that is a step which the user can undo.
   * @param {string} history
   * @param {string} text
   * @param {number} linesAbove
   */
  setText(history, text, linesAbove) {
    this.linesAbove = linesAbove;
    if (history !== this.history) {
      this.shelved.set(this.history, this.view.state);
      this.history = history;
      this.view.setState(this.shelved.get(history) ?? EditorState.create({ doc: text, extensions: this.extensions }));
      this.view.scrollDOM.scrollTo(0, 0);
    }
    const shown = this.view.state.doc.toString();
    if (shown !== text) {
      this.view.dispatch({ changes: changeBetween(shown, text), annotations: [fromPage.of(true), isolateHistory.of("full")] });
    }
  }

  /**
   * The offset of a place. Go counts columns in characters, and CodeMirror in UTF-16 units.
   * @param {number} line
   * @param {number} column
   */
  offset(line, column) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(Math.max(line - this.linesAbove, 1), doc.lines));
    return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
  }

  /** @param {Diagnostic[]} diagnostics */
  annotate(diagnostics) {
    const marks = diagnostics.map(({ line = 1, column, length, severity, text }) => {
      const from = this.offset(line, column ?? 1);
      const to = this.offset(line, column ? column + (length ?? 1) : Infinity);
      return { from, to, severity, message: text };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  goTo(line, column) {
    this.view.dispatch({ selection: { anchor: this.offset(line, column) }, scrollIntoView: true });
    this.view.focus();
  }
}
