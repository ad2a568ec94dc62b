package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

func (s *selector) memoryIntrinsic(v ir.Value) bool {
	if s.ir.Op(v).Is(ir.HasResult) && s.ir.Bits(v) == 1 {
		return false
	}
	switch s.ir.Op(v) {
	case ir.OpLoadUbo:
		s.loadUniform(v)
	case ir.OpLoadPushDataIntel:
		s.loadPushed(v)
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
	case ir.OpLoadSsboAddress:
		s.storageAddress(v)
	case ir.OpLoadGlobal:
		s.load(v, s.global(v, 0))
	case ir.OpStoreGlobal:
		s.store(v, s.global(v, 1))
	case ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap:
		s.atomic(v, eu.Atomic, s.global(v, 0).Request, 1)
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

// storage returns the access whose buffer is source i, and whose address the next.
func (s *selector) storage(v ir.Value, i int) access {
	s.require(s.Hardware.Threads.Compute, "storage buffers and atomic counters")
	return s.addressed(s.surface(eu.SpaceStorage, s.ir.Arg(v, i)), v, i+1)
}

func (s *selector) sharedMemory(v ir.Value, i int) access {
	return s.addressed(message.Request{Message: eu.Message{Space: eu.SpaceShared}}, v, i)
}

// global returns the access whose 64-bit address is source i.
func (s *selector) global(v ir.Value, i int) access {
	s.require(s.Hardware.Memory.AddressChannels > 0, "64-bit addresses")
	return s.addressed(message.Request{Message: eu.Message{Space: eu.SpaceGlobal, WideAddress: true}}, v, i)
}

// storageAddress reads where a buffer lies from its descriptor.
func (s *selector) storageAddress(v ir.Value) {
	s.require(s.Hardware.Memory.AddressChannels > 0, "64-bit addresses")
	s.load(v, s.descriptor(s.ir.Arg(v, 0), eu.AddressAt))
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
	if wanted&ir.MemoryOutput != 0 {
		memories |= message.Outputs
	}
	message.Fence(s.b, memories)
}
