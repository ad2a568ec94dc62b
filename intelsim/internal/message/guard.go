package message

import "nirlab/intelsim/internal/eu"

// Fused EUs share an instruction pointer, so a thread may run a branch that none of its channels took. A NoMask
// send there would send what was never computed.
//
//	if; send {WE_all}; endif   =>  if; load_live_channels.f0; (+f0.any8h) send {WE_all}; endif

// GuardNoMask predicates the NoMask sends inside control flow on any channel
// being enabled.
func GuardNoMask(p *eu.Program) bool {
	if !p.Hardware.Errata.StrayNoMaskSends || !p.HasAny(isUnguarded) {
		return false
	}
	liveBefore := flagsLiveBefore(p)
	depth, halted := 0, false
	defer p.RemoveNops()
	return p.Rewrite(eu.Any, func(b eu.Builder, at int, in *eu.Inst) {
		depth += in.Op.Nesting()
		if in.Op == eu.Halt || in.Op == eu.HaltTarget {
			halted = in.Op == eu.Halt
		}
		if (depth > 0 || halted) && isUnguarded(in) {
			guarded := p.Insts[at : at+1]
			if in.Msg.Kind == eu.Barrier {
				// Without its signal, the wait that follows would never end.
				guarded = p.Insts[at : at+2]
			}
			guard(b, guarded, liveBefore[at])
		}
	})
}

// isUnguarded reports whether a send needs a guard. A stray fence does no harm.
func isUnguarded(in *eu.Inst) bool {
	return in.Op == eu.Send && in.NoMask && in.Pred == eu.PredNone && in.Msg.Kind != eu.Fence && !in.Msg.Harmless
}

// flagsLiveBefore returns the flag bytes that are live before each instruction.
// Nothing keeps a value in f0 from one block to the next.
func flagsLiveBefore(p *eu.Program) []eu.FlagBytes {
	before := make([]eu.FlagBytes, len(p.Insts))
	var live eu.FlagBytes
	for i := len(p.Insts) - 1; i >= 0; i-- {
		in := &p.Insts[i]
		if in.Op.Is(eu.ControlFlow) {
			live = 0
		}
		live = live&^in.FlagsKilled() | in.FlagsRead()
		before[i] = live
	}
	return before
}

// guard moves instructions under the predicate.
func guard(b eu.Builder, guarded []eu.Inst, liveFlags eu.FlagBytes) {
	const f0Bytes = 0xf
	one := b.Unmasked(1)
	f0 := eu.Flag(0).As(eu.UD)
	var saved eu.Reg
	if liveFlags&f0Bytes != 0 {
		saved = one.Value(eu.Mov, eu.UD, f0)
	}
	b.Unmasked(b.Program.Width).Emit(eu.LoadLiveChannels, eu.Reg{})
	for i := range guarded {
		// A merged fetch may be wider than the thread, and needs all of its channels.
		width := b.Program.Width
		if guarded[i].Msg.Kind == eu.Sample {
			width = max(width, int(guarded[i].ExecSize))
		}
		b.Append(guarded[i]).Pred = eu.PredAny(width)
		guarded[i] = eu.Inst{}
	}
	if saved.File != eu.None {
		one.Mov(f0, saved)
	}
}
