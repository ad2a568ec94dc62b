package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// varyingSlots is more than the hardware has, since varyings are counted here
// before the passes remove and pack them.
const varyingSlots = ir.SlotCount - ir.SlotVar0

// linkVaryings gives the vertex stage's outputs and the fragment stage's inputs
// their slots. Either stage may be nil.
func linkVaryings(log *token.Log, vertex, fragment *tree.Unit) {
	outputs := userVariables(vertex, tree.Output)
	inputs := userVariables(fragment, tree.Input)
	strict := vertex != nil && fragment != nil && !vertex.Separate && !vertex.Vulkan && !vertex.Lenient
	matched, unmatched := matchVaryings(log, outputs, inputs, fragment, strict)
	if strict {
		checkColors(log, vertex, fragment)
	}
	if strict && fragment.Version.ES {
		checkInvariantBuiltins(log, vertex, fragment)
	}
	outputs = slices.DeleteFunc(outputs, func(v *tree.Variable) bool { return !v.Used && v.Location == tree.Unset })
	m := newSlotMap(log, ir.SlotVar0, varyingSlots)
	pack := totalSlots(outputs)+totalSlots(unmatched) > varyingSlots
	for _, v := range slices.Concat(outputs, unmatched) {
		v.Compact = pack && v.Location == tree.Unset && isArrayOfWords(v.Type)
	}
	m.place(outputs, pack)
	m.aliases = vertex != nil // an input may name part of what an output fills
	m.place(unmatched, pack)
	for in, out := range matched {
		in.Slot = out.Slot
		in.Component = out.Component
		in.Compact = out.Compact
	}
}

// matchVaryings returns the output that feeds each input, and the inputs that have none but need a slot.
// Unless strict, a mismatch is no error: the input is then one of the latter.
func matchVaryings(
	log *token.Log, outputs, inputs []*tree.Variable, fragment *tree.Unit, strict bool,
) (matched map[*tree.Variable]*tree.Variable, unmatched []*tree.Variable) {
	sources := newOutputIndex(outputs)
	matched = map[*tree.Variable]*tree.Variable{}
	readers := map[*tree.Variable]*tree.Variable{} // of each output
	for _, in := range inputs {
		out := sources.find(in)
		if out != nil && out.Block == "" {
			growImplicit(out.Type, in.Type)
		}
		switch {
		case out != nil && strict:
			checkVarying(log, out, in, fragment)
			if rival := readers[out]; rival != nil {
				reportSharedLocation(log, in, rival)
			}
			readers[out] = in
			fallthrough
		case out != nil && types.Match(out.Type, in.Type):
			out.Used = out.Used || in.Used
			matched[in] = out
		case strict && in.Used:
			log.Errorf(in.Pos, "the vertex shader has no output for the input '%s'", in.LinkName())
		case in.Used || in.Location != tree.Unset:
			unmatched = append(unmatched, in)
		}
	}
	return matched, unmatched
}

// checkInterpolation reports a difference in some flags, in the versions that forbid one.
func checkInterpolation(log *token.Log, out, in *tree.Variable, fragment *tree.Unit, flags tree.Flags) {
	if (out.Flags^in.Flags)&flags != 0 && !fragment.Version.AtLeast(440, lang.Never) {
		log.Errorf(in.Pos, "'%s' is interpolated in another way on line %d", in.Name, out.Pos.Line)
	}
}

func isArrayOfWords(t *types.Type) bool {
	return t.Kind == types.Array && t.Elem.IsScalar() && t.Elem.Bits == 32
}

func totalSlots(list []*tree.Variable) (total int) {
	for _, v := range list {
		total += v.Type.Locations()
	}
	return total
}

type outputIndex struct {
	byName  map[string]*tree.Variable
	byPlace map[[2]int]*tree.Variable
}

func newOutputIndex(outputs []*tree.Variable) outputIndex {
	index := outputIndex{map[string]*tree.Variable{}, map[[2]int]*tree.Variable{}}
	for _, v := range outputs {
		index.byName[v.LinkName()] = v
		index.byPlace[[2]int{v.Location, v.Component}] = v
	}
	return index
}

// find returns the output that feeds an input: by location if it has one, and otherwise by name.
func (index outputIndex) find(in *tree.Variable) *tree.Variable {
	if in.Location != tree.Unset {
		if out := index.byPlace[[2]int{in.Location, in.Component}]; out != nil {
			return out
		}
	}
	if out := index.byName[in.LinkName()]; out != nil && (in.Location == tree.Unset || out.Location == tree.Unset) {
		return out
	}
	return nil
}

func checkVarying(log *token.Log, out, in *tree.Variable, fragment *tree.Unit) {
	checkInterpolation(log, out, in, fragment, tree.Flat|tree.NoPerspective)
	different := out.Flags ^ in.Flags
	switch {
	case !types.Match(out.Type, in.Type):
		reportTypes(log, out, in)
	case !sameMemberNames(out, in):
		log.Errorf(in.Pos, "the block '%s' has other members on line %d", in.Block, out.Pos.Line)
	case different&tree.Sample != 0 && !fragment.Version.AtLeast(430, 310):
		log.Errorf(in.Pos, "'%s' must be 'sample' both here and on line %d, or in neither place", in.Name, out.Pos.Line)
	case different&tree.Invariant != 0 && !fragment.Version.AtLeast(420, 300) && !out.InvariantByDefault:
		log.Errorf(in.Pos, "'%s' must be invariant both here and on line %d, or in neither place",
			in.Name, out.Pos.Line)
	case in.Used && !out.Written:
		log.Warnf(in.Pos, "the vertex shader never writes '%s'", in.Name)
	}
}
