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
		m.accessBlock(memory)
		return nil
	}
	for c := range m.each() {
		address := m.value(0, c)
		switch {
		case m.Msg.DwordUnits:
			address *= eu.DwordSize
		case m.Msg.WideAddress:
			wide := uint64(m.body[2*c]) | uint64(m.body[2*c+1])<<dwordBits
			offset := wide - eu.ConstantAddress
			if offset >= uint64(memory.Size()) {
				return errors.New("its address lies outside the constant tables")
			}
			address = uint32(offset)
		}
		switch m.Msg.Kind {
		case eu.Load:
			values := loadDwords(memory, address)
			m.respond(c, values[:]...)
		case eu.Store:
			for n := range int(m.Msg.Components) {
				memory.Store(address+uint32(n*eu.DwordSize), m.value(1+n, c))
			}
		case eu.Atomic:
			old := memory.Load(address)
			memory.Store(address, m.atomicResult(old, 1, c))
			m.respond(c, old)
		}
	}
	return nil
}

func loadDwords(memory *machine.Buffer, address uint32) (values machine.Texel) {
	for n := range values {
		values[n] = memory.Load(address + uint32(n*eu.DwordSize))
	}
	return values
}

func (m *message) accessBlock(memory *machine.Buffer) {

	address := uint32(m.Msg.Offset)
	if len(m.header) > 0 {
		address += m.header[eu.BlockAddressDword] * eu.OwordSize
	} else if m.Msg.Transposed {
		address += m.body[0]
	}
	if m.Msg.Kind == eu.BlockLoad {
		for at := 0; at < int(m.Written); at += eu.DwordSize {
			m.regs.setDword(m.dst.base+at, memory.Load(address+uint32(at)))
		}
		return
	}
	for i, word := range m.body {
		if m.channels>>(i%int(m.ExecSize))&1 != 0 {
			memory.Store(address+uint32(i*eu.DwordSize), word)
		}
	}
}

// atomicResult returns what an atomic leaves in memory; its operands start at value first.
func (m *message) atomicResult(old uint32, first, c int) uint32 {
	switch {
	case m.Msg.Step != 0:
		return old + uint32(m.Msg.Step)
	case !m.Msg.Swap:
		return uint32(ir.ApplyAtomic(int32(m.Msg.Atomic), 32, uint64(old), uint64(m.value(first, c))))
	case old == m.value(first, c):
		return m.value(first+1, c)
	}
	return old
}

func (m *message) accessImage() {
	const maskDword = 7
	if len(m.header) > 0 {
		m.channels &= m.header[maskDword] >> (m.Group % eu.FieldWidth)
	}
	image := m.bindings.Image(m.surface)
	coords := int(m.Msg.Coords)
	for c := range m.each() {
		position := texelPosition(m.values(0, coords, c))
		texel := image.Fetch(position, 0)
		switch m.Msg.Kind {
		case eu.ImageLoad:
			m.respond(c, texel[:]...)
		case eu.ImageStore:
			image.Store(position, m.values(coords, int(m.Msg.Components), c))
		default:
			m.respond(c, texel[0])
			texel[0] = m.atomicResult(texel[0], coords, c)
			image.Store(position, texel)
		}
	}
}

func texelPosition(coordinates machine.Texel) [3]int32 {
	return [3]int32{int32(coordinates[0]), int32(coordinates[1]), int32(coordinates[2])}
}
