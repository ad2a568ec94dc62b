package asm

import (
	"fmt"
	"strings"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// SpaceNames spells the kinds of resource that a message may address.
var SpaceNames = [...]string{
	eu.SpaceUniform: "ubo", eu.SpaceGroupCount: "num_workgroups", eu.SpaceStorage: "ssbo",
	eu.SpaceConstant: "constant", eu.SpaceImage: "image", eu.SpaceShared: "shared", eu.SpaceScratch: "scratch",
	eu.SpaceDescriptor: "descriptor", eu.SpaceGlobal: "global",
}

// sendName returns the opcode of a real send: render-target messages wait for
// earlier pixels (c), and some generations spell two payloads apart (s).
func (pr *printer) sendName(in *eu.Inst) string {
	name := "send"
	if in.Msg.Length2 > 0 && pr.program.Hardware.Sends.Payloads != platform.AlwaysSplit {
		name += "s"
	}
	if in.Msg.Kind == eu.RenderWrite || in.Msg.Kind == eu.RenderRead {
		name += "c"
	}
	return name
}

// GatheredName spells the payload whose registers the scalar register lists.
const GatheredName = "r[s0.0]"

func (pr *printer) wholeRegister(r eu.Reg) string {
	if r.File == eu.None {
		r = eu.Null(eu.UD)
	}
	return pr.place(r) + eu.UD.String()
}

// sendOperands prints whole registers, so no regions.
func (pr *printer) sendOperands(in *eu.Inst) []string {
	sources := pr.program.Sources(in)
	operands := []string{pr.wholeRegister(in.Dst)}
	switch payload := sources[eu.SendPayload]; {
	case payload.IsArch(eu.ARFScalar):
		operands = append(operands, GatheredName)
	case !in.Gathers():
		operands = append(operands, pr.wholeRegister(payload), pr.wholeRegister(sources[eu.SendPayload2]))
	}
	for _, r := range sources[eu.SendGathered:] {
		operands = append(operands, pr.wholeRegister(r))
	}
	switch descriptor := sources[eu.SendDescriptor]; descriptor.File {
	case eu.None:
	case eu.Imm:
		operands = append(operands, immediate(descriptor))
	default:
		operands = append(operands, pr.place(descriptor)+"<0>"+descriptor.Type.String())
	}
	return operands
}

// describe prints what a message's descriptor asks for.
func (pr *printer) describe(in *eu.Inst) string {
	m := &in.Msg
	if isCached := m.Unit.IsLSC() || m.Unit == eu.UnitURB; isCached && pr.program.Hardware.HasOnlyLSC() {
		return pr.describeCached(in)
	}
	var text strings.Builder
	say := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(&text, format+" ", args...)
		}
	}
	say(m.Unit != eu.UnitNone, "%s", m.Unit)
	say(true, "MsgDesc:")
	say(m.Kind == eu.Sample, "%s", m.Sample)
	say(m.Kind != eu.Sample, "%s", m.Kind)
	say(SpaceNames[m.Space] != "", "%s", SpaceNames[m.Space])
	say(true, "SIMD%d", in.ExecSize)
	say(m.Sparse, "sparse")
	say(m.PerSlot, "per-slot")
	say(m.Masked, "masked")
	say(m.Scattered, "scattered")
	say(m.Size != 0 && m.Size != eu.DwordSize, "d%d", 8*m.Size)
	say(m.WideAddress, "a64")
	say(m.Bindless, "bindless")
	say(m.Transposed, "transpose")
	say(m.DualSource, "DualSrc")
	say(m.Stencil, "Stencil")
	say(m.Last, "LastRT")
	numbered := m.Space != eu.SpaceNone && m.Space < eu.SpaceShared && !m.Bindless
	say(numbered || m.Unit == eu.UnitRender || m.Surface != 0, "Surface = %d", m.Surface)
	say(m.Kind == eu.Sample, "Sampler = %d", m.Sampler)
	say(m.Offset != 0 || m.Kind == eu.URBWrite || m.Kind == eu.URBRead, "offset %d", m.Offset)
	say(in.Op == eu.Send, "mlen %d ex_mlen %d", m.Length, m.Length2)
	say(true, "rlen %d", pr.program.RegsFor(int(in.Written)))
	return text.String()
}
