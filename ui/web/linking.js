// Links the source, the IR and the assembly: pointing at a line lights every
// line that has the same source line, and moving the cursor there also reveals them.

import { Facet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

/**
 * Gives the source line of a line of the document, or 0 when it has none.
 * @type {Facet<(line: number) => number, (line: number) => number>}
 */
const sourceLineOf = Facet.define({ combine: (values) => values[0] });

/** @type {import("@codemirror/state").StateEffectType<number>} */
const light = StateEffect.define();

const litLine = StateField.define({
  create: () => 0,
  update: (lit, change) => change.effects.find((effect) => effect.is(light))?.value ?? (change.docChanged ? 0 : lit),
});

/** @type {Set<EditorView>} */
const views = new Set();

/**
 * The lines on screen. Decorating only these keeps long listings smooth.
 * @param {EditorView} view
 */
export function visibleLines({ state: { doc }, viewport }) {
  const first = doc.lineAt(viewport.from).number;
  return Array.from({ length: doc.lineAt(viewport.to).number - first + 1 }, (_, i) => doc.line(first + i));
}

/**
 * Scrolls a view, and nothing around it, until a position is in sight.
 * @param {EditorView} view
 * @param {number} position
 */
export function reveal(view, position) {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
}

/** @type {(view: EditorView, position: number) => number} */
const sourceLineAt = ({ state }, position) => state.facet(sourceLineOf)(state.doc.lineAt(position).number);

/** @param {number} sourceLine */
function lightEverywhere(sourceLine) {
  for (const view of views) {
    if (view.state.field(litLine) !== sourceLine) view.dispatch({ effects: light.of(sourceLine) });
  }
}

/**
 * Lights the counterparts of the cursor's line, and reveals the first in each other view.
 * @param {EditorView} origin
 * @param {boolean} scroll
 */
function followCursor(origin, scroll) {
  const sourceLine = sourceLineAt(origin, origin.state.selection.main.head);
  lightEverywhere(sourceLine);
  if (!scroll || !sourceLine) return;
  for (const view of views) {
    const { doc } = view.state;
    const sourceOf = view.state.facet(sourceLineOf);
    let line = 1;
    while (line <= doc.lines && sourceOf(line) !== sourceLine) line++;
    if (view !== origin && line <= doc.lines) reveal(view, doc.line(line).from);
  }
}

const lit = Decoration.line({ class: "lit" });

const linkView = ViewPlugin.define(
  (view) => {
    views.add(view);
    return {
      update(update) {
        // A view may not be changed while it updates.
        if (update.selectionSet && !update.docChanged) queueMicrotask(() => followCursor(view, true));
      },
      destroy: () => views.delete(view),
    };
  },
  {
    eventObservers: {
      mousemove: (event, view) => lightEverywhere(sourceLineAt(view, view.posAtCoords(event, false))),
      mouseleave() {
        const focused = [...views].find((view) => view.hasFocus);
        if (focused) followCursor(focused, false);
        else lightEverywhere(0);
      },
    },
  },
);

const showLitLines = EditorView.decorations.of((view) => {
  const sourceLine = view.state.field(litLine);
  const lines = sourceLine ? visibleLines(view).filter((line) => sourceLineAt(view, line.from) === sourceLine) : [];
  return Decoration.set(lines.map((line) => lit.range(line.from)));
});

/** @param {(line: number) => number} sourceOf gives the source line of each line */
export function linked(sourceOf) {
  return [sourceLineOf.of(sourceOf), litLine, linkView, showLitLines];
}
