package link

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// linkResources matches uniforms and blocks between stages, and numbers their units.
func linkResources(log *token.Log, stages []*tree.Unit, separate bool) {
	declarations := matchResources(log, stages, separate)
	next := units{uniformBlock: 1, counterBuffers: map[int]int{}}
	for _, list := range declarations {
		if list[0].IsBlock() || slices.ContainsFunc(list, func(v *tree.Variable) bool { return v.Used }) {
			unit := next.take(list[0])
			for _, v := range list {
				v.Unit = unit
			}
		}
	}
	if !separate {
		checkOverlaps(log, declarations)
	}
}

// matchResources returns the declarations of each uniform and block, across the stages.
func matchResources(log *token.Log, stages []*tree.Unit, separate bool) (declarations [][]*tree.Variable) {
	index := map[globalKey]int{}
	for _, stage := range stages {
		if separate || stage.Vulkan || stage.Lenient { // Vulkan matches no names
			clear(index)
		}
		for _, v := range stage.Globals {
			if v.Storage != tree.Uniform && v.Storage != tree.Buffer {
				continue
			}
			if i, seen := index[keyOf(v)]; seen {
				growImplicit(declarations[i][0].Type, v.Type)
				agree(log, declarations[i][0], v, stage.Version.AtLeast(lang.Never, 300))
				declarations[i] = append(declarations[i], v)
			} else {
				index[keyOf(v)] = len(declarations)
				declarations = append(declarations, []*tree.Variable{v})
			}
		}
	}
	return declarations
}

// units holds the next free unit of each kind.
type units struct {
	sampler, image, uniformBlock, buffer int
	counterBuffers                       map[int]int // by binding
}

// take returns the first of the units that v needs.
func (u *units) take(v *tree.Variable) int {
	switch t := v.Type; {
	case v.Storage == tree.Buffer:
		return advance(&u.buffer, t.Elements())
	case v.IsBlock():
		return advance(&u.uniformBlock, t.Elements())
	case t.Contains(types.AtomicUint):
		if _, ok := u.counterBuffers[v.Binding]; !ok {
			u.counterBuffers[v.Binding] = advance(&u.buffer, 1)
		}
		return u.counterBuffers[v.Binding]
	case t.Contains(types.Image) && t.Contains(types.Sampler): // its units must be free in both kinds
		first := max(u.sampler, u.image)
		u.sampler = first + opaqueCount(t)
		u.image = u.sampler
		return first
	case t.Contains(types.Image):
		return advance(&u.image, opaqueCount(t))
	case t.Contains(types.Sampler):
		return advance(&u.sampler, opaqueCount(t))
	}
	return 0
}

// advance adds to a counter, and returns its old value.
func advance(next *int, count int) int {
	first := *next
	*next += count
	return first
}

func opaqueCount(t *types.Type) int { return leafCount(t, (*types.Type).IsOpaque) }

func locationCount(t *types.Type) int { return leafCount(t, func(*types.Type) bool { return true }) }

// leafCount counts the values in t that are neither arrays nor structs, and pass a test.
func leafCount(t *types.Type, counts func(*types.Type) bool) (n int) {
	inner := t.Innermost()
	for _, f := range inner.Fields {
		n += leafCount(f.Type, counts)
	}
	if inner.Kind != types.Struct && counts(inner) {
		n = 1
	}
	return n * t.Elements()
}

// span is the uniform locations, or the bytes of a counter buffer, that a variable takes.
type span struct {
	space, start, end int
	owner             *tree.Variable
}

// checkOverlaps reports uniforms that share a location, and counters that share an offset.
func checkOverlaps(log *token.Log, declarations [][]*tree.Variable) {
	const locations = -1 // the other spaces are bindings
	var spans []span
	for _, list := range declarations {
		switch v := list[0]; {
		case v.Type.Contains(types.AtomicUint):
			spans = append(spans, span{v.Binding, v.Offset, v.Offset + v.Type.Elements()*types.ScalarSize, v})
		case v.Location != tree.Unset:
			spans = append(spans, span{locations, v.Location, v.Location + locationCount(v.Type), v})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.space-b.space, a.start-b.start) })
	for i := 1; i < len(spans); i++ {
		if a, b := spans[i-1], spans[i]; a.space == b.space && b.start < a.end {
			log.Errorf(b.owner.Pos, "'%s' overlaps '%s', which is declared on line %d",
				b.owner.Name, a.owner.Name, a.owner.Pos.Line)
		}
	}
}

// KeepIdleUniforms counts as used those of the user's uniforms that need their place in a stage that does not
// read them: one with an initial value, and one whose reading may yet move there from another stage.
func KeepIdleUniforms(stages []*tree.Unit) {
	var idle []*tree.Variable
	used := map[string]*types.Type{}
	for _, stage := range stages {
		for _, v := range stage.Globals {
			switch {
			case v.Storage != tree.Uniform || v.IsBlock() || v.Type.IsOpaque() || v.Builtin != nil || stage.Vulkan:
			case v.Used:
				used[v.Name] = v.Type
			default:
				idle = append(idle, v)
			}
		}
	}
	for _, v := range idle {
		v.Used = v.Value != nil || used[v.Name] != nil && types.Match(v.Type, used[v.Name])
	}
}
