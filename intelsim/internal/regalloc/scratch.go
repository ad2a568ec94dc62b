package regalloc

import (
	"math"

	"nirlab/intelsim/internal/eu"
)

// There are three ways to reach scratch memory. The load/store cache takes an
// address for each channel. With split sends, a header, which may serve
// the whole program, takes the address, and the data is the second payload. Before
// that, the message names its address, and package emit builds the payload in
// registers that are set aside. [Mesa]

// reservedRegs returns how many registers at the top of the file a program that
// spills sets aside.
func reservedRegs(p *eu.Program) int {
	if !p.Release.Allocation.ReservesSpillPayload {
		return 0
	}
	payload := p.SpillPayload()
	return int(p.RegCount() - p.RegOf(&payload))
}

// prepareScratch builds the shared header, if the platform uses one.
func (s *spiller) prepareScratch(b eu.Builder) {
	hardware := &s.program.Hardware
	if hardware.HasLSC() || !hardware.HasSplitSends() || s.program.Release.Allocation.Spills.OwnHeaders {
		s.header = eu.Reg{}
		return
	}
	s.header = b.ScratchHeader()
	s.program.Insts[0].Spill = true
}

// maxLSCChannels is the widest message with an address for each channel.
const maxLSCChannels = 16

func (s *spiller) fill(b eu.Builder, dst eu.Reg, address int) {
	s.program.Fills++
	regs := b.ExecSize / s.program.DwordsPerReg()
	m := eu.Message{Kind: eu.BlockLoad, Unit: eu.UnitData, Space: eu.SpaceScratch, Length: 1}
	payload := eu.G0(eu.UD)
	asBlock := b.ExecSize > maxLSCChannels || b.NoMask && s.program.Release.Allocation.Spills.BlockFills
	switch lsc := s.program.Hardware.HasLSC(); {
	case lsc && asBlock && b.NoMask:
		b = b.Unmasked(1)
		m.Unit = eu.UnitUGM
		m.Transposed = true
		payload = b.Temp(eu.UD)
		b.Mov(payload, eu.ImmUD(uint32(address)))
	case lsc:
		m = lscMessage(eu.Load, regs)
		payload = channelAddresses(b, address)
	case s.program.Hardware.HasSplitSends():
		s.sendWithHeader(b, m, dst, regs, eu.Reg{}, address)
		return
	default:
		m.Offset = int32(address)
	}
	b.Send(m, dst, regs, payload, eu.Reg{}, eu.Reg{})
}

func (s *spiller) store(b eu.Builder, data eu.Reg, address int) {
	s.program.Spills++
	regs := b.ExecSize / s.program.DwordsPerReg()
	m := eu.Message{Kind: eu.BlockStore, Unit: eu.UnitData, Space: eu.SpaceScratch}
	switch {
	case s.program.Hardware.HasLSC():
		m = lscMessage(eu.Store, regs)
		m.Length2 = uint8(regs)
		b.Send(m, eu.Null(eu.UD), 0, channelAddresses(b, address), data, eu.Reg{})
	case s.program.Hardware.HasSplitSends():
		m.Length = 1
		m.Length2 = uint8(regs)
		s.sendWithHeader(b, m, eu.Null(eu.UD), 0, data, address)
	default:
		m.Length = uint8(regs)
		m.Offset = int32(address)
		b.Send(m, eu.Null(eu.UD), 0, data, eu.Reg{}, eu.Reg{})
	}
}

func (s *spiller) sendWithHeader(b eu.Builder, m eu.Message, dst eu.Reg, response int, data eu.Reg, address int) {
	header := s.header
	if header.File == eu.None {
		header = b.ScratchHeader()
	}
	b.SetBlockAddress(header, address)
	b.Send(m, dst, response, header, data, eu.Reg{}).Header = 1
}

func lscMessage(kind eu.Kind, regs int) eu.Message {
	return eu.Message{
		Kind: kind, Unit: eu.UnitUGM, Space: eu.SpaceScratch, Length: uint8(regs), Components: 1, Size: eu.DwordSize,
	}
}

// channelAddresses returns a register of adjacent dword addresses.
func channelAddresses(b eu.Builder, first int) eu.Reg {
	all := b.Unmasked(b.ExecSize)
	eight := b.Unmasked(countedChannels)
	addresses := all.Temp(eu.UD)
	numbers := addresses.As(eu.UW)
	eight.Mov(numbers, eu.ImmOf(eu.UV, eu.CountToSeven))
	if !b.Program.Release.Allocation.Spills.ScalesFirst {
		eight.Mov(addresses, numbers)
		countOn(all, addresses, 1)
		all.Emit(eu.Shl, addresses, addresses, eu.ImmUD(log2DwordSize))
		all.Emit(eu.Add, addresses, addresses, eu.ImmUD(uint32(first)))
		return addresses
	}
	if first > 0 && first <= math.MaxUint16 {
		eight.Emit(eu.Mad, addresses, eu.ImmUW(uint16(first)), numbers, eu.ImmUW(eu.DwordSize))
	} else {
		eight.Emit(eu.Shl, addresses, numbers, eu.ImmUW(log2DwordSize))
		if first > 0 {
			eight.Emit(eu.Add, addresses, addresses, eu.ImmUD(uint32(first)))
		}
	}
	countOn(all, addresses, eu.DwordSize)
	return addresses
}

const (
	log2DwordSize   = 2
	countedChannels = 8 // those that one immediate numbers
)

// countOn continues a series from its first channels to all of b's.
func countOn(b eu.Builder, series eu.Reg, step int) {
	for n := countedChannels; n < b.ExecSize; n *= 2 {
		b.Unmasked(n).Emit(eu.Add, series.FromChannel(n), series, eu.ImmUD(uint32(n*step)))
	}
}
