package varyings

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A stage before the rasterizer reads its inputs from where the last one wrote them, and each leaves out
// the slots that it has no use for. So both must leave out the same ones.
//
//	writes 0 12 32 | reads 0 33   =>  both reserve 0 12 32 33

// Unify makes neighbouring stages agree on the layout of what passes between them.
var Unify = &pass.Pass{
	Switch: pass.Lowering("unify_interfaces",
		"Reserves in neighbouring stages before the rasterizer each slot that either of them uses.", nil).Switch,
	Linked: []ir.Stage{ir.Vertex, ir.TessControl, ir.TessEval, ir.Geometry},
	Run:    unify,
}

func unify(c *pass.Context) (changed bool) {
	reserve := func(set *ir.SlotSet, slots ir.SlotSet) {
		changed = changed || *set != slots
		*set = slots
	}
	for _, producer := range c.Program.Shaders {
		consumer := c.Program.Next(producer)
		if consumer == nil || consumer.Stage > ir.Geometry || producer.Separate || consumer.Separate {
			continue
		}
		written, read := producer.Entries(), consumer.Entries()
		reserve(&producer.Reserved.Outputs, written.Outputs.Union(read.Inputs))
		reserve(&consumer.Reserved.Inputs, producer.Reserved.Outputs)
		if producer.Stage == ir.TessControl {
			reserve(&producer.Reserved.Patch, written.Patch.Union(read.Patch))
			reserve(&consumer.Reserved.Patch, producer.Reserved.Patch)
		}
	}
	return changed
}
