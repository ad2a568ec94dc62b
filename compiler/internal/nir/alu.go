package nir

import (
	"cmp"
	"strconv"
	"strings"

	"nirlab/internal/ir"
)

// otherNames gives ops that some release calls otherwise, or that only hint at a precision.
var otherNames = map[string]string{
	"fne": "fneu", "fmov": "mov", "imov": "mov", "b2b32": "mov", "amul": "imul",
	"f2fmp": "f2f16", "i2imp": "i2i16", "f2imp": "f2i16", "f2ump": "f2u16", "i2fmp": "i2f16", "u2fmp": "u2f16",
	"i2b": "i2b1", "f2b": "f2b1", "b2f": "b2f32", "b2i": "b2i32",
}

// withNarrowBooleans returns the op that does for booleans of one bit what another does for those of 32.
func withNarrowBooleans(name string) (narrow string, isWide bool) {
	switch name {
	case "flt32", "fge32", "feq32", "fneu32", "fne32", "ilt32", "ige32", "ieq32", "ine32", "ult32", "uge32",
		"i2b32", "f2b32":
		return strings.TrimSuffix(name, "32"), true
	}
	if rest, found := strings.CutPrefix(name, "b32"); found {
		return "b" + rest, true
	}
	return name, false
}

// aluOp reads a name such as "fadd!" or "iadd.nsw", and the flags that today's form has in a comment.
func (r *reader) aluOp() (op ir.Op, saturates bool) {
	st := r.at
	written, suffixes, _ := strings.Cut(strings.ReplaceAll(st.op, "!", ""), ".")
	name, _ := withNarrowBooleans(written)
	name = cmp.Or(otherNames[name], name)
	op, known := ir.OpNamed(name)
	if !known { // a conversion may have no size in its name
		op, known = ir.OpNamed(name + strconv.Itoa(int(st.bits)))
	}
	if !known || op.Class() != ir.ClassALU {
		r.unsupported(written, "nirlab has no ALU op %q", written)
	}
	_, preserved, _ := strings.Cut(st.remark, "preserve:")
	for flag, isSet := range map[ir.Flags]bool{
		ir.Exact:              strings.Contains(st.op, "!") || strings.Contains(st.remark, "exact"),
		ir.NoSignedWrap:       strings.Contains(suffixes, "nsw"),
		ir.NoUnsignedWrap:     strings.Contains(suffixes, "nuw"),
		ir.PreserveSignedZero: strings.Contains(preserved, "sz"),
		ir.PreserveInf:        strings.Contains(preserved, "inf"),
		ir.PreserveNaN:        strings.Contains(preserved, "nan"),
	} {
		if isSet {
			r.b.Flags |= flag
		}
	}
	return op, strings.Contains(suffixes, "sat")
}

func (r *reader) alu() {
	op, saturates := r.aluOp()
	info := op.Info()
	list := items(r.at.rest)
	r.requireSources(list, len(info.In))
	operands := make([]operand, len(list))
	for i, item := range list {
		operands[i] = r.operand(item)
	}
	bits, comps := r.resultSize(0, r.impliedComps(info, operands))
	if !ir.IsWidth(comps) || info.OutComps != 0 && comps != int(info.OutComps) {
		r.failAt(r.at.op, "%s cannot give %d components", op, comps)
	}
	size := r.operandBits(info, operands, bits)
	srcs := make([]ir.Src, len(operands))
	for i, o := range operands {
		want := typeOf(info.In[i].Kind, cmp.Or(info.In[i].Bits, size))
		if onlyMoves(op) && info.In[i].Bits == 0 {
			want = typeOf(ir.Float, size)
		}
		srcs[i] = r.source(o, want, cmp.Or(int(info.InComps[i]), comps))
	}
	if info.Out.Bits == 1 || bits == 0 {
		bits = info.ResultBits(size)
	}
	v := r.emitALU(op, bits, comps, srcs)
	if saturates {
		v = r.b.ALU(ir.OpFSat, v)
	}
	r.define(v)
}

// onlyMoves tells the ops whose data may be of any kind.
func onlyMoves(op ir.Op) bool { return op == ir.OpMov || op == ir.OpBcsel || op.IsVec() }

func (r *reader) requireSources(list []string, want int) {
	if len(list) != want {
		r.failAt(r.at.op, "%s takes %d sources, not %d", r.at.op, want, len(list))
	}
}

// impliedComps is for a statement without a size.
func (r *reader) impliedComps(info *ir.OpInfo, operands []operand) int {
	comps := 1
	for _, o := range operands {
		if v, isDefined := r.values[o.name]; isDefined && o.swizzle == "" {
			comps = max(comps, r.s.Comps(v))
		}
		comps = max(comps, len(o.swizzle))
	}
	return cmp.Or(int(info.OutComps), comps)
}

// operandBits returns the size of the unsized operands.
func (r *reader) operandBits(info *ir.OpInfo, operands []operand, resultBits uint8) uint8 {
	if info.Out.Bits == 0 && resultBits != 0 {
		return resultBits
	}
	for i, o := range operands {
		if v, isDefined := r.values[o.name]; isDefined && info.In[i].Bits == 0 {
			return r.s.Bits(v)
		}
	}
	return 32
}

// source returns what an ALU op reads in so many channels.
func (r *reader) source(o operand, want ir.Scalar, channels int) ir.Src {
	comps := r.letters(o.swizzle)
	v := r.modified(r.value(o, want, channels), o, want.Kind)
	src := ir.Whole(v)
	switch {
	case comps != nil && len(comps) != channels:
		r.failAt(o.name+"."+o.swizzle, "%s reads %d components of %s, not %d", r.at.op, channels, o.name, len(comps))
	case comps == nil && r.s.Comps(v) < channels:
		r.failAt(o.name, "%s reads %d components, and %s has %d", r.at.op, channels, o.name, r.s.Comps(v))
	}
	for channel, comp := range comps {
		if comp >= r.s.Comps(v) {
			r.failAt(o.name+"."+o.swizzle, "%s has only %d components", o.name, r.s.Comps(v))
		}
		src.Swizzle = src.Swizzle.With(channel, comp)
	}
	return src
}

// modified applies the modifiers that older releases put on sources.
func (r *reader) modified(v ir.Value, o operand, kind ir.Kind) ir.Value {
	abs, neg := ir.OpIAbs, ir.OpINeg
	if kind == ir.Float || r.at.op == "mov" || r.at.op == "fmov" {
		abs, neg = ir.OpFAbs, ir.OpFNeg
	}
	if o.absolute {
		v = r.b.ALU(abs, v)
	}
	if o.negated {
		v = r.b.ALU(neg, v)
	}
	return v
}

func (r *reader) emitALU(op ir.Op, bits uint8, comps int, srcs []ir.Src) ir.Value {
	s := r.s
	from := srcs[0]
	isRegister := r.registers[r.at.result.name] != nil
	if op == ir.OpMov && isRegister && s.IsWhole(from, comps) { // a copy that stands for a phi
		return from.Value
	}
	return r.b.Emit(op, bits, comps, srcs...)
}
