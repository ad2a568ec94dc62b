package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Whatever is computed from a register that is no def is none either, so one phi would hide the rest of a shader
// from the passes over defs. A snapshot of that register is a def, and its readers can be defs again.
// legalize.LoadRegs turns the snapshots into moves, and most of those are coalesced.
//
//	mov v1 0F; if; mov v1 1F; endif; add v2 v1 v0   =>  ...; load_reg v9 v1; add v2 v9 v0

// snapshot is the last copy that was taken of a virtual register.
type snapshot struct {
	copy   eu.Reg
	reader int32 // the instruction that it stands before, or None once the register has changed
}

// insertSnapshots has each instruction that could write a def read snapshots of the registers that are none.
func (o *optimizer) insertSnapshots() bool {
	defs := o.definitions()
	blockOf := o.blocks().BlockOf
	o.snapshots = buffer.Filled(o.snapshots, len(o.VGRFSize), snapshot{reader: flow.None})
	changed := false
	o.Rewrite(eu.Any, func(b eu.Builder, at int, in *eu.Inst) {
		if in.Dst.File != eu.VGRF {
			return
		}
		if !defs.IsDef(&in.Dst) && o.couldDefine(in) && o.readSnapshots(b, in, int32(at), blockOf) {
			changed = true
		}
		o.snapshots[in.Dst.Nr].reader = flow.None
	})
	return changed
}

func (o *optimizer) couldDefine(in *eu.Inst) bool {
	const narrowest = 8
	switch in.Op {
	case eu.Undef, eu.MovIndirect, eu.Broadcast, eu.LoadReg:
		return false
	}
	for _, src := range o.Sources(in) {
		if src.File == eu.ARF && !src.IsNull() {
			return false
		}
	}
	return in.ExecSize >= narrowest && o.WritesWholeVGRF(in) && !in.UsesAccumulator()
}

// readSnapshots emits the snapshots that an instruction lacks, and then the instruction if there were any.
func (o *optimizer) readSnapshots(b eu.Builder, in *eu.Inst, at int32, blockOf []int32) (changed bool) {
	for i := range int(in.NumSrc) {
		src := &o.Sources(in)[i]
		if src.File != eu.VGRF || o.defs.IsDef(src) || !o.readsOwnChannels(in, i) {
			continue
		}
		t := src.Type.Raw()
		last := &o.snapshots[src.Nr]
		isRecent := last.reader != flow.None && blockOf[last.reader] == blockOf[at]
		if !isRecent || last.copy.Type != t || !sameChannels(&o.Insts[last.reader], in) {
			size := o.VGRFSize[src.Nr]
			*last = snapshot{copy: o.NewVGRF(int(size), t), reader: at}
			b.Emit(eu.LoadReg, last.copy, eu.VirtualReg(src.Nr, t)).Written = o.BytesIn(size)
		}
		src.Nr = last.copy.Nr
		changed = true
	}
	if len(*b.Out) > 0 {
		b.Append(*in)
	}
	return changed
}

// readsOwnChannels reports whether source i's register is a whole number of values as wide as the instruction, of
// which it reads whole ones. Only then does a copy under the instruction's mask have all that it needs.
func (o *optimizer) readsOwnChannels(in *eu.Inst, i int) bool {
	src := &o.Sources(in)[i]
	component := int32(src.Span(int(in.ExecSize)))
	counted := max(component, int32(in.ExecSize)*eu.DwordSize) // Mesa takes narrow values for dwords
	if !src.IsContiguous() || src.Width != 0 || o.BytesIn(o.VGRFSize[src.Nr])%counted != 0 {
		return false
	}
	isHeader := in.Op == eu.LoadPayload && i < int(in.Header)
	crossesChannels := isHeader || in.Op == eu.Send || in.Op == eu.Pln || in.Op == eu.PixelX || in.Op == eu.PixelY
	return in.NoMask && in.Op != eu.SelectEnabled || !crossesChannels && src.Offset%component == 0
}
