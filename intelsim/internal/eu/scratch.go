package eu

// Where g0 describes the thread's scratch memory. [Mesa]
const (
	ScratchSizeDword = 3
	ScratchSizeMask  = 0x0000000f
	ScratchBaseDword = 5
	ScratchBaseMask  = 0xfffffc00
)

// SpillPayload returns where a platform without split sends builds its scratch
// messages: a header and one dword per channel, at the end of the message
// registers or of the general ones.
func (p *Program) SpillPayload() Reg {
	regs := 1 + p.RegsFor(p.Width*UD.Size())
	if !p.Hardware.HasMRFs() {
		return p.GRF(int(p.RegCount())-regs, UD)
	}
	return p.MRF(p.Hardware.Registers.Message-regs, UD)
}

// The header of a block message has its address in one dword, as a number of owords. [Mesa]
const (
	BlockAddressDword = 2
	OwordSize         = 16
)

// SetBlockAddress puts a byte address into the header of a block message.
func (b Builder) SetBlockAddress(header Reg, address int) {
	b.Unmasked(1).Mov(header.Component(BlockAddressDword), ImmUD(uint32(address/OwordSize)))
}

// ScratchHeader returns a new header that locates the thread's scratch memory.
func (b Builder) ScratchHeader() Reg {
	return b.WholeReg().Value(ScratchHeader, UD, G0(UD))
}
