// Package token cuts GLSL source into tokens, and collects the diagnostics
// that point at them.
package token

// Pos is a place in the file, which for a .shader_test holds several sources.
type Pos struct {
	Offset int32 // in bytes
	Line   int32
}

// Kind is the class of a token.
type Kind uint8

// The kinds. The scanner reports every word as an Ident, since the
// preprocessor knows no keywords; the parser tells the three others apart.
const (
	EOF     Kind = iota
	Invalid      // a character that GLSL does not use
	Number
	Ident
	Keyword
	Qualifier
	TypeName

	LeftParen
	RightParen
	LeftBracket
	RightBracket
	LeftBrace
	RightBrace
	Dot
	Comma
	Colon
	Semicolon
	Question
	Hash
	Paste
	Not
	Tilde
	Increment
	Decrement
	Assign
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual
	LogicalAnd
	LogicalOr
	LogicalXor

	Plus
	Minus
	Star
	Slash
	Percent
	ShiftLeft
	ShiftRight
	And
	Or
	Xor

	// The compound assignments, in the order of their operators above.
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	ShiftLeftAssign
	ShiftRightAssign
	AndAssign
	OrAssign
	XorAssign

	kindCount
)

var spellings = [kindCount]string{
	LeftParen: "(", RightParen: ")", LeftBracket: "[", RightBracket: "]", LeftBrace: "{", RightBrace: "}",
	Dot: ".", Comma: ",", Colon: ":", Semicolon: ";", Question: "?", Hash: "#", Paste: "##",
	Not: "!", Tilde: "~", Increment: "++", Decrement: "--", Assign: "=",
	Less: "<", Greater: ">", LessEqual: "<=", GreaterEqual: ">=", Equal: "==", NotEqual: "!=",
	LogicalAnd: "&&", LogicalOr: "||", LogicalXor: "^^",
	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%",
	ShiftLeft: "<<", ShiftRight: ">>", And: "&", Or: "|", Xor: "^",
	PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=", SlashAssign: "/=", PercentAssign: "%=",
	ShiftLeftAssign: "<<=", ShiftRightAssign: ">>=", AndAssign: "&=", OrAssign: "|=", XorAssign: "^=",
}

// String returns the spelling of a punctuator.
func (k Kind) String() string { return spellings[k] }

var precedences = [kindCount]uint8{
	LogicalOr: 1, LogicalXor: 2, LogicalAnd: 3, Or: 4, Xor: 5, And: 6,
	Equal: 7, NotEqual: 7, Less: 8, Greater: 8, LessEqual: 8, GreaterEqual: 8,
	ShiftLeft: 9, ShiftRight: 9, Plus: 10, Minus: 10, Star: 11, Slash: 11, Percent: 11,
}

// Precedence is how tightly a binary operator binds, from 1 up; 0 for other tokens.
func (k Kind) Precedence() int { return int(precedences[k]) }

// IsAssignment reports whether k is = or a compound assignment.
func (k Kind) IsAssignment() bool { return k == Assign || k >= PlusAssign }

// Operator returns the binary operator of a compound assignment.
func (k Kind) Operator() Kind { return k - PlusAssign + Plus }

// Token is a word, a number or a punctuator.
type Token struct {
	Text string
	Pos  Pos
	Kind Kind

	StartsLine bool // no token precedes it on its line
	Spaced     bool // white space precedes it
	Final      bool // it named a macro inside that macro's expansion, so it never expands
}

// Describe quotes the token for a message.
func (t Token) Describe() string {
	if t.Kind == EOF {
		return "the end of the source"
	}
	return "'" + t.Text + "'"
}
