// The source and rules editors.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { colours, glsl, rules } from "./languages.js";
import { linked } from "./linking.js";
import { completeOps, explainOps } from "./ops.js";

/** @typedef {{line?: number, column?: number, length?: number, severity: "error" | "warning", text: string}} Diagnostic */

export class Editor {
  /**
   * @param {HTMLElement} island says, in data attributes, what it edits
   * @param {(text: string) => void} onEdit
   */
  constructor(island, onEdit) {
    this.extensions = [
      island.dataset.island === "rules" ? [rules, completeOps, explainOps(() => "ir")] : [glsl, linked((line) => line)],
      colours,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      EditorState.readOnly.of("readonly" in island.dataset),
      bracketMatching(),
      indentUnit.of("    "),
      placeholder(island.dataset.placeholder ?? ""),
      // Tab is left to the browser, so that the keyboard is never trapped.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": island.dataset.label ?? "", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
    ];
    this.view = new EditorView({ parent: island });
  }

  /**
   * Starts on another text, with a history of its own.
   * @param {string} doc
   */
  setText(doc) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /**
   * The offset of a place. Go counts columns in characters, and CodeMirror in UTF-16 units.
   * @param {number} line
   * @param {number} column
   */
  offset(line, column) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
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
