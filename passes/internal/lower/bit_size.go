package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// An op that the hardware lacks at its size runs at a larger one. Its sources are extended as the op reads
// them, and its result is cut back. Ops that depend on where the word ends are corrected for that.
//
//	8 %3 = ushr %1, %2   =>  16 %4 = ushr (u2u16 %1), (iand %2, 7); 8 %3 = u2u8 %4
//
// Which ops are widened, and how far, is as in Mesa.

// BitSize widens the ops on 8 and 16 bits.
var BitSize = pass.Lowering("lower_bit_size",
	"Computes at 16 or 32 bits what the hardware cannot at 8 or 16.", lowerBitSize)

func lowerBitSize(c *pass.Context) bool {
	s := c.S
	return s.MayHaveSize(8|16) && rewriteEach(s, func(v ir.Value) bool {
		switch op := s.Op(v); {
		case op.Class() == ir.ClassALU:
			size := s.OperandBits(v)
			wide := workingSize(op, size, &c.Options)
			if size == 1 || wide <= size {
				return false
			}
			widenALU(s, v, wide)
		case op == ir.OpPhi && s.Bits(v) == 8:
			widenPhi(s, v)
		case op.Is(ir.AcrossLanes) && len(s.Srcs(v)) > 0 && s.Bits(s.Arg(v, 0)) == 8:
			widenSubgroupOp(s, v)
		default:
			return false
		}
		return true
	})
}

// workingSize returns the least size at which the hardware has an op.
func workingSize(op ir.Op, size uint8, options *ir.Options) uint8 {
	switch op {
	case ir.OpFCeil, ir.OpFFloor, ir.OpFFract, ir.OpFRoundEven, ir.OpFTrunc,
		ir.OpLdexp, ir.OpFrexpSig, ir.OpFrexpExp,
		ir.OpBitCount, ir.OpFindLsb, ir.OpUFindMsb:
		return 32
	case ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFPow, ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos:
		if options.LowerMath16 {
			return 32
		}
	}
	switch info := op.Info(); {
	case slices.Contains(ir.Divisions, op):
		return 32
	case len(info.In) > 1 && info.Eval != nil: // bytes can only be moved
		return 16
	}
	return size
}

func widenALU(s *ir.Shader, v ir.Value, wide uint8) {
	info := s.Op(v).Info()
	w := widening{Builder: s.Before(v), narrow: s.OperandBits(v), wide: wide}
	args := make([]ir.Value, len(info.In))
	for i, in := range info.In {
		args[i] = w.Read(s.Srcs(v)[i], s.Comps(v))
		if in.Bits == 0 {
			args[i] = w.Resize(args[i], in.Kind, wide)
		}
	}
	s.Replace(v, w.Resize(w.compute(info.Op, args), info.Out.Kind, s.Bits(v)))
}

// widening emits wide code whose low bits are the result of a narrow op.
type widening struct {
	ir.Builder
	narrow, wide uint8
}

func (w *widening) compute(op ir.Op, args []ir.Value) ir.Value {
	switch op {
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		args[1] = w.ALU(ir.OpIAnd, args[1], w.Int(int32(w.narrow)-1))
	case ir.OpURol, ir.OpURor: // two copies side by side each take what the other loses
		args[0] = w.ALU(ir.OpIMul, args[0], w.Const(w.wide, 1<<w.narrow+1))
	case ir.OpIMulHigh, ir.OpUMulHigh:
		return w.upperPart(w.ALU(ir.OpIMul, args...))
	case ir.OpUAddCarry:
		return w.upperPart(w.ALU(ir.OpIAdd, args...))
	case ir.OpUAddSat:
		return w.ALU(ir.OpUMin, w.ALU(ir.OpIAdd, args...), w.Const(w.wide, ir.Mask(w.narrow)))
	case ir.OpIAddSat:
		return w.clamped(w.ALU(ir.OpIAdd, args...))
	case ir.OpISubSat:
		return w.clamped(w.ALU(ir.OpIAdd, args[0], w.ALU(ir.OpINeg, args[1])))
	}
	return w.ALU(op, args...)
}

func (w *widening) upperPart(v ir.Value) ir.Value {
	return w.ALU(ir.OpUShr, v, w.Int(int32(w.narrow)))
}

// clamped brings a signed number into the narrow range.
func (w *widening) clamped(v ir.Value) ir.Value {
	lowest := -ir.SignBit(w.narrow)
	raised := w.ALU(ir.OpIMax, v, w.Const(w.wide, lowest))
	return w.ALU(ir.OpIMin, raised, w.Const(w.wide, ^lowest))
}

func widenPhi(s *ir.Shader, phi ir.Value) {
	srcs := slices.Clone(s.Srcs(phi))
	for i, src := range srcs {
		b := s.Before(src.Edge())
		srcs[i].Value = b.ALU(ir.OpU2U16, src.Value)
	}
	b := s.Before(phi)
	wide := b.Emit(ir.OpPhi, 16, s.Comps(phi), srcs...)
	b = s.After(phi)
	s.Replace(phi, b.ALU(ir.OpU2U8, wide))
}

func widenSubgroupOp(s *ir.Shader, v ir.Value) {
	w := widening{Builder: s.Before(v), narrow: 8, wide: 16}
	op := s.Op(v)
	combiner := ir.OpMov
	if op.Has(ir.Reduction) {
		combiner = ir.Reductions[s.At(v).Get(ir.Reduction)].Op
	}
	data := w.Resize(s.Arg(v, 0), combiner.Info().Out.Kind, w.wide)
	if !op.CarriesValue() {
		s.SetArg(v, 0, data)
		return
	}
	result := acrossLanes(&w.Builder, v, data)
	if op == ir.OpExclusiveScan && (combiner == ir.OpIMin || combiner == ir.OpIMax) {
		result = w.clamped(result) // the first lane gets the wide identity
	}
	s.Replace(v, w.ALU(ir.OpU2U8, result))
}
