package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each trip of a loop serves the lanes that want the same descriptor as the first one that is left.
//
//	tex %1   =>  loop { %2 = read_first_invocation %1; if %2 == %1 { tex %2; break } }

// NonUniform comes last, since an optimization may move an access out of its loop.
var NonUniform = pass.Lowering("lower_non_uniform_access",
	"Repeats an access for each different descriptor among the lanes, since a message names only one.", lowerNonUniform)

func lowerNonUniform(c *pass.Context) bool {
	s := c.S
	if !s.NonUniform {
		return false
	}
	s.NonUniform = false
	var accesses []ir.Value
	for v := range s.All() {
		if i := unitSource(s, v); i >= 0 && s.Op(s.Arg(v, i)) != ir.OpConst {
			accesses = append(accesses, v)
		}
	}
	for _, v := range accesses {
		i := unitSource(s, v)
		b := s.Before(v)
		b.Loop()
		first := b.Intrinsic(ir.OpReadFirstInvocation, 32, 1, s.Arg(v, i))
		b.If(b.ALU(ir.OpIEq, first, s.Arg(v, i)))
		leave := b.Jump(ir.OpBreak)
		s.Move(v, leave)
		s.SetArg(v, i, first)
	}
	return true // the flag has changed, if nothing else
}

// unitSource returns the position of the source that names a texture, an image or a buffer, or -1.
func unitSource(s *ir.Shader, v ir.Value) int {
	switch s.Op(v) {
	case ir.OpStoreSsbo:
		return 1
	case ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpGetSsboSize, ir.OpLoadSsboAddress,
		ir.OpImageLoad, ir.OpImageStore, ir.OpImageAtomic, ir.OpImageAtomicSwap, ir.OpImageSize, ir.OpImageSamples:
		return 0
	}
	if s.Op(v).Class() == ir.ClassTex {
		return s.TaggedSrc(v, ir.TexTexture)
	}
	return -1
}
