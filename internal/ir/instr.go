package ir

import "iter"

// Value names an instruction and its result. Numbers are never reused.
type Value int32

// None is no instruction. As a position, it is both ends of the shader.
const None Value = 0

// Flags qualify an ALU instruction.
type Flags uint8

// The flags.
const (
	Exact          Flags = 1 << iota // no inexact transformation may touch it
	NoSignedWrap                     // the result is known to fit, as signed
	NoUnsignedWrap                   // the result is known to fit, as unsigned
	// These keep transformations from neglecting a kind of float, and leave them free to round otherwise.
	PreserveSignedZero
	PreserveInf
	PreserveNaN
	// Mediump lets lower_mediump compute it at 16 bits. That pass runs early, and takes the flag off in any case.
	Mediump

	Preserves = PreserveSignedZero | PreserveInf | PreserveNaN
	// Restraints are the flags that forbid something, and so pass to the code that stands in for an instruction.
	Restraints = Exact | Preserves
)

// Instr is an instruction. It holds no pointer, so the collector skips the pool.
// Change its op only through Rewrite, which keeps the census.
type Instr struct {
	Op    Op
	Bits  uint8 // 1, 8, 16, 32 or 64; 0 without a result
	Comps uint8
	Flags Flags
	Line  int32 // in the source file

	prev, next Value
	link       Value // between markers: if to else to endif to if; loop to endloop and back
	firstSrc   Use
	numSrcs    int32
	firstUse   Use
	index      [maxIndices]int32
}

// Src is a source of an instruction.
type Src struct {
	Value Value
	// Tag is a phi source's edge, or a texture source's TexSrc.
	Tag int32
	// Swizzle applies to ALU sources only, and only in the channels that the op reads.
	Swizzle Swizzle
}

// Whole returns a source that reads v as it is.
func Whole(v Value) Src { return Src{Value: v, Swizzle: Identity} }

// Chan returns a source that reads one component of v in every channel.
func Chan(v Value, c int) Src { return Src{Value: v, Swizzle: Splat(c)} }

// Tagged returns a source for a texture op.
func Tagged(tag TexSrc, v Value) Src { return Src{Value: v, Tag: tag} }

// From returns a source for a phi.
func From(edge, v Value) Src { return Src{Value: v, Tag: int32(edge)} }

// Edge returns a phi source's edge.
func (src Src) Edge() Value { return Value(src.Tag) }

// Chan returns the scalar that the source reads in one channel.
func (src Src) Chan(c int) Src { return Chan(src.Value, src.Swizzle.At(c)) }

// Comp returns the component that a scalar source reads.
func (src Src) Comp() int { return src.Swizzle.At(0) }

// At returns an instruction. The pointer lasts until the next one is created.
func (s *Shader) At(v Value) *Instr { return &s.instrs[v] }

// Op returns an instruction's op.
func (s *Shader) Op(v Value) Op { return s.instrs[v].Op }

// Bits returns a value's bit size.
func (s *Shader) Bits(v Value) uint8 { return s.instrs[v].Bits }

// Comps returns a value's number of components.
func (s *Shader) Comps(v Value) int { return int(s.instrs[v].Comps) }

// Next returns the instruction after v.
func (s *Shader) Next(v Value) Value { return s.instrs[v].next }

// Prev returns the instruction before v.
func (s *Shader) Prev(v Value) Value { return s.instrs[v].prev }

// Srcs returns an instruction's sources. Swizzles and tags may be changed in
// place, until the next instruction is created; values only through SetSrc.
func (s *Shader) Srcs(v Value) []Src {
	in := &s.instrs[v]
	end := int32(in.firstSrc) + in.numSrcs
	return s.srcs[in.firstSrc:end:end]
}

// Arg returns the value of source i.
func (s *Shader) Arg(v Value, i int) Value { return s.srcs[int(s.instrs[v].firstSrc)+i].Value }

// SrcComps returns how many channels of source i an instruction reads.
func (s *Shader) SrcComps(v Value, i int) int {
	info := s.Op(v).Info()
	switch {
	case info.Class != ClassALU:
		return s.Comps(s.Arg(v, i))
	case info.InComps[i] != 0:
		return int(info.InComps[i])
	}
	return s.Comps(v)
}

// TaggedSrc returns the position of the source with a tag, or -1.
func (s *Shader) TaggedSrc(v Value, tag int32) int {
	// From the end, where the edges are that passes take off a long phi one by one.
	srcs := s.Srcs(v)
	i := len(srcs) - 1
	for i >= 0 && srcs[i].Tag != tag {
		i--
	}
	return i
}

// TexArg returns a texture op's source of the given kind, or None.
func (s *Shader) TexArg(v Value, tag TexSrc) Value {
	if i := s.TaggedSrc(v, tag); i >= 0 {
		return s.Arg(v, i)
	}
	return None
}

// PhiArg returns the value that a phi takes from an edge, or None.
func (s *Shader) PhiArg(phi, edge Value) Value { return s.TexArg(phi, int32(edge)) }

// Const returns the components of a load_const. Do not change them.
func (s *Shader) Const(v Value) []uint64 {
	in := &s.instrs[v]
	return s.consts[in.index[0] : in.index[0]+int32(in.Comps)]
}

// ConstChan returns what an ALU source reads in a channel, if that is a constant.
func (s *Shader) ConstChan(src Src, c int) (uint64, bool) {
	in := &s.instrs[src.Value]
	if in.Op != OpConst {
		return 0, false
	}
	return s.consts[in.index[0]+int32(src.Swizzle.At(c))], true
}

// ConstScalar returns the first component of v, if v is a constant.
func (s *Shader) ConstScalar(v Value) (uint64, bool) { return s.ConstChan(Src{Value: v}, 0) }

// Chase follows a scalar source through mov and vecN to where it is computed.
func (s *Shader) Chase(src Src) Src {
	v, comp := src.Value, src.Comp()
	for {
		switch op := s.Op(v); {
		case op == OpMov:
			from := &s.Srcs(v)[0]
			v, comp = from.Value, from.Swizzle.At(comp)
		case op.IsVec():
			from := &s.Srcs(v)[comp]
			v, comp = from.Value, from.Comp()
		default:
			return Chan(v, comp)
		}
	}
}

// IsWhole reports whether the first comps channels of a source are its value, as it is.
func (s *Shader) IsWhole(src Src, comps int) bool {
	return s.Comps(src.Value) == comps && src.Swizzle.IsIdentity(comps)
}

// Operand returns the scalar that source i brings to a scalar of an ALU result, chased to where it is computed.
func (s *Shader) Operand(result Src, i int) Src {
	return s.Chase(s.Srcs(result.Value)[i].Chan(result.Comp()))
}

// UndefinedMask returns a bit for each component of v that is undefined, or a copy of that.
func (s *Shader) UndefinedMask(v Value) (mask int32) {
	for c := range s.Comps(v) {
		if s.Op(s.Chase(Chan(v, c)).Value) == OpUndef {
			mask |= 1 << c
		}
	}
	return mask
}

// Else returns the else of an if.
func (s *Shader) Else(ifMarker Value) Value { return s.instrs[ifMarker].link }

// End returns the marker that closes an impl, if, else or loop.
func (s *Shader) End(marker Value) Value {
	if s.Op(marker) == OpIf {
		marker = s.Else(marker)
	}
	return s.instrs[marker].link
}

// Start returns the impl, if or loop that an else or a closing marker belongs to.
func (s *Shader) Start(marker Value) Value {
	if s.Op(marker) == OpElse {
		marker = s.End(marker)
	}
	return s.instrs[marker].link
}

// FallsThrough reports whether no jump precedes a marker, so that it is an edge.
func (s *Shader) FallsThrough(marker Value) bool { return s.Op(s.Prev(marker)).Class() != ClassJump }

// Phis walks the phis after a marker. The body may remove the current one.
func (s *Shader) Phis(marker Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := s.Next(marker); s.Op(v) == OpPhi; {
			next := s.Next(v)
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// AfterPhis returns the first instruction after v that is no phi.
func (s *Shader) AfterPhis(v Value) Value {
	for v = s.Next(v); s.Op(v) == OpPhi; {
		v = s.Next(v)
	}
	return v
}
