package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// declare adds a global to the shader, if it is one that the IR has and the stage uses.
// A block stays even when unused, since the API can see it.
func (l *lowerer) declare(v *tree.Variable) {
	if !v.Used && !v.IsBlock() || v.Storage == tree.SystemValue || v.Flags&tree.Const != 0 {
		return
	}
	l.at = v.Pos
	out := ir.Variable{
		Name:    v.LinkName(),
		Unit:    int32(v.Unit),
		Binding: int32(max(v.Binding, 0)),
		Access:  int32(v.Flags & tree.Memory),
	}
	visible := layout{packing: v.Packing, visible: true}
	switch {
	case v.Pushed:
		out.Mode = ir.ModeUniform
		out.Type = l.typeOf(v.Type, visible)
		out.Unit = 0
	case v.IsBlock() && v.Storage == tree.Buffer:
		out.Mode = ir.ModeSSBO
		out.Type = l.blockType(v.Type, visible)
	case v.IsBlock():
		out.Mode = ir.ModeUBO
		out.Open = v.Name == v.Block && l.Translation.MarksOpenBlocks
		out.Type = l.blockType(v.Type, visible)
	case v.Storage == tree.Uniform:
		l.describeUniform(v, &out)
	case v.Storage == tree.Shared && v.Block != "":
		out.Mode = ir.ModeShared
		out.Aliased = true
		out.Type = l.typeOf(v.Type, visible)
	case v.Storage == tree.Shared:
		out.Mode = ir.ModeShared
		out.Type = l.typeOf(v.Type, layout{packing: types.Std430, visible: true})
	case v.Storage == tree.TaskPayload:
		out.Mode = ir.ModeTaskPayload
		out.Type = l.typeOf(v.Type, layout{packing: types.Std430, visible: true})
	case v.Storage == tree.Global:
		out.Mode = ir.ModeGlobal
		out.Type = l.typeOf(v.Type, private)
	default:
		l.describeInterface(v, &out)
	}
	l.globals[v] = l.s.AddVar(out)
}

func (l *lowerer) describeUniform(v *tree.Variable, out *ir.Variable) {
	out.Type = l.typeOf(v.Type, layout{packing: types.Tight, visible: true, format: v.Format})
	out.Unbound = v.Binding == tree.Unset && v.Type.IsOpaque() && l.s.Type(out.Type).Units > 1 && !l.s.Vulkan
	switch v.Type.Innermost().Kind {
	case types.AtomicUint:
		out.Mode = ir.ModeSSBO
		out.Counter = true
		out.Offset = int32(v.Offset)
	case types.Image:
		out.Mode = ir.ModeImage
	default:
		out.Mode = ir.ModeUniform
		out.Init = l.initialWords(v.Value, out.Type)
	}
}

// initialWords counts what it copies, since many variables may start from one constant.
func (l *lowerer) initialWords(value emit.Value, t ir.TypeID) []uint32 {
	l.initialVectors += len(value)
	if l.initialVectors > limits.Elements {
		token.Fatalf(l.at, "the shader's initial values have more elements than the limit of %d", limits.Elements)
	}
	return value.Words(l.s, t)
}

func (l *lowerer) describeInterface(v *tree.Variable, out *ir.Variable) {
	out.Mode = ir.ModeIn
	if v.Storage == tree.Output {
		out.Mode = ir.ModeOut
	}
	// The one boolean, gl_CullPrimitiveEXT, takes a word.
	out.Type = l.typeOf(v.Type, layout{packing: types.Tight, visible: v.Type.Contains(types.Bool)})
	out.Location = int32(v.Slot)
	out.Component = int32(v.Component)
	out.Compact = v.Compact
	out.Patch = v.Flags&tree.Patch != 0
	out.PerPrimitive = v.Flags&tree.PerPrimitive != 0
	out.Explicit = v.Location != tree.Unset && !l.s.Vulkan && l.isVarying(v)
	out.Captured = v.Captured
	out.Centroid = v.Flags&tree.Centroid != 0
	out.Sample = v.Flags&tree.Sample != 0
	out.Invariant = v.Flags&tree.Invariant != 0
	out.Mediump = v.IsMediump()
	out.Smooth = v.Flags&tree.Smooth != 0
	switch {
	case v.Flags&tree.Flat != 0, out.PerPrimitive && v.Storage == tree.Input:
		out.Interp = ir.InterpFlat
	case v.Flags&tree.NoPerspective != 0:
		out.Interp = ir.InterpNoPerspective
	}
}

// isVarying reports whether an input or an output passes between two stages.
func (l *lowerer) isVarying(v *tree.Variable) bool {
	if v.Storage == tree.Input {
		return l.s.Stage != ir.Vertex
	}
	return l.s.Stage != ir.Fragment
}

// fetch gives a variable the colours that the framebuffer holds.
func (l *lowerer) fetch(v *tree.Variable) {
	deref := l.variableDeref(v)
	colors := l.Columns(v.Type.Vectors(), func(i int) emit.Vec {
		color := l.B.Intrinsic(ir.OpLoadOutput, 32, v.Type.Innermost().Rows)
		l.s.At(color).Set(ir.Base, int32(v.Slot+i))
		l.s.At(color).Set(ir.Component, int32(v.Component))
		return l.Result(color)
	})
	l.store(deref, colors)
}

// temporary adds a variable to the current function.
func (l *lowerer) temporary(name string, t *types.Type) ir.VarID {
	return l.s.AddVar(ir.Variable{Name: name, Mode: ir.ModeFunction, Func: l.function, Type: l.typeOf(t, private)})
}

// tableKey names a constant by where the checker keeps its value.
type tableKey struct {
	first *emit.Vec
	t     *types.Type
}

// table returns a variable that holds a constant, for a computed index to read.
func (l *lowerer) table(x *tree.Expr) ir.VarID {
	key := tableKey{&x.Const[0], x.Type}
	id, known := l.tables[key]
	if !known {
		name := "table"
		if v := x.Root(); v != nil {
			name = v.Name
		}
		t := l.typeOf(x.Type, private)
		id = l.s.AddVar(ir.Variable{Name: name, Mode: ir.ModeGlobal, Type: t, Init: l.initialWords(x.Const, t)})
		l.tables[key] = id
	}
	return id
}
