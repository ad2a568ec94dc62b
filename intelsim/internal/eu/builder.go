package eu

// Builder appends instructions to a list. It is a small value: its methods
// that change the channels return a changed copy.
type Builder struct {
	Program  *Program
	Out      *[]Inst
	ExecSize int
	Group    int
	NoMask   bool
	Line     int32
}

// Builder returns a builder that appends to the program, at its full width.
func (p *Program) Builder() Builder { return Builder{Program: p, Out: &p.Insts, ExecSize: p.Width} }

// BuilderLike returns a builder that appends to out, with the channels and the
// source line of an instruction.
func (p *Program) BuilderLike(in *Inst, out *[]Inst) Builder {
	return Builder{
		Program: p, Out: out, Line: in.Line,
		ExecSize: int(in.ExecSize), Group: int(in.Group), NoMask: in.NoMask,
	}
}

// Slice returns a builder for the i-th group of n of b's channels. With NoMask,
// n may exceed them.
func (b Builder) Slice(n, i int) Builder {
	if n > b.ExecSize {
		b.Group = 0
	}
	b.ExecSize = n
	b.Group += n * i
	return b
}

// Unmasked returns a builder of NoMask instructions over n channels from 0.
func (b Builder) Unmasked(n int) Builder {
	b.ExecSize = n
	b.Group = 0
	b.NoMask = true
	return b
}

// WholeReg returns a builder of NoMask instructions over the dwords of one register, such as a header.
func (b Builder) WholeReg() Builder { return b.Unmasked(b.Program.DwordsPerReg()) }

// Temp returns a new virtual register for one value per channel.
func (b Builder) Temp(t Type) Reg { return b.Vector(t, 1) }

// Vector returns a new virtual register for n values per channel.
func (b Builder) Vector(t Type, n int) Reg {
	return b.Program.NewVGRF(b.Program.RegsFor(n*b.ExecSize*t.Size()), t)
}

// Fresh is Temp for a value that may be written in parts, and so starts out declared dead.
func (b Builder) Fresh(t Type) Reg {
	temp := b.Temp(t)
	b.Undef(temp)
	return temp
}

// Nth returns component n of a vector of b's width.
func (b Builder) Nth(r Reg, n int) Reg {
	if r.IsConvergent() {
		return b.nthConvergent(r, n)
	}
	return r.Nth(b.ExecSize, n)
}

// Append adds a finished instruction. Like every method that emits, it returns
// a pointer that is valid until the next instruction is added.
func (b Builder) Append(in Inst) *Inst {
	checkLength(len(*b.Out) + 1)
	*b.Out = append(*b.Out, in)
	return &(*b.Out)[len(*b.Out)-1]
}

// TakeLast removes the instruction that was added last, and returns it.
func (b Builder) TakeLast() Inst {
	last := len(*b.Out) - 1
	in := (*b.Out)[last]
	*b.Out = (*b.Out)[:last]
	return in
}

// Emit adds an instruction as given.
func (b Builder) Emit(op Op, dst Reg, sources ...Reg) *Inst {
	checkLength(len(*b.Out) + 1)
	*b.Out = append(*b.Out, Inst{})
	in := &(*b.Out)[len(*b.Out)-1]
	in.Op = op
	in.ExecSize = uint8(b.ExecSize)
	in.Group = uint8(b.Group)
	in.NoMask = b.NoMask
	in.Line = b.Line
	in.Dst = dst
	if dst.File != None {
		in.Written = int32(dst.Span(b.ExecSize))
	}
	b.Program.SetSources(in, sources...)
	return in
}

// Mov adds a move, which converts between the operands' types.
func (b Builder) Mov(dst, src Reg) *Inst { return b.Emit(Mov, dst, src) }

// Value adds an instruction that writes a new register, and returns that.
func (b Builder) Value(op Op, t Type, sources ...Reg) Reg {
	dst := b.Temp(t)
	b.Emit(op, dst, sources...)
	return dst
}

// Cmp adds a comparison. The destination takes the sources' type, which lets
// the instruction compact and changes no bit of the result.
func (b Builder) Cmp(dst, x, y Reg, cond Cond) *Inst {
	in := b.Emit(Cmp, dst.As(x.Type), x, y)
	in.Cond = cond
	return in
}

// Undef declares the rest of a virtual register dead, from dst on.
func (b Builder) Undef(dst Reg) {
	rest := b.Program.BytesIn(b.Program.VGRFSize[dst.Nr]) - dst.Offset
	b.Emit(Undef, dst.As(UD).Strided(1)).Written = rest
}

// UndefFor declares dead what an instruction writes whole, before the partial writes that stand in for it.
// It adds nothing if that would lose a source or part of the destination.
func (b Builder) UndefFor(in *Inst) {
	p := b.Program
	if in.Dst.File == VGRF && !p.IsPartialWrite(in) && !p.ReadsDestination(in) {
		b.Emit(Undef, in.Dst.As(UD)).Written = in.Written
	}
}

// LoadPayload gathers sources into dst; the first header of them are whole registers.
func (b Builder) LoadPayload(dst Reg, header int, sources ...Reg) *Inst {
	in := b.Emit(LoadPayload, dst, sources...)
	in.Header = uint8(header)
	in.Written = 0
	for i, src := range sources {
		in.Written += int32(b.Program.PayloadSize(in, i, src))
	}
	return in
}

// Send adds a message with a response of the given number of registers.
func (b Builder) Send(m Message, dst Reg, response int, payload, payload2, descriptor Reg) *Inst {
	in := b.Emit(Send, dst, payload, payload2, descriptor)
	in.Msg = m
	in.Written = int32(response * b.Program.RegSize())
	return in
}

// SyncOn adds an instruction that only waits for what an annotation names.
func (b Builder) SyncOn(annotation SWSB) { b.Unmasked(1).Emit(Sync, Reg{}).SWSB = annotation }

// CountLanes gives each channel of the thread its number, as a word: eight from an immediate, and the rest by doubling.
func (b Builder) CountLanes(words Reg) {
	b.Unmasked(8).Mov(words, ImmOf(V, CountToSeven))
	for n := 8; n < b.Program.Width; n *= 2 {
		b.Unmasked(n).Emit(Add, words.FromChannel(n), words, ImmUW(uint16(n)))
	}
}
