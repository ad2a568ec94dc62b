// This file is all that a back end needs. A test lays it over package lab, and changes nothing else.

package lab

import (
	"fmt"
	"hash/crc32"

	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/switches"
)

func init() {
	targets = append(targets, backend.Target{
		Platform: "toy",
		Driver:   "gl",
		Release:  "22.3",
		Title:    "Toy chip",
		About:    "The toy runs the IR as it is.",
		Backend:  toy{},
	})
}

// toy is a machine with room for 1,000 IR instructions.
type toy struct{}

func (toy) Measures() []backend.Measure {
	return []backend.Measure{{Name: "widgets"}, {Name: "room", HigherIsBetter: true}}
}

func (toy) Switches() []switches.Switch { return nil }
func (toy) Opcodes() map[string]string  { return map[string]string{"widget": "Does one thing."} }
func (toy) Widths() []int               { return nil }

func (toy) Compile(shader *ir.Shader, config backend.Config) ([]backend.Program, error) {
	program := toyProgram{shader.Clone()}
	if config.Observe != nil {
		config.Observe(backend.Step{Pass: "make_widgets", Changed: true, Draft: toyDraft{program}})
	}
	return []backend.Program{program}, nil
}

type toyProgram struct{ shader *ir.Shader }

func (toyProgram) Variant() string              { return "" }
func (toyProgram) Lanes() int                   { return 32 }
func (toyProgram) ScratchBytes() int            { return 0 }
func (toyProgram) Footprint() int               { return 0 }
func (toyProgram) Values() [][]int32            { return nil }
func (toyProgram) Profile() backend.Profile     { return backend.Profile{} }
func (p toyProgram) Statistics() []int          { return []int{p.shader.Len(), 1000 - p.shader.Len()} }
func (p toyProgram) Executor() machine.Executor { return interp.New(p.shader) }

func (p toyProgram) Fingerprint() uint64 {
	return uint64(crc32.ChecksumIEEE(fmt.Append(nil, p.Listing())))
}

func (p toyProgram) Record() string {
	figures := p.Statistics()
	return fmt.Sprintf("%s shader: %d widgets, %d room", p.shader.Stage.Abbrev(), figures[0], figures[1])
}

func (p toyProgram) Listing() (lines []backend.Line) {
	for v := range p.shader.All() {
		text := "widget " + p.shader.Op(v).Info().Name
		lines = append(lines, backend.Line{Text: text, SourceLine: p.shader.At(v).Line})
	}
	return lines
}

type toyDraft struct{ toyProgram }

func (d toyDraft) Executor() (machine.Executor, error) { return d.toyProgram.Executor(), nil }
