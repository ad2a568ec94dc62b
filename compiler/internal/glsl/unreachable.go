package glsl

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
)

// Iris removes the functions that nothing calls before a driver sees them. So a pack's shared
// header may hold some that cannot compile in every program that includes it:
//
//	float edge(float x) { return fwidth(x); }   ->   float edge(float x) { }
//	void main() { gl_Position = p; }                 void main() { gl_Position = p; }

// functionBody is the tokens between a function's braces, by their indices.
type functionBody struct {
	name       int
	start, end int
}

// emptyUnreachable removes the bodies of the functions that main cannot reach. It goes by names alone.
func emptyUnreachable(tokens []token.Token) []token.Token {
	bodies := findBodies(tokens)
	named := reachableNames(tokens, bodies)
	if named["subroutine"] { // calls need not name their function
		return tokens
	}
	// Decide first: the tokens move.
	dropped := slices.DeleteFunc(bodies, func(b functionBody) bool { return named[tokens[b.name].Text] })
	kept := tokens[:0]
	next := 0
	for _, b := range dropped {
		kept = append(kept, tokens[next:b.start]...)
		next = b.end
	}
	return append(kept, tokens[next:]...)
}

func findBodies(tokens []token.Token) (bodies []functionBody) {
	var current functionBody
	braces, parens := 0, 0
	for i, t := range tokens {
		switch t.Kind {
		case token.LeftParen:
			if braces == 0 && parens == 0 {
				current.name = max(i-1, 0)
			}
			parens++
		case token.RightParen:
			parens--
		case token.LeftBrace:
			if braces == 0 {
				current.start = i + 1
			}
			braces++
		case token.RightBrace:
			braces--
			followsParameters := current.start > current.name+2 && tokens[current.start-2].Kind == token.RightParen
			if braces == 0 && followsParameters {
				current.end = i
				bodies = append(bodies, current)
			}
		}
		if braces < 0 || parens < 0 { // it is for the parser to report
			return nil
		}
	}
	return bodies
}

// reachableNames returns the words outside functions, and those in the functions that they and main lead to.
func reachableNames(tokens []token.Token, bodies []functionBody) map[string]bool {
	byName := map[string][][]token.Token{}
	pending := [][]token.Token{{{Text: "main"}}}
	next := 0
	for _, b := range bodies {
		name := tokens[b.name].Text
		byName[name] = append(byName[name], tokens[b.start:b.end])
		pending = append(pending, tokens[min(next, b.name):b.name])
		next = b.end
	}
	pending = append(pending, tokens[next:])
	named := map[string]bool{}
	for i := 0; i < len(pending); i++ { // the list grows on the way
		for _, t := range pending[i] {
			if !named[t.Text] {
				named[t.Text] = true
				pending = append(pending, byName[t.Text]...)
			}
		}
	}
	return named
}
