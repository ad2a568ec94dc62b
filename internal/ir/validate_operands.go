package ir

import (
	"fmt"
	"math/bits"
)

// derefs checks that derefs stand where an op takes one, and nowhere else.
func (c *validator) derefs(in *Instr) {
	s := c.s
	for i, src := range s.Srcs(c.at) {
		isDeref := s.DerefType(src.Value) != 0
		namesTexture := in.Op.Class() == ClassTex && src.Tag == TexTexture
		namesImage := in.Op.Class() == ClassIntrinsic && in.Op.Has(Dim) && i == 0
		switch {
		case in.Op == OpCall:
			if s.IsPhysical(src.Value) {
				c.failf("%%%d comes from a device address: pass the address", src.Value)
			}
		case i == 0 && takesDeref(in.Op):
			if !isDeref {
				c.failf("%%%d is not a deref", src.Value)
			}
		case namesTexture || namesImage:
			if shape := s.Type(s.DerefType(src.Value)).Shape; isDeref && shape != ShapeSampler && shape != ShapeImage {
				c.failf("%%%d does not refer to a sampler or an image", src.Value)
			}
		case isDeref:
			c.failf("%%%d is a deref, not a number", src.Value)
		}
	}
}

func takesDeref(op Op) bool {
	return op == OpDerefArray || op == OpDerefStruct || (op >= OpLoadDeref && op <= OpInterpDerefAtOffset)
}

// words checks that offsets, coordinates and the like have 32 bits, and device addresses 64.
// Only what is loaded or stored may have another size.
func (c *validator) words(in *Instr) {
	s, info := c.s, in.Op.Info()
	accesses := in.Op >= OpLoadDeref && in.Op <= OpImageSamples
	if !accesses && info.Class != ClassDeref && info.Class != ClassTex && !in.Op.Is(SystemValue) {
		return
	}
	for i, src := range s.Srcs(c.at) {
		switch {
		case in.Op.Has(WriteMask) && i < len(info.InComps) && info.InComps[i] == 0:
			c.data(src.Value)
		case in.Op.IsAtomic() && i == len(info.InComps)-1, in.Op.IsSwap() && i == len(info.InComps)-2:
			c.bits(src.Value, in.Bits)
		case in.Op.IsGlobal() || in.Op == OpDerefCast:
			c.bits(src.Value, 64)
		default:
			c.bits(src.Value, 32)
		}
	}
	c.resultBits(in)
}

func (c *validator) resultBits(in *Instr) {
	switch {
	case in.Op == OpLoadFrontFace || in.Op == OpLoadHelperInvocation || in.Op == OpIsHelperInvocation:
		if in.Bits != 1 {
			c.failf("the result has %d bits, not 1", in.Bits)
		}
	case in.Op == OpDerefAddress || in.Op == OpLoadSsboAddress:
		c.bits(c.at, 64)
	case in.Op == OpLoadPixelCoord:
		c.bits(c.at, 16)
	case in.Op.IsAtomic():
		if in.Bits < leastFloatBits {
			c.failf("an atomic has at least %d bits", leastFloatBits)
		}
	case in.Op == OpLoadDeref, in.Op == OpLoadPushDataIntel,
		in.Op.Is(HasResult) && in.Op != OpDerefCast && in.Op.Has(AlignMul):
		c.data(c.at)
	case in.Op >= OpInterpDerefAtCentroid && in.Op <= OpInterpDerefAtOffset && in.Bits == 16: // a variable of halves
	case in.Op.Is(HasResult):
		c.bits(c.at, 32)
	}
}

func (c *validator) bits(v Value, want uint8) {
	if size := c.s.Bits(v); size != want {
		c.failf("%%%d has %d bits, not %d", v, size, want)
	}
}

func (c *validator) data(v Value) {
	if c.s.Bits(v) == 1 && (!takesDeref(c.s.Op(c.at)) || c.s.IsPhysical(c.s.Arg(c.at, 0))) {
		c.failf("%%%d is a boolean, which only a variable can hold", v)
	}
}

// CheckAccess says why, if an instruction does what its variable's mode forbids.
// The variable behind a parameter is unknown until the function is inlined.
func (s *Shader) CheckAccess(v Value) error {
	op := s.Op(v)
	if !takesDeref(op) || op.Class() == ClassDeref {
		return nil
	}
	isPhysical := s.IsPhysical(s.Arg(v, 0))
	if op == OpDerefAddress && !isPhysical || isPhysical && op > OpDerefAtomicSwap && op != OpDerefAddress {
		return fmt.Errorf("%s does not fit where its deref comes from", op)
	}
	id, known := s.DerefVar(s.Arg(v, 0))
	if !known {
		return nil
	}
	variable, allowed := s.Var(id), true
	switch op {
	case OpStoreDeref:
		allowed = !variable.Mode.IsReadOnly() && (variable.Mode != ModeTaskPayload || s.Stage == Task)
	case OpDerefAtomic, OpDerefAtomicSwap:
		allowed = variable.Mode == ModeSSBO || variable.Mode == ModeShared ||
			variable.Mode == ModeTaskPayload && s.Stage == Task
	case OpDerefBufferArrayLength:
		allowed = variable.Mode == ModeSSBO && s.Type(s.DerefType(s.Arg(v, 0))).Shape == ShapeArray
	case OpInterpDerefAtCentroid, OpInterpDerefAtSample, OpInterpDerefAtOffset:
		allowed = variable.Mode == ModeIn && s.Stage == Fragment
	}
	if !allowed {
		return fmt.Errorf("%s cannot be used on %s, a %s variable of a %s shader", op, variable.Name,
			modeNames[variable.Mode], s.Stage)
	}
	return nil
}

func (c *validator) alignment(in *Instr) {
	mul, offset := in.Get(AlignMul), in.Get(AlignOffset)
	isPowerOfTwo := mul >= 0 && mul&(mul-1) == 0 // or 0, which says nothing
	if !isPowerOfTwo || offset < 0 || offset >= max(mul, 1) {
		c.failf("align_mul must be a power of two, and align_offset less than it")
	}
}

// texSources is a set of TexSrc.
type texSources uint16

// textureSources gives the sources that an op needs, and those that it may have too.
func textureSources(op Op) (needed, optional texSources) {
	const (
		texture  = 1 << TexTexture
		lookup   = texture | 1<<TexCoord
		sampling = 1<<TexProjector | 1<<TexComparator | 1<<TexOffset
	)
	switch op {
	case OpTex, OpTg4:
		return lookup, sampling
	case OpTxb:
		return lookup | 1<<TexBias, sampling
	case OpTxl:
		return lookup | 1<<TexLod, sampling
	case OpTxd:
		return lookup | 1<<TexDdx | 1<<TexDdy, sampling
	case OpTxf:
		return lookup, 1<<TexLod | 1<<TexOffset
	case OpTxfMs:
		return lookup | 1<<TexSample, 0
	case OpLod:
		return lookup, 0
	}
	return texture, 1 << TexLod
}

func (c *validator) texture(in *Instr) {
	needed, optional := textureSources(in.Op)
	var present texSources
	for _, src := range c.s.Srcs(c.at) {
		tag, name := texSources(1)<<src.Tag, texSrcNames[src.Tag]
		switch want := textureSourceComps(in, src.Tag); {
		case present&tag != 0:
			c.failf("there are two %s sources", name)
		case (needed|optional)&tag == 0:
			c.failf("%s takes no %s source", in.Op, name)
		case c.s.Comps(src.Value) != want:
			c.failf("the %s source has %d components, not %d", name, c.s.Comps(src.Value), want)
		}
		present |= tag
	}
	if missing := needed &^ present; missing != 0 {
		c.failf("%s needs a %s source", in.Op, texSrcNames[bits.TrailingZeros16(uint16(missing))])
	}
	if component := in.Get(Component); component < 0 || component >= MaxComps {
		c.failf("a texel has no component %d", component)
	}
}

func textureSourceComps(in *Instr, tag TexSrc) int {
	axes := DimCoords(in.Get(Dim))
	switch {
	case tag == TexCoord && in.Op != OpLod:
		return axes + int(in.Get(Arrayed))
	case tag == TexCoord || tag == TexOffset || tag == TexDdx || tag == TexDdy:
		return axes
	}
	return 1
}

// imageCoordinate allows spare components, as NIR does. A cube's face shares one with its layer.
func (c *validator) imageCoordinate(in *Instr) {
	want := min(DimCoords(in.Get(Dim))+int(in.Get(Arrayed)), DimCoords(Dim3D))
	if have := c.s.Comps(c.s.Arg(c.at, 1)); have < want {
		c.failf("the coordinate has %d components, not %d", have, want)
	}
}

func (c *validator) slot(mode Mode, comps int) {
	in, count := c.s.At(c.at), SlotsOfStage(c.s.Stage, mode)
	base, first := in.Get(Base), int(in.Get(Component))
	if base < 0 || base >= count || first < 0 || first+comps > MaxComps {
		c.failf("the access is outside the %d %s slots of a %s shader", count, modeNames[mode], c.s.Stage)
	}
}
