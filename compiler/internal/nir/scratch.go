package nir

import "nirlab/internal/ir"

// Today's offsets into private memory interleave the lanes. In the IR each lane has memory of its own.
//
//	width * offset + (subgroup_invocation << 2)   =>   offset

// separateLanes takes that back. An offset of another form stays, and gets room for all lanes.
func (r *reader) separateLanes(use *intrinsicUse) {
	const widestDispatch = 32
	last := len(use.args) - 1
	if offset := r.offsetInLane(r.arg(use, max(last, 0))); offset != ir.None {
		use.args[last] = offset
		return
	}
	r.s.ScratchSize = r.count(1<<20, "scratch") * widestDispatch
}

// offsetInLane returns the offset that an interleaved one was made of, or None.
func (r *reader) offsetInLane(address ir.Value) ir.Value {
	s := r.s
	if r.isLaneTerm(address) {
		return r.b.Int(0)
	}
	for i := range s.Srcs(address) {
		if s.Op(address) == ir.OpIAdd && r.isLaneTerm(s.Arg(address, i)) {
			return r.dividedByWidth(s.Arg(address, 1-i))
		}
	}
	return ir.None
}

func (r *reader) isLaneTerm(v ir.Value) bool {
	return r.s.Op(v) == ir.OpIShl && r.s.Op(r.s.Arg(v, 0)) == ir.OpLoadSubgroupInvocation
}

func (r *reader) dividedByWidth(product ir.Value) ir.Value {
	s := r.s
	width := r.count(1<<8, "max_subgroup_size")
	if n, isConstant := r.known(product); isConstant && width > 0 {
		return r.b.Int(n / width)
	}
	if op := s.Op(product); op != ir.OpIMul && op != ir.OpIMul32x16 && op != ir.OpUMul32x16 {
		return ir.None
	}
	for i, src := range s.Srcs(product) {
		factor, _ := r.known(src.Value)
		if s.Op(src.Value) == ir.OpLoadSimdWidthIntel || factor == width && s.Stage != ir.Fragment {
			return r.b.Read(s.Srcs(product)[1-i], 1)
		}
	}
	return ir.None
}
