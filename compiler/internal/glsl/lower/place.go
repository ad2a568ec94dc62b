package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// binding is where a local variable or a parameter is: in exactly one of these.
type binding struct {
	value emit.Value // of a parameter that nothing assigns to
	deref ir.Value   // of a parameter that is passed by reference
	id    ir.VarID
}

func (l *lowerer) variableDeref(v *tree.Variable) ir.Value {
	if v.Storage != tree.Local {
		return l.B.DerefVar(l.globals[v.Linked()])
	}
	b, known := l.locals[v]
	if !known {
		b.id = l.temporary(v.Name, v.Type)
		if l.Translation.PresetsLocals && v.Init != nil && len(v.Init.Const) == 1 { // a scalar or a vector
			l.s.Var(b.id).Init = v.Init.Const.Words(l.s, l.s.Var(b.id).Type)
		}
		l.locals[v] = b
	}
	if b.deref != ir.None {
		return b.deref
	}
	return l.B.DerefVar(b.id)
}

// picksComponents reports whether x is a swizzle, or an index into a vector.
func picksComponents(x *tree.Expr) bool {
	return x.Kind == tree.Swizzle || x.Kind == tree.Index && x.Args[0].Type.IsVector()
}

// isStored reports whether x is read through a deref rather than computed.
func (l *lowerer) isStored(x *tree.Expr) bool {
	for ; x.Const == nil && (x.Kind == tree.Index || x.Kind == tree.Field); x = x.Args[0] {
		if x.Kind == tree.Index && x.Args[1].Const == nil {
			return true
		}
	}
	if x.Kind == tree.Dereference {
		return true
	}
	if x.Const != nil || x.Kind != tree.Ref || x.Var.Storage == tree.SystemValue {
		return false
	}
	return !x.Var.IsParameter || l.locals[x.Var].value == nil
}

// deref refers to x, which it first puts in a variable if it is not in one.
func (l *lowerer) deref(x *tree.Expr) ir.Value {
	switch {
	case x.Const != nil:
		return l.B.DerefVar(l.table(x))
	case !l.isStored(x):
		return l.spill("indexed", x.Type, l.value(x))
	case x.Kind == tree.Ref:
		l.mark(x.Pos)
		return l.variableDeref(x.Var)
	case x.Kind == tree.Dereference:
		return l.dereference(x)
	case x.Kind == tree.Field:
		return l.B.DerefStruct(l.deref(x.Args[0]), x.Field)
	}
	array := l.deref(x.Args[0])
	index := l.value(x.Args[1])[0]
	return l.B.DerefArray(array, l.Def(index))
}

// dereference refers to the block that a reference points to.
func (l *lowerer) dereference(x *tree.Expr) ir.Value {
	address := l.Def(l.value(x.Args[0])[0])
	block := l.B.DerefCast(address, l.typeOf(x.Type, layout{packing: x.Var.Packing, visible: true}))
	l.s.At(block).Set(ir.Access, int32(x.Var.Flags&tree.Memory))
	l.s.At(block).Set(ir.AlignMul, int32(x.Var.Align))
	return block
}

// spill returns a deref of a new variable that holds the value, if there is one.
func (l *lowerer) spill(name string, t *types.Type, value emit.Value) ir.Value {
	deref := l.B.DerefVar(l.temporary(name, t))
	if value != nil {
		l.store(deref, value)
	}
	return deref
}

func (l *lowerer) load(deref ir.Value, t *types.Type) emit.Value {
	if t.Cols == 1 {
		return l.Value(l.LoadVector(deref))
	}
	var value emit.Value
	l.EachVector(deref, l.checkLength, func(part ir.Value) { value = append(value, l.LoadVector(part)) })
	return value
}

func (l *lowerer) store(deref ir.Value, value emit.Value) {
	if l.s.Type(l.s.DerefType(deref)).Shape == ir.ShapeVector {
		l.StoreVector(deref, value[0])
		return
	}
	l.EachVector(deref, l.checkLength, func(part ir.Value) {
		l.StoreVector(part, value[0])
		value = value[1:]
	})
}

// place is what an assignment writes: all that a deref refers to, or some
// components of a vector.
type place struct {
	deref ir.Value
	typ   *types.Type // of the deref
	comps []uint8     // nil for all of it
	index emit.Value  // picks one of comps when the shader runs; or nil
}

func (l *lowerer) place(x *tree.Expr) place {
	if !picksComponents(x) {
		return place{deref: l.deref(x), typ: x.Type}
	}
	p := l.place(x.Args[0])
	if p.index != nil || x.Args[0].Type.IsScalar() && x.Type.IsScalar() {
		return p
	}
	if p.comps == nil {
		p.comps = []uint8{0, 1, 2, 3}[:p.typ.Rows]
	}
	if x.Kind == tree.Index {
		p.index = l.value(x.Args[1])
		return p
	}
	comps := make([]uint8, x.Type.Rows)
	for i := range comps {
		comps[i] = p.comps[x.Swizzle[i]]
	}
	p.comps = comps
	return p
}

// componentDeref refers to the one component that a place picks.
func (l *lowerer) componentDeref(p place) ir.Value {
	return l.B.DerefArray(p.deref, l.Def(l.componentIndex(p)))
}

func (l *lowerer) componentIndex(p place) emit.Vec {
	index := emit.Generate(len(p.comps), func(i int) emit.Vec { return emit.Int(int(p.comps[i])) })
	switch {
	case p.index == nil:
	case index == emit.Generate(len(p.comps), emit.Int):
		index = p.index[0]
	default:
		index = l.Extract(index, p.index[0])
	}
	return index
}

// pick returns a place's part of the whole value behind its deref.
func (l *lowerer) pick(p place, whole emit.Value) emit.Value {
	if p.comps == nil {
		return whole
	}
	v := whole[0].Swizzle(p.comps...)
	if p.index != nil {
		v = l.Extract(v, p.index[0])
	}
	return l.Value(v)
}

func (l *lowerer) read(p place) emit.Value { return l.pick(p, l.load(p.deref, p.typ)) }

func (l *lowerer) write(p place, value emit.Value) {
	if p.comps == nil {
		l.store(p.deref, value)
		return
	}
	v := value[0]
	if p.index != nil {
		// Other invocations may own the other components.
		if id, ok := l.s.DerefVar(p.deref); ok && emit.IsCommonMemory(l.s.Var(id).Mode) || l.s.IsPhysical(p.deref) {
			l.StoreVector(l.componentDeref(p), v)
			return
		}
		if l.IsCommonOutput(p.deref) {
			l.StoreComponent(p.deref, l.componentIndex(p), v)
			return
		}
		old := l.LoadVector(p.deref).Swizzle(p.comps...)
		v = l.Insert(old, p.index[0], v)
	}
	whole := v.At(0).Resize(p.typ.Rows)
	var mask int32
	for i, comp := range p.comps {
		whole.Set(int(comp), v.At(i))
		mask |= 1 << comp
	}
	store := l.StoreVector(p.deref, whole)
	l.s.At(store).Set(ir.WriteMask, mask)
}
