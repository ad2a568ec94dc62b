package emit

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
)

// send adds a message, after the instructions that set it up.
func (e *emitter) send(b eu.Builder, in eu.Inst) {
	if in.Gathers() { // the scalar register stands for the rest
		e.program.SetSources(&in, e.program.Sources(&in)[:eu.SendGathered]...)
	}
	first := len(e.out)
	e.setUp(b, &in)
	ends := in.EOT() && e.program.Hardware.Errata.EndWaits
	if ends && e.usesAccumulator && e.program.Release.Code.ClearsAccumulator {
		b.Unmasked(2*e.program.DwordsPerReg()).Mov(eu.Arch(eu.ARFAccumulator, eu.F), eu.ImmF(0))
	}

	// The waits move to the first instruction of the sequence, and the send waits for
	// the last. On some chips, a thread's end does so in any case.
	takesToken := in.SWSB.Mode == eu.TokenSet
	waits := in.SWSB
	if takesToken {
		waits = eu.SWSB{Distance: waits.Distance, Pipe: waits.Pipe}
	}
	hasSetUp := first < len(e.out)
	if hasSetUp {
		e.out[first].SWSB = waits
	} else if ends && waits.Mode != eu.TokenNone {
		b.SyncOn(waits)
	}
	if hasSetUp || ends {
		after := e.afterPrevious()
		if takesToken {
			after.Mode = eu.TokenSet
			after.Token = in.SWSB.Token
			if !e.program.Hardware.Annotations.PipeBesideToken {
				after.Pipe = eu.PipeNone
			}
		}
		in.SWSB = after
	}
	b.Append(in)
}

// setUp adds the instructions that fill a send's header and its descriptors.
func (e *emitter) setUp(b eu.Builder, in *eu.Inst) {
	hardware := &e.program.Hardware
	target := message.TargetDescriptor(e.program, &in.Msg)
	switch {
	case in.Spill && hardware.HasLSC() && in.Src[eu.SendDescriptor].File == eu.None:
		e.addressScratch(b, in)
	case in.Spill && !hardware.HasSplitSends():
		e.buildSpillPayload(b, in)
	case in.BuildsHeader():
		buildHeader(b, in)
	case target.File != eu.None && in.Src[eu.SendDescriptor].File == eu.None:
		b.Unmasked(1).Mov(address.Component(1), target)
	}
	if in.Src[eu.SendDescriptor].File == eu.GRF {
		e.loadDescriptor(b, in, address)
	}
}

// buildHeader copies g0 to the first message register, and moves the message's offset there.
func buildHeader(b eu.Builder, in *eu.Inst) {
	header := in.Src[eu.SendPayload].As(eu.UD)
	offset := in.Msg.Offset
	b.WholeReg().Mov(header, eu.G0(eu.UD))
	if in.Msg.Kind == eu.BlockLoad {
		b.SetBlockAddress(header, int(offset))
	} else if offset != 0 {
		b.Unmasked(1).Mov(header.Component(eu.SamplerControlDword), eu.ImmUD(uint32(offset)))
	}
	in.Msg.Offset = 0
}

var address = eu.Arch(eu.ARFAddress, eu.UD)

// loadDescriptor puts a computed descriptor in a dword of a0, the only place for one.
func (e *emitter) loadDescriptor(b eu.Builder, in *eu.Inst, place eu.Reg) {
	b.Unmasked(1).Emit(eu.Or, place, in.Src[eu.SendDescriptor], eu.ImmUD(message.DescriptorLengths(e.program, in)))
	in.Src[eu.SendDescriptor] = place.Component(0)
}

// addressScratch points a message of the load/store cache at the thread's scratch surface.
func (e *emitter) addressScratch(b eu.Builder, in *eu.Inst) {
	const spillDword = 2 // a fill may come between another send and what writes its descriptor
	place := address.FromChannel(spillDword)
	base := eu.G0(eu.UD).Component(eu.ScratchBaseDword)
	b.Unmasked(1).Emit(eu.And, place, base, eu.ImmUD(eu.ScratchBaseMask))
	in.Src[eu.SendDescriptor] = place.Component(0)
	e.loadDescriptor(b, in, place)
	e.out[len(e.out)-1].SWSB = e.afterPrevious()
}

// maxScratchOffset is the furthest that a descriptor reaches without a header.
const maxScratchOffset = 1 << 12 * scratchUnit

// scratchUnit is the bytes in which such a descriptor counts, which are a pair of owords. [Mesa]
const scratchUnit = 32

// buildSpillPayload gathers the header and the data of a spill, or the header of
// a fill that needs one.
func (e *emitter) buildSpillPayload(b eu.Builder, in *eu.Inst) {
	m := &in.Msg
	payload := e.program.SpillPayload()
	switch {
	case m.Kind == eu.BlockStore:
		b.Mov(e.program.PlusRegs(payload, 1), in.Src[eu.SendPayload])
		m.Length++
	case payload.File == eu.GRF && m.Offset < maxScratchOffset:
		return
	}
	b.WholeReg().Mov(payload, eu.G0(eu.UD))
	b.SetBlockAddress(payload, int(m.Offset))
	in.Src[eu.SendPayload] = payload
	in.Header = 1
	m.Offset = 0
}
