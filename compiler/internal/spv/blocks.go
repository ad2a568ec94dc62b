package spv

import (
	"slices"

	"nirlab/internal/spirv"
)

// block is a basic block of the module.
type block struct {
	label id
	code  []spirv.Instruction // without its label, its merge and its terminator
	merge *spirv.Instruction  // or nil
	end   *spirv.Instruction
	edges int // that lead to it
	// phis holds, by predecessor, the values that its phis take from there.
	phis map[id][]phiSource

	visited bool
	// exitOf is the open loop or switch that a branch to it leaves, continues or falls through in.
	exitOf *construct
}

type phiSource struct {
	phi   *spirv.Instruction
	value id
}

var terminators = []spirv.Op{
	"Branch", "BranchConditional", "Switch", "Return", "ReturnValue", "Kill", "TerminateInvocation", "Unreachable",
	"EmitMeshTasksEXT",
}

// isLineNote reports whether an instruction only says where the source is, as it may between any two others.
func isLineNote(in *spirv.Instruction) bool { return in.Op == "Line" || in.Op == "NoLine" }

// findBlocks splits a function's code, and returns its first block.
func (t *translator) findBlocks(code []spirv.Instruction) *block {
	var all []*block
	var open *block
	start := 0
	for i := range code {
		t.in = &code[i]
		t.noteLongResult()
		switch {
		case open == nil && t.in.Op == "Label":
			open = &block{label: t.word(0)}
			start = i + 1
			t.blocks[open.label] = open
			all = append(all, open)
		case open == nil:
			t.expect(isLineNote(t.in) || t.in.Op == "ExtInst" && t.isNonSemantic(), "an OpLabel")
		case t.in.Op == "Phi":
			t.recordPhi(open)
		case t.in.Op == "SelectionMerge" || t.in.Op == "LoopMerge":
			open.merge = t.in
			open.code = code[start:i]
		case slices.Contains(terminators, t.in.Op):
			open.end = t.in
			if open.merge == nil {
				open.code = code[start:i]
			}
			open = nil
		}
	}
	t.expect(open == nil && all != nil, "a function of whole blocks")
	for _, b := range all {
		t.in = b.end
		for _, at := range t.targetPositions() {
			t.block(at).edges++
		}
	}
	return all[0]
}

// targetPositions returns the positions of the labels in a terminator.
func (t *translator) targetPositions() (positions []int) {
	switch t.in.Op {
	case "Branch":
		return []int{0}
	case "BranchConditional":
		return []int{1, 2}
	case "Switch":
		for at := 1; t.has(at); at += 1 + t.literalWords() {
			positions = append(positions, at)
		}
	}
	return positions
}

func (t *translator) block(at int) *block {
	b := t.blocks[t.word(at)]
	if b == nil {
		t.damaged("%%%d is not a block of this function", t.word(at))
	}
	return b
}

func (t *translator) recordPhi(b *block) {
	if b.phis == nil {
		b.phis = map[id][]phiSource{}
	}
	for at := 2; t.has(at); at += 2 {
		from := t.word(at + 1)
		b.phis[from] = append(b.phis[from], phiSource{t.in, t.word(at)})
	}
}

// phiVariable returns the variable that stands for the current phi. Each edge stores to it.
func (t *translator) phiVariable() *pointer {
	name := t.word(1)
	if t.phiVariables[name] == nil {
		t.phiVariables[name] = t.temporary(t.nameOf(whole(name), "phi", name), t.typ(0))
	}
	return t.phiVariables[name]
}

func (t *translator) storePhis(from, to *block) {
	for _, source := range to.phis[from.label] {
		t.in = source.phi
		t.store(t.phiVariable(), t.asValue(t.lookUp(source.value)))
	}
	t.in = from.end
}
