package preprocess

import (
	"maps"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
)

type macro struct {
	takesArgs bool
	params    map[string]int // from name to position
	body      []token.Token
	origin    origin
	expanding bool
}

// origin is who defined a macro.
type origin uint8

const (
	written  origin = iota // the source
	given                  // the user, beside the source
	standard               // the program that the source was written for
)

func (m *macro) equal(other *macro) bool {
	return m.takesArgs == other.takesArgs && maps.Equal(m.params, other.params) && spell(m.body) == spell(other.body)
}

// isPaste reports whether the body has ## at a position, which may be outside it.
func (m *macro) isPaste(i int) bool {
	return 0 <= i && i < len(m.body) && m.body[i].Kind == token.Paste
}

// predefinedInitials are the letters that the names below start with.
const predefinedInitials = "_VG"

// predefined returns the value of a macro that the language defines.
func (p *preprocessor) predefined(name string, at token.Pos) (value int64, defined bool) {
	d := &p.Dialect
	switch name {
	case "__LINE__":
		return int64(at.Line + p.lineShift), true
	case "__FILE__":
		return p.file, true
	case "__VERSION__":
		return int64(d.Number), true
	case "VULKAN":
		return 100, d.Has(lang.Vulkan)
	case "GL_ES":
		return 1, d.ES
	case "GL_FRAGMENT_PRECISION_HIGH":
		return 1, d.AtLeast(130, 100)
	case "GL_core_profile":
		return 1, !d.ES && d.Number >= 150 && !p.compatibility
	case "GL_compatibility_profile":
		return 1, p.compatibility
	}
	return 1, d.Offers(name)
}

func (p *preprocessor) isDefined(name string) bool {
	_, defined := p.predefined(name, token.Pos{})
	return defined || p.macros[name] != nil
}

// mayChange reports whether a source may define or undefine the name.
func (p *preprocessor) mayChange(name token.Token) bool {
	_, predefined := p.predefined(name.Text, name.Pos)
	reserved := predefined || strings.HasPrefix(name.Text, "GL_")
	if name.Text == "defined" || reserved && !p.Dialect.Lenient {
		p.log.Errorf(name.Pos, "the macro name '%s' is reserved", name.Text)
		return false
	}
	return true
}

func (p *preprocessor) define(directive token.Token, args []token.Token) {
	if !p.namesOneMacro(directive, args[:min(1, len(args))]) || !p.mayChange(args[0]) {
		return
	}
	name := args[0]
	m := p.newMacro(name, slices.Clone(args[1:]))
	if m == nil {
		return
	}
	switch old := p.macros[name.Text]; {
	case old == nil || old.equal(m) || old.origin == standard:
	case old.origin == given:
		const advice = "drop that one, or put this one under #ifndef"
		p.log.Errorf(name.Pos,
			"the macro '%s' is already defined differently, among the defines given with the shader: %s",
			name.Text, advice)
	case !p.Dialect.Lenient:
		p.log.Errorf(name.Pos, "the macro '%s' is already defined differently", name.Text)
	}
	p.setMacro(name.Text, m)
}

// newMacro reads what follows a macro's name in its definition. It returns nil after an error.
func (p *preprocessor) newMacro(name token.Token, rest []token.Token) *macro {
	m := &macro{body: rest}
	if len(rest) > 0 && rest[0].Kind == token.LeftParen && !rest[0].Spaced {
		if ok := p.parameters(m); !ok {
			return nil
		}
	}
	if m.isPaste(0) || m.isPaste(len(m.body)-1) {
		p.log.Errorf(name.Pos, "'##' cannot be at either end of the macro '%s'", name.Text)
		return nil
	}
	return m
}

func (p *preprocessor) setMacro(name string, m *macro) {
	p.macros[name] = m
	p.startsMacro[name[0]] = true
}

// parameters takes the parameter list off the front of the macro's body.
func (p *preprocessor) parameters(m *macro) bool {
	end := slices.IndexFunc(m.body, func(t token.Token) bool { return t.Kind == token.RightParen })
	if end < 0 {
		p.log.Errorf(m.body[0].Pos, "the macro's parameters have no closing ')'")
		return false
	}
	list := m.body[1:end]
	m.takesArgs = true
	m.params = map[string]int{}
	m.body = m.body[end+1:]
	for i, t := range list {
		_, repeated := m.params[t.Text]
		switch {
		case i%2 == 1 && t.Kind == token.Comma && i+1 < len(list):
		case i%2 == 0 && t.Kind == token.Ident && !repeated:
			m.params[t.Text] = i / 2
		default:
			p.log.Errorf(t.Pos, "unexpected %s: a macro's parameters are different names between commas", t.Describe())
			return false
		}
	}
	return true
}
