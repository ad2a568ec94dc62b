package nirdump

import (
	"slices"
	"strings"
)

// Logs and mails put things before each line, and no list of those is complete. So a line's NIR starts
// at the first word from which the rest reads as NIR:
//
//	> [  12.31] app[77]: 32 %5 = fadd %3, %4
//	                     ^

// Kind says what a line of NIR does.
type Kind uint8

// The kinds.
const (
	Noise Kind = iota
	Definition
	Effect // an intrinsic without a result, or a call
	Jump
	Declaration
	Impl
	Block
	If
	Loop
	Close // a closing brace, and what may follow it
)

// Statement returns the NIR in a line, and its kind.
func Statement(line string) (string, Kind) {
	line = strings.TrimRight(line, " \t\r\n")
	rest := strings.TrimLeft(line, " \t>|+-`")
	rest = strings.TrimSuffix(rest, "`")
	for mayBeBare := true; rest != "" && !isComment(rest); {
		kind := kindOf(rest)
		// A brace or a word such as "continue" also ends many a line of prose.
		if kind != Noise && (mayBeBare || kind != Close && kind != Jump) {
			return rest, kind
		}
		skipped, after := CutWord(rest)
		mayBeBare = strings.ContainsAny(skipped, ":]>|0123456789")
		rest = strings.TrimLeft(after, ">|`")
		if len(line)-len(rest) > longestPrefix {
			break
		}
	}
	return "", Noise
}

const longestPrefix = 300

func isComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

// CutWord splits text at its first spaces.
func CutWord(text string) (word, rest string) {
	for i := range len(text) {
		if text[i] == ' ' || text[i] == '\t' {
			return text[:i], strings.TrimLeft(text[i:], " \t")
		}
	}
	return text, ""
}

func kindOf(text string) Kind {
	word, rest := CutWord(text)
	next, afterNext := CutWord(rest)
	switch word {
	case "decl_var", "decl_reg", "decl_function":
		return Declaration
	case "intrinsic":
		return when(strings.HasPrefix(afterNext, "("), Effect)
	case "call":
		return when(next != "" && (afterNext == "" || MentionsValue(afterNext)), Effect)
	case "break", "continue", "return", "halt":
		return when(rest == "" || isComment(rest), Jump)
	case "impl":
		return when(strings.HasPrefix(afterNext, "{"), Impl)
	case "block":
		return when(isBlockLabel(next), Block)
	case "if":
		return when(ValueName(next) != "" && strings.Contains(afterNext, "{"), If)
	case "loop":
		return when(next == "{" || isComment(rest) && strings.HasSuffix(rest, "{"), Loop) // a hint may come between
	case "}":
		return when(rest == "" || next == "else" || next == "continue" || isComment(rest), Close)
	}
	if len(word) > 1 && word[0] == '@' && 'a' <= word[1] && word[1] <= 'z' {
		return when(rest == "" || rest[0] == '(', Effect)
	}
	return when(isDefinition(text), Definition)
}

func when(holds bool, kind Kind) Kind {
	if holds {
		return kind
	}
	return Noise
}

func isBlockLabel(word string) bool {
	label, _, hasColon := strings.Cut(word, ":")
	number := strings.TrimPrefix(strings.TrimPrefix(label, "block_"), "b")
	return hasColon && number != label && number != "" && digits(number) == len(number)
}

// isDefinition tells "vec4 32 div ssa_1 = ...", "div 32x4 %1 = ..." and "r1.xy = ...".
func isDefinition(text string) bool {
	const mostWords = 4
	for range mostWords {
		word, rest := CutWord(text)
		if ValueName(word) != "" {
			return strings.HasPrefix(rest, "= ") || strings.Contains(word, "[") && strings.Contains(rest, "] = ")
		}
		if _, _, isSize := Size(word); !isSize && word != "con" && word != "div" {
			return false
		}
		text = rest
	}
	return false
}

// Size reads "32", "32x4" or "vec4". What the word does not give is 0.
func Size(word string) (bits uint8, comps int, ok bool) {
	widths := []string{"1", "2", "3", "4", "5", "8", "16"}
	if count, isCount := strings.CutPrefix(word, "vec"); isCount && slices.Contains(widths, count) {
		return 0, number(count), true
	}
	size, count, isVector := strings.Cut(word, "x")
	if !slices.Contains([]string{"32", "1", "8", "16", "64"}, size) || isVector && !slices.Contains(widths, count) {
		return 0, 0, false
	}
	return uint8(number(size)), number(count), true
}

func number(text string) (n int) {
	for _, digit := range text {
		n = 10*n + int(digit-'0')
	}
	return n
}

func digits(text string) (n int) {
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}

// ValueName returns the value or the register that text starts with, such as %7, ssa_7 or r7, or else "".
func ValueName(text string) string {
	for _, prefix := range [...]string{"%", "ssa_", "r"} {
		if rest, found := strings.CutPrefix(text, prefix); found && digits(rest) > 0 {
			n := digits(rest)
			if n == len(rest) || strings.IndexByte(" \t.,()[]-;", rest[n]) >= 0 {
				return text[:len(prefix)+n]
			}
		}
	}
	return ""
}

// MentionsValue reports whether a word of text is a value.
func MentionsValue(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if name := ValueName(strings.TrimLeft(word, "(")); name != "" && name[0] != 'r' {
			return true
		}
	}
	return false
}

// Property returns what follows "key:" in a shader's header, up to the end of that line.
func Property(header, key string) (value string, found bool) {
	for rest := header; ; {
		before, after, found := strings.Cut(rest, key+": ")
		if !found {
			return "", false
		}
		if before == "" || strings.IndexByte(" \t\n>", before[len(before)-1]) >= 0 {
			value, _, _ = strings.Cut(after, "\n")
			return strings.TrimSpace(value), true
		}
		rest = after
	}
}
