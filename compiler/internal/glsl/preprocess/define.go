package preprocess

import (
	"errors"
	"fmt"
	"strings"

	"nirlab/compiler/internal/glsl/token"
)

const maxDefinesBytes = 64 << 10

// Defines is macros that are defined before a source's text, by name.
type Defines map[string]macro

// ParseDefines reads a macro from each line that is not blank: NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE.
// A name alone is 1. Of two lines for one name the later counts, as on a compiler's command line.
func ParseDefines(text string) (Defines, error) {
	if len(text) > maxDefinesBytes {
		return nil, fmt.Errorf("the defines are longer than the limit of %d KiB", maxDefinesBytes>>10)
	}
	defines := Defines{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if err := defines.add(line); err != nil {
			return nil, fmt.Errorf("cannot define %.80q: %w", line, err)
		}
	}
	return defines, nil
}

// StandardDefines returns the macros that a program supplies, each written as for ParseDefines. It panics on a mistake.
func StandardDefines(lines ...string) Defines {
	defines, err := ParseDefines(strings.Join(lines, "\n"))
	if err != nil {
		panic(err)
	}
	for name, m := range defines {
		m.origin = standard
		defines[name] = m
	}
	return defines
}

// add reads a line as the #define that it stands for.
func (d Defines) add(line string) error {
	head, value, hasValue := strings.Cut(line, "=")
	if !hasValue {
		value = "1"
	}
	log := &token.Log{}
	p := &preprocessor{log: log}
	headTokens := scanAll(log, head)
	if !isMacroHead(headTokens) {
		return errors.New("expected NAME or NAME=VALUE, with a name of letters, digits and _ that starts with no digit")
	}
	name := headTokens[0]
	if name.Text == "defined" || name.Text == "__LINE__" || name.Text == "__FILE__" || name.Text == "__VERSION__" {
		return fmt.Errorf("the macro name '%s' is reserved", name.Text)
	}
	body := scanAll(log, " "+value)
	for _, t := range body {
		if t.Kind == token.Invalid && t.Text[0] != '"' {
			return errors.New(token.ExplainInvalid(t))
		}
	}
	m := p.newMacro(name, append(headTokens[1:], body...))
	if log.Errors > 0 {
		return errors.New(log.Diagnostics[0].Text)
	}
	m.origin = given
	d[name.Text] = *m
	return nil
}

// isMacroHead reports whether tokens are a name, alone or with brackets right after it.
func isMacroHead(tokens []token.Token) bool {
	if len(tokens) == 0 || tokens[0].Kind != token.Ident {
		return false
	}
	if len(tokens) == 1 {
		return true
	}
	opens := tokens[1].Kind == token.LeftParen && !tokens[1].Spaced
	return opens && tokens[len(tokens)-1].Kind == token.RightParen
}

func scanAll(log *token.Log, text string) []token.Token {
	var tokens []token.Token
	scanner := token.NewScanner(log, text, token.Pos{})
	for t := scanner.Next(); t.Kind != token.EOF; t = scanner.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

// Has reports whether one of the macros has the name.
func (d Defines) Has(name string) bool {
	_, defined := d[name]
	return defined
}

// defineAll copies each macro, since a macro records that it is being expanded.
func (p *preprocessor) defineAll(defines Defines) {
	for name, m := range defines {
		p.setMacro(name, &m)
	}
}
