package spirv

// This file splits assembly text, as spirv-dis writes it and spirv-as takes it, into statements.
// Package assemble gives them their meaning. That needs large tables, which the page does without.

import (
	"iter"
	"strings"

	"nirlab/internal/textfile"
)

// Token is a word of assembly, or a string with its quotes.
type Token struct {
	Text         string
	Offset, Line int
}

// Statement is an instruction. Result is the id before "=", if it has one.
type Statement struct {
	Result, Op Token
	Operands   []Token
}

// MostOperands is as many as a word count has room for.
const MostOperands = opcodeMask - 1

func tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		line := 1
		for at := 0; at < len(text); {
			length := tokenLength(text[at:])
			token := Token{text[at : at+length], at, line}
			isBlank := text[at] <= ' ' || text[at] == ';'
			if !isBlank && !yield(token) {
				return
			}
			line += strings.Count(token.Text, "\n")
			at += length
		}
	}
}

// tokenLength measures the word, string, comment or blank that a text starts with.
func tokenLength(text string) int {
	end := -1
	switch first := text[0]; {
	case first <= ' ' || first == '=':
		return 1
	case first == ';':
		end = strings.IndexAny(text, "\r\n")
	case first == '"':
		for i := 1; i < len(text) && end < 0; i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				end = i + 1
			}
		}
	default:
		end = strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || r == ';' || r == '=' || r == '"' })
	}
	if end < 0 {
		return len(text)
	}
	return end
}

// Unquoted returns the value of a string. A backslash stands for the character after it.
func (t Token) Unquoted() (value string, ok bool) {
	if !strings.HasPrefix(t.Text, `"`) {
		return "", false
	}
	var text strings.Builder
	for i := 1; i < len(t.Text); i++ {
		if t.Text[i] == '"' {
			return text.String(), true
		}
		if t.Text[i] == '\\' && i+1 < len(t.Text) {
			i++
		}
		text.WriteByte(t.Text[i])
	}
	return "", false
}

// IsOp tells OpLoad from OpenCL.
func (t Token) IsOp() bool {
	name, isOp := strings.CutPrefix(t.Text, "Op")
	return isOp && name != "" && name[0] >= 'A' && name[0] <= 'Z'
}

// Statements splits a text that has no colours. Line ends mean nothing: an op, or an id before "=",
// starts a statement. One with too many operands is cut just past MostOperands.
func Statements(text string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		var s Statement
		for token := range tokens(text) {
			last := len(s.Operands) - 1
			var next Statement
			switch {
			case token.Text == "=" && last >= 0:
				next.Result = s.Operands[last]
				s.Operands = s.Operands[:last]
			case s.Result.Text != "" && s.Op.Text == "":
				s.Op = token
				continue
			case token.IsOp():
				next.Op = token
			case len(s.Operands) > MostOperands+1:
				s.Operands[last] = token
				continue
			default:
				s.Operands = append(s.Operands, token)
				continue
			}
			if !s.isEmpty() && !yield(s) {
				return
			}
			s = next
		}
		if !s.isEmpty() {
			yield(s)
		}
	}
}

func (s Statement) isEmpty() bool {
	return s.Result.Text == "" && s.Op.Text == "" && len(s.Operands) == 0
}

// IsAssembly reports whether a text starts, comments aside, as assembly does.
func IsAssembly(text string) bool {
	for token := range tokens(textfile.WithoutTerminalCodes(text)) {
		return token.IsOp() || len(token.Text) > 1 && token.Text[0] == '%'
	}
	return false
}

func (s Statement) entryPoint() (EntryPoint, bool) {
	const nameAt = 2
	if s.Op.Text != "OpEntryPoint" || len(s.Operands) <= nameAt {
		return EntryPoint{}, false
	}
	name, ok := s.Operands[nameAt].Unquoted()
	return EntryPoint{Model(strings.Clone(s.Operands[0].Text)), name}, ok
}

// AssemblyEntryPoints lists the shaders in assembly text.
func AssemblyEntryPoints(text string) (list []EntryPoint) {
	for s := range Statements(textfile.WithoutTerminalCodes(text)) {
		if entry, ok := s.entryPoint(); ok {
			list = append(list, entry)
		}
	}
	return list
}

// KeepEntryPoint removes the other entry points from assembly text. The lines keep their numbers.
func KeepEntryPoint(text string, kept EntryPoint) string {
	text = textfile.WithoutTerminalCodes(text)
	var result strings.Builder
	copied := 0
	for s := range Statements(text) {
		if entry, ok := s.entryPoint(); ok && entry != kept {
			last := s.Operands[len(s.Operands)-1]
			result.WriteString(text[copied:s.Op.Offset])
			copied = last.Offset + len(last.Text)
			result.WriteString(strings.Repeat("\n", strings.Count(text[s.Op.Offset:copied], "\n")))
		}
	}
	result.WriteString(text[copied:])
	return result.String()
}
