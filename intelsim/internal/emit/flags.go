package emit

import "nirlab/intelsim/internal/eu"

// ReadPendingFlags makes a thread read, just before its end, each flag register
// that it has written without reading it soon after, if its release does so. It reports whether there was one.
func ReadPendingFlags(p *eu.Program) bool {
	if !p.Release.Code.ReadsFlags {
		return false
	}
	unread := findUnreadFlags(p.Insts)
	return unread != 0 && p.Rewrite((*eu.Inst).EOT, func(b eu.Builder, _ int, in *eu.Inst) {
		for flag := range p.Hardware.Registers.Flags {
			if unread>>(flag*eu.FlagSize)&(1<<eu.FlagSize-1) != 0 {
				b.Unmasked(1).Mov(eu.Null(eu.UD), eu.Flag(2*flag).As(eu.UD))
			}
		}
		b.Append(*in)
	})
}

// findUnreadFlags returns the flag subregisters whose write reaches the end of a block, or a halt.
func findUnreadFlags(insts []eu.Inst) (unread eu.FlagBytes) {
	var pending eu.FlagBytes
	for at := range insts {
		in := &insts[at]
		pending &^= wholeSubregisters(in.FlagsRead())
		pending |= wholeSubregisters(in.FlagsWritten())
		if in.Op.Is(eu.ControlFlow) || in.Op == eu.Halt || in.Op == eu.HaltTarget {
			unread |= pending
			pending = 0
		}
	}
	return unread | pending
}

// wholeSubregisters adds to each byte the other one of its 16 bits.
func wholeSubregisters(bytes eu.FlagBytes) eu.FlagBytes {
	const lowBytes = 0x5555
	return bytes | bytes&lowBytes<<1 | bytes>>1&lowBytes
}
