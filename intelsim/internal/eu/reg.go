package eu

// File says where an operand lives.
type File uint8

// The register files. VGRF, Uniform and Attr are gone from a final program.
const (
	None    File = iota // no operand
	VGRF                // virtual register Nr, of Program.VGRFSize[Nr] registers
	GRF                 // general registers; Offset counts from g0
	MRF                 // message registers; Offset counts from m0
	ARF                 // architecture register Nr
	Uniform             // push constants; Offset counts from their start
	Attr                // vertex attributes or plane equations; Offset counts from their start
	Imm                 // immediate
)

// Numbers of the architecture registers.
const (
	ARFNull         int32 = iota
	ARFAddress            // a0: sixteen words
	ARFAccumulator        // acc0, then acc1
	ARFFlag               // f0, then f1 from byte 4
	ARFChannelMask        // ce0: the channels that control flow leaves enabled
	ARFState              // sr0: dword 2 is the dispatch mask, dword 3 the same with helper pixels
	ARFControl            // cr0: see Controls
	ARFScalar             // s0: a list of general registers, a byte each
	ARFNotification       // n0
)

// Reg is an operand. It is comparable, and its zero value is no operand.
//
// Channel c is the element c*Stride when Width is 0, and the element
// c/Width*VStride + c%Width*Stride otherwise. Few operands have a Width before
// the program is final, and passes leave those alone.
//
// Methods that only inspect an operand take a pointer, since even an inlined
// call copies a struct of this many fields.
type Reg struct {
	File    File
	Type    Type
	Negate  bool
	Abs     bool
	Stride  uint8
	Width   uint8
	VStride uint8
	Mode    Mode
	Nr      int32 // which VGRF or ARF, an indirect operand's Reach, and else 0; an immediate's low half
	Offset  int32 // bytes; an immediate's high half
}

// Mode is what else there is to know of an operand in a register.
type Mode uint8

// The modes.
const (
	Direct Mode = iota
	// Indirect adds a byte address from a0 to a GRF operand: a0.0 for a scalar
	// region, and otherwise word c of a0 for channel c, in place of the region.
	Indirect
	// Convergent marks a value that is the same in all channels, and is kept only once: see convergent.go.
	Convergent
)

// IsIndirect reports whether a0 says where r is.
func (r *Reg) IsIndirect() bool { return r.Mode == Indirect }

// Reaching returns an indirect operand that is meant to stay within some bytes of the general registers.
func (r Reg) Reaching(first, end int) Reg {
	r.Nr = int32(first<<HalfBits | end)
	return r
}

// Reach returns those bytes. The encoding has no room for them: they are for checking the annotations.
func (r *Reg) Reach() (first, end int) { return int(r.Nr >> HalfBits), int(r.Nr & HalfMask) }

// VirtualReg returns the start of virtual register nr, one element per channel.
func VirtualReg(nr int32, t Type) Reg { return Reg{File: VGRF, Type: t, Stride: 1, Nr: nr} }

// Arch returns an architecture register, one element per channel.
func Arch(nr int32, t Type) Reg { return Reg{File: ARF, Type: t, Stride: 1, Nr: nr} }

// Null returns the destination that discards a result.
func Null(t Type) Reg { return Arch(ARFNull, t) }

// Flag returns a 16-bit flag subregister: 0 is f0.0, 1 is f0.1, 2 is f1.0.
func Flag(sub int) Reg { return Arch(ARFFlag, UW).Component(sub) }

// IsArch reports whether r is the given architecture register.
func (r *Reg) IsArch(nr int32) bool { return r.File == ARF && r.Nr == nr }

// IsNull reports whether r is the null register.
func (r *Reg) IsNull() bool { return r.IsArch(ARFNull) }

// IsScalar reports whether every channel reads the same value.
func (r *Reg) IsScalar() bool {
	if r.File == Imm {
		return r.Type < V
	}
	return r.Stride == 0 && r.VStride == 0
}

// IsContiguous reports whether the channels are adjacent elements.
func (r *Reg) IsContiguous() bool { return r.Stride == 1 && r.VStride == r.Width }

// HasModifiers reports whether r is negated or absolute.
func (r *Reg) HasModifiers() bool { return r.Negate || r.Abs }

// As returns r with another type.
func (r Reg) As(t Type) Reg {
	r.Type = t
	return r
}

// Neg returns r with its negate modifier flipped.
func (r Reg) Neg() Reg {
	r.Negate = !r.Negate
	return r
}

// Absolute returns the absolute value of r.
func (r Reg) Absolute() Reg {
	r.Abs = true
	r.Negate = false
	return r
}

// Plain returns r without modifiers.
func (r Reg) Plain() Reg {
	r.Abs = false
	r.Negate = false
	return r
}

// Strided returns r with a linear region of the given stride.
func (r Reg) Strided(stride int) Reg { return r.Region(0, 0, stride) }

// Region returns r with the region <vstride;width,stride>.
func (r Reg) Region(vstride, width, stride int) Reg {
	r.VStride = uint8(vstride)
	r.Width = uint8(width)
	r.Stride = uint8(stride)
	return r
}

// Plus returns r moved on by a number of bytes.
func (r Reg) Plus(bytes int) Reg {
	if r.File == None || r.File == Imm || r.IsNull() {
		return r
	}
	r.Offset += int32(bytes)
	return r
}

// ChannelOffset returns the bytes from r's start to channel c's element.
func (r *Reg) ChannelOffset(c int) int {
	if r.Width == 0 {
		return c * int(r.Stride) * r.Type.Size()
	}
	row, column := c/int(r.Width), c%int(r.Width)
	return (row*int(r.VStride) + column*int(r.Stride)) * r.Type.Size()
}

// FromChannel returns the region that starts at channel c of r.
func (r Reg) FromChannel(c int) Reg { return r.Plus(r.ChannelOffset(c)) }

// Component returns channel c of r as a scalar.
func (r Reg) Component(c int) Reg { return r.FromChannel(c).Strided(0) }

// Subscript returns the i-th piece of type t in each element of r.
func (r Reg) Subscript(t Type, i int) Reg {
	if r.File == Imm {
		return ImmOf(t, r.Bits()>>(8*t.Size()*i))
	}
	ratio := uint8(r.Type.Size() / t.Size())
	r.Stride *= ratio
	r.VStride *= ratio
	return r.As(t).Plus(i * t.Size())
}

// Span returns the bytes that r covers over a number of channels, counting the
// gap after the last element of a strided region.
func (r *Reg) Span(channels int) int {
	if r.Width != 0 {
		return r.ChannelOffset(channels-1) + r.Type.Size()
	}
	return max(channels*int(r.Stride), 1) * r.Type.Size()
}

// Nth returns component n of a vector whose components each span the channels.
func (r Reg) Nth(channels, n int) Reg {
	if n == 0 {
		return r
	}
	return r.Plus(n * r.Span(channels))
}

// Start returns r's first byte: within its virtual or architecture register,
// and otherwise within its file.
func (r *Reg) Start() int { return int(r.Offset) }

// SameSpace reports whether the Start of r and of s count from the same place.
func (r Reg) SameSpace(s Reg) bool {
	if r.File != s.File || r.File == None || r.File == Imm || r.IsNull() {
		return false
	}
	return r.Nr == s.Nr
}

// Overlaps reports whether rSize bytes at r and sSize bytes at s share a byte.
func Overlaps(r Reg, rSize int, s Reg, sSize int) bool {
	return r.SameSpace(s) && r.Start() < s.Start()+sSize && s.Start() < r.Start()+rSize
}

// Contains reports whether outerSize bytes at outer hold innerSize bytes at inner.
func Contains(outer Reg, outerSize int, inner Reg, innerSize int) bool {
	return outer.SameSpace(inner) && outer.Start() <= inner.Start() &&
		inner.Start()+innerSize <= outer.Start()+outerSize
}

// ByteStride returns the bytes from one element of a row to the next.
func (r *Reg) ByteStride() int { return int(r.Stride) * r.Type.Size() }
