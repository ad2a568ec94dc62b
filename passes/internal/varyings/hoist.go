package varyings

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// InputsToTop lets cse leave one load of each component, which code motion needs.
var InputsToTop = pass.Optional("move_input_loads_to_top",
	"Reads all of a fragment shader's inputs in its first block.", inputsToTop)

func inputsToTop(c *pass.Context) (changed bool) {
	s := c.S
	if s.Stage != ir.Fragment || s.IsStraight() {
		return false
	}
	g := c.CFG()
	canRise, isWanted := make([]bool, s.NumValues()), make([]bool, s.NumValues())
	for v := range s.All() {
		canRise[v] = g.BlockOf[v] == 0 || isFreeToRise(s.Op(v))
		for _, src := range s.Srcs(v) {
			canRise[v] = canRise[v] && canRise[src.Value]
		}
	}
	for v := range s.Backward() {
		isWanted[v] = isWanted[v] || canRise[v] && s.Op(v).SlotMode() == ir.ModeIn
		for _, src := range s.Srcs(v) {
			isWanted[src.Value] = isWanted[src.Value] || isWanted[v]
		}
	}
	for v := range s.All() {
		if isWanted[v] && g.BlockOf[v] != 0 {
			s.Move(v, g.Blocks[0].Exit)
			changed = true
		}
	}
	return changed
}

func isFreeToRise(op ir.Op) bool {
	isArithmetic := op == ir.OpConst || op.Class() == ir.ClassALU && !op.Is(ir.Derivative)
	return isArithmetic || op.Has(ir.InterpMode) || op.SlotMode() == ir.ModeIn
}
