package nir

import (
	"cmp"
	"strconv"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// The letters of components: the first for vectors of up to four, and the second for wider ones.
const (
	shortLetters = "xyzw"
	longLetters  = "abcdefghijklmnop"
)

func (r *reader) operand(text string) operand {
	o, ok := parseOperand(text)
	switch {
	case ok:
	case strings.HasPrefix(text, "r") && strings.Contains(text, "["):
		r.unsupported(text, "nirlab does not read arrays of registers")
	default:
		r.failAt(text, "expected a value such as %%1 or ssa_1, not %q", strings.TrimSpace(text))
	}
	return o
}

// value returns what an operand names. The type and the components are for a free value of a fragment.
func (r *reader) value(o operand, want ir.Scalar, comps int) ir.Value {
	if v, isDefined := r.values[o.name]; isDefined {
		return v
	}
	if reg := r.registers[o.name]; reg != nil {
		return r.loadRegister(reg)
	}
	if !r.isFragment {
		r.failAt(o.name, "%s is not defined before it is used", o.name)
	}
	return r.freeValue(o, want, comps)
}

// resultSize returns the size of what the statement defines, given that of a statement that does not say.
func (r *reader) resultSize(bits uint8, comps int) (uint8, int) {
	st := r.at
	if reg := r.registers[st.result.name]; reg != nil {
		return reg.bits, cmp.Or(len(st.result.swizzle), reg.comps)
	}
	return cmp.Or(st.bits, bits), cmp.Or(st.comps, comps)
}

// define gives a value the statement's name, or stores it in its register.
func (r *reader) define(v ir.Value) {
	st := r.at
	name := st.result.name
	if name == "" {
		r.failAt(st.op, "%s has a result, which needs a name", st.op)
	}
	if reg := r.registers[name]; reg != nil {
		r.storeRegister(reg, v, r.letters(st.result.swizzle), false)
		return
	}
	if _, isDefined := r.values[name]; isDefined && !r.isFragment {
		r.failAt(name, "%s is defined twice", name)
	}
	r.values[name] = v
	if r.isFragment {
		r.fragment.results = append(r.fragment.results, result{name, v})
	}
}

// letters returns the components that a swizzle or a mask names.
func (r *reader) letters(text string) (comps []int) {
	for _, letter := range text {
		comp := max(strings.IndexRune(shortLetters, letter), strings.IndexRune(longLetters, letter))
		if comp < 0 || len(text) > ir.MaxWidth {
			r.failAt(text, "%q is not a list of components, such as xyz", text)
		}
		comps = append(comps, comp)
	}
	return comps
}

// constant reads "(0x3f800000 = 1.000000)", or "(0x00000001, 0x00000002) = (1, 2)": the bits come first.
func (r *reader) constant() {
	list, _ := cutGroup(r.at.rest)
	words := items(list)
	bits, comps := r.resultSize(impliedBits(list), len(words))
	if len(words) != comps || !ir.IsWidth(comps) {
		r.failf("expected %d numbers in brackets, not %d", max(comps, 1), len(words))
	}
	r.define(r.constantOf(bits, words))
}

func impliedBits(constant string) uint8 {
	if strings.HasPrefix(constant, "true") || strings.HasPrefix(constant, "false") {
		return 1
	}
	return 32
}

func (r *reader) constantOf(bits uint8, words []string) ir.Value {
	values := make([]uint64, len(words))
	for c, word := range words {
		values[c] = r.literal(bits, strings.TrimSpace(word[:indexOrEnd(word, "=")]))
	}
	return r.b.Const(bits, values...)
}

func (r *reader) literal(bits uint8, word string) uint64 {
	n, ok := parseLiteral(bits, word)
	if !ok {
		r.failAt(word, "%q is no %d-bit constant", word, bits)
	}
	return n
}

func parseLiteral(bits uint8, word string) (uint64, bool) {
	switch word {
	case "true":
		return ir.Mask(bits), true
	case "false":
		return 0, true
	}
	if n, err := strconv.ParseUint(word, 0, int(bits)); err == nil {
		return n, true
	}
	if n, err := strconv.ParseInt(word, 0, int(bits)); err == nil {
		return uint64(n), true
	}
	x, err := strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 64)
	if err != nil || bits < 16 {
		return 0, false
	}
	return fp.Encode(bits, x), true
}

// number reads an integer that an index or a header gives, which is 0 if it is left out.
func (r *reader) number(text string) int32 {
	n, err := strconv.ParseInt(text, 0, 64)
	if text != "" && (err != nil || n != int64(int32(n)) && n != int64(uint32(n))) {
		r.failAt(text, "expected a 32-bit integer, not %q", text)
	}
	return int32(n)
}

// known returns the first component of a value, if that is a constant.
func (r *reader) known(v ir.Value) (int32, bool) {
	n, isConstant := r.s.ConstChan(r.s.Chase(ir.Chan(v, 0)), 0)
	return int32(n), isConstant
}

// plus adds a constant to an offset.
func (r *reader) plus(v ir.Value, n int32) ir.Value {
	if n == 0 {
		return v
	}
	if known, isConstant := r.known(v); isConstant {
		return r.b.Int(known + n)
	}
	return r.b.ALU(ir.OpIAdd, v, r.b.Int(n))
}

// vector gathers scalars.
func (r *reader) vector(srcs []ir.Src) ir.Value {
	if !ir.IsWidth(len(srcs)) {
		r.failf("a value cannot have %d components", len(srcs))
	}
	return r.b.Vec(srcs...)
}

// first returns the first components of a value, with zeros for those that it lacks.
func (r *reader) first(v ir.Value, comps int) ir.Value {
	if r.s.Comps(v) == comps {
		return v
	}
	srcs := r.s.Channels(v)
	for len(srcs) < comps {
		srcs = append(srcs, ir.Chan(r.b.Const(r.s.Bits(v), 0), 0))
	}
	return r.vector(srcs[:comps])
}

// pendingPhi waits for the end of its function, since its sources may come later.
type pendingPhi struct {
	phi ir.Value
	at  *statement
}

func (r *reader) phi() {
	bits, comps := r.resultSize(32, 1)
	if r.isFragment && !r.joinsQuotedBranches() {
		r.define(r.input(r.at.result.name, typeOf(ir.Float, bits), comps))
		return
	}
	if op := r.s.Op(r.blockStart); op != ir.OpLoop && op != ir.OpEndLoop && op != ir.OpEndIf {
		r.failAt("phi", "a phi must follow an if or a loop, or start a loop")
	}
	phi := r.b.Phi(r.blockStart, bits, comps)
	r.phis = append(r.phis, pendingPhi{phi, r.at})
	r.define(phi)
}

func (r *reader) resolvePhis() {
	if r.phis == nil {
		return
	}
	var g ir.CFG
	g.Compute(r.s)
	for _, pending := range r.phis {
		r.at = pending.at
		var srcs []ir.Src
		for _, item := range items(r.at.rest) {
			label, text, _ := strings.Cut(item, ":")
			marker, isBlock := r.blocks[label]
			if !isBlock {
				r.failAt(label, "there is no block %s", label)
			}
			o := r.operand(text)
			if r.registers[o.name] != nil {
				r.failAt(o.name, "a phi cannot read a register")
			}
			v := r.value(o, typeOf(ir.Float, r.s.Bits(pending.phi)), r.s.Comps(pending.phi))
			srcs = append(srcs, ir.From(g.Blocks[g.After(marker)].Exit, v))
		}
		r.s.SetSrcs(pending.phi, srcs...)
	}
}

// typeOf returns a kind at a size. Only booleans have one bit.
func typeOf(kind ir.Kind, bits uint8) ir.Scalar {
	switch {
	case bits == 1:
		return ir.Bool1
	case kind == ir.Bool, kind == ir.Float && bits < 16:
		return ir.Scalar{Kind: ir.Uint, Bits: bits}
	}
	return ir.Scalar{Kind: kind, Bits: bits}
}
