package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A store to an output need not copy anything, if it is sure to have run when the vertex is written. The writes
// then take each value from where it was computed.
//
//	store vec4(a, b, c, d) to the position   =>  at the end: load_payload v9 0 0 0 0 a b c d; URB write v9

// deferredOutputs has, by location, the scalars that were stored since the last vertex.
type deferredOutputs [ir.SlotCount][eu.SlotDwords]eu.Reg

// defersOutputs reports whether each store is in the block where its vertex is written.
func (s *Shader) defersOutputs() bool {
	makesVertices := s.ir.Stage == ir.Vertex || s.ir.Stage == ir.TessEval || s.ir.Stage == ir.Geometry
	if !makesVertices || !s.Release.Selection.Values.DeferredOutputs {
		return false
	}
	isPending := false
	var stored ir.SlotSet
	for v := range s.ir.All() {
		switch op := s.ir.Op(v); {
		case op == ir.OpStoreOutput:
			isPending = true
			stored.Add(s.ir.SlotsReached(v))
		case op == ir.OpEmitVertexWithCounter:
			if stored != s.uses.stored { // it counts on what was stored for an earlier vertex
				return false
			}
			isPending, stored = false, ir.SlotSet{}
		case isPending && op.Class() == ir.ClassMarker && op != ir.OpEndFunc:
			return false
		}
	}
	return true
}

func (s *selector) deferStore(v ir.Value) {
	in := s.ir.At(v)
	slot := s.deferred[in.Get(ir.Base)][in.Get(ir.Component):]
	if in.Get(ir.Base) == ir.SlotShadingRate {
		slot[0] = s.rateInHeader(v).As(eu.UD)
		return
	}
	for c := range s.ir.SrcComps(v, 0) {
		if in.Get(ir.WriteMask)>>c&1 != 0 {
			slot[c] = s.lastingSource(ir.Chan(s.ir.Arg(v, 0), c))
		}
	}
}

// lastingSource returns where a scalar is from now until the end of the block, or no operand if it is undefined.
func (s *selector) lastingSource(src ir.Src) eu.Reg {
	origin := s.ir.Chase(src)
	// A register that phis share may be written again. No phi follows the last block, though.
	block := s.cfg.BlockOf[s.current]
	isLast := int(block) == len(s.cfg.Blocks)-1
	isSettled := isLast && s.cfg.BlockOf[src.Value] == block
	switch {
	case s.ir.Op(origin.Value) == ir.OpUndef:
		return eu.Reg{}
	case s.webs.Of(origin.Value) == 0, isSettled && s.isReadInBlock(origin.Value):
		src = origin
	case s.webs.Of(src.Value) != 0 && !isLast:
		return s.b.Value(eu.Mov, eu.UD, s.scalar(src, ir.Uint))
	}
	return s.copied(s.scalar(src, ir.Uint))
}

// isReadInBlock reports whether an instruction of the current block reads v, so that its register still holds it.
func (s *selector) isReadInBlock(v ir.Value) bool {
	for use := range s.ir.Uses(v) {
		if user := s.ir.User(use); s.ir.Op(user) != ir.OpPhi && s.cfg.BlockOf[user] == s.cfg.BlockOf[s.current] {
			return true
		}
	}
	return false
}

// writeDeferred is writeVertex for such outputs. The header is always written.
func (s *selector) writeDeferred(start urbPlace) {
	slots := s.program.Outputs
	values := make([]eu.Reg, 0, slotsPerWrite*eu.SlotDwords)
	for i := 0; i < len(slots); i++ {
		at := start
		at.slot += i
		values = s.deferredValues(values[:0], i)
		if len(values) == 0 {
			continue
		}
		i++
		if i < len(slots) {
			values = s.deferredValues(values, i)
		}
		data := s.gatherSlots(values)
		at.handles = s.b.Value(eu.Mov, eu.UD, at.handles).As(eu.D)
		at.writeVector(s.b, unmasked, data.As(eu.D), len(values))
	}
	clear(s.deferred[:])
}

// deferredValues appends the four values of a slot, or nothing if none of them is defined.
func (s *selector) deferredValues(values []eu.Reg, slot int) []eu.Reg {
	if slot == 0 {
		return s.headerValues(values)
	}
	if location := s.program.Outputs[slot]; location >= 0 && s.deferred[location] != [eu.SlotDwords]eu.Reg{} {
		return append(values, s.deferred[location][:]...)
	}
	return values
}

func (s *selector) headerValues(values []eu.Reg) []eu.Reg {
	for _, location := range eu.HeaderLocations {
		value := s.deferred[location][0]
		if value.File == eu.None {
			usual := uint32(0)
			if location == ir.SlotShadingRate && s.Hardware.Threads.ShadingRate {
				usual = eu.RateInHeader(0)
			}
			value = s.copied(s.constantRegister(eu.ImmD(int32(usual)))).As(eu.UD)
		}
		values = append(values, value)
	}
	return values
}

// gatherSlots returns the values side by side. Each that is undefined comes from a register of its own.
func (s *selector) gatherSlots(values []eu.Reg) eu.Reg {
	for i := range values {
		if values[i].File == eu.None {
			values[i] = s.b.Temp(eu.UD)
		}
	}
	b := s.b
	data := b.Vector(eu.UD, len(values))
	if !slices.ContainsFunc(values, func(r eu.Reg) bool { return !r.IsConvergent() }) {
		b, data = b.Convergent(), data.Converged()
	}
	b.LoadPayload(data, 0, values...)
	return data
}
