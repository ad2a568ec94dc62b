package check

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// defaults handles a declaration that has only qualifiers.
func (c *checker) defaults(q *qualifiers) {
	stage, info := c.unit.Stage, &c.unit.Info
	word := q.takeStorage()
	switch {
	case c.function != nil || word == "" || len(q.layout) == 0:
		c.errorf(q.pos, "these qualifiers declare nothing")
		return
	case word == "uniform" || word == "buffer":
		storage := blockStorage[word]
		c.blockDefaults[storage] = c.blockLayout(q, storage)
	case word == "in" && stage.HasWorkgroups():
		c.workgroupSize(q)
	case word == "in" && stage == ir.Fragment:
		if q.has("early_fragment_tests") {
			info.EarlyFragmentTests = true
		}
	case word == "out" && stage == ir.Fragment:
		for bit, mode := range blendModes {
			if _, ok := q.take("blend_support_"+mode, "blend_support_all_equations"); ok && c.Has(keepsBlendLayout) {
				info.AdvancedBlend |= 1 << bit
			}
		}
	case word == "in":
		c.takePrimitiveLayout(q, tree.Input)
	case word == "out":
		c.takePrimitiveLayout(q, tree.Output)
		c.takeFeedbackDefaults(q)
	}
	what := "defaults"
	if word == "in" || word == "out" {
		what = word + "puts"
	}
	c.restrict(q, 0, "the "+what+" of a "+stage.Prose()+" shader as a whole")
}

// keepsBlendLayout is where Mesa 22.3.6's linker reads the layout of a fragment shader.
// Elsewhere it accepts the blend_support qualifiers and compiles no blending.
var keepsBlendLayout = lang.Since(150, 300, "ARB_fragment_coord_conventions")

func (c *checker) workgroupSize(q *qualifiers) {
	if _, specialized := q.take(localSizeIDs...); specialized && c.unit.WorkgroupSize[0] != 0 {
		q.take(localSizes...)
		return // the size that is already declared is the default
	}
	var size [3]int32
	total := 1
	for axis, name := range localSizes {
		n := 1
		if entry, ok := q.take(name); ok {
			n = entry.value
		}
		size[axis] = int32(n)
		total = min(total*n, builtin.MaxInvocations+1) // saturating, so that it cannot overflow
	}
	switch old := c.unit.WorkgroupSize; {
	case total == 0 || total > builtin.MaxInvocations:
		c.errorf(q.pos, "a workgroup must have from 1 to %d invocations", builtin.MaxInvocations)
	case old[0] != 0 && old != size:
		c.errorf(q.pos, "the workgroup size is already declared as %v", old)
	default:
		c.unit.WorkgroupSize = size
	}
}
