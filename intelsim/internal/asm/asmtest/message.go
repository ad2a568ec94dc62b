package asmtest

import (
	"strings"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
)

// unit takes the name of a message's unit from the end of its operands.
func (r *reader) unit(in *eu.Inst, operands string) string {
	for unit := eu.UnitSampler; unit <= eu.UnitTGM; unit++ {
		if rest, found := strings.CutSuffix(operands, " "+unit.String()+" "); found {
			in.Msg.Unit = unit
			return rest
		}
	}
	return operands
}

func (r *reader) message(in *eu.Inst, description string) {
	m := &in.Msg
	description += " "
	starts := func(name string) bool { return strings.HasPrefix(description, " "+name+" ") }
	has := func(word string) bool { return strings.Contains(description, " "+word+" ") }
	value := func(key string) int {
		_, rest, _ := strings.Cut(description, " "+key+" ")
		digits, _, _ := strings.Cut(rest, " ")
		return number(digits)
	}
	for kind := eu.RenderWrite; kind <= eu.EndThread; kind++ {
		if starts(kind.String()) {
			m.Kind = kind
		}
	}
	if m.Kind == eu.NoMessage {
		m.Kind, m.Space = eu.Sample, eu.SpaceTexture
		m.Sample = named(r, strings.Fields(description)[0], eu.SamplePlain, eu.SampleInfo)
	}
	for space, name := range asm.SpaceNames {
		if name != "" && has(name) {
			m.Space = eu.Space(space)
		}
	}
	m.Sparse = has("sparse")
	m.PerSlot = has("per-slot")
	m.Masked = has("masked")
	m.Scattered = has("scattered")
	m.Bindless = has("bindless")
	m.Transposed = has("transpose")
	m.DualSource = has("DualSrc")
	m.Last = has("LastRT")
	m.Surface = uint16(value("Surface ="))
	m.Sampler = uint8(value("Sampler ="))
	m.Offset = int32(value("offset"))
	m.Length, m.Length2 = uint8(value("mlen")), uint8(value("ex_mlen"))
	in.Written = int32(value("rlen") * r.program.RegSize())
}
