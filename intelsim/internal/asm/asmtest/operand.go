package asmtest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
)

var (
	register = regexp.MustCompile(`^([-~])?(\(abs\))?([a-z]+)(\d*)(?:\+(\d+))?(?:\.(\d+))?(?:<(?:(\d+),(\d+),)?(\d+)>)?(?:\.([xyzw]{4}))?([A-Z]+)$`)
	literal  = regexp.MustCompile(`^(-?[0-9][0-9a-fx.+-]*)([A-Z]+)$`)
)

func (r *reader) operand(word string) (eu.Reg, eu.Swizzle) {
	if m := literal.FindStringSubmatch(word); m != nil {
		return r.immediate(m[1], named(r, m[2], eu.UD, eu.VF)), 0
	}
	m := register.FindStringSubmatch(word)
	if m == nil {
		if word != "_" {
			r.fail("bad operand %q", word)
		}
		return eu.Reg{}, 0
	}
	reg := r.place(m[3], number(m[4]), named(r, m[11], eu.UD, eu.VF))
	reg.Negate = m[1] != ""
	reg.Abs = m[2] != ""
	reg = reg.Plus(number(m[5])*r.program.RegSize() + number(m[6])*reg.Type.Size())
	if vstride, width, stride := number(m[7]), number(m[8]), number(m[9]); vstride != width*stride {
		reg = reg.Region(vstride, width, stride)
	} else if m[9] != "" {
		reg = reg.Strided(stride)
	}
	if m[10] == "" {
		return reg, 0
	}
	element := func(c int) int { return strings.IndexByte("xyzw", m[10][c]) }
	return reg, eu.MakeSwizzle(element(0), element(1), element(2), element(3))
}

func (r *reader) place(name string, nr int, t eu.Type) eu.Reg {
	arch := int32(slices.Index(asm.ArchNames[:], name))
	file := slices.Index(asm.FileNames[:], name)
	switch {
	case arch == eu.ARFFlag:
		return eu.Flag(2 * nr).As(t).Strided(1)
	case arch >= 0:
		return eu.Arch(arch, t).Plus(nr * r.program.RegSize())
	case file < 0:
		r.fail("unknown register file %q", name)
	case eu.File(file) != eu.VGRF:
		return r.program.PlusRegs(eu.Reg{File: eu.File(file), Type: t, Stride: 1}, nr)
	}
	return eu.Reg{File: eu.File(file), Type: t, Stride: 1, Nr: int32(nr)}
}

func (r *reader) immediate(digits string, t eu.Type) eu.Reg {
	if t == eu.F && !strings.HasPrefix(digits, "0x") {
		f, err := strconv.ParseFloat(digits, 32)
		if err != nil {
			r.fail("%v", err)
		}
		return eu.ImmF(float32(f))
	}
	n, err := strconv.ParseInt(digits, 0, 64)
	if err != nil {
		r.fail("%v", err)
	}
	return eu.ImmOf(t, uint64(n))
}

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
	m.Scattered = has("scattered")
	m.Transposed = has("transpose")
	m.DualSource = has("DualSrc")
	m.Last = has("LastRT")
	m.Surface = uint16(value("Surface ="))
	m.Sampler = uint8(value("Sampler ="))
	m.Offset = int32(value("offset"))
	m.Length, m.Length2 = uint8(value("mlen")), uint8(value("ex_mlen"))
	in.Written = int32(value("rlen") * r.program.RegSize())
}
