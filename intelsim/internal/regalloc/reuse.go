package regalloc

import (
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Once values have their places, a register may turn out to still hold what a fill is about to load.
// And a store is in vain if another replaces it before anything reads it.
//
//	fill g4 @64; add g5 g4 g2; fill g6 @64   =>  fill g4 @64; add g5 g4 g2; mov g6 g4
//
// As in Mesa, the instructions that made the address of a deleted message stay.

// transfer is a fill or a store of the allocator's.
type transfer struct {
	data       eu.Reg
	home, size int32 // bytes
	isStore    bool
	isMasked   bool
	group      uint8
}

func transferOf(p *eu.Program, in *eu.Inst) transfer {
	t := transfer{data: in.Dst, home: in.Msg.Home, size: in.Written, isMasked: !in.NoMask, group: in.Group}
	if in.HasSideEffects() {
		t.isStore = true
		t.data = in.Src[eu.SendPayload2]
		t.size = p.BytesIn(int32(in.Msg.Length2))
	}
	return t
}

func (t *transfer) sameChannels(o *transfer) bool {
	return t.home == o.home && t.size == o.size && t.isMasked == o.isMasked && t.group == o.group
}

func (t *transfer) sharesHome(o *transfer) bool {
	return t.home < o.home+o.size && o.home < t.home+t.size
}

// reuser is the state of one walk over a block.
type reuser struct {
	program *eu.Program
	held    []transfer // those whose registers still match the memory
	// unread has, for each unit of scratch memory, the store that no fill has read yet, or flow.None.
	unread     []int32
	blockStart int32
	changed    bool
}

// ReuseTransfers deletes the needless messages to the load/store cache of an allocated program.
func (a *Allocator) ReuseTransfers(p *eu.Program) bool {
	if !p.HasAny(isCachedTransfer) {
		return false
	}
	r := &a.reuser
	*r = reuser{program: p, held: r.held[:0], unread: buffer.Filled(r.unread, eu.UnitsFor(p.ScratchSize), flow.None)}
	for at := range int32(len(p.Insts)) {
		switch in := &p.Insts[at]; {
		case in.Op.Is(eu.ControlFlow) || in.Op == eu.HaltTarget:
			r.held = r.held[:0]
			r.blockStart = at
		case !isCachedTransfer(in):
			r.overwrite(in)
		case in.HasSideEffects():
			r.store(at, transferOf(p, in))
		default:
			r.fill(in, transferOf(p, in))
		}
	}
	p.RemoveNops()
	return r.changed
}

func isCachedTransfer(in *eu.Inst) bool { return in.Spill && in.Msg.Unit.IsLSC() }

func (r *reuser) overwrite(in *eu.Inst) {
	r.held = slices.DeleteFunc(r.held, func(t transfer) bool {
		return eu.Overlaps(in.Dst, int(in.Written), t.data, int(t.size))
	})
}

func (r *reuser) unreadAt(t *transfer) []int32 {
	return r.unread[t.home/eu.UnitSize : (t.home+t.size)/eu.UnitSize]
}

func (r *reuser) store(at int32, t transfer) {
	unread := r.unreadAt(&t)
	for _, earlier := range unread {
		if earlier >= r.blockStart && r.replaces(&t, earlier) {
			r.program.Insts[earlier] = eu.Inst{}
			r.program.Spills--
			r.changed = true
		}
	}
	for unit := range unread {
		unread[unit] = at
	}
	r.held = slices.DeleteFunc(r.held, func(held transfer) bool { return held.sharesHome(&t) })
	r.held = append(r.held, t)
}

// replaces reports whether a store leaves nothing of an earlier one, none of which has been read.
func (r *reuser) replaces(t *transfer, earlier int32) bool {
	in := &r.program.Insts[earlier]
	if in.Op == eu.Nop {
		return false
	}
	old := transferOf(r.program, in)
	covers := !t.isMasked && t.home <= old.home && old.home+old.size <= t.home+t.size
	wasRead := slices.ContainsFunc(r.unreadAt(&old), func(store int32) bool { return store != earlier })
	return !wasRead && (covers || t.sameChannels(&old))
}

func (r *reuser) fill(in *eu.Inst, t transfer) {
	i := slices.IndexFunc(r.held, func(held transfer) bool { return held.sameChannels(&t) })
	if i < 0 || !r.held[i].isStore || !r.canCopy(&r.held[i], &t) {
		unread := r.unreadAt(&t)
		for unit := range unread {
			unread[unit] = flow.None
		}
	}
	if i < 0 || !r.canCopy(&r.held[i], &t) {
		r.overwrite(in)
		r.held = append(r.held, t)
		return
	}
	r.program.Fills--
	r.changed = true
	from := r.held[i].data
	if from.Offset == t.data.Offset {
		*in = eu.Inst{}
		return
	}
	r.overwrite(in)
	*in = eu.Inst{
		Op: eu.Mov, ExecSize: uint8(t.size / eu.DwordSize), Group: in.Group, NoMask: in.NoMask,
		Dst: t.data.As(eu.F), Written: t.size, Line: in.Line,
	}
	r.program.SetSources(in, from.As(eu.F))
}

// canCopy reports whether one move, or none, can do for a fill.
func (r *reuser) canCopy(held, fill *transfer) bool {
	const maxMoveRegs = 2
	size := int(fill.size)
	isApart := held.data.Offset == fill.data.Offset || !eu.Overlaps(held.data, size, fill.data, size)
	return isApart && fill.size <= r.program.BytesIn(maxMoveRegs)
}

// AddressTransfers gives each message of the allocator's to the load/store cache the thread's scratch surface.
func AddressTransfers(p *eu.Program) bool {
	const extendedDword, surfaceShift = 2, 4
	isUnaddressed := func(in *eu.Inst) bool { return isCachedTransfer(in) && in.Src[eu.SendDescriptor].File == eu.None }
	return p.Spills+p.Fills > 0 && p.Rewrite(isUnaddressed, func(b eu.Builder, _ int, in *eu.Inst) {
		surface := eu.Arch(eu.ARFAddress, eu.UD).Component(extendedDword)
		base := eu.G0(eu.UD).Component(eu.ScratchBaseDword).Converged()
		b.Unmasked(1).Emit(eu.And, surface, base, eu.ImmUD(eu.ScratchBaseMask))
		b.Unmasked(1).Emit(eu.Shr, surface, surface, eu.ImmUD(surfaceShift))
		b.Append(*in).Src[eu.SendDescriptor] = surface
	})
}
