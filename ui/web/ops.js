// Opcodes and operands explain themselves on hover, and opcodes complete in the rules editor.

import { autocompletion } from "@codemirror/autocomplete";
import { hoverTooltip } from "@codemirror/view";

/**
 * A line of help by opcode, for the IR and for the EU. The engine's catalogue fills it.
 * @type {{ir: Record<string, string>, eu: Record<string, string>}}
 */
export const opHelp = { ir: {}, eu: {} };

/** The parts of an instruction besides its opcode, each with what it means. @type {[RegExp, (...parts: string[]) => string][]} */
const operandHelp = [
  [/<(\d+),(\d+),(\d+)>/g, (down, width, across) => `A region: rows of ${width} elements, ${across} apart, and each row ${down} on from the last.`],
  [/<(\d+)>/g, (stride) => `The channels are ${stride} elements apart.`],
  [/\b([FILMAS]?)@(\d)|@(\d)/g, (pipe, back, alone) => `Waits for the in-order instruction ${back ?? alone} back${pipe ? `, in the pipe ${pipe} (A is all of them)` : ""}.`],
  [/\$(\d+)\.dst/g, (token) => `Waits until the instruction with token ${token} has written its result.`],
  [/\$(\d+)\.src/g, (token) => `Waits until the instruction with token ${token} has read its sources.`],
  [/\$(\d+)/g, (token) => `Takes token ${token}, by which later instructions wait for this one.`],
  [/\bWE_all\b/g, () => "NoMask: it runs in all channels, the disabled ones too."],
  [/\bcompacted\b/g, () => "It is encoded in 8 bytes, and not 16."],
  [/\bEOT\b/g, () => "It ends the thread."],
  [/\b(\d)([NQH])\b/g, (number, size) => `The channels of the mask that apply: group ${number}, of ${{ N: 4, Q: 8, H: 16 }[size]} each.`],
  [/\b(mlen|ex_mlen|rlen) (\d+)/g, (part, count) => `The ${{ mlen: "payload", ex_mlen: "second payload", rlen: "response" }[part]} has ${count} registers.`],
];

/**
 * @param {import("@codemirror/state").Line} line
 * @param {number} position
 */
function explainOperand(line, position) {
  for (const [pattern, explain] of operandHelp) {
    for (const match of line.text.matchAll(pattern)) {
      const from = line.from + match.index;
      const to = from + match[0].length;
      if (from <= position && position <= to) return { from, to, help: explain(...match.slice(1)) };
    }
  }
  return undefined;
}

/** @param {() => "ir" | "eu"} instructionSet */
export function explainOps(instructionSet) {
  return hoverTooltip(({ state }, position) => {
    const word = state.wordAt(position);
    const name = word ? state.sliceDoc(word.from, word.to) : "";
    const ops = opHelp[instructionSet()];
    const op = word && Object.hasOwn(ops, name) ? { from: word.from, to: word.to, help: ops[name] } : undefined;
    const found = op ?? (instructionSet() === "eu" ? explainOperand(state.doc.lineAt(position), position) : undefined);
    if (!found) return null;
    const textContent = `${state.sliceDoc(found.from, found.to)}: ${found.help}`;
    const dom = Object.assign(document.createElement("div"), { className: "op-help", textContent });
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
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
