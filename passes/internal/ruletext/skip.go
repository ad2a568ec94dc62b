package ruletext

import (
	"fmt"
	"slices"
)

// nirlab does not run Python, so it cannot know what a function, a loop, a condition or another
// list does with the rules inside it. It applies none of them. This file finds where such a piece ends.

// blockKeywords start a statement that owns the indented lines below it.
var blockKeywords = []string{
	"async", "case", "class", "def", "elif", "else", "except", "finally", "for", "if", "match", "try", "while", "with",
}

// joiningWords stand between the parts of one expression.
var joiningWords = []string{"and", "else", "for", "if", "in", "or"}

func (t token) isName(names ...string) bool {
	return t.kind == nameToken && slices.Contains(names, t.text)
}

func (t token) opens() bool { return t.is("(") || t.is("[") || t.is("{") }

func (t token) joins() bool {
	return t.isName(joiningWords...) || t.is("+") || t.is("*") || t.is("%") || t.is("=")
}

// pairBrackets gives each opening bracket the index of the one that closes it. A square
// one or a brace also ends the parentheses that are open inside it, which stay unpaired.
func pairBrackets(tokens []token) {
	var parentheses, others []int32
	for i, t := range tokens {
		innermost := int32(-1)
		if len(others) > 0 {
			innermost = others[len(others)-1]
		}
		last := len(parentheses) - 1
		switch {
		case t.kind == endToken:
			parentheses, others = parentheses[:0], others[:0]
		case t.is("("):
			parentheses = append(parentheses, int32(i))
		case t.opens():
			others = append(others, int32(i))
		case t.is(")") && last >= 0 && parentheses[last] > innermost:
			tokens[parentheses[last]].partner = int32(i)
			parentheses = parentheses[:last]
		case t.is("]") || t.is("}"):
			outside, _ := slices.BinarySearch(parentheses, innermost)
			parentheses = parentheses[:outside]
			if innermost >= 0 {
				tokens[innermost].partner = int32(i)
				others = others[:len(others)-1]
			}
		}
	}
}

// after returns the index after a token, or after all that it encloses.
func (p *parser) after(i int) int { return max(i, int(p.tokens[i].partner)) + 1 }

// startsBlock reports whether a line such as `for x in y:` starts at a token.
// Without its colon, it is part of an expression.
func (p *parser) startsBlock(i int) bool {
	first := p.tokens[i]
	if !first.startsLine || !first.isName(blockKeywords...) {
		return false
	}
	if !first.isName(joiningWords...) || p.lines[first.at.Line-1].role == header { // git cuts a long heading short
		return true
	}
	for i++; !p.tokens[i].startsLine; i = p.after(i) {
		if p.tokens[i].is(":") {
			return true
		}
	}
	return false
}

// continues reports whether a token makes what comes before it a part of a larger expression.
func (p *parser) continues(i int) bool {
	t := p.tokens[i]
	if t.startsLine {
		return t.joins() && !t.is("*") && !p.startsBlock(i)
	}
	return t.joins() || t.is("[") || t.is(".")
}

// endOfPiece returns the index after the statement, or the item of a list, that starts at a token.
func (p *parser) endOfPiece(start int) int {
	first := p.tokens[start]
	isBlock := p.startsBlock(start)
	endsAtComma := !isBlock && (p.inList || first.is("("))
	for i := start; ; {
		t := p.tokens[i]
		if t.opens() && t.partner == 0 {
			return p.endOfUnclosed(start, i)
		}
		endsAtComma = endsAtComma && !t.isName("for")
		i = p.after(i)
		switch next := p.tokens[i]; {
		case next.kind == endToken:
			return i
		case isBlock:
			if next.startsLine && next.indent <= first.indent {
				return i
			}
		case next.is("]"), endsAtComma && next.is(","):
			return i
		case next.startsLine && !t.joins() && !p.continues(i):
			return i
		}
	}
}

// endOfUnclosed ends a piece with a bracket that is never closed. A mistyped rule ends at the
// next one. Python goes on up to a statement about a list of rules, or to the end of the hunk.
func (p *parser) endOfUnclosed(start, bracket int) int {
	first := p.tokens[start]
	for i := bracket + 1; ; {
		t := p.tokens[i]
		if t.kind == endToken || t.startsLine && t.indent <= first.indent && p.isListName(i) {
			return i
		}
		if !first.is("(") {
			i++
			continue
		}
		startsStatement := t.startsLine && t.kind == nameToken && t.indent <= first.indent
		if t.is("]") || p.startsRule(i) || p.isListName(i) || startsStatement {
			return i
		}
		i = p.after(i)
	}
}

// rulesWithin counts what looks like a rule among some tokens.
func (p *parser) rulesWithin(start, end int) (rules int) {
	for i := start; i < end; i++ {
		if t := p.tokens[i]; t.kind == longStringToken {
			rules += countRules(t.text)
		} else if p.startsRule(i) {
			rules++
		}
	}
	return rules
}

// extent ends a message about a skipped piece with what is lost in it.
func (p *parser) extent(start, end int, isRule bool) (text string) {
	if isRule {
		start++
	}
	switch rules := p.rulesWithin(start, end); {
	case rules == 1:
		text = "; the rule inside it is not applied"
	case rules > 1:
		text = fmt.Sprintf("; the %d rules inside it are not applied", rules)
	default:
		return ""
	}
	if last := p.tokens[end-1].lastLine(); last > p.tokens[start].at.Line {
		text += fmt.Sprintf(" (up to line %d)", last)
	}
	return text
}
