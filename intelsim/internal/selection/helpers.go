package selection

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A helper is a channel that runs only for the derivatives of its quad: its pixel is not covered, or was discarded.

// liveFlagOps must tell helpers from live pixels.
var liveFlagOps = []ir.Op{
	ir.OpLoadHelperInvocation, ir.OpIsHelperInvocation,
	ir.OpStoreSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpStoreGlobal, ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap,
	ir.OpImageStore, ir.OpImageAtomic, ir.OpImageAtomicSwap,
}

// isHelper spreads the bits of the covered pixels over the channels.
func (s *selector) isHelper(dst eu.Reg) {
	covered := s.b.Temp(eu.UW)
	s.b.Undef(covered)
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		bytes := message.CoveredPixels(s.program, b.Group).As(eu.UB).Region(1, 8, 0)
		b.Emit(eu.Shr, b.Nth(covered, g), bytes, eu.ImmOf(eu.V, eu.CountToSeven))
	}
	uncovered := covered.Neg()
	if !s.Hardware.ALU.LogicalNegate {
		uncovered = s.b.Value(eu.Not, eu.UD, covered)
	}
	bit := s.b.Value(eu.And, eu.UD, uncovered, eu.ImmUW(1))
	s.b.Mov(dst, bit.As(eu.D).Neg())
}

// helpersNow returns a boolean that holds in the channels whose pixels are not, or no longer, live.
func (s *selector) helpersNow() eu.Reg {
	flag := s.program.SampleMaskFlag()
	helper := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(0))
	for g := s.fieldGroups() - 1; g >= 0; g-- {
		group := s.fieldBuilder(g)
		if !s.program.HasLiveFlag() {
			s.b.Unmasked(1).Mov(eu.Flag(flag+g), message.CoveredPixels(s.program, group.Group))
		}
		group.Mov(group.Nth(helper, g), eu.ImmUD(math.MaxUint32)).Predicate(true).FlagSub = uint8(flag)
	}
	return helper
}

// withoutHelpers runs what emit adds only for the pixels that are live, and leaves
// its result in dst. The other stages have no helpers.
func (s *selector) withoutHelpers(dst eu.Reg, emit func(result eu.Reg)) {
	if s.ir.Stage != ir.Fragment {
		emit(dst)
		return
	}
	b := s.b
	helper := s.helpersNow()
	result := b.Temp(dst.Type)
	b.Undef(result)
	b.Mov(eu.Null(eu.D), helper.As(eu.D)).Cond = eu.CondNZ
	b.Emit(eu.If, eu.Reg{}).Predicate(true)
	emit(result)
	b.Emit(eu.EndIf, eu.Reg{})
	b.Mov(dst, result)
}
