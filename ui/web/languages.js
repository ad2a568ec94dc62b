// Syntax colours. The classes are styled in style/code.css.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { tagHighlighter, tags } from "@lezer/highlight";

/** An IR value, or a virtual or physical register. */
export const valuePattern = /%\d+|\b(?:vgrf|[gmv])\d+\b/g;

/**
 * Makes a language from patterns, tried in order at each token.
 * @param {[RegExp, string | null][]} patterns
 * @param {string} comment starts a line comment
 */
function fromPatterns(patterns, comment) {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: comment } },
    token(stream) {
      for (const [pattern, style] of patterns) if (stream.match(pattern)) return style;
      stream.next();
      return null;
    },
  });
}

const number = /^-?(?:0x[\da-f]+|\d[\d.]*(?:e[+-]?\d+)?)\w*/i;

/** The numbers that CodeMirror's mode, which is of WebGL 1, does not know. */
const laterTypes = /^(?:uint|double|(?:u?int|float)\d+_t|(?:[ud]|[iuf]\d+)(?:vec\d|mat\d(?:x\d)?))\b/;

export const glsl = StreamLanguage.define({
  ...shader,
  token(stream, state) {
    if (stream.sol() && stream.match(/^\[[a-z ]+\]\s*$/)) return "heading";
    const style = shader.token(stream, state);
    return style === "variable" && laterTypes.test(stream.current()) ? "typeName" : style;
  },
});

export const rules = fromPatterns(
  [
    [/^#.*/, "comment"],
    [/^(?:'[^']*'|"[^"]*")/, "string"],
    [/^(?:True|False)\b/, "keyword"],
    [number, "number"],
    [/^\w+/, null],
  ],
  "#",
);

export const listing = fromPatterns(
  [
    [/^(?:\/\/.*|\/\*.*?\*\/|\{[^}]*\};?)/, "comment"],
    [new RegExp(`^(?:${valuePattern.source})`), "typeName"],
    [/^<[\d,;]+>\w*/, "comment"],
    [/^(?:if|else|endif|loop|endloop|do|while|break|continue|cont|halt|return|func|endfunc|phi|START|END)\b/, "keyword"],
    [number, "number"],
    [/^\w+/, null],
  ],
  "//",
);

export const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: [tags.keyword, tags.meta], class: "syntax-keyword" },
    { tag: [tags.typeName, tags.standard(tags.variableName)], class: "syntax-type" },
    { tag: [tags.number, tags.atom], class: "syntax-number" },
    { tag: tags.string, class: "syntax-string" },
    { tag: tags.comment, class: "syntax-comment" },
    { tag: tags.heading, class: "syntax-heading" },
  ]),
);
