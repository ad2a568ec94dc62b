package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// A send reads a computed descriptor only from the address register. The instruction that puts it there can be an
// ordinary one, which is scheduled like any other. Otherwise it is added when the code is generated.
//
//	send v2 v1 (descriptor v0)   =>  or(1) a0 v0 lengths; send v2 v1 (descriptor a0)

// Where a descriptor, and an extended one, hold the lengths of a message. [Mesa]
const (
	payloadLengthBit  = 25
	responseLengthBit = 20
	payload2LengthBit = 6
	targetBit         = 12
)

// The dwords of a0 that hold them.
const (
	descriptorDword = 0
	extendedDword   = 1
)

// isExtended reports whether what a send computes belongs in its extended descriptor.
func isExtended(m *eu.Message) bool { return m.Unit.IsLSC() || m.Bindless }

// DescriptorLengths returns the constant part of a send's computed descriptor.
func DescriptorLengths(p *eu.Program, in *eu.Inst) uint32 {
	if isExtended(&in.Msg) {
		return uint32(in.Msg.Length2) << payload2LengthBit
	}
	return uint32(in.Msg.Length)<<payloadLengthBit | uint32(p.RegsFor(int(in.Written)))<<responseLengthBit
}

// TargetDescriptor returns the extended descriptor of a write whose target's index is in bits that the
// encoding lacks, and otherwise no operand.
func TargetDescriptor(p *eu.Program, m *eu.Message) eu.Reg {
	namesTarget := m.Kind == eu.RenderWrite && m.Surface > 0 && p.Hardware.Pixels.HeaderlessTargets
	if !namesTarget || p.Hardware.Sends.Payloads == platform.AlwaysSplit {
		return eu.Reg{}
	}
	return eu.ImmUD(uint32(m.Surface)<<targetBit | uint32(m.Length2)<<payload2LengthBit)
}

// LowerDescriptors adds the instructions that write the address register for each send.
func LowerDescriptors(p *eu.Program) bool {
	return p.Replace(eu.Send, func(b eu.Builder, _ int, in *eu.Inst) {
		one := b.Unmasked(1)
		computed := p.Sources(in)[eu.SendDescriptor]
		address := eu.Arch(eu.ARFAddress, eu.UD).FromChannel(extendedDword)
		lengths := DescriptorLengths(p, in)
		switch target := TargetDescriptor(p, &in.Msg); {
		case computed.File == eu.ARF:
			return
		case target.File != eu.None:
			one.Mov(address, target)
		case computed.File == eu.None:
			return
		case !isExtended(&in.Msg):
			address = eu.Arch(eu.ARFAddress, eu.UD).FromChannel(descriptorDword)
			one.Emit(eu.Or, address, computed, eu.ImmUD(lengths))
		case lengths == 0 || in.Msg.Space == eu.SpaceScratch || in.Msg.Bindless && p.Hardware.HasLSC():
			one.Mov(address, computed)
		default:
			one.Emit(eu.Or, address, computed, eu.ImmUD(lengths))
		}
		p.Sources(b.Append(*in))[eu.SendDescriptor] = address.Component(0)
	})
}
