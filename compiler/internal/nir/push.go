package nir

import "nirlab/internal/ir"

// A dump of 26.1 says what is pushed, but not where that came from. So the push data is taken for the default
// block, which is declared from loads of it. Then those become loads of the push data again.

// pushSizeKey starts a comment of our own, which says that the pushed uniforms are chosen.
const pushSizeKey = "push_size"

// pushLoad is a load of the default block, with the range that the dump gives it.
type pushLoad struct {
	load  ir.Value
	reach int32
}

func (r *reader) restorePushData() {
	s := r.s
	driverHasChosen := r.isToday() || r.property(pushSizeKey) != ""
	isAllPushData := len(r.resources.pushed) == len(r.resources.pushData)
	if !r.isLate || !driverHasChosen || !isAllPushData || s.Stage.HasWorkgroups() {
		return
	}
	s.Push.Chosen = true
	size := &s.Push.Ranges[0].Size
	*size = r.count(mostBufferBytes, pushSizeKey)
	for _, pushed := range r.resources.pushData {
		v := pushed.load
		if s.Op(v) != ir.OpLoadUbo {
			continue
		}
		base, isConstant := r.known(s.Arg(v, 1))
		if !isConstant || base < 0 || base >= mostBufferBytes {
			continue
		}
		b := s.Before(v)
		load := b.Intrinsic(ir.OpLoadPushDataIntel, s.Bits(v), s.Comps(v))
		s.At(load).Set(ir.Base, base)
		s.At(load).Set(ir.Range, pushed.reach)
		*size = max(*size, base+int32(s.Comps(v))*int32(s.Bits(v))/8)
		s.Replace(v, load)
	}
	r.removeUnused()
}
