package execute

import (
	"errors"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// buffer returns the memory that the message addresses in bytes.
func (m *message) buffer() *machine.Buffer {
	switch m.Msg.Space {
	case eu.SpaceUniform:
		return m.bindings.UniformBuffer(m.surface)
	case eu.SpaceGroupCount:
		return m.groupCount
	case eu.SpaceShared:
		return m.shared
	case eu.SpaceConstant:
		return &machine.Buffer{Words: m.ConstantData}
	case eu.SpaceScratch:
		if m.Spill {
			return &m.scratch
		}
		// An index past a private array must not reach the spills.
		return &machine.Buffer{Words: m.scratch.Words[:m.PrivateSize/eu.DwordSize]}
	}
	return m.bindings.StorageBuffer(m.surface)
}

func (m *message) accessBuffer() error {
	hasScratchHeader := m.Msg.Space == eu.SpaceScratch && len(m.header) > 0
	if hasScratchHeader && m.header[eu.ScratchBaseDword]&eu.ScratchBaseMask != scratchBase {
		return errors.New("its header does not locate the thread's scratch memory")
	}
	memory := m.buffer()
	if m.Msg.Kind == eu.BlockLoad || m.Msg.Kind == eu.BlockStore {
		return m.accessBlock(memory)
	}
	for c := range m.each() {
		for n := range int(m.Msg.Components) {
			buffer, offset, err := m.locateValue(memory, c, n)
			if err != nil {
				return err
			}
			m.accessValue(buffer, offset, c, n)
		}
	}
	return nil
}

// quadword returns channel c of a 64-bit value, which takes the place of two from the n-th on.
func (m *message) quadword(n, c int) uint64 {
	return uint64(m.value(n, 2*c)) | uint64(m.value(n, 2*c+1))<<dwordBits
}

// locateValue returns where a channel's n-th value lies. Only a scattered message heeds the address's lowest bits.
func (m *message) locateValue(memory *machine.Buffer, c, n int) (*machine.Buffer, uint32, error) {
	address := uint64(m.value(0, c) + uint32(m.Msg.Offset))
	switch {
	case m.Msg.WideAddress:
		address = m.quadword(0, c)
	case m.Msg.DwordUnits:
		address *= eu.DwordSize
	}
	if !m.Msg.Scattered {
		address &^= uint64(min(m.Msg.Size, eu.DwordSize) - 1)
	}
	address += uint64(n * eu.DwordSize)
	return m.locate(memory, address)
}

// locate returns the memory that an address lies in, and the offset there.
func (m *message) locate(memory *machine.Buffer, address uint64) (*machine.Buffer, uint32, error) {
	switch {
	case m.Msg.Space == eu.SpaceGlobal:
		memory, offset := m.bindings.Resolve(address)
		return memory, offset, nil
	case m.Msg.Space == eu.SpaceDescriptor:
		return m.descriptorOf(uint32(address) / eu.DescriptorBytes), uint32(address) % eu.DescriptorBytes, nil
	case m.Msg.WideAddress:
		address -= m.ConstantAddress()
		if address >= uint64(memory.Size()) {
			return nil, 0, errors.New("its address lies outside the constant tables")
		}
	}
	return memory, uint32(address), nil
}

func (m *message) descriptorOf(unit uint32) *machine.Buffer {
	const samplerStateBytes = 32
	descriptor := machine.NewBuffer(eu.DescriptorBytes)
	descriptor.StoreBits(eu.SurfaceHandleAt, dwordBits, uint64(unit<<eu.HandleShift))
	descriptor.StoreBits(eu.SamplerHandleAt, dwordBits, uint64(unit*samplerStateBytes))
	descriptor.StoreBits(eu.AddressAt, 2*dwordBits, m.bindings.StorageAddress(unit))
	return descriptor
}

func (m *message) accessValue(memory *machine.Buffer, offset uint32, c, n int) {
	size := 8 * m.Msg.Size
	data := 1
	if m.Msg.WideAddress {
		data = 2
	}
	if m.Msg.Kind == eu.Store {
		memory.StoreBits(offset, size, uint64(m.value(data+n, c)))
		return
	}
	old := memory.LoadBits(offset, size)
	if m.Msg.Kind == eu.Atomic {
		memory.StoreBits(offset, size, m.atomicResult(old, data, c))
	}
	if size > dwordBits {
		m.respondWith(2*c, uint32(old))
		m.respondWith(2*c+1, uint32(old>>dwordBits))
	} else {
		m.respondWith(n*m.valueDwords()+c, uint32(old))
	}
}

// loadDwords reads as the sampler does, from any byte on.
func loadDwords(memory *machine.Buffer, address uint32) (values machine.Texel) {
	for n := range values {
		values[n] = uint32(memory.LoadBits(address+uint32(n*eu.DwordSize), dwordBits))
	}
	return values
}

func (m *message) blockAddress() uint64 {
	words := m.body
	if len(m.header) > 0 {
		words = m.header
	}
	offset := uint32(m.Msg.Offset)
	switch {
	case m.Msg.WideAddress:
		return uint64(words[0]) | uint64(words[1])<<dwordBits + uint64(m.Msg.Offset)
	case len(m.header) > 0 && m.Msg.Transposed:
		offset += words[eu.BlockAddressDword]
	case len(m.header) > 0:
		offset += words[eu.BlockAddressDword] * eu.OwordSize
	case m.Msg.Transposed:
		offset += words[0]
	}
	return uint64(offset)
}

func (m *message) accessBlock(memory *machine.Buffer) error {
	memory, address, err := m.locate(memory, m.blockAddress())
	if err != nil {
		return err
	}
	if m.Msg.Kind == eu.BlockLoad {
		for at := 0; at < int(m.Written); at += eu.DwordSize {
			m.regs.setDword(m.dst.base+at, memory.Load(address+uint32(at)))
		}
		return nil
	}
	for i, word := range m.body {
		if m.channels>>(i%int(m.ExecSize))&1 != 0 {
			memory.Store(address+uint32(i*eu.DwordSize), word)
		}
	}
	return nil
}

// atomicResult returns what an atomic leaves in memory; its operands start at value first.
func (m *message) atomicResult(old uint64, first, c int) uint64 {
	size := 8 * m.Msg.Size
	operand := func(n int) uint64 {
		if size > dwordBits {
			return m.quadword(first+2*n, c)
		}
		return uint64(m.value(first+n, c)) & ir.Mask(size)
	}
	switch {
	case m.Msg.Step != 0:
		return old + uint64(m.Msg.Step)
	case !m.Msg.Swap:
		return ir.ApplyAtomic(int32(m.Msg.Atomic), size, old, operand(0))
	case ir.Swaps(m.Msg.FloatSwap, size, old, operand(0)):
		return operand(1)
	}
	return old
}

func (m *message) accessImage() {
	const maskDword = 7
	if len(m.header) > 0 {
		m.channels &= m.header[maskDword] >> (m.Group % eu.FieldWidth)
	}
	coords := int(m.Msg.Coords)
	for c := range m.each() {
		position := texelPosition(m.values(0, coords, c))
		texel := m.bindings.LoadTexel(m.surface, position)
		switch m.Msg.Kind {
		case eu.ImageLoad:
			m.respond(c, texel[:]...)
		case eu.ImageStore:
			m.bindings.StoreTexel(m.surface, position, m.values(coords, int(m.Msg.Components), c))
		default:
			m.respond(c, texel[0])
			texel[0] = uint32(m.atomicResult(uint64(texel[0]), coords, c))
			m.bindings.StoreTexel(m.surface, position, texel)
		}
	}
}

func texelPosition(coordinates machine.Texel) [3]int32 {
	return [3]int32{int32(coordinates[0]), int32(coordinates[1]), int32(coordinates[2])}
}
