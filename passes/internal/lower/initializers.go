package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Initializers turns the initial values of private variables and outputs into stores.
var Initializers = pass.Lowering("lower_variable_initializers",
	"Turns the initial values of variables into stores.", lowerInitializers)

func lowerInitializers(c *pass.Context) (changed bool) {
	s := c.S
	for id := range ir.VarID(len(s.Vars)) {
		variable := s.Var(id)
		if variable.Init == nil || (!variable.Mode.IsPrivate() && variable.Mode != ir.ModeOut) {
			continue
		}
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
