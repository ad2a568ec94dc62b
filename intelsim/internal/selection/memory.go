package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

func (s *selector) memoryIntrinsic(v ir.Value) bool {
	if s.ir.Op(v).Is(ir.HasResult) && s.ir.Bits(v) != 32 {
		return false
	}
	switch s.ir.Op(v) {
	case ir.OpLoadUbo:
		s.loadUniform(v)
	case ir.OpLoadConstant:
		s.loadConstant(v)
	case ir.OpLoadSsbo:
		s.load(v, s.storage(v, 0))
	case ir.OpStoreSsbo:
		s.store(v, s.storage(v, 1))
	case ir.OpSsboAtomic, ir.OpSsboAtomicSwap:
		s.atomic(v, eu.Atomic, s.storage(v, 0).Request, 2)
	case ir.OpGetSsboSize:
		s.storageSize(v)
	case ir.OpLoadShared:
		s.load(v, s.sharedMemory(v, 0))
	case ir.OpStoreShared:
		s.store(v, s.sharedMemory(v, 1))
	case ir.OpSharedAtomic, ir.OpSharedAtomicSwap:
		s.atomic(v, eu.Atomic, s.sharedMemory(v, 0).Request, 1)
	case ir.OpLoadScratch:
		s.loadScratch(v)
	case ir.OpStoreScratch:
		s.storeScratch(v)
	case ir.OpMemoryBarrier:
		s.fence(v)
	default:
		return s.imageIntrinsic(v)
	}
	return true
}

// surface returns a request to the resource that a value numbers.
func (s *selector) surface(space eu.Space, unit ir.Value) message.Request {
	request := message.Request{Message: eu.Message{Space: space}}
	if number, ok := s.constantIn(unit, 0); ok {
		request.Surface = uint16(number)
	} else {
		request.Set(message.Surface, s.uniformize(s.whole(unit, ir.Uint)), 1)
	}
	return request
}

// access is a request for dwords at an address.
type access struct {
	message.Request
	address eu.Reg
}

// addressed adds the address in source i, plus the instruction's base.
func (s *selector) addressed(request message.Request, v ir.Value, i int) access {
	a := access{request, s.offsetBy(s.arg(v, i, ir.Uint), s.ir.At(v).Get(ir.Base))}
	a.Size = eu.DwordSize
	a.Set(message.Address, a.address, 1)
	return a
}

func (s *selector) offsetBy(address eu.Reg, bytes int32) eu.Reg {
	if bytes == 0 {
		return address
	}
	return s.b.Value(eu.Add, eu.UD, address.As(eu.D), eu.ImmD(bytes))
}

// storage returns the access whose buffer is source i, and whose address the next.
func (s *selector) storage(v ir.Value, i int) access {
	s.require(s.Hardware.Threads.Compute, "storage buffers and atomic counters")
	return s.addressed(s.surface(eu.SpaceStorage, s.ir.Arg(v, i)), v, i+1)
}

func (s *selector) sharedMemory(v ir.Value, i int) access {
	return s.addressed(message.Request{Message: eu.Message{Space: eu.SpaceShared}}, v, i)
}

func (s *selector) load(v ir.Value, a access) {
	a.Kind = eu.Load
	a.Components = uint8(s.ir.Comps(v))
	a.Emit(s.b, s.dest(v, ir.Uint), s.ir.Comps(v))
}

// store sends each run of adjacent components in the write mask.
func (s *selector) store(v ir.Value, a access) {
	data := s.arg(v, 0, ir.Uint)
	if data.Type != eu.UD {
		s.unlowered(v)
	}
	a.Kind = eu.Store
	for mask := uint(s.ir.At(v).Get(ir.WriteMask)); mask != 0; {
		first := bits.TrailingZeros(mask)
		n := bits.TrailingZeros(^(mask >> first))
		mask &^= (1<<n - 1) << first
		a.Components = uint8(n)
		a.Set(message.Address, s.offsetBy(a.address, int32(first)*eu.DwordSize), 1)
		a.Set(message.Data, s.b.Nth(data, first), n)
		a.Emit(s.b, eu.Reg{}, 0)
	}
}

// storageSize asks the sampler. A surface's size is whole dwords, so the driver
// rounds it up and keeps the padding in the two low bits. [Mesa]
func (s *selector) storageSize(v ir.Value) {
	const padding = eu.DwordSize - 1
	s.require(s.Hardware.Threads.Compute, "storage buffers")
	size := s.querySize(s.surface(eu.SpaceStorage, s.ir.Arg(v, 0)))
	whole := s.b.WholeReg()
	padded := whole.Value(eu.And, eu.UD, size, eu.ImmUD(padding))
	rounded := whole.Value(eu.And, eu.UD, size, eu.ImmUD(^uint32(padding)))
	dst := s.dest(v, ir.Uint)
	exact := whole.Value(eu.Add, eu.UD, rounded, padded.Neg())
	s.b.Mov(dst, exact.Component(0))
}

// querySize returns four registers that each hold one size of a surface.
func (s *selector) querySize(request message.Request) eu.Reg {
	whole := s.b.WholeReg()
	request.Kind = eu.Sample
	request.Sample = eu.ResInfo
	request.Components = ir.MaxComps
	request.Set(message.Lod, eu.ImmUD(0), 1)
	sizes := whole.Vector(eu.UD, ir.MaxComps)
	request.Emit(whole, sizes, ir.MaxComps)
	return sizes
}

func (s *selector) fence(v ir.Value) {
	s.require(s.Hardware.Threads.Compute, "memory barriers")
	wanted := s.ir.At(v).Get(ir.Memory)
	var memories message.Memories
	if wanted&ir.MemoryBuffer != 0 {
		memories |= message.Buffers
	}
	if wanted&ir.MemoryImage != 0 {
		memories |= message.Images
	}
	if wanted&ir.MemoryShared != 0 && s.ir.SharedSize > 0 && !s.isOneThread() {
		memories |= message.Shared
	}
	message.Fence(s.b, memories)
}
