package validate

import "nirlab/intelsim/internal/eu"

// Limits of a message, in registers.
const (
	maxPayloadRegs  = 15
	maxResponseRegs = 16 // the encoding could say more; this is Mesa's largest virtual register
	// lastMessageRegs is the top of the file, where a thread's last message must lie.
	// [via Mesa: IVB PRM 4.3, "send", p. 218]
	lastMessageRegs = 16
)

func (c *checker) send() {
	p := c.program
	in := c.in
	m := &in.Msg
	first, second := &in.Src[eu.SendPayload], &in.Src[eu.SendPayload2]
	payloadFile := eu.GRF
	if c.HasMRFs() {
		payloadFile = eu.MRF
	}
	gathers := first.IsArch(eu.ARFScalar)
	c.forbid(gathers && m.Length2 > 0, "a send that gathers has no second payload")
	c.forbid(m.Length == 0 || first.File != payloadFile && !gathers,
		"the payload is missing, or in the wrong register file")
	canSplit := c.HasSplitSends() && second.File == eu.GRF
	c.forbid(m.Length2 > 0 && !canSplit, "a second payload needs split sends and a general register")
	c.forbid(max(m.Length, m.Length2) > maxPayloadRegs, "a payload has at most 15 registers")
	c.forbid(p.RegsWritten(in) > maxResponseRegs, "a response has at most 16 registers")
	for _, r := range [...]*eu.Reg{&in.Dst, first, second} {
		c.forbid(p.SubRegOf(r) != 0, "a message moves whole registers")
	}

	descriptor := &in.Src[eu.SendDescriptor]
	c.forbid(descriptor.File != eu.None && !descriptor.IsArch(eu.ARFAddress), "a computed descriptor must be in a0")
	c.forbid(m.Unit.IsLSC() && !c.HasLSC(), "the platform has no load/store cache")
	takesStencil := c.Pixels.Stencil && int(in.ExecSize) == p.DwordsPerReg()
	c.forbid(m.Stencil && !takesStencil, "only the narrowest writes take stencil values, where any do")
	if m.Kind == eu.Load || m.Kind == eu.Store || m.Kind == eu.Atomic {
		c.access()
	}
	if m.Unit.IsLSC() && m.Offset != 0 {
		c.immediateOffset()
	}
	if m.Kind == eu.URBWrite || m.Kind == eu.URBRead {
		c.urb()
	}
	if payloadFile == eu.GRF {
		c.sendPlaces(first, second)
	}
}

// urb checks a message to the URB. [Mesa]
func (c *checker) urb() {
	const offsetBits, maxDwords = 11, 8
	p, m := c.program, &c.in.Msg
	c.forbid(int(c.in.ExecSize) != p.DwordsPerReg(), "a URB message has one register of channels")
	if c.HasOnlyLSC() {
		c.cachedURB()
		return
	}
	c.forbid(m.Offset>>offsetBits != 0, "a URB offset has 11 bits")
	dwords := max(int(m.Length+m.Length2)-int(c.in.Header), p.RegsWritten(c.in))
	c.forbid(dwords > maxDwords, "a URB message moves at most two slots")
}

// cachedURB checks one that goes through the load/store cache.
func (c *checker) cachedURB() {
	const offsetBits = 19 // and a sign
	m := &c.in.Msg
	c.forbid(m.PerSlot || m.Masked, "the load/store cache has no masks, and no offsets for each channel")
	c.forbid(m.Offset>>offsetBits != 0 || m.Offset%eu.DwordSize != 0, "the offset has no encoding")
	dwords := max(int(m.Length+m.Length2)-1, c.program.RegsWritten(c.in))
	c.forbid(dwords == 0 || dwords > eu.SlotDwords && dwords != 2*eu.SlotDwords, "a vector has 1 to 4 dwords, or 8")
}

// immediateOffset checks what a message of the load/store cache adds to its addresses. [via Mesa: BSpec 63997]
func (c *checker) immediateOffset() {
	m := &c.in.Msg
	limit := int32(1 << 11)
	switch {
	case !c.Memory.ImmediateOffsets || m.Unit == eu.UnitTGM:
		limit = 0
	case m.Unit == eu.UnitSLM || m.WideAddress:
		limit = 1 << 19
	case m.Bindless || m.Space == eu.SpaceScratch:
		limit = 1 << 16
	case c.in.Src[eu.SendDescriptor].File != eu.None:
		limit = 0
	}
	c.forbid(m.Offset < -limit || m.Offset >= limit || m.Offset%eu.DwordSize != 0, "the offset has no encoding")
}

// access checks the shape of a message with an address for each channel.
func (c *checker) access() {
	const maxComponents = 4
	m := &c.in.Msg
	c.forbid(m.Components > maxComponents, "a message moves at most four dwords for a channel")
	c.forbid(m.Scattered && m.Components > 1, "a scattered message moves one value for a channel")
	channels := c.Memory.AddressChannels
	if m.Kind == eu.Atomic {
		channels = c.Memory.AddressAtomicChannels
		has := &c.Memory.Atomics
		c.forbid(m.Size == wordSize && !has.Words, "the platform has no 16-bit atomics")
		c.forbid(m.Size == quadwordSize && !m.WideAddress && !has.LongOffsets, "a 64-bit atomic needs an address")
	} else {
		isNarrow := m.Size != 0 && m.Size != eu.DwordSize
		c.forbid(isNarrow && !m.Scattered, "only a scattered message moves less than a dword")
	}
	c.forbid(m.WideAddress && int(c.in.ExecSize) > channels, "too many channels for 64-bit addresses")
}

// sendPlaces checks where a send's operands lie among the general registers.
func (c *checker) sendPlaces(first, second *eu.Reg) {
	p := c.program
	in := c.in
	firstSize := int(in.Msg.Length) * p.RegSize()
	secondSize := int(in.Msg.Length2) * p.RegSize()
	// [via Mesa: SKL PRM 2a, "sends"]
	c.forbid(eu.Overlaps(*first, firstSize, *second, secondSize), "the two payloads overlap")

	if in.EOT() && !c.Sends.EndsAnywhere {
		lowest := p.RegCount() - lastMessageRegs
		tooLow := p.RegOf(first) < lowest || secondSize > 0 && p.RegOf(second) < lowest
		c.forbid(tooLow, "the last message must come from the last 16 registers")
	}
	reachesLast := in.Dst.File == eu.GRF && p.RegOf(&in.Dst)+int32(p.RegsWritten(in)) == p.RegCount()
	if c.Sends.SparesLast && reachesLast {
		overlaps := eu.Overlaps(in.Dst, int(in.Written), *first, firstSize)
		c.forbid(overlaps, "a response that overlaps its payload may not reach the last register")
	}
}

// scalarRegister checks an instruction that may name it. [via Mesa: BSpec 71168]
func (c *checker) scalarRegister() {
	const bytes = 32
	in := c.in
	writes := in.Dst.IsArch(eu.ARFScalar)
	for i, src := range c.sources() {
		if src.IsArch(eu.ARFScalar) {
			c.forbid(!c.Sends.Gathers, "the platform has no scalar register")
			isCopy := in.Op == eu.Mov && src.IsScalar() && !writes
			c.forbid(i > 0 || in.Op != eu.Send && !isCopy,
				"the scalar register is only read as a payload, or copied out")
		}
	}
	if !writes {
		return
	}
	src := &in.Src[0]
	c.forbid(!c.Sends.Gathers, "the platform has no scalar register")
	isPlain := in.Op == eu.Mov && src.Type == in.Dst.Type && !src.Type.IsFloat() && src.Type.Size() > byteSize
	c.forbid(!isPlain, "only a move of words or more writes the scalar register")
	c.forbid(src.File == eu.Imm && (in.ExecSize > 1 || in.Cond != eu.CondNone), "an immediate goes there by itself")
	c.forbid(in.Dst.Start()+int(in.Written) > bytes, "the write runs past the scalar register")
}
