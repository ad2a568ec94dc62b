// Package deref reads chains of derefs, and turns them into numbers.
package deref

import (
	"math"
	"slices"

	"nirlab/internal/ir"
)

// Measure is one of the three positions that a deref stands for.
type Measure uint8

// The measures.
const (
	Bytes Measure = iota
	Slots
	Units
)

// Step is an element or a field along a path.
type Step struct {
	Deref ir.Value
	// Index is None unless it is known only at run time.
	Index ir.Value
	// Len is the number of elements to choose from, or 0 for a field or an unsized array.
	Len int32
	// distance is how far the step moves: for each unit of Index, if there is one.
	distance [Units + 1]int32
}

// Stride returns the bytes between the elements that a step with an Index chooses from.
func (step Step) Stride() int32 { return step.distance[Bytes] }

// Path is the way from a variable, or from a device address, to a part of what is there.
// Trace reuses the storage.
type Path struct {
	// Root is a deref_var of Var, or a deref_cast.
	Root  ir.Value
	Var   ir.VarID
	Steps []Step
	// OutOfRange says that a constant index is outside its array.
	OutOfRange bool
}

// Mode returns the mode of the variable behind an instruction's first source,
// or ModeRemoved if that is no deref of a variable.
func Mode(s *ir.Shader, access ir.Value) ir.Mode {
	if class := s.Op(access).Class(); class != ir.ClassIntrinsic || len(s.Srcs(access)) == 0 {
		return ir.ModeRemoved
	}
	if id, ok := s.DerefVar(s.Arg(access, 0)); ok {
		return s.Var(id).Mode
	}
	return ir.ModeRemoved
}

// IsPhysicalAccess reports whether an instruction goes through a deref that comes from a device address.
func IsPhysicalAccess(s *ir.Shader, v ir.Value) bool {
	return s.Op(v).Class() == ir.ClassIntrinsic && len(s.Srcs(v)) > 0 && s.IsPhysical(s.Arg(v, 0))
}

// Trace finds the path to a deref whose root is no parameter.
func (p *Path) Trace(s *ir.Shader, v ir.Value) {
	p.Steps = p.Steps[:0]
	p.OutOfRange = false
	for ; s.Op(v) != ir.OpDerefVar && s.Op(v) != ir.OpDerefCast; v = s.Arg(v, 0) {
		parent := s.Type(s.DerefType(s.Arg(v, 0)))
		if s.Op(v) == ir.OpDerefStruct {
			field := &parent.Fields[s.At(v).Get(ir.FieldIndex)]
			p.Steps = append(p.Steps, Step{Deref: v, distance: [...]int32{field.Offset, field.Slot, field.Unit}})
		} else {
			p.addElement(s, v, parent)
		}
	}
	p.Root = v
	p.Var = ir.VarID(s.At(v).Get(ir.Var))
	slices.Reverse(p.Steps)
}

func (p *Path) addElement(s *ir.Shader, v ir.Value, parent *ir.Type) {
	step := Step{Deref: v, Index: s.Arg(v, 1), Len: max(parent.Len, parent.Comps)}
	step.distance[Bytes], step.distance[Slots], step.distance[Units] = s.ElementStep(parent)
	index, isConstant := s.ConstChan(s.Chase(ir.Whole(step.Index)), 0)
	// Past a device address, an element can be farther than a distance holds.
	isFar := int64(int32(index))*int64(step.Stride()) != int64(int32(index)*step.Stride()) && s.IsPhysical(v)
	if isConstant && !isFar {
		step.Index = ir.None
		for i := range step.distance {
			step.distance[i] *= int32(index)
		}
		p.OutOfRange = p.OutOfRange || (step.Len != 0 && index >= uint64(step.Len))
	}
	p.Steps = append(p.Steps, step)
}

// FirstIndirect returns the first step whose index is no constant, or -1.
func (p *Path) FirstIndirect() int {
	return slices.IndexFunc(p.Steps, func(step Step) bool { return step.Index != ir.None })
}

// Choices returns the number of places that the dynamic indices choose among.
func (p *Path) Choices() int64 {
	n := int64(1)
	for _, step := range p.Steps {
		if step.Index != ir.None {
			n = min(n*int64(step.Len), math.MaxInt32)
		}
	}
	return n
}

// Constant returns how far the fields and the constant indices move.
func (p *Path) Constant(m Measure) int32 { return p.ConstantBefore(m, len(p.Steps)) }

// ConstantBefore is Constant for the first n steps.
func (p *Path) ConstantBefore(m Measure, n int) (sum int32) {
	for _, step := range p.Steps[:n] {
		if step.Index == ir.None {
			sum += step.distance[m]
		}
	}
	return sum
}

// LongConstant is Constant for bytes, where the sum does not wrap.
func (p *Path) LongConstant() (sum int64) {
	for _, step := range p.Steps {
		if step.Index == ir.None {
			sum += int64(step.distance[Bytes])
		}
	}
	return sum
}

// Position emits base plus how far the whole path moves.
func (p *Path) Position(b *ir.Builder, m Measure, base int32) ir.Value {
	sum := ir.None
	add := func(term ir.Value) {
		if sum != ir.None {
			term = b.ALU(ir.OpIAdd, sum, term)
		}
		sum = term
	}
	for _, step := range p.Steps {
		switch stride := step.distance[m]; {
		case step.Index == ir.None || stride == 0:
		case stride == 1:
			add(step.Index)
		default:
			add(b.ALU(ir.OpIMul, step.Index, b.Int(stride)))
		}
	}
	if constant := base + p.Constant(m); constant != 0 || sum == ir.None {
		add(b.Int(constant))
	}
	return sum
}

// Alignment returns the greatest power of two, up to most, that divides all the strides of dynamic indices.
func (p *Path) Alignment(most int32) int32 {
	for _, step := range p.Steps {
		if step.Index != ir.None {
			most |= step.distance[Bytes]
		}
	}
	return most & -most
}

// RemoveDead removes the unused derefs, and the private variables that are left with none.
func RemoveDead(s *ir.Shader) (changed bool) {
	used := make([]bool, len(s.Vars))
	for v := range s.Backward() {
		switch op := s.Op(v); {
		case op.Class() != ir.ClassDeref:
		case s.Unused(v):
			s.Remove(v)
			changed = true
		case op == ir.OpDerefVar:
			used[s.At(v).Get(ir.Var)] = true
		}
	}
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode.IsPrivate() && !used[id] {
			variable.Mode = ir.ModeRemoved
			changed = true
		}
	}
	return changed
}

// Declares reports whether any variable has a mode that the test accepts.
func Declares(s *ir.Shader, test func(ir.Mode) bool) bool {
	for id := range s.Vars {
		if test(s.Vars[id].Mode) {
			return true
		}
	}
	return false
}
