package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// Where the load/store cache serves the URB, a handle is a byte address. A message starts at any dword,
// and has no mask, so each run of adjacent values is a store of its own.
//
//	write .xzw to slot 2   =>  store x at handle+32; store z w at handle+40

const slotBytes = eu.SlotDwords * eu.DwordSize

func (at urbPlace) cacheRequest(b eu.Builder, kind eu.Kind) message.Request {
	offset := at.slot*slotBytes + at.dword*eu.DwordSize
	request := message.Request{Message: eu.Message{Kind: kind, Offset: int32(offset)}}
	address := at.handles
	if at.offsets.File != eu.None {
		bytes := at.offsetBytes(b).As(eu.D)
		address = b.Value(eu.Add, eu.D, b.Value(eu.Mov, eu.UD, address).As(eu.D), bytes)
	}
	request.Set(message.Address, address, 1)
	return request
}

// offsetBytes returns the offsets in bytes. Those of convergent ones are worked out once.
func (at urbPlace) offsetBytes(b eu.Builder) eu.Reg {
	switch {
	case at.offsets.File == eu.Imm:
		return eu.ImmUD(uint32(at.offsets.Bits()) * slotBytes << at.shift)
	case at.offsets.IsConvergent():
		return timesPowerOfTwo(b.Convergent(), at.offsets.Strided(0), slotBytes<<at.shift).Strided(0)
	}
	return timesPowerOfTwo(b, at.offsets, slotBytes<<at.shift)
}

// writeRuns stores the values that a mask has a bit for.
func (at urbPlace) writeRuns(b eu.Builder, mask uint32, values []eu.Reg) {
	for mask != 0 {
		first := bits.TrailingZeros32(mask)
		n := bits.TrailingZeros32(^(mask >> first))
		mask &^= (1<<n - 1) << first
		run := at
		run.dword += first
		run.write(b, unmasked, values[first:first+n]...)
	}
}

// plusDwords returns the place so many dwords on in each channel.
func (at urbPlace) plusDwords(b eu.Builder, dwords eu.Reg) urbPlace {
	at.handles = b.Value(eu.Add, eu.UD, at.handles, timesPowerOfTwo(b, dwords, eu.DwordSize))
	return at
}

// sharedPlace returns a group of channels' place in an entry of the whole workgroup.
func (s *selector) sharedPlace(b eu.Builder, at dwordPlace) urbPlace {
	place := urbPlace{
		handles: eu.G0(eu.UD).Component(eu.OutputAddressDword),
		dword:   at.dword % (maxMeshSlots * eu.SlotDwords),
	}
	if at.handle == eu.TaskHandleDword {
		place.handles = s.b.WholeReg().Value(eu.And, eu.UD, eu.G0(eu.UD).Component(at.handle), eu.ImmUD(eu.AddressMask))
	}
	if at.offsets.File == eu.None {
		return place
	}
	return place.plusDwords(b, at.offsets.FromChannel(b.Group))
}

// storeShared is storeDwords through the load/store cache.
func (s *selector) storeShared(at dwordPlace, values []eu.Reg) {
	s.eachMessage(func(b eu.Builder) {
		var data slotData
		for c, value := range values {
			if value.File != eu.None {
				data.set(c, value.FromChannel(b.Group))
			}
		}
		s.sharedPlace(b, at).writeRuns(b, data.mask, data.upToLast())
	})
}

// loadShared is loadDwords through the load/store cache.
func (s *selector) loadShared(dst eu.Reg, at dwordPlace, n int) {
	s.eachMessage(func(b eu.Builder) {
		response := b.Vector(dst.Type, n)
		s.sharedPlace(b, at).read(b, response, n)
		for c := range n {
			b.Mov(s.b.Nth(dst, c).FromChannel(b.Group), b.Nth(response, c))
		}
	})
}

// indexed returns the place with what an access adds to its slot at run time. Where addresses
// are in bytes, an offset that is shifted anyway is shifted once.
func (s *selector) indexed(at urbPlace, v ir.Value) urbPlace {
	const mostShift = 16 // beyond any entry
	offset := s.ir.SlotOffset(v)
	if offset == ir.None {
		return at
	}
	if s.Hardware.HasOnlyLSC() && s.ir.Op(offset) == ir.OpIShl {
		shift := s.ir.Srcs(offset)[1]
		if n, isKnown := s.constantIn(shift.Value, shift.Swizzle.At(0)); isKnown && n < mostShift {
			index := s.ir.Srcs(offset)[0]
			at.offsets, at.shift = s.b.Nth(s.whole(index.Value, ir.Uint), index.Swizzle.At(0)), int(n)
			return at
		}
	}
	at.offsets = s.copied(s.whole(offset, ir.Uint))
	return at
}
