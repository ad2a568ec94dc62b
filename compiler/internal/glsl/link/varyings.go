package link

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// varyingSlots is more than the hardware has, since varyings are counted here
// before the passes remove and pack them.
const varyingSlots = ir.SlotCount - ir.SlotVar0

// boundary is where one stage's outputs become another's inputs. At the edge of a program, one of the two is nil.
type boundary struct {
	log                *token.Log
	producer, consumer *tree.Unit
	// strict says that a mismatch is an error. Otherwise the input just has no source.
	strict bool
}

// linkInterfaces gives all that passes between stages its slots.
func linkInterfaces(log *token.Log, stages []*tree.Unit, byName bool) {
	var producer *tree.Unit
	for _, stage := range stages {
		switch {
		case stage.Stage == ir.Vertex, stage.Stage == ir.Mesh:
			producer = stage
		case !stage.Stage.HasWorkgroups():
			linkVaryings(log, producer, stage, byName)
			producer = stage
		}
	}
	if producer != nil && producer.Stage != ir.Fragment {
		linkVaryings(log, producer, nil, byName)
	}
}

func linkVaryings(log *token.Log, producer, consumer *tree.Unit, byName bool) {
	b := boundary{log: log, producer: producer, consumer: consumer}
	b.strict = producer != nil && consumer != nil && !producer.Separate && !producer.Vulkan && !producer.Lenient
	outputs := userVariables(producer, tree.Output)
	inputs := userVariables(consumer, tree.Input)
	if byName {
		order := func(a, b *tree.Variable) int { return strings.Compare(a.Name, b.Name) }
		slices.SortStableFunc(outputs, order)
		slices.SortStableFunc(inputs, order)
	}
	b.settleCaptures()
	matched, unmatched := b.match(outputs, inputs)
	b.linkBuiltins()
	outputs = slices.DeleteFunc(outputs, func(v *tree.Variable) bool { return !v.Used && v.Location == tree.Unset })
	for _, patch := range []tree.Flags{0, tree.Patch} { // a patch's slots are numbered apart
		b.place(withPatch(outputs, patch), withPatch(unmatched, patch))
	}
	for in, out := range matched {
		in.Slot = out.Slot
		in.Component = out.Component
		in.Compact = out.Compact
		in.Captured = out.Captured
	}
}

// withPatch returns the variables whose flag Patch is as given.
func withPatch(list []*tree.Variable, patch tree.Flags) []*tree.Variable {
	return slices.DeleteFunc(slices.Clone(list), func(v *tree.Variable) bool { return v.Flags&tree.Patch != patch })
}

// settleCaptures leaves transform feedback only to the last stage before the rasterizer.
func (b boundary) settleCaptures() {
	if b.producer == nil {
		return
	}
	isLast := b.producer.Stage.WritesVertices() && (b.consumer == nil || b.consumer.Stage == ir.Fragment)
	for _, v := range b.producer.Globals {
		if v.Storage == tree.Output {
			v.Captured = v.Captured && isLast
			b.producer.Captures = b.producer.Captures || v.Captured
		}
	}
}

// place gives slots to the outputs, and to the inputs that none feeds.
func (b boundary) place(outputs, unmatched []*tree.Variable) {
	if len(outputs)+len(unmatched) == 0 {
		return
	}
	m := newSlotMap(b.log, ir.SlotVar0, varyingSlots)
	pack := totalSlots(outputs)+totalSlots(unmatched) > varyingSlots
	for _, v := range slices.Concat(outputs, unmatched) {
		v.Compact = pack && v.Location == tree.Unset && isArrayOfWords(v.SlotType())
	}
	m.place(outputs, pack)
	m.aliases = b.producer != nil // an input may name part of what an output fills
	m.place(unmatched, pack)
}

// match returns the output that feeds each input, and the inputs that have none but need a slot.
func (b boundary) match(
	outputs, inputs []*tree.Variable,
) (matched map[*tree.Variable]*tree.Variable, unmatched []*tree.Variable) {
	sources := newOutputIndex(outputs)
	matched = map[*tree.Variable]*tree.Variable{}
	readers := map[*tree.Variable]*tree.Variable{} // of each output
	for _, in := range inputs {
		out := sources.find(in)
		if out != nil && out.Block == "" {
			growImplicit(out.SlotType(), in.SlotType())
		}
		switch {
		case out != nil && b.strict:
			b.checkVarying(out, in)
			if rival := readers[out]; rival != nil {
				reportSharedLocation(b.log, in, rival)
			}
			readers[out] = in
			fallthrough
		case out != nil && canFeed(out, in):
			out.Used = out.Used || in.Used
			matched[in] = out
		case b.strict && in.Used:
			b.log.Errorf(in.Pos, "the %s shader has no output for the input '%s'",
				b.producer.Stage.Prose(), in.LinkName())
		case in.Used || in.Location != tree.Unset:
			unmatched = append(unmatched, in)
		}
	}
	return matched, unmatched
}

func canFeed(out, in *tree.Variable) bool {
	return (out.Flags^in.Flags)&tree.Patch == 0 && types.Match(out.SlotType(), in.SlotType())
}

// checkInterpolation reports a difference in some flags, in the versions that forbid one.
func (b boundary) checkInterpolation(out, in *tree.Variable, flags tree.Flags) {
	if (out.Flags^in.Flags)&flags != 0 && !b.consumer.Version.AtLeast(440, lang.Never) {
		b.log.Errorf(in.Pos, "'%s' is interpolated in another way on line %d", in.Name, out.Pos.Line)
	}
}

func isArrayOfWords(t *types.Type) bool {
	return t.Kind == types.Array && t.Elem.IsScalar() && t.Elem.Bits == 32
}

func totalSlots(list []*tree.Variable) (total int) {
	for _, v := range list {
		total += v.SlotType().Locations()
	}
	return total
}

// place is where a declaration puts a varying.
type place struct {
	location, component int
	patch               bool
}

func placeOf(v *tree.Variable) place { return place{v.Location, v.Component, v.Flags&tree.Patch != 0} }

type outputIndex struct {
	byName  map[string]*tree.Variable
	byPlace map[place]*tree.Variable
}

func newOutputIndex(outputs []*tree.Variable) outputIndex {
	index := outputIndex{map[string]*tree.Variable{}, map[place]*tree.Variable{}}
	for _, v := range outputs {
		index.byName[v.LinkName()] = v
		index.byPlace[placeOf(v)] = v
	}
	return index
}

// find returns the output that feeds an input: by location if it has one, and otherwise by name.
func (index outputIndex) find(in *tree.Variable) *tree.Variable {
	if in.Location != tree.Unset {
		if out := index.byPlace[placeOf(in)]; out != nil {
			return out
		}
	}
	if out := index.byName[in.LinkName()]; out != nil && (in.Location == tree.Unset || out.Location == tree.Unset) {
		return out
	}
	return nil
}

func (b boundary) checkVarying(out, in *tree.Variable) {
	b.checkInterpolation(out, in, tree.Flat|tree.NoPerspective)
	different := out.Flags ^ in.Flags
	version := b.consumer.Version
	mustBeBoth := func(what string) {
		b.log.Errorf(in.Pos, "'%s' must be %s both here and on line %d, or in neither place",
			in.Name, what, out.Pos.Line)
	}
	switch {
	case different&tree.Patch != 0:
		mustBeBoth("'patch'")
	case different&tree.PerPrimitive != 0:
		mustBeBoth("'perprimitiveEXT'")
	case !canFeed(out, in):
		reportTypes(b.log, out, in)
	case !sameMemberNames(out, in):
		b.log.Errorf(in.Pos, "the block '%s' has other members on line %d", in.Block, out.Pos.Line)
	case different&tree.Sample != 0 && !version.AtLeast(430, 310):
		mustBeBoth("'sample'")
	case different&tree.Invariant != 0 && !version.AtLeast(420, 300) && !out.InvariantByDefault:
		mustBeBoth("invariant")
	case in.Used && !out.Written:
		b.log.Warnf(in.Pos, "the %s shader never writes '%s'", b.producer.Stage.Prose(), in.Name)
	}
}
