// Package intelsim is a model of Mesa's scalar back end for Intel GPUs. It turns
// lowered IR into EU programs, one per SIMD width, and counts shader-db's
// statistics from them. Every program that it counts can be run.
package intelsim

import (
	"errors"
	"fmt"
	"slices"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/opt"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/fault"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// Platform is a generation of GPU.
type Platform struct {
	Name  string // as Config takes it: "tgl"
	Title string // "Tiger Lake"
}

// Platforms lists the generations, oldest first.
func Platforms() []Platform {
	var list []Platform
	for _, p := range platform.All {
		list = append(list, Platform{p.Name, p.Title})
	}
	return list
}

func lookup(name string) (*platform.Platform, error) {
	if p := platform.Lookup(name); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no Intel platform %q", name)
}

// Options returns what a platform asks of the IR passes.
func Options(name string) (ir.Options, error) {
	p, err := lookup(name)
	if err != nil {
		return ir.Options{}, err
	}
	return p.Options(), nil
}

// Switches lists the back end's passes and their options, in the order that they run.
func Switches() []switches.Switch {
	return slices.Concat([]switches.Switch{selectInstructions}, opt.Switches(), finishSwitches)
}

// Opcode is a mnemonic of the listings.
type Opcode struct{ Name, Help string }

// Opcodes explains the mnemonics.
func Opcodes() []Opcode {
	var list []Opcode
	for op := range eu.OpCount {
		if help := asm.Help[op]; help != "" {
			list = append(list, Opcode{op.String(), help})
		}
	}
	return list
}

// Config says how to compile.
type Config struct {
	Platform string
	// Settings may hold switches of other parts too. The caller checks them against Switches.
	Settings switches.Settings
	// Width, if not 0, asks for one variant of that SIMD width, or of the nearest
	// that the shader allows, even if it must spill.
	Width int
	// Validate checks each variant against the hardware's restrictions.
	Validate bool
	// Observe, if set, is called after each run of each pass, also for a width
	// that is then dropped.
	Observe func(Step)
	// Planted is for the project's own tests.
	Planted fault.Planted
}

// ErrVec4 says that a stage has no figures, because Mesa compiles it with a back
// end that is not modelled.
var ErrVec4 = errors.New("no figure: on this platform Mesa compiles vertex shaders with its vec4 back end, which is not modelled")

// Compile returns the variants of a shader that Mesa would keep, narrowest
// first. The shader has been optimized with the platform's Options, and is not
// changed. What the platform lacks is reported as a diagnostic.
func Compile(shader *ir.Shader, config Config) ([]*Variant, error) {
	p, err := lookup(config.Platform)
	if err != nil {
		return nil, err
	}
	if shader.Stage == ir.Vertex && !p.ScalarVertex {
		return nil, ErrVec4
	}
	j := &job{Config: config, shader: shader, platform: p, exact: config.Settings["exact"] == switches.On}
	j.workspace = workspaces.Get().(*workspace)
	j.selection.Load(shader, p, j.exact)
	var variants []*Variant
	if exceeded := limits.Within(func() { variants, err = j.variants() }); exceeded != nil {
		return nil, fmt.Errorf("the back end takes the %s shader past %w", shader.Stage, exceeded)
	}
	workspaces.Put(j.workspace) // not deferred: a phase that was stopped leaves its buffers unfit for reuse
	for _, v := range variants {
		v.program.Shrink()
	}
	return variants, err
}
