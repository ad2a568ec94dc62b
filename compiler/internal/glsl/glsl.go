// Package glsl compiles and links GLSL sources. Each goes through preprocess,
// syntax and check; link joins them, and lower makes the IR.
package glsl

import (
	"slices"
	"sync"

	"nirlab/compiler/internal/glsl/check"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/link"
	"nirlab/compiler/internal/glsl/lower"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
)

// Source is one source of a stage.
type Source struct {
	preprocess.Source
	Stage ir.Stage
	Host  check.Host
}

// Program is the sources that are linked together.
type Program struct {
	Sources  []Source
	Separate bool          // its stages must work with any neighbour
	Skipped  []*token.Stop // the stages that nirlab cannot compile
}

// workspace is the memory that one compile leaves to the next. No result points into it.
type workspace struct {
	tokens []token.Token
	syntax syntax.Arena // of one source
	trees  tree.Arena   // of the program
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (w *workspace) release() {
	w.trees.Reset()
	workspaces.Put(w)
}

// Compile returns the IR of a program, or nil after logging an error. A stage
// that uses something unsupported is left out with a warning, as long as another remains.
func Compile(log *token.Log, p Program, translation ir.Translation) *ir.Program {
	space := workspaces.Get().(*workspace)
	defer space.release()
	var result *ir.Program
	stop := token.Run(func() {
		stages := p.checkStages(log, space)
		severity := diag.Warning
		if len(stages) == 0 {
			severity = diag.Error
		}
		for _, skipped := range p.Skipped {
			log.Stopped(skipped, severity)
		}
		if log.Errors == 0 && len(stages) > 0 {
			result = p.link(log, stages, &space.trees, translation)
		}
	})
	if stop != nil {
		log.Stopped(stop, diag.Error)
	}
	return result
}

// checkStages returns the checked sources of each stage that is not skipped, in pipeline order.
func (p *Program) checkStages(log *token.Log, space *workspace) (stages [][]*tree.Unit) {
	for stage := range ir.Stage(ir.StageCount) {
		var units []*tree.Unit
		before := *log
		stop := token.Run(func() {
			for _, source := range p.Sources {
				if source.Stage == stage {
					units = append(units, checkSource(log, source, space))
				}
			}
		})
		switch {
		case stop != nil && stop.Unsupported:
			*log = before // any errors so far may be about the same thing
			stop.Text += ", so the " + stage.Prose() + " shader is not compiled"
			p.Skipped = append(p.Skipped, stop)
		case stop != nil:
			log.Stopped(stop, diag.Error)
		case units != nil:
			stages = append(stages, units)
		}
	}
	return stages
}

// checkSource returns nil if an error stops the source before it can be checked.
func checkSource(log *token.Log, source Source, space *workspace) *tree.Unit {
	defer space.syntax.Reset()
	errors := log.Errors
	earlier := len(log.Diagnostics)
	expanded := preprocess.Run(log, source.Source, space.tokens[:0])
	space.tokens = expanded.Tokens
	if log.Errors > errors {
		return nil
	}
	if source.Lenient {
		expanded.Tokens = emptyUnreachable(expanded.Tokens)
	}
	var unit *tree.Unit
	nonUniform := expanded.Dialect.Has(lang.NonUniform) &&
		slices.ContainsFunc(expanded.Tokens, func(t token.Token) bool { return t.Text == "nonuniformEXT" })
	stop := token.Run(func() {
		declarations := syntax.Parse(log, expanded.Tokens, &expanded.Dialect, &space.syntax)
		if log.Errors > errors {
			return
		}
		parsed := check.Source{
			Stage:        source.Stage,
			Start:        source.Start,
			Host:         source.Host,
			Dialect:      expanded.Dialect,
			InvariantAll: expanded.InvariantAll,
			Declarations: declarations,
			NonUniform:   nonUniform,
		}
		unit = check.Check(log, parsed, &space.trees)
	})
	if log.Errors > errors {
		blameExtensions(log, expanded, log.Diagnostics[earlier:])
	}
	if stop != nil {
		panic(stop)
	}
	return unit
}

func (p *Program) link(log *token.Log, sources [][]*tree.Unit, arena *tree.Arena, how ir.Translation) *ir.Program {
	stages := make([]*tree.Unit, len(sources))
	for i, units := range sources {
		stages[i] = link.Stage(log, units)
	}
	if log.Errors == 0 {
		link.Program(log, stages, p.Separate || len(p.Skipped) > 0, how.SortsByName)
	}
	if log.Errors > 0 {
		return nil
	}
	if how.KeepsIdleUniforms {
		link.KeepIdleUniforms(stages)
	}
	program := &ir.Program{}
	for _, stage := range stages {
		program.Shaders = append(program.Shaders, lower.Stage(stage, arena, how))
	}
	return program
}
