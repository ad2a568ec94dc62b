// Opcodes explain themselves on hover, and complete in the rules editor.

import { autocompletion } from "@codemirror/autocomplete";
import { hoverTooltip } from "@codemirror/view";

/**
 * A line of help by opcode, for the IR and for the EU. The engine's catalogue fills it.
 * @type {{ir: Record<string, string>, eu: Record<string, string>}}
 */
export const opHelp = { ir: {}, eu: {} };

/** @param {() => "ir" | "eu"} instructionSet */
export function explainOps(instructionSet) {
  return hoverTooltip((view, position) => {
    const word = view.state.wordAt(position);
    const name = word ? view.state.sliceDoc(word.from, word.to) : "";
    const help = opHelp[instructionSet()];
    if (!word || !Object.hasOwn(help, name)) return null;
    const dom = Object.assign(document.createElement("div"), { className: "op-help", textContent: `${name}: ${help[name]}` });
    return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
  });
}

export const completeOps = autocompletion({
  icons: false,
  override: [
    (context) => {
      const opening = context.matchBefore(/\(\s*['"][~!]?\w*/);
      const word = context.matchBefore(/\w*/);
      if (!opening || !word) return null;
      const options = Object.entries(opHelp.ir).map(([label, detail]) => ({ label, detail }));
      return { from: word.from, options, validFor: /^\w*$/ };
    },
  ],
});
