package message

import (
	"nirlab/intelsim/internal/eu"
)

// Where a send can gather its payload, each register of that is a source of its own. Copy propagation can then aim
// each at the value itself, and the copies that would have put the values side by side die.
//
//	load_payload v9 v1 v5 v3; send v9   =>  send v1 v5 v3
//
// After allocation, moves write the registers' numbers to the scalar register, where the send finds them.

// The payloads that are gathered, in registers. Two payloads serve for less. [Mesa]
const (
	leastGathered = 3
	mostGathered  = 15
)

// ToGathers makes a gathering send of each that has enough registers.
func ToGathers(p *eu.Program) bool {
	changed := false
	for at := 0; at < len(p.Insts) && p.Hardware.Sends.Gathers; at++ {
		in := &p.Insts[at]
		regs := int(in.Msg.Length + in.Msg.Length2)
		if in.Op != eu.Send || in.Gathers() || regs < leastGathered || regs > mostGathered {
			continue
		}
		var list [eu.SendGathered + mostGathered]eu.Reg
		copy(list[eu.SendDescriptor:], in.Src[eu.SendDescriptor:])
		sources := list[:eu.SendGathered]
		for i, length := range [...]uint8{in.Msg.Length, in.Msg.Length2} {
			for n := range int(length) {
				sources = append(sources, p.PlusRegs(in.Src[i], n))
			}
		}
		p.SetSources(in, sources...)
		in.Msg.Length = uint8(regs)
		in.Msg.Length2 = 0
		changed = true
	}
	return changed
}

// FromGathers makes a plain send again of each whose registers are one or two runs after all.
func FromGathers(p *eu.Program) bool {
	changed := false
	for at := range p.Insts {
		in := &p.Insts[at]
		if !in.Gathers() {
			continue
		}
		sources := p.Sources(in)
		regs := sources[eu.SendGathered:]
		first := runLength(p, regs)
		second := runLength(p, regs[first:])
		// Such a message may be cut only between its addresses and its data. [via Mesa: BSpec 57058]
		carriesData := in.Msg.Kind.HasSideEffects() && in.Msg.Unit != eu.UnitRender
		if first+second < len(regs) || second > 0 && carriesData {
			continue
		}
		var payload2 eu.Reg
		if second > 0 {
			payload2 = regs[first]
		}
		p.SetSources(in, regs[0], payload2, sources[eu.SendDescriptor])
		in.Msg.Length = uint8(first)
		in.Msg.Length2 = uint8(second)
		changed = true
	}
	return changed
}

// runLength returns how many of the registers, from the first on, are the start of one virtual register.
func runLength(p *eu.Program, regs []eu.Reg) int {
	for n := range regs {
		if r := &regs[n]; r.File != eu.VGRF || r.Nr != regs[0].Nr || r.Start() != n*p.RegSize() {
			return n
		}
	}
	return len(regs)
}

// ListGathered writes the numbers of each gathering send's registers to the scalar register, just before it.
func ListGathered(p *eu.Program) bool {
	isUnlisted := func(in *eu.Inst) bool { return in.Gathers() && p.Sources(in)[eu.SendPayload].File == eu.None }
	return p.Hardware.Sends.Gathers && p.Rewrite(isUnlisted, func(b eu.Builder, _ int, in *eu.Inst) {
		const perMove, byteBits = 8, 8
		list := eu.Arch(eu.ARFScalar, eu.UQ)
		sources := p.Sources(in)
		regs := sources[eu.SendGathered:]
		for first := 0; first < len(regs); first += perMove {
			var numbers uint64
			for n, r := range regs[first:min(first+perMove, len(regs))] {
				numbers |= uint64(p.RegOf(&r)) << (n * byteBits)
			}
			b.Unmasked(1).Mov(list.FromChannel(first/perMove), eu.ImmOf(eu.UQ, numbers))
		}
		sources[eu.SendPayload] = list.As(eu.UD).Component(0)
		b.Append(*in)
	})
}
