package sched

import "nirlab/intelsim/internal/eu"

// A computed descriptor is written to the address register just before its send. Before allocation, such
// pairs may pass each other. The write waits for all that the send does, and from the write to the
// send the register is held: whatever else needs it is passed over.
//
//	or a0 v1; send v2 a0; or a0 v3; send v4 a0   =>  or a0 v3; send v4 a0; or a0 v1; send v2 a0

// addressUse is what an instruction does with the address register.
type addressUse uint8

const (
	noAddress       addressUse = iota
	scratchAddress             // it is expanded to instructions that write the register and read it
	holdsAddress               // it writes the descriptor of the next instruction
	releasesAddress            // it is that send
)

func addressUseOf(p *eu.Program, in *eu.Inst) addressUse {
	var descriptor eu.Reg
	if in.Op == eu.Send {
		descriptor = p.Sources(in)[eu.SendDescriptor]
	}
	switch {
	case in.Dst.IsArch(eu.ARFAddress):
		return holdsAddress
	case descriptor.IsArch(eu.ARFAddress):
		return releasesAddress
	case in.Op == eu.MovIndirect || in.Op == eu.Broadcast || descriptor.File != eu.None:
		return scratchAddress
	}
	return noAddress
}

// addressesArePaired reports whether each write of the address register directly precedes a send that
// reads it, and the reverse. If not, the register is scheduled like any other.
func addressesArePaired(p *eu.Program) bool {
	previous := noAddress
	for at := range p.Insts {
		use := addressUseOf(p, &p.Insts[at])
		if (previous == holdsAddress) != (use == releasesAddress) {
			return false
		}
		previous = use
	}
	return previous != holdsAddress
}
