package phiweb

import (
	"slices"

	"nirlab/internal/ir"
)

// A boolean that crosses blocks needs a register, and another comparison to get it back into a flag. So a
// comparison that only decides is repeated before each user in another block, and with it a cheap operation whose
// result it compares with 0. An operand in a web may be overwritten by then, so the repetitions read a copy of it.
//
//	x = phi; c = flt x, y; if d { if c {} }   =>  x = phi; t = mov x; if d { c2 = flt t, y; if c2 {} }

// cheapOps can set a flag by themselves, and so cost nothing beside a comparison of their result.
var cheapOps = []ir.Op{
	ir.OpFAdd, ir.OpFMul, ir.OpFNeg, ir.OpFAbs, ir.OpFFloor, ir.OpFFract, ir.OpIAdd, ir.OpINeg, ir.OpIAbs,
	ir.OpINot, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpIShl, ir.OpIShr, ir.OpUShr, ir.OpURol, ir.OpURor, ir.OpUClz,
	ir.OpUAddSat, ir.OpIAddSat, ir.OpUSubSat, ir.OpISubSat,
}

type repeater struct {
	*ir.Shader
	blockOf []ir.BlockID // by value, with the new ones
}

// Rematerialized returns a copy of a shader with those repetitions. cfg has the blocks of the original.
func Rematerialized(s *ir.Shader, cfg *ir.CFG) *ir.Shader {
	r := repeater{s.Clone(), slices.Clone(cfg.BlockOf)}
	for v := range r.Backward() { // repetitions go further down, where the walk has been
		if r.onlyDecides(v) {
			r.repeatForUsers(v)
		}
	}
	for v := range r.Backward() {
		if r.isOnlyTested(v) {
			r.repeatForUsers(v)
		}
	}
	return r.Shader
}

func (r *repeater) onlyDecides(v ir.Value) bool {
	if !r.Op(v).Is(ir.Comparison) {
		return false
	}
	for use := range r.Uses(v) {
		if op := r.Op(r.User(use)); op != ir.OpIf && op != ir.OpBcsel || r.UseIndex(use) != 0 {
			return false
		}
	}
	return true
}

// isOnlyTested reports whether v is cheap, has one operand that varies, and serves only to be compared with 0.
func (r *repeater) isOnlyTested(v ir.Value) bool {
	srcs := r.Srcs(v)
	isConstant := func(src ir.Src) bool { return r.Op(src.Value) == ir.OpConst }
	if !slices.Contains(cheapOps, r.Op(v)) || len(srcs) > 1 && !slices.ContainsFunc(srcs, isConstant) {
		return false
	}
	for use := range r.Uses(v) {
		user := r.User(use)
		isTest := r.Op(user) == ir.OpIf || r.onlyDecides(user) && slices.ContainsFunc(r.Srcs(user), r.isZero)
		if !isTest {
			return false
		}
	}
	return true
}

func (r *repeater) isZero(src ir.Src) bool {
	bits, isConstant := r.ConstChan(src, 0)
	return isConstant && bits == 0
}

func (r *repeater) repeatForUsers(v ir.Value) {
	isRepeated := false
	for use := range r.Uses(v) {
		user := r.User(use)
		isTestedItself := r.Op(user) == ir.OpIf && !r.Op(v).Is(ir.Comparison)
		if r.blockOf[user] == r.blockOf[v] || isTestedItself {
			continue
		}
		if !isRepeated {
			r.copyOperands(v)
			isRepeated = true
		}
		b := r.Before(user)
		b.Flags = r.At(v).Flags
		r.Redirect(use, b.Emit(r.Op(v), r.Bits(v), r.Comps(v), slices.Clone(r.Srcs(v))...))
		r.blockOf = append(r.blockOf, r.blockOf[user])
	}
	if isRepeated && r.Unused(v) {
		r.Remove(v)
	}
}

// copyOperands has v read copies of those that are in webs.
func (r *repeater) copyOperands(v ir.Value) {
	for i := range r.Srcs(v) {
		if src := r.Srcs(v)[i]; touchesPhi(r.Shader, src.Value) {
			b := r.Before(v)
			r.SetArg(v, i, b.ALU(ir.OpMov, src.Value))
			r.blockOf = append(r.blockOf, r.blockOf[v])
		}
	}
}

// touchesPhi reports whether a value will be in a web.
func touchesPhi(s *ir.Shader, v ir.Value) bool {
	if op := s.Op(v); op == ir.OpConst || op == ir.OpUndef || op == ir.OpPhi {
		return op == ir.OpPhi
	}
	for use := range s.Uses(v) {
		if s.Op(s.User(use)) == ir.OpPhi {
			return true
		}
	}
	return false
}
