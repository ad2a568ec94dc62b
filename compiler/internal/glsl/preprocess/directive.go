package preprocess

import (
	"strings"

	"nirlab/compiler/internal/glsl/token"
)

// condition is an open #if, #ifdef or #ifndef.
type condition struct {
	at      token.Pos
	active  bool // the current group is being read
	settled bool // no later group may be read
	sawElse bool
}

func (p *preprocessor) skipping() bool {
	return len(p.conditions) > 0 && !p.conditions[len(p.conditions)-1].active
}

// directive obeys the line that follows a #.
func (p *preprocessor) directive(line []token.Token) {
	if len(line) == 0 {
		return
	}
	name, args := line[0], line[1:]
	if p.sectionDirective(name, args) {
		return
	}
	// An included file may bring the #version, and lenient loaders move it to the top.
	if name.Text != "include" && !p.Dialect.Lenient {
		defer func() { p.started = true }()
	}
	switch name.Text {
	case "if", "ifdef", "ifndef":
		outerSkips := p.skipping()
		active := !outerSkips && p.holds(name, args)
		p.conditions = append(p.conditions, condition{at: name.Pos, active: active, settled: active || outerSkips})
	case "elif", "else", "endif":
		p.nextGroup(name, args)
	default:
		if !p.skipping() {
			p.command(name, args)
		}
	}
}

func (p *preprocessor) holds(name token.Token, args []token.Token) bool {
	if name.Text == "if" || name.Text == "elif" {
		values := p.evaluate(name, args, 1)
		return len(values) == 1 && values[0] != 0
	}
	if !p.namesOneMacro(name, args) {
		return false
	}
	return p.isDefined(args[0].Text) == (name.Text == "ifdef")
}

// namesOneMacro checks the arguments of a directive that takes a name, and reports whether it has one.
func (p *preprocessor) namesOneMacro(name token.Token, args []token.Token) bool {
	if len(args) == 0 || args[0].Kind != token.Ident {
		p.log.Errorf(name.Pos, "#%s needs the name of a macro", name.Text)
		return false
	}
	p.expectEnd(name, args[1:])
	return true
}

func (p *preprocessor) expectEnd(name token.Token, rest []token.Token) {
	if len(rest) > 0 && !p.Dialect.Lenient {
		p.log.Errorf(rest[0].Pos, "unexpected %s at the end of #%s", rest[0].Describe(), name.Text)
	}
}

func (p *preprocessor) nextGroup(name token.Token, args []token.Token) {
	if len(p.conditions) == 0 {
		p.log.Errorf(name.Pos, "#%s without #if", name.Text)
		return
	}
	if name.Text != "elif" {
		p.expectEnd(name, args)
	}
	last := len(p.conditions) - 1
	if name.Text == "endif" {
		p.conditions = p.conditions[:last]
		return
	}
	c := &p.conditions[last]
	if c.sawElse {
		p.log.Errorf(name.Pos, "#%s after #else", name.Text)
	}
	c.sawElse = name.Text == "else"
	c.active = !c.settled && (c.sawElse || p.holds(name, args))
	c.settled = c.settled || c.active
}

// command obeys a directive other than a conditional.
func (p *preprocessor) command(name token.Token, args []token.Token) {
	switch name.Text {
	case "define":
		p.define(name, args)
	case "undef":
		if p.namesOneMacro(name, args) && p.mayChange(args[0]) {
			delete(p.macros, args[0].Text)
		}
	case "version":
		p.version(name, args)
	case "extension":
		p.extension(name, args)
	case "line":
		p.line(name, args)
	case "pragma":
		p.pragma(name, args)
	case "error":
		p.log.Errorf(name.Pos, "#error %s", spell(args))
	case "include":
		p.include(name, args)
	default:
		// With the second, editors that preview Shadertoy's shaders name a channel's file.
		isRemark := name.Text == "warning" || strings.HasPrefix(name.Text, "iChannel")
		if !isRemark || !p.Dialect.Lenient {
			p.log.Errorf(name.Pos, "unknown directive #%s", name.Text)
		}
	}
}

func (p *preprocessor) pragma(name token.Token, args []token.Token) {
	switch {
	case strings.ReplaceAll(spell(args), " ", "") == "STDGLinvariant(all)":
		p.InvariantAll = name.Pos
	case spell(args) == "once":
		p.once[p.path] = true
	case isOptionalInclude(name, args):
		if file, found := p.find(args[1:]); found {
			p.enterFile(file, name.Pos)
		}
	}
}

// spell joins tokens, with one space wherever the source has any.
func spell(tokens []token.Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// line sets __LINE__ and __FILE__. Diagnostics keep to the lines of the file,
// which are the ones that the reader has in front of them.
func (p *preprocessor) line(name token.Token, args []token.Token) {
	if last := len(args) - 1; last > 0 && args[last].Text[0] == '"' { // glslang names files
		args = args[:last]
	}
	values := p.evaluate(name, args, 2)
	if len(values) == 0 {
		return
	}
	p.lineShift = int32(values[0]) - name.Pos.Line
	if p.Dialect.AtLeast(330, 100) { // the number is that of the next line, no longer of this one
		p.lineShift--
	}
	if len(values) == 2 {
		p.file = values[1]
	}
}
