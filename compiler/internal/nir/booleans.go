package nir

import "nirlab/internal/ir"

// Before the back end, Mesa turns booleans into words of all zeros or all ones, and the IR has them as one bit.
// An iand or a phi does not say which it is about, so the need for a boolean is traced back from its readers:
//
//	32 %3 = iand %1, %2; if %3    =>    1 %3 = iand %1, %2; if %3
//
// What cannot become a boolean is converted, as is a boolean that something reads as a word.

func (r *reader) narrowBooleans() {
	s := r.s
	var needed []ir.Value
	for v := range s.All() {
		for i, src := range s.Srcs(v) {
			if takesBoolean(s, v, i) {
				needed = append(needed, src.Value)
			}
		}
	}
	for len(needed) > 0 {
		v := needed[len(needed)-1]
		needed = needed[:len(needed)-1]
		if s.Bits(v) != 32 || !passesOn(s.Op(v)) {
			continue
		}
		s.At(v).Bits = 1
		for _, src := range s.Srcs(v) {
			needed = append(needed, src.Value)
		}
	}
	converted := map[ir.Value]ir.Value{}
	for v := range s.All() {
		for i := range s.Srcs(v) {
			arg := s.Arg(v, i)
			if !r.needsConversion(v, i) {
				continue
			}
			if converted[arg] == ir.None {
				converted[arg] = convert(s, arg)
			}
			s.SetArg(v, i, converted[arg])
		}
	}
}

// passesOn tells the ops that give booleans from booleans, and words from words.
func passesOn(op ir.Op) bool {
	switch op {
	case ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpMov, ir.OpBcsel, ir.OpPhi:
		return true
	}
	return op.IsVec()
}

// takesBoolean reports whether a source must have one bit.
func takesBoolean(s *ir.Shader, v ir.Value, i int) bool {
	switch op := s.Op(v); {
	case op == ir.OpIf, op == ir.OpBallot, op == ir.OpVoteAny, op == ir.OpVoteAll, op.Is(ir.Drops):
		return true
	case op == ir.OpIEq || op == ir.OpINe:
		return s.Bits(s.Arg(v, 0)) == 1 || s.Bits(s.Arg(v, 1)) == 1
	case passesOn(op) && s.Bits(v) == 1:
		return true
	default:
		return op.Class() == ir.ClassALU && op.Info().In[i].Bits == 1
	}
}

func (r *reader) needsConversion(v ir.Value, i int) bool {
	s := r.s
	bits := s.Bits(s.Arg(v, i))
	if takesBoolean(s, v, i) {
		return bits == 32
	}
	switch op := s.Op(v); {
	case bits != 1, op == ir.OpStoreDeref, op == ir.OpCall, op == ir.OpVoteIEq:
		return false
	case op.Class() == ir.ClassALU || op.CarriesValue():
		return s.Bits(v) == 32
	}
	return true
}

// convert returns a word as a boolean, or a boolean as a word.
func convert(s *ir.Shader, v ir.Value) ir.Value {
	b := s.After(v)
	b.Flags = 0
	switch {
	case s.Bits(v) == 1:
		return b.ALU(ir.OpINeg, b.ALU(ir.OpB2I32, v))
	case s.Op(v) == ir.OpUndef:
		return b.Undef(1, s.Comps(v))
	case s.Op(v) == ir.OpConst:
		var truths []uint64
		for _, word := range s.Const(v) {
			truths = append(truths, min(word, 1))
		}
		return b.Const(1, truths...)
	}
	return b.ALU(ir.OpB2B1, v)
}
