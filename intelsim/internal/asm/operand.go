package asm

import (
	"fmt"
	"math"
	"strconv"

	"nirlab/intelsim/internal/eu"
)

// ArchNames spells the architecture registers, without their numbers.
var ArchNames = [...]string{
	eu.ARFNull: "null", eu.ARFAddress: "a", eu.ARFAccumulator: "acc", eu.ARFFlag: "f",
	eu.ARFChannelMask: "mask", eu.ARFState: "sr", eu.ARFControl: "cr", eu.ARFScalar: "s", eu.ARFNotification: "n",
}

// FileNames spells the other register files.
var FileNames = [...]string{eu.VGRF: "v", eu.GRF: "g", eu.MRF: "m", eu.Uniform: "u", eu.Attr: "attr"}

// place names a register, and the element in it if that is not the first.
func (pr *printer) place(r eu.Reg) string {
	var name string
	perRegister := int32(pr.program.RegSize())
	switch {
	case r.IsNull():
		return ArchNames[r.Nr]
	case r.IsIndirect() && r.Start() == 0:
		return "g[a0]"
	case r.IsIndirect():
		return fmt.Sprintf("g[a0 %d]", r.Start())
	case r.IsArch(eu.ARFFlag):
		perRegister = eu.FlagSize
		name = fmt.Sprintf("f%d", r.Offset/perRegister)
	case r.File == eu.ARF:
		name = fmt.Sprintf("%s%d", ArchNames[r.Nr], r.Offset/perRegister)
	case r.File == eu.VGRF:
		name = virtualName(r, r.Offset/perRegister)
	default:
		name = fmt.Sprintf("%s%d", FileNames[r.File], r.Nr+r.Offset/perRegister)
	}
	if element := int(r.Offset%perRegister) / r.Type.Size(); element != 0 {
		name += "." + strconv.Itoa(element)
	}
	return name
}

// ConvergentName stands in place of "v" for a virtual register that holds a convergent value.
const ConvergentName = "s"

func virtualName(r eu.Reg, register int32) string {
	name := FileNames[eu.VGRF]
	if r.IsConvergent() {
		name = ConvergentName
	}
	if register == 0 {
		return fmt.Sprintf("%s%d", name, r.Nr)
	}
	return fmt.Sprintf("%s%d+%d", name, r.Nr, register)
}

func (pr *printer) destination(r eu.Reg) string {
	if r.File == eu.None {
		return absent
	}
	return fmt.Sprintf("%s<%d>%s", pr.place(r), max(r.Stride, 1), r.Type)
}

// absent stands for an operand that is left out.
const absent = "_"

// source prints source i. A register that has no place yet shows only its stride.
func (pr *printer) source(in *eu.Inst, i int) string {
	r := pr.program.Sources(in)[i]
	var region string
	switch {
	case r.File == eu.None:
		return absent
	case r.File == eu.Imm:
		return modifiers(in, r) + immediate(r)
	case r.IsIndirect() && !r.IsScalar():
		region = "<VxH,1,0>"
	case r.Width == 0 && (r.File == eu.VGRF || r.File == eu.Uniform || r.File == eu.Attr):
		region = fmt.Sprintf("<%d>", r.Stride)
	case pr.program.IsAlign16(in) && !r.IsScalar():
		region = "<4,4,1>"
	default:
		hw := pr.program.HardwareRegion(in, r)
		region = fmt.Sprintf("<%d,%d,%d>", hw.VStride, hw.Width, hw.Stride)
	}
	if i < len(in.Swizzle) {
		region += swizzle(in.Swizzle[i])
	}
	return modifiers(in, r) + pr.place(r) + region + r.Type.String()
}

func modifiers(in *eu.Inst, r eu.Reg) string {
	text := ""
	switch {
	case r.Negate && in.Op.Is(eu.Logic):
		text = "~"
	case r.Negate:
		text = "-"
	}
	if r.Abs {
		text += "(abs)"
	}
	return text
}

func swizzle(s eu.Swizzle) string {
	if s == 0 {
		return ""
	}
	text := "."
	for c := range 4 {
		text += string("xyzw"[s.Element(c)])
	}
	return text
}

func immediate(r eu.Reg) string {
	switch r.Type {
	case eu.D, eu.W, eu.B:
		return fmt.Sprintf("%d%s", r.Int(), r.Type)
	case eu.F:
		return fmt.Sprintf("%#xF  /* %sF */", r.Bits(), shortFloat(r.Float()))
	case eu.DF:
		value := strconv.FormatFloat(math.Float64frombits(r.Bits()), 'g', 6, 64)
		return fmt.Sprintf("0x%016xDF  /* %sDF */", r.Bits(), value)
	case eu.Q, eu.UQ:
		return fmt.Sprintf("0x%016x%s", r.Bits(), r.Type)
	case eu.UW, eu.UB, eu.HF:
		return fmt.Sprintf("0x%04x%s", r.Bits(), r.Type)
	}
	return fmt.Sprintf("0x%08x%s", r.Bits(), r.Type)
}

func shortFloat(f float32) string { return strconv.FormatFloat(float64(f), 'g', 6, 32) }
