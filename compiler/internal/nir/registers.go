package nir

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
)

// The final form is out of SSA, and the IR never is. A read of a register is a placeholder until the blocks
// are known. Then it finds the last write, and makes a phi where paths meet on its way back.
//
//	if c { r1 = mov a } else { r1 = mov b }; use r1    =>    if c { } else { }; %1 = phi a, b; use %1

type register struct {
	bits  uint8
	comps int
}

// registerAccess is a read or a write. They are listed in program order.
type registerAccess struct {
	register *register
	block    ir.Value // the marker before it
	value    ir.Value // the placeholder, or what is written
	isWrite  bool
}

// declareOldRegister reads "decl_reg vec1 32 r0".
func (r *reader) declareOldRegister() {
	r.at.cutResult(r.at.rest)
	r.declareRegister(r.at.bits, r.at.comps)
}

func (r *reader) declareRegister(bits uint8, comps int) {
	if r.at.result.name == "" {
		r.unsupported("", "nirlab does not read arrays of registers")
	}
	if bits == 0 || !ir.IsWidth(comps) {
		r.failf("a register needs a size, such as 32 bits and 1 component")
	}
	r.registers[r.at.result.name] = &register{bits, comps}
}

// registerIntrinsic reads the intrinsics that stand for registers today.
func (r *reader) registerIntrinsic(sources []string, named indices) {
	if r.at.op == "decl_reg" {
		if r.number(named.get("num_array_elems")) != 0 {
			r.unsupported("num_array_elems", "nirlab does not read arrays of registers")
		}
		bits, _, _ := nirdump.Size(named.get("bit_size"))
		r.declareRegister(bits, int(r.number(named.get("num_components"))))
		return
	}
	if r.at.op == "load_reg" {
		r.requireSources(sources, 1)
		o := r.operand(sources[0])
		o.absolute = named.get("legacy_fabs") == "1"
		o.negated = named.get("legacy_fneg") == "1"
		bits, comps := r.resultSize(32, 1)
		r.define(r.modified(r.value(o, typeOf(ir.Float, bits), comps), o, ir.Float))
		return
	}
	r.requireSources(sources, 2)
	v := r.value(r.operand(sources[0]), ir.Float32, 1)
	name := r.operand(sources[1]).name
	if named.get("legacy_fsat") == "1" {
		v = r.b.ALU(ir.OpFSat, v)
	}
	switch reg := r.registers[name]; {
	case reg != nil:
		r.storeRegister(reg, v, r.letters(named.get("wrmask")), true)
	case r.isFragment:
		r.values[name] = v
	default:
		r.failAt(name, "%s is no register", name)
	}
}

func (r *reader) loadRegister(reg *register) ir.Value {
	placeholder := r.b.Undef(reg.bits, reg.comps)
	r.accesses = append(r.accesses, registerAccess{register: reg, block: r.blockStart, value: placeholder})
	return placeholder
}

// storeRegister writes some components, or all for no mask. The value has only those, unless it isWhole.
func (r *reader) storeRegister(reg *register, v ir.Value, mask []int, isWhole bool) {
	want := cmp.Or(len(mask), reg.comps)
	if isWhole {
		want = reg.comps
	}
	if r.s.Comps(v) != want || slices.ContainsFunc(mask, func(c int) bool { return c >= reg.comps }) {
		r.failf("the value does not fit its register, which has %d components", reg.comps)
	}
	if mask != nil && len(mask) != reg.comps {
		srcs := r.s.Channels(r.loadRegister(reg))
		for i, c := range mask {
			if isWhole {
				i = c
			}
			srcs[c] = ir.Chan(v, i)
		}
		v = r.vector(srcs)
	}
	r.accesses = append(r.accesses, registerAccess{register: reg, block: r.blockStart, value: v, isWrite: true})
}

// registerInBlock keys what a register holds at the start or the end of a block.
type registerInBlock struct {
	register *register
	block    ir.BlockID
}

type renamer struct {
	s              *ir.Shader
	g              ir.CFG
	atStart, atEnd map[registerInBlock]ir.Value
	unfilled       []registerInBlock // have a phi without sources
}

func (r *reader) resolveRegisters() {
	if r.accesses == nil {
		return
	}
	n := renamer{s: r.s, atStart: map[registerInBlock]ir.Value{}, atEnd: map[registerInBlock]ir.Value{}}
	n.g.Compute(r.s)
	// A placeholder may itself be written to a register, so each first becomes a copy.
	sources := make([]ir.Value, len(r.accesses))
	for i, access := range r.accesses {
		here := registerInBlock{access.register, n.g.After(access.block)}
		if access.isWrite {
			n.atEnd[here] = access.value
		} else {
			sources[i] = n.atEnd[here]
		}
	}
	for i, access := range r.accesses {
		if !access.isWrite && sources[i] == ir.None {
			sources[i] = n.arriving(registerInBlock{access.register, n.g.After(access.block)})
		}
	}
	n.fillPhis()
	for i, access := range r.accesses {
		if !access.isWrite {
			r.s.Rewrite(access.value, ir.OpMov, ir.Whole(sources[i]))
		}
	}
	for _, access := range r.accesses {
		if !access.isWrite {
			r.s.Replace(access.value, r.s.Arg(access.value, 0))
		}
	}
}

// arriving returns what a register holds at the start of a block.
func (n *renamer) arriving(at registerInBlock) ir.Value {
	var passed []registerInBlock
	v := n.atStart[at]
	for v == ir.None {
		passed = append(passed, at)
		reg := at.register
		start := n.g.Blocks[at.block].Start
		preds := n.g.Preds(at.block)
		b := n.s.After(start)
		switch {
		case len(preds) == 0 || !n.g.Blocks[at.block].Reachable:
			v = b.Undef(reg.bits, reg.comps)
		case len(preds) == 1:
			at.block = preds[0]
			v = cmp.Or(n.atEnd[at], n.atStart[at])
		default:
			b.Cursor = n.s.Next(start)
			v = b.Emit(ir.OpPhi, reg.bits, reg.comps)
			n.unfilled = append(n.unfilled, at)
		}
	}
	for _, block := range passed {
		n.atStart[block] = v
	}
	limits.Enforce(len(n.atStart), limits.ValuesMade, "blocks that registers are live in")
	return v
}

func (n *renamer) fillPhis() {
	for len(n.unfilled) > 0 {
		at := n.unfilled[0]
		n.unfilled = n.unfilled[1:]
		var srcs []ir.Src
		for _, pred := range n.g.Preds(at.block) {
			before := registerInBlock{at.register, pred}
			v := n.atEnd[before]
			if v == ir.None {
				v = n.arriving(before)
			}
			srcs = append(srcs, ir.From(n.g.Blocks[pred].Exit, v))
		}
		n.s.SetSrcs(n.atStart[at], srcs...)
	}
}

// removeTrivialPhis removes those that have one source besides themselves, as the last passes of 22.3 would.
// Those in today's SSA form close a loop's values, and stay.
func (r *reader) removeTrivialPhis() {
	s := r.s
	if r.accesses == nil && !strings.Contains(r.dump.Text, "ssa_") {
		return
	}
	var work []ir.Value
	for v := range s.Backward() {
		work = append(work, v)
	}
	for len(work) > 0 {
		phi := work[len(work)-1]
		work = work[:len(work)-1]
		if only := onlySource(s, phi); only != ir.None {
			for use := range s.Uses(phi) {
				work = append(work, s.User(use))
			}
			s.Replace(phi, only)
		}
	}
}

func onlySource(s *ir.Shader, phi ir.Value) (only ir.Value) {
	if s.Op(phi) != ir.OpPhi {
		return ir.None
	}
	for _, src := range s.Srcs(phi) {
		if src.Value == phi || src.Value == only {
			continue
		}
		if only != ir.None || s.Comps(src.Value) != s.Comps(phi) {
			return ir.None
		}
		only = src.Value
	}
	return only
}
