package ruletext

import (
	"slices"
	"strings"
)

// parseName reads the string that names an operation, ~!name@bits(conditions),
// or a variable, #name@typebits(conditions).swizzle.
func parseName(kind Kind, text string, at Place) (*Term, error) {
	term := &Term{Kind: kind, At: at}
	rest := text
	if kind == Operation {
		rest, term.Inexact = strings.CutPrefix(rest, "~")
		rest, term.Exact = strings.CutPrefix(rest, "!")
	} else {
		rest, term.Constant = strings.CutPrefix(rest, "#")
	}
	term.Name = leadingWord(rest)
	rest = term.cutConditions(term.cutSize(rest[len(term.Name):]))
	swizzle, found := strings.CutPrefix(rest, ".")
	if found && swizzle != "" && leadingWord(swizzle) == swizzle {
		term.Swizzle = swizzle
		rest = ""
	}
	switch {
	case rest == "" && term.Name != "" && !isDigit(term.Name[0]):
		return term, nil
	case kind == Operation:
		return nil, at.Errorf("%s is not of the form `~opcode@bits(condition)`", quoted(text))
	default:
		return nil, at.Errorf("%s is not of the form `#name@type(condition).swizzle`", quoted(text))
	}
}

var sizeSuffixes = map[string]int{"": 0, "1": 1, "8": 8, "16": 16, "32": 32, "64": 64}

// cutSize takes a valid @typebits off the front of the text.
func (t *Term) cutSize(text string) string {
	rest, found := strings.CutPrefix(text, "@")
	word := leadingWord(rest)
	name := strings.TrimRight(word, "0123456789")
	bits, validBits := sizeSuffixes[word[len(name):]]
	validName := name == "" || t.Kind == Variable && slices.Contains([]string{"bool", "int", "uint", "float"}, name)
	if !found || word == "" || !validBits || !validName {
		return text
	}
	t.Type, t.Bits = name, bits
	return rest[len(word):]
}

// cutConditions takes a list in parentheses off the front of the text.
func (t *Term) cutConditions(text string) string {
	list, rest, closed := strings.Cut(text, ")")
	list, opened := strings.CutPrefix(list, "(")
	if !opened || !closed || strings.ContainsAny(list, `'"`) {
		return text
	}
	for name := range strings.SplitSeq(list, ",") {
		// This one only lifts a limit of Mesa's matcher.
		name = strings.TrimSpace(name)
		if name != "many-comm-expr" {
			t.Conditions = append(t.Conditions, name)
		}
	}
	return rest
}

func leadingWord(text string) string {
	size := 0
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	return text[:size]
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
