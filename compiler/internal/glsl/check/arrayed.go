package check

import (
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// A stage that sees several vertices at once has inputs or outputs that are arrays, with an element
// for each. That outermost array takes no locations, and the stage's layout gives its length.

// isArrayed reports whether an input or an output has an element for each vertex or primitive.
func (c *checker) isArrayed(v *tree.Variable) bool {
	stage := c.unit.Stage
	switch {
	case v.Flags&tree.Patch != 0:
		return false
	case v.Storage == tree.Input:
		return stage == ir.Geometry || stage.HasTessellation()
	}
	return v.Storage == tree.Output && stage.SharesOutputs()
}

// sharingFlags returns the flags by which v may belong to a patch or a primitive rather than to a vertex.
func (c *checker) sharingFlags(v *tree.Variable) tree.Flags {
	isInput := v.Storage == tree.Input
	switch stage := c.unit.Stage; {
	case stage == ir.TessControl && !isInput, stage == ir.TessEval && isInput:
		return tree.Patch
	case stage == ir.Mesh && !isInput, stage == ir.Fragment && isInput:
		return tree.PerPrimitive
	}
	return 0
}

// requireArray reports a variable or a block that must be arrayed and is no array.
func (c *checker) requireArray(v *tree.Variable) {
	each := "vertex"
	if v.Flags&tree.PerPrimitive != 0 {
		each = "primitive"
	}
	c.errorf(v.Pos, "the %s '%s' must be an array, with an element for each %s, in a %s shader",
		v.Storage, v.Name, each, c.unit.Stage.Prose())
}

// declareArrayed marks and sizes a variable, if it is arrayed.
func (c *checker) declareArrayed(v *tree.Variable) {
	switch {
	case !c.isArrayed(v) || v.Type.Kind == types.Invalid:
		return
	case v.Type.Kind != types.Array:
		c.requireArray(v)
		v.Type = types.InvalidType
		return
	}
	v.Arrayed = true
	c.unit.SizeArrayed(c.log, v)
	if c.unit.Stage == ir.Geometry && !v.Type.IsUnsized() {
		c.checkInputLength(v)
	}
}

// checkInputLength compares the lengths of a geometry shader's inputs, which it may declare before its layout.
func (c *checker) checkInputLength(v *tree.Variable) {
	first := c.sizedInput
	if first == nil {
		c.sizedInput = v
	} else if first.Type.Len != v.Type.Len {
		c.errorf(v.Pos, "'%s' has %d elements, but the input '%s' has %d",
			v.LinkName(), v.Type.Len, first.LinkName(), first.Type.Len)
	}
}

// isArrayedRef reports whether x names all the vertices or primitives of a variable.
func isArrayedRef(x *tree.Expr) bool { return x.Kind == tree.Ref && x.Var.Arrayed }

// checkOwnVertex reports a control shader's write to a vertex that may be another invocation's.
func (c *checker) checkOwnVertex(x *tree.Expr) {
	for x.IsAccess() && !isArrayedRef(x.Args[0]) {
		x = x.Args[0]
	}
	if x.Kind == tree.Index {
		index := x.Args[1]
		if index.Kind == tree.Ref && index.Var.Name == "gl_InvocationID" {
			return
		}
	}
	c.errorf(x.Pos, "a tessellation control shader can write only its own vertex: the index must be gl_InvocationID")
}
