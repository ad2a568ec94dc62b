// Package nirdump finds the shaders that Mesa printed in a log, a mail or a bug report, and groups them
// into programs. It knows how their lines look, and nothing of what they mean.
package nirdump

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/textfile"
)

// Form says where Mesa printed a shader. Of the forms of one shader, only the highest is compiled.
type Form uint8

// The forms. All but the first are printed as the back end starts.
const (
	Unlabelled Form = iota
	Listed          // by Vulkan's query for a pipeline's executables, once for each SIMD width
	Final           // out of SSA
	SSA
)

// Headings are what the line before a dump says.
var Headings = [...]string{Listed: ": Final NIR", Final: "NIR (final form)", SSA: "NIR (SSA form)"}

// StageKey starts the first line of a dump, and one of Stages ends it.
const StageKey = "shader: MESA_SHADER_"

// Stages are in pipeline order.
var Stages = []string{"VERTEX", "TESS_CTRL", "TESS_EVAL", "GEOMETRY", "TASK", "MESH", "FRAGMENT", "COMPUTE"}

// loggedStages are their names in a shader-db log.
var loggedStages = []string{"VS", "TCS", "TES", "GS", "TASK", "MESH", "FS", "CS"}

// Dump is one print of one shader.
type Dump struct {
	Form  Form
	Stage string // as printed; empty without a header
	Line  int    // where Text starts
	Text  string // from its heading on, with whatever noise is in it
	// Maps are the lists of URB slots that the back end printed for the shader.
	Maps string
	// Origin says where the text is from, if Program.Text has cut it out of a file.
	Origin Origin

	name, hash, heading string
	// figures are the instructions and cycles of the first code that was printed after it.
	figures string
}

// Origin is the line of a file at which a dump starts.
type Origin struct {
	File string
	Line int
}

const originMark = "// cut from line "

// Program is stages that Mesa printed one after another, in pipeline order.
type Program struct {
	Dumps []*Dump
	// Name is the program's in the driver, such as GLSL3, if it has one.
	Name string
	// LoggedName is the program's in the shader-db log, if the text has that too.
	LoggedName string
}

// Text returns the program alone.
func (p *Program) Text(file string) string {
	var text strings.Builder
	for _, d := range p.Dumps {
		fmt.Fprintf(&text, "%s%d of %s\n", originMark, d.Line, file)
		text.WriteString(d.Text + "\n" + d.Maps)
	}
	return text.String()
}

// HasHeader reports whether text holds a whole dump. A GLSL source that quotes one does not count.
func HasHeader(text string) bool {
	if !strings.Contains(text, StageKey) {
		return false
	}
	start := strings.TrimSpace(text)
	isSource := strings.HasPrefix(start, "#version") || strings.HasPrefix(start, "[require]") ||
		strings.HasPrefix(start, "/*")
	return !isSource || strings.Contains(text, Headings[SSA])
}

// Is reports whether text is NIR: dumps, or a fragment of one.
func Is(text string) bool {
	if HasHeader(text) {
		return true
	}
	mayBeGLSL := strings.Contains(text, "#version") || strings.Contains(text, ";") && strings.Contains(text, "void ")
	mayBeSPIRV := strings.Contains(text, "= Op")
	if mayBeGLSL || mayBeSPIRV || !strings.Contains(text, "ssa_") && !strings.Contains(text, "%") {
		return false
	}
	for line := range strings.Lines(plain(text)) {
		statement, kind := Statement(line)
		isCode := kind == Definition || kind == Effect
		if isCode && MentionsValue(statement) && !strings.HasSuffix(statement, ";") {
			return true
		}
	}
	return false
}

// plain undoes what terminals and web pages do to text.
func plain(text string) string {
	return strings.ReplaceAll(textfile.WithoutTerminalCodes(text), "\u00a0", " ")
}

// Programs lists those in a text that Is NIR. There is at least one.
func Programs(text string) []*Program {
	s := scan(plain(text))
	var programs []*Program
	for _, d := range bestForms(s.dumps) {
		if n := len(programs); n == 0 || !programs[n-1].goesOnWith(d) {
			programs = append(programs, &Program{Name: d.name})
		}
		last := programs[len(programs)-1]
		last.Dumps = append(last.Dumps, d)
	}
	for _, p := range programs {
		p.LoggedName = s.log.takeName(p)
	}
	return programs
}

// bestForms leaves out the forms of a shader that are lower than another in the text.
func bestForms(dumps []*Dump) []*Dump {
	type identity struct{ stage, name, hash string }
	best := map[identity]Form{}
	for _, d := range dumps {
		id := identity{d.Stage, d.name, d.hash}
		best[id] = max(best[id], d.Form)
	}
	return slices.DeleteFunc(dumps, func(d *Dump) bool { return d.Form < best[identity{d.Stage, d.name, d.hash}] })
}

func (p *Program) goesOnWith(d *Dump) bool {
	last := p.Dumps[len(p.Dumps)-1]
	before, after := slices.Index(Stages, last.Stage), slices.Index(Stages, d.Stage)
	isMesh := d.Stage == "TASK" || d.Stage == "MESH"
	follows := before >= 0 && before < after && d.Stage != "COMPUTE" && (!isMesh || last.Stage == "TASK")
	return follows && d.name == last.name && (d.Form == Unlabelled) == (last.Form == Unlabelled)
}
