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
	register = regexp.MustCompile(`^(?P<negate>[-~])?(?P<abs>\(abs\))?` +
		`(?P<file>[a-z]+)(?P<nr>\d*)(?:\+(?P<reg>\d+))?(?:\.(?P<element>\d+))?` +
		`(?:<(?:(?P<vstride>\d+),(?P<width>\d+),)?(?P<stride>\d+)>)?` +
		`(?:\.(?P<swizzle>[xyzw]{4}))?(?P<type>[A-Z]+)$`)
	literal = regexp.MustCompile(`^(?P<digits>-?[0-9][0-9a-fx.+-]*)(?P<type>[A-Z]+)$`)
)

// match returns the named parts of a text, or nil if the pattern does not match.
func match(pattern *regexp.Regexp, text string) map[string]string {
	found := pattern.FindStringSubmatch(text)
	if found == nil {
		return nil
	}
	parts := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		parts[name] = found[i]
	}
	return parts
}

func (r *reader) operand(word string) (eu.Reg, eu.Swizzle) {
	if m := match(literal, word); m != nil {
		return r.immediate(m["digits"], named(r, m["type"], eu.UD, eu.VF)), 0
	}
	if rest, isIndirect := strings.CutPrefix(word, "g[a0]"); isIndirect { // which may reach any register
		reg, _ := r.operand("g0" + rest)
		reg.Mode = eu.Indirect
		return reg.Reaching(0, int(r.program.BytesIn(r.program.RegCount()))), 0
	}
	if word == asm.GatheredName {
		return eu.Arch(eu.ARFScalar, eu.UD).Component(0), 0
	}
	m := match(register, word)
	if m == nil {
		if word != "_" {
			r.fail("bad operand %q", word)
		}
		return eu.Reg{}, 0
	}
	reg := r.place(m["file"], number(m["nr"]), named(r, m["type"], eu.UD, eu.VF))
	reg.Negate = m["negate"] != ""
	reg.Abs = m["abs"] != ""
	reg = reg.Plus(number(m["reg"])*r.program.RegSize() + number(m["element"])*reg.Type.Size())
	vstride := number(m["vstride"])
	width := number(m["width"])
	stride := number(m["stride"])
	if vstride != width*stride {
		reg = reg.Region(vstride, width, stride)
	} else if m["stride"] != "" {
		reg = reg.Strided(stride)
	}
	if m["swizzle"] == "" {
		return reg, 0
	}
	element := func(c int) int { return strings.IndexByte("xyzw", m["swizzle"][c]) }
	return reg, eu.MakeSwizzle(element(0), element(1), element(2), element(3))
}

func (r *reader) place(name string, nr int, t eu.Type) eu.Reg {
	arch := int32(slices.Index(asm.ArchNames[:], name))
	file := slices.Index(asm.FileNames[:], name)
	// The two share a letter, and never a program.
	isScalarRegister := nr == 0 && t == eu.UQ && r.program.Hardware.Sends.Gathers
	switch {
	case arch == eu.ARFFlag:
		return eu.Flag(2 * nr).As(t).Strided(1)
	case name == asm.ConvergentName && !isScalarRegister:
		return eu.VirtualReg(int32(nr), t).Converged()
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
	if bits, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return eu.ImmOf(t, bits)
	}
	n, err := strconv.ParseInt(digits, 0, 64)
	if err != nil {
		r.fail("%v", err)
	}
	return eu.ImmOf(t, uint64(n))
}
