package lower

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Initializers turns the initial values of private variables and outputs into stores.
var Initializers = pass.Lowering("lower_variable_initializers",
	"Turns the initial values of variables into stores.", lowerInitializers)

func lowerInitializers(c *pass.Context) (changed bool) {
	s := c.S
	for _, id := range initialized(s) {
		variable := s.Var(id)
		owner := ir.Main
		words := variable.Init
		if variable.Mode == ir.ModeFunction {
			owner = variable.Func
		}
		variable.Init = nil
		changed = true
		b := atStart(s, owner)
		eachVector(&b, b.DerefVar(id), 0, func(vector ir.Value, offset int32) {
			b.Store(vector, constantAt(&b, s.Type(s.DerefType(vector)), words, offset))
		})
	}
	return changed
}

// initialized returns the variables that get a store, each of which goes in front of those before it. As in
// Mesa, the locals of an inner branch or loop come first. That shows in the order of their phis.
func initialized(s *ir.Shader) (ids []ir.VarID) {
	hasLocals := false
	for id := range ir.VarID(len(s.Vars)) {
		if variable := s.Var(id); variable.Init != nil && (variable.Mode.IsPrivate() || variable.Mode == ir.ModeOut) {
			ids = append(ids, id)
			hasLocals = hasLocals || variable.Mode == ir.ModeFunction
		}
	}
	if hasLocals && !s.IsStraight() {
		scope := firstScopes(s)
		slices.SortStableFunc(ids, func(a, b ir.VarID) int { return cmp.Compare(scope[b], scope[a]) })
	}
	return ids
}

// firstScopes gives each local the sequence that first mentions it. They are numbered as they open, and
// a function's own is 0.
func firstScopes(s *ir.Shader) []int32 {
	scope, seen := make([]int32, len(s.Vars)), make([]bool, len(s.Vars))
	open, count := []int32{0}, int32(0)
	for v := range s.All() {
		op := s.Op(v)
		if op == ir.OpElse || op == ir.OpEndIf || op == ir.OpEndLoop {
			open = open[:len(open)-1]
		}
		if op == ir.OpIf || op == ir.OpElse || op == ir.OpLoop {
			count++
			open = append(open, count)
		}
		if id := s.At(v).Get(ir.Var); op == ir.OpDerefVar && !seen[id] && s.Vars[id].Mode == ir.ModeFunction {
			seen[id] = true
			scope[id] = open[len(open)-1]
		}
	}
	return scope
}

// constantAt emits the vector that starts at a byte offset in words. Missing words are zero.
func constantAt(b *ir.Builder, t *ir.Type, words []uint32, offset int32) ir.Value {
	var comps [ir.MaxWidth]uint64
	for c := range t.Comps {
		at := offset + c*t.Stride
		for i := range t.Scalar.Bytes() {
			if word := int((at + i) / ir.WordBytes); word < len(words) {
				comps[c] |= uint64(uint8(words[word]>>((at+i)%ir.WordBytes*8))) << (i * 8)
			}
		}
	}
	return b.Const(t.Scalar.Bits, comps[:t.Comps]...)
}
