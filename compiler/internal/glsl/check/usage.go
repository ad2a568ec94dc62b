package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// memoryFlags returns the memory qualifiers of a part of a variable.
func memoryFlags(x *tree.Expr) (flags tree.Flags) {
	for ; x.IsAccess(); x = x.Args[0] {
		if x.Kind != tree.Field {
			continue
		}
		field := &x.Args[0].Type.Fields[x.Field]
		if field.ReadOnly {
			flags |= tree.ReadOnly
		}
		if field.WriteOnly {
			flags |= tree.WriteOnly
		}
	}
	if x.Var != nil {
		flags |= x.Var.Flags & tree.Memory
	}
	return flags
}

// isWholeBlock reports whether x, which is rooted in v, is a block or an array of blocks rather than a member.
func isWholeBlock(x *tree.Expr, v *tree.Variable) bool {
	return v.Members != nil || v.IsBlock() && x.Type.Innermost() == v.Type.Innermost()
}

func (c *checker) checkReadable(x *tree.Expr) {
	switch v := x.Root(); {
	case v == nil:
	case isWholeBlock(x, v):
		c.errorf(x.Pos, "the block '%s' is not a value: name one of its members", v.Block)
	case x.Type.IsUnsized():
		c.errorf(x.Pos, "an array without a size can only be indexed")
	case v.Storage == tree.Buffer && memoryFlags(x)&tree.WriteOnly != 0:
		c.errorf(x.Pos, "this is writeonly, so it cannot be read")
	case isArrayedRef(x):
		x.Type.Needed = x.Type.Len
	}
}

// checkWritable reports why x cannot be assigned to, and otherwise notes that it is.
func (c *checker) checkWritable(x *tree.Expr) {
	for part := x; part.IsAccess(); part = part.Args[0] {
		if part.Kind == tree.Swizzle && repeats(part.Swizzle[:part.Type.Rows]) {
			c.errorf(part.Pos, "a swizzle that repeats a component cannot be assigned to")
		}
	}
	switch v := x.Root(); {
	case anyInvalid(x):
	case v == nil:
		c.errorf(x.Pos, "only a variable, or a part of one, can be assigned to")
	case v.Flags&tree.Const != 0:
		c.errorf(x.Pos, "the constant '%s' cannot be assigned to", v.Name)
	case isSuppliedFromOutside(v), v.Storage == tree.TaskPayload && c.unit.Stage == ir.Mesh:
		c.errorf(x.Pos, "the %s '%s' cannot be assigned to", v.Storage, v.Name)
	case x.Type.IsOpaque() || x.Type.IsUnsized() || isWholeBlock(x, v):
		c.errorf(x.Pos, "a whole %s cannot be assigned to", x.Type)
	case v.Type.IsOpaque():
		token.Unsupported(x.Pos, "assigning to a parameter that holds samplers")
	case memoryFlags(x)&tree.ReadOnly != 0:
		c.errorf(x.Pos, "this is readonly, so it cannot be assigned to")
	default:
		v.Written = true
		if v.Arrayed && c.unit.Stage == ir.TessControl {
			c.checkOwnVertex(x)
		}
	}
}

func isSuppliedFromOutside(v *tree.Variable) bool {
	switch v.Storage {
	case tree.Input, tree.Uniform, tree.SystemValue:
		return true
	}
	return v.Fetched && v.Builtin != nil
}

func repeats(comps []uint8) bool {
	for i, comp := range comps {
		if slices.Contains(comps[:i], comp) {
			return true
		}
	}
	return false
}
