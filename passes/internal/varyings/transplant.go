package varyings

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// transplanter copies an expression from one stage into another, with the uniforms that it reads.
type transplanter struct {
	expression []ir.Value
	// These are indexed by the values of the stage that it comes from.
	isListed []bool
	copies   []ir.Value
}

// expressionOf lists all that a result is computed from, down to the inputs: each value once, after its sources.
func (t *transplanter) expressionOf(s *ir.Shader, result ir.Value) []ir.Value {
	t.expression = t.expression[:0]
	t.isListed = pass.Zeroed(t.isListed, s.NumValues())
	for stack := []ir.Value{result}; len(stack) > 0; {
		v := stack[len(stack)-1]
		missing := slices.IndexFunc(s.Srcs(v), func(src ir.Src) bool { return !t.isListed[src.Value] })
		if missing >= 0 && s.Op(v).SlotMode() != ir.ModeIn {
			stack = append(stack, s.Arg(v, missing))
			continue
		}
		stack = stack[:len(stack)-1]
		t.isListed[v] = true
		t.expression = append(t.expression, v)
	}
	return t.expression
}

// copyTo emits the last expression, with other values for its inputs, and returns its result.
func (t *transplanter) copyTo(b *ir.Builder, from *ir.Shader, input func(load ir.Value) ir.Value) (result ir.Value) {
	t.copies = pass.Zeroed(t.copies, from.NumValues())
	for _, v := range t.expression {
		if from.Op(v).SlotMode() == ir.ModeIn {
			result = input(v)
		} else {
			result = t.copyOne(b, from, v)
		}
		t.copies[v] = result
	}
	return result
}

func (t *transplanter) copyOne(b *ir.Builder, from *ir.Shader, v ir.Value) ir.Value {
	in := from.At(v)
	switch in.Op {
	case ir.OpConst:
		return b.Const(in.Bits, from.Const(v)...)
	case ir.OpDerefVar:
		return b.DerefVar(importUniform(b.S, from, from.Var(ir.VarID(in.Get(ir.Var)))))
	case ir.OpDerefArray:
		return b.DerefArray(t.copies[from.Arg(v, 0)], t.copies[from.Arg(v, 1)])
	case ir.OpDerefStruct:
		return b.DerefStruct(t.copies[from.Arg(v, 0)], int(in.Get(ir.FieldIndex)))
	}
	srcs := slices.Clone(from.Srcs(v))
	for i := range srcs {
		srcs[i].Value = t.copies[srcs[i].Value]
	}
	b.Flags = in.Flags
	defer func() { b.Flags = 0 }()
	return b.Emit(in.Op, in.Bits, int(in.Comps), srcs...)
}

// The most of each that OpenGL lets a stage have, as iris reports them.
const (
	mostUniformBlocks     = 15
	mostUniformComponents = 16384
)

// roomFor says, by mode, whether a stage could take all the uniforms of another besides its own.
type roomFor [ir.ModeUBO + 1]bool

func findRoom(to, from *ir.Shader) roomFor {
	var blocks, components int32
	for _, s := range []*ir.Shader{to, from} {
		for id := range s.Vars {
			switch v, t := &s.Vars[id], s.Type(s.Vars[id].Type); {
			case v.Mode == ir.ModeUniform:
				components += t.Slots * ir.MaxComps
			case v.Mode == ir.ModeUBO && v.Open:
				blocks += int32(len(t.Fields))
			case v.Mode == ir.ModeUBO:
				blocks += t.Units
			}
		}
	}
	return roomFor{ir.ModeUniform: components <= mostUniformComponents, ir.ModeUBO: blocks <= mostUniformBlocks}
}

// canShare reports whether a variable is a uniform that another stage has too, or could be given.
// Only in OpenGL does a name mean the same in each stage.
func (room *roomFor) canShare(to, from *ir.Shader, variable *ir.Variable) bool {
	isData := variable.Mode == ir.ModeUBO || variable.Mode == ir.ModeUniform && from.Type(variable.Type).Units == 0
	isProgramWide := !from.Vulkan && variable.Name != ir.PatchVerticesUniform
	if !isData || !isProgramWide || !room[variable.Mode] || to.UniformSize != 0 {
		return false
	}
	id := findUniform(to, variable)
	return id < 0 || isSameType(to, to.Vars[id].Type, from, variable.Type)
}

func findUniform(s *ir.Shader, like *ir.Variable) int {
	for id := range s.Vars {
		if s.Vars[id].Mode == like.Mode && s.Vars[id].Name == like.Name {
			return id
		}
	}
	return -1
}

// freeBlock returns the first unit after a stage's uniform buffers.
func freeBlock(s *ir.Shader) int32 {
	unit := int32(1)
	for id := range s.Vars {
		if v := &s.Vars[id]; v.Mode == ir.ModeUBO {
			unit = max(unit, v.Unit+s.Type(v.Type).Units)
		}
	}
	return unit
}

// importUniform declares another stage's uniform, unless the stage has it.
func importUniform(to, from *ir.Shader, variable *ir.Variable) ir.VarID {
	if id := findUniform(to, variable); id >= 0 {
		return ir.VarID(id)
	}
	twin := *variable
	twin.Type = importType(to, from, variable.Type)
	if twin.Mode == ir.ModeUBO {
		twin.Unit = freeBlock(to)
	}
	return to.AddVar(twin)
}

func importType(to, from *ir.Shader, id ir.TypeID) ir.TypeID {
	t := *from.Type(id)
	if t.Elem != 0 {
		t.Elem = importType(to, from, t.Elem)
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = importType(to, from, field.Type)
	}
	return to.AddType(t)
}

// isSameType compares the types of two stages, each of which may have sized an array by itself.
func isSameType(s *ir.Shader, id ir.TypeID, other *ir.Shader, otherID ir.TypeID) bool {
	a, b := s.Type(id), other.Type(otherID)
	isSameField := func(f, g ir.Field) bool { return f.Offset == g.Offset && isSameType(s, f.Type, other, g.Type) }
	if a.Shape != b.Shape || a.Scalar != b.Scalar || a.Size != b.Size || a.Len != b.Len || a.Stride != b.Stride {
		return false
	}
	if a.Shape == ir.ShapeArray {
		return isSameType(s, a.Elem, other, b.Elem)
	}
	return slices.EqualFunc(a.Fields, b.Fields, isSameField)
}
