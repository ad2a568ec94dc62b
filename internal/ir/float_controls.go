package ir

import "nirlab/internal/fp"

// FloatControls are what a shader asks of its arithmetic: Float* bits for each of 16, 32 and 64 bits.
// Without any, results round to the nearest, and only those of 32 bits lose their denormals.
type FloatControls [3]int32

// The bits of FloatControls, which are SPIR-V's execution modes.
const (
	FloatDenormPreserve = 1 << iota
	FloatDenormFlush
	FloatSignedZeroInfNaNPreserve
	FloatRoundToEven
	FloatRoundToZero
)

var floatControlNames = []string{"denorm_preserve", "denorm_flush", "sz_inf_nan_preserve", "rtne", "rtz"}

// Of returns the bits for a size, which are none if no float has that size.
func (c FloatControls) Of(size uint8) int32 {
	if size < leastFloatBits {
		return 0
	}
	return c[size/32]
}

// Add sets bits for 16, 32 or 64 bits.
func (c *FloatControls) Add(size uint8, bits int32) { c[size/32] |= bits }

// Format returns how results of a size are rounded.
func (c FloatControls) Format(size uint8) fp.Format {
	f, asked := fp.Usual(size), c.Of(size)
	f.Flushes = asked&FloatDenormFlush != 0 || f.Flushes && asked&FloatDenormPreserve == 0
	f.TowardZero = asked&FloatRoundToZero != 0
	return f
}

// EvalScalar is Op.EvalScalar under the controls.
func (c FloatControls) EvalScalar(op Op, size uint8, a Args) uint64 {
	info := op.Info()
	if info.EvalIn == nil || c == (FloatControls{}) {
		return op.EvalScalar(size, a)
	}
	return info.EvalIn(c.Format(info.ResultBits(size)), size, a)
}

// RestraintsOf returns what transformations must respect in an instruction: its own Restraints,
// and those that the shader's controls lay on the floats that it gives or takes.
func (s *Shader) RestraintsOf(v Value) Flags {
	in := &s.instrs[v]
	flags := in.Flags & Restraints
	if s.FloatControls == (FloatControls{}) || in.Op.Class() != ClassALU {
		return flags
	}
	var asked int32
	if in.Op.Info().Out.Kind == Float {
		asked |= s.FloatControls.Of(in.Bits)
	}
	if in.Op.Info().In[0].Kind == Float {
		asked |= s.FloatControls.Of(s.OperandBits(v))
	}
	// An inexact identity may hold only where nothing is flushed, so Mesa gives those up for either.
	if asked&(FloatSignedZeroInfNaNPreserve|FloatDenormFlush) != 0 {
		flags |= Preserves
	}
	return flags
}

// HasDefaultFlags reports whether the Preserves of an instruction that is not exact are only the compiler's
// habit, which the language does not promise. SPIR-V's were asked for.
func (s *Shader) HasDefaultFlags(options *Options) bool {
	return options.DefaultFloatFlags && !s.Vulkan && s.FloatControls == FloatControls{}
}

// PreservesSpecialValues reports whether any instruction must keep infinities, or give a NaN its due result.
// A comparison does that whatever a back end makes of it.
func (s *Shader) PreservesSpecialValues() bool {
	for v := range s.All() {
		flags := s.RestraintsOf(v)
		if flags&PreserveInf != 0 || flags&PreserveNaN != 0 && !s.Op(v).Is(Comparison) {
			return true
		}
	}
	return false
}

// MustFlush reports whether the shader asks that an instruction flush its result, and the op is one that can.
func (s *Shader) MustFlush(v Value) bool {
	in := &s.instrs[v]
	return s.FloatControls.Of(in.Bits)&FloatDenormFlush != 0 && in.Op.Info().EvalIn != nil
}

// roundedOp is the row of an op whose result is a rounded float.
func roundedOp(
	op Op, name string, traits Traits, out Scalar, in []Scalar, help string, eval func(fp.Format, uint8, Args) uint64,
) OpInfo {
	row := aluOp(op, name, traits, out, in, help, func(size uint8, a Args) uint64 {
		if out.Bits != 0 {
			return eval(fp.Usual(out.Bits), size, a)
		}
		return eval(fp.Usual(size), size, a)
	})
	row.EvalIn = eval
	return row
}
