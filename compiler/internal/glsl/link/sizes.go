package link

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// mergeSizes shares what two declarations know about the sizes of their arrays.
func mergeSizes(log *token.Log, other *types.Type, v *tree.Variable) {
	forArrays(other, v.Type, func(a, b *types.Type) {
		if a.Len != types.Unsized && b.Len != types.Unsized {
			return
		}
		length := max(a.Len, b.Len)
		needed := max(a.Needed, b.Needed)
		if length > 0 && needed > length {
			log.Errorf(v.Pos, "'%s' has %d elements in one source, and is indexed with %d in another",
				v.Name, length, needed-1)
		}
		a.Len, b.Len = length, length
		a.Needed, b.Needed = needed, needed
	})
}

// settleSizes gives the arrays that still lack a size the one that their indices need.
func settleSizes(first, again *types.Type) {
	forArrays(first, again, func(a, b *types.Type) {
		a.Settle()
		if b.Len == types.Unsized {
			b.Len = a.Len
		}
	})
}

// growImplicit lets an array that only its indices have sized take a larger size from another stage.
func growImplicit(a, b *types.Type) {
	forArrays(a, b, func(a, b *types.Type) {
		if a.Len > b.Len {
			a, b = b, a
		}
		if a.Implicit {
			a.Len = b.Len
		}
	})
}

// forArrays visits the pairs of arrays in two types that may lack a size: the
// types themselves, and the members of blocks.
func forArrays(a, b *types.Type, visit func(a, b *types.Type)) {
	for ; a.Kind == types.Array && b.Kind == types.Array; a, b = a.Elem, b.Elem {
		visit(a, b)
	}
	left, right := a.Fields, b.Fields
	for i := range min(len(left), len(right)) {
		if left[i].Type.Kind == types.Array && right[i].Type.Kind == types.Array {
			visit(left[i].Type, right[i].Type)
		}
	}
}

// checkRuntimeSizes reports the arrays inside a buffer block that neither a size nor an index gives a length.
func checkRuntimeSizes(log *token.Log, v *tree.Variable) {
	if v.Storage != tree.Buffer {
		return
	}
	for _, f := range v.Type.Innermost().Fields {
		if f.Type.Kind == types.Array && f.Type.Len == types.Unsized && f.Type.Needed == 0 {
			log.Errorf(v.Pos, "'%s' needs a size, since it is not the last member of '%s'", f.Name, v.Block)
		}
	}
}
