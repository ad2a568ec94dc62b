package varyings

import (
	"slices"

	"nirlab/internal/divergence"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

var codeMotion = switches.Toggle("varyings.motion", true,
	"Moves arithmetic on inputs into the stage that writes them, where that gives the same but for rounding.")

// OptimizeValues is the part of Optimize that replaces a fragment shader's loads, so that a pipeline can tidy
// that stage before the rest looks at it.
var OptimizeValues = optimizeInputsOf(ir.Fragment, simplifyValues, ir.Fragment)

// Optimize returns the pass that works on one stage's inputs, and on the outputs of the stage before it.
func Optimize(consumer ir.Stage) *pass.Pass {
	isLater := func(stage ir.Stage) bool { return stage >= consumer }
	stages := append(slices.DeleteFunc(slices.Clone(producers), isLater), consumer)
	return optimizeInputsOf(consumer, optimizeInterface, stages...)
}

func optimizeInputsOf(stage ir.Stage, run func(*pass.Context, *ir.Shader) bool, changes ...ir.Stage) *pass.Pass {
	p := pass.Optional("varyings",
		"Drops unread, constant and repeated varyings, moves arithmetic to the stage before, and packs the rest.",
		func(c *pass.Context) bool {
			consumer := c.Program.Stage(stage)
			return consumer != nil && c.Program.Previous(consumer) != nil && run(c, c.Program.Previous(consumer))
		}, codeMotion)
	p.Linked = changes
	return p
}

func simplifyValues(c *pass.Context, producer *ir.Shader) bool {
	return onChannels(c, producer, (*channels).simplifyLoads)
}

func optimizeInterface(c *pass.Context, producer *ir.Shader) bool {
	wasSplit := splitInterface(c.Program, producer)
	return onChannels(c, producer, func(l *channels) bool {
		changed := l.simplifyLoads()
		changed = l.foldConstants(l.producer, l.reloads) || changed
		l.gather()
		changed = l.dropStores(anywhere) || changed
		l.gather()
		l.findKinds()
		if !l.hasRoomToCompact() {
			return changed
		}
		l.findConvergent()
		if c.Settings.On(codeMotion) && l.moveCode(c) {
			changed = true
			l.gather()
		}
		return l.closeGaps() || changed
	}) || wasSplit
}

// findConvergent gives that kind to the interpolated components in which the vertices of a primitive agree.
// To treat those otherwise changes what becomes of an infinity.
func (l *channels) findConvergent() {
	if !l.feedsPixels() || l.exact {
		return
	}
	s := l.producer
	var g ir.CFG
	g.Compute(s)
	analysis := divergence.Find(s, &g, divergence.Facts{Vertices: true, OnePatch: s.Stage == ir.TessEval})
	var varies [placeCount]bool
	for _, store := range l.stores {
		p, value := l.home(placeOf(s, store)), storedBy(s, store).Value
		isShared := analysis.IsUniformAt(value, store) && analysis.IsReachedTogether(store)
		if s.Stage == ir.Geometry { // one invocation makes all the vertices, at different times
			isShared = isShared && l.at[p].isSingleValued() && g.Blocks[g.BlockOf[value]].LoopDepth == 0
		}
		varies[p] = varies[p] || !isShared
	}
	for p := range placeCount {
		if l.kinds[p].isInterpolated() && l.at[p].stores > 0 && !varies[p] && l.may(p, mayRelocate) {
			l.kinds[p] = convergent
		}
	}
}
