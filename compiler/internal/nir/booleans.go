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
	r.convertMismatches()
}

func (r *reader) convertMismatches() {
	s := r.s
	converted := map[ir.Src]ir.Value{}
	for v := range s.All() {
		for i := range s.Srcs(v) {
			if !needsConversion(s, v, i) {
				continue
			}
			src := s.Srcs(v)[i]
			from, comps := ir.Whole(src.Value), s.Comps(src.Value)
			if s.Op(v).Class() == ir.ClassALU && s.SrcComps(v, i) == 1 { // the other components may be numbers
				from, comps = src.Chan(0), 1
				src.Swizzle = ir.Identity
			}
			if converted[from] == ir.None {
				converted[from] = convert(s, from, comps)
			}
			src.Value = converted[from]
			s.SetSrc(v, i, src)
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

func needsConversion(s *ir.Shader, v ir.Value, i int) bool {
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
func convert(s *ir.Shader, from ir.Src, comps int) ir.Value {
	b := s.After(from.Value)
	b.Flags = 0
	switch {
	case s.Bits(from.Value) == 1:
		return b.ALU(ir.OpINeg, b.Swizzled(ir.OpB2I32, comps, from))
	case s.Op(from.Value) == ir.OpUndef:
		return b.Undef(1, comps)
	case s.Op(from.Value) == ir.OpConst:
		truths := make([]uint64, comps)
		for c := range truths {
			word, _ := s.ConstChan(from, c)
			truths[c] = min(word, 1)
		}
		return b.Const(1, truths...)
	}
	return b.Swizzled(ir.OpB2B1, comps, from)
}
