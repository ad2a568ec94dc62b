package ir

// types checks the sizes of an instruction's result and sources.
func (c *validator) types() {
	s, in := c.s, c.s.At(c.at)
	info := in.Op.Info()
	if info.Traits&HasResult == 0 {
		if in.Bits != 0 || in.Comps != 0 {
			c.failf("%s has no result", in.Op)
		}
	} else if !hasValidSize(in) {
		c.failf("%s cannot give %d components of %d bits", in.Op, in.Comps, in.Bits)
		return
	}
	if in.Op.Has(Var) && s.Var(VarID(in.Get(Var))).Mode == ModeRemoved {
		c.failf("the variable is removed")
	}
	c.derefs(in)
	if in.Op.Is(AcrossLanes) {
		c.subgroup(in)
	}
	if info.Class != ClassALU {
		c.words(in)
		c.alignment(in)
	}
	switch info.Class {
	case ClassALU:
		c.alu(in)
	case ClassPhi:
		c.phi()
	case ClassTex:
		c.texture(in)
	default:
		for i, want := range info.InComps {
			if arg := s.Arg(c.at, i); want != 0 && s.Comps(arg) != int(want) {
				c.failf("%%%d has %d components, not %d", arg, s.Comps(arg), want)
			} else if s.Comps(arg) > MaxComps && !mayBeWide(in.Op) {
				c.failf("%%%d has more than %d components", arg, MaxComps)
			}
		}
		c.special(in)
		c.stage(in)
	}
}

// hasValidSize reports whether an instruction's result has a size that its op can give.
func hasValidSize(in *Instr) bool {
	fixed := in.Op.Info().OutComps
	fits := IsWidth(int(in.Comps)) && (in.Comps <= MaxComps || mayBeWide(in.Op))
	fits = fits || in.Comps == SparseComps && mayBeSparse(in.Op)
	return validBits(in.Bits) && fits && (fixed == 0 || in.Comps == fixed)
}

// mayBeSparse reports whether an op reads texels, or can pass on all that such an op gives.
func mayBeSparse(op Op) bool {
	switch op {
	case OpTex, OpTxb, OpTxl, OpTxd, OpTxf, OpTxfMs, OpTg4:
		return true
	}
	return mayBeWide(op) && !op.Has(AlignMul) && !op.Is(AcrossLanes) && op != OpLoadPushDataIntel
}

// mayBeWide reports whether an op's values may have more components than a slot or a texel.
func mayBeWide(op Op) bool {
	if op.Class() == ClassIntrinsic {
		movesAnyValue := op == OpLoadParam || op == OpLoadDeref || op == OpStoreDeref || op == OpLoadPushDataIntel
		return movesAnyValue || op.Has(AlignMul) || op.Is(AcrossLanes)
	}
	return op.Class() != ClassTex
}

func (c *validator) phi() {
	for _, src := range c.s.Srcs(c.at) {
		if !c.sameSize(src.Value, c.at) {
			c.failf("%%%d does not have the phi's size", src.Value)
		}
	}
}

const leastFloatBits = 16

func validBits(bits uint8) bool {
	return bits == 32 || bits == 1 || bits == 8 || bits == 16 || bits == 64
}

func (c *validator) sameSize(a, b Value) bool {
	return c.s.Bits(a) == c.s.Bits(b) && c.s.Comps(a) == c.s.Comps(b)
}

func (c *validator) alu(in *Instr) {
	s, info := c.s, in.Op.Info()
	size := s.OperandBits(c.at)
	if want := info.ResultBits(size); in.Bits != want {
		c.failf("the result has %d bits, not %d", in.Bits, want)
	}
	for i, src := range s.Srcs(c.at) {
		want := info.In[i].Bits
		if want == 0 {
			want = size
		}
		if bits := s.Bits(src.Value); bits != want {
			c.failf("%%%d has %d bits, not %d", src.Value, bits, want)
		} else if info.In[i].Kind == Float && bits < leastFloatBits {
			c.failf("%%%d is too small for a float", src.Value)
		}
		for comp := range src.Swizzle.Reads(s.SrcComps(c.at, i)) {
			if comp >= s.Comps(src.Value) {
				c.failf("%%%d has only %d components", src.Value, s.Comps(src.Value))
				break
			}
		}
	}
}

func (c *validator) special(in *Instr) {
	s := c.s
	if err := s.CheckAccess(c.at); err != nil {
		c.failf("%v", err)
	}
	switch in.Op {
	case OpIf, OpDiscardIf, OpDemoteIf, OpTerminateIf:
		if s.Bits(s.Arg(c.at, 0)) != 1 {
			c.failf("the condition must have 1 bit")
		}
	case OpDerefVar, OpDerefArray, OpDerefStruct, OpDerefCast:
		if t := s.impliedType(c.at); t == 0 || t != s.DerefType(c.at) {
			c.failf("%s does not fit the type that it refers into", in.Op)
		}
	case OpLoadDeref, OpDerefAtomic, OpDerefAtomicSwap,
		OpInterpDerefAtCentroid, OpInterpDerefAtSample, OpInterpDerefAtOffset:
		c.access(c.at)
	case OpStoreDeref:
		c.access(s.Arg(c.at, 1))
		c.writeMask(s.Arg(c.at, 1))
	case OpStoreOutput:
		c.writeMask(s.Arg(c.at, 0))
		c.slot(ModeOut, s.Comps(s.Arg(c.at, 0)))
	case OpStoreSsbo, OpStoreGlobal, OpStoreShared, OpStoreScratch:
		c.writeMask(s.Arg(c.at, 0))
	case OpLoadInput, OpLoadInterpolatedInput:
		c.slot(ModeIn, int(in.Comps))
	case OpLoadOutput:
		c.slot(ModeOut, int(in.Comps))
	case OpImageLoad, OpImageStore, OpImageAtomic, OpImageAtomicSwap:
		c.imageCoordinate(in)
	case OpLoadFsInputInterpDeltas:
		c.slot(ModeIn, 1)
	case OpCall:
		if s.Funcs[in.Get(Callee)].Begin == None {
			c.failf("the function is removed")
		}
	}
}

func (c *validator) access(data Value) {
	s := c.s
	t := s.Type(s.DerefType(s.Arg(c.at, 0)))
	if t.Shape != ShapeVector || t.Scalar.Bits != s.Bits(data) || int(t.Comps) != s.Comps(data) {
		c.failf("%%%d does not refer to a value of the size of %%%d", s.Arg(c.at, 0), data)
	}
}

func (c *validator) writeMask(data Value) {
	if mask := c.s.At(c.at).Get(WriteMask); mask == 0 || mask>>c.s.Comps(data) != 0 {
		c.failf("wrmask must pick components of %%%d", data)
	}
}

// impliedType returns what a deref must refer to, or 0 if it is malformed.
func (s *Shader) impliedType(v Value) TypeID {
	in := s.At(v)
	switch in.Op {
	case OpDerefVar:
		return s.Var(VarID(in.Get(Var))).Type
	case OpDerefCast:
		return s.DerefType(v)
	}
	parent := s.Type(s.DerefType(s.Arg(v, 0)))
	if in.Op == OpDerefArray {
		return parent.Elem
	}
	if field := int(in.Get(FieldIndex)); field >= 0 && field < len(parent.Fields) {
		return parent.Fields[field].Type
	}
	return 0
}
