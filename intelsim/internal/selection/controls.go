package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// One register says how all floats are rounded. It is changed just before an operation that needs something
// else, and put back only at the end of the block, so that a run of such operations shares one change.
//
//	f2f16_rtz a; f2f16_rtz b; fadd c d   =>  set to zero; mov; mov; set to nearest; add

// controlState is what cr0 holds.
type controlState struct {
	usual   eu.Controls // between blocks
	current eu.Controls
	varies  bool // not all operations are content with eu.InitialControls
}

// startControls sets what the shader asks for. As in Mesa, it does so even if that is what a thread starts with.
func (s *selector) startControls() {
	const modes = ir.FloatDenormPreserve | ir.FloatDenormFlush | ir.FloatRoundToEven | ir.FloatRoundToZero
	const allFields = eu.RoundToZero | eu.KeepHalfDenormals | eu.KeepFloatDenormals | eu.KeepDoubleDenormals
	usual := eu.InitialControls
	asks := false
	for _, size := range [...]uint8{64, 16, 32} { // the last decides the rounding
		usual = usual.With(s.ir.FloatControls.Format(size))
		asks = asks || s.ir.FloatControls.Of(size)&modes != 0
	}
	s.controls = controlState{usual: usual, current: usual, varies: asks || s.uses.ops[ir.OpF2F16Rtz]}
	if asks {
		s.emitControls(usual, allFields)
	}
}

// controlsFor sets the controls that an operation's result needs.
func (s *selector) controlsFor(op ir.Op, result eu.Type) {
	if !s.controls.varies {
		return
	}
	format := s.ir.FloatControls.Format(result.Bits())
	switch {
	case op == ir.OpF2F16Rtz, op == ir.OpF2F16Rtne:
		format.TowardZero = op == ir.OpF2F16Rtz
	case op == ir.OpPackHalf2x16Split, op == ir.OpFQuantize2F16:
		format = fp.Usual(16)
	case op.Info().EvalIn == nil && !op.Is(ir.Derivative):
		return
	}
	s.setControls(s.controls.current.With(format))
}

func (s *selector) setControls(wanted eu.Controls) {
	if changed := wanted ^ s.controls.current; changed != 0 {
		s.emitControls(wanted, changed)
		s.controls.current = wanted
	}
}

func (s *selector) emitControls(values, fields eu.Controls) {
	s.b.Unmasked(1).Emit(eu.SetControls, eu.Reg{}, eu.ImmUD(uint32(values&fields)), eu.ImmUD(uint32(fields)))
}
