// Package lower turns a linked stage into IR. Everything that the source keeps
// in a variable stays in one, for the passes to promote.
package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/slab"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

type lowerer struct {
	emit.Emitter
	s     *ir.Shader
	at    token.Pos
	exact map[*tree.Expr]bool
	// isApart says that the expression in hand belongs to an exact one, without being exact itself.
	isApart bool
	// precisions has that of each operation so far. It is nil outside GLSL ES.
	precisions map[*tree.Expr]precision

	typeIDs   map[typeKey]ir.TypeID
	globals   map[*tree.Variable]ir.VarID
	tables    map[tableKey]ir.VarID
	instances map[instanceKey]ir.FuncID
	pending   []instance // called, and not yet lowered

	initialVectors int // in the initial values of all variables

	// The function being lowered.
	function ir.FuncID
	locals   map[*tree.Variable]binding
	result   ir.Value // the deref that it returns through
	targets  []*jumpTarget
	// products has what the statements since the last branch have assigned to matrices that are read only once.
	products map[*tree.Variable]*tree.Expr

	spine  []*tree.Expr // binary operators that await their left operand
	values *slab.Slab[emit.Value]
}

// Stage returns the IR of a linked stage. It must be called under token.Run.
func Stage(stage *tree.Unit, arena *tree.Arena, translation ir.Translation) *ir.Shader {
	s := ir.NewShader(stage.Stage)
	s.Info = stage.Info
	if s.Vulkan { // which reaches a driver as SPIR-V
		translation = ir.Translation{}
	}
	l := &lowerer{
		Emitter:   emit.Emitter{Vulkan: s.Vulkan, Translation: translation, Vecs: &arena.Vecs},
		values:    &arena.Values,
		s:         s,
		exact:     exactExpressions(stage, !translation.NarrowExactness),
		typeIDs:   map[typeKey]ir.TypeID{},
		globals:   map[*tree.Variable]ir.VarID{},
		tables:    map[tableKey]ir.VarID{},
		instances: map[instanceKey]ir.FuncID{},
		locals:    map[*tree.Variable]binding{},
	}
	if stage.Version.ES {
		l.precisions = map[*tree.Expr]precision{}
	}
	for _, v := range stage.Globals {
		l.declare(v)
	}
	l.enter(ir.Main, stage.Main)
	for _, v := range stage.Globals {
		if v.Fetched && v.Used {
			l.fetch(v)
		}
	}
	l.statements(stage.Init)
	l.body(stage.Main)
	for len(l.pending) > 0 {
		next := l.pending[0]
		l.pending = l.pending[1:]
		l.lowerInstance(next)
	}
	emit.EndAtLaunches(s)
	if !s.Vulkan && stage.Version.AtLeast(130, 300) {
		l.leaveLoopsAfterDiscard()
	}
	return s
}

// mark says which part of the source the coming instructions are for.
func (l *lowerer) mark(at token.Pos) {
	l.at = at
	l.B.Line = at.Line
	l.checkLength()
}

func (l *lowerer) checkLength() {
	if l.s.Len() > limits.Instructions {
		token.Fatalf(l.at, "the shader passes the limit of %d instructions", limits.Instructions)
	}
}
