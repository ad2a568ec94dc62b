package link

import (
	"math/bits"
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// slotMap hands out the locations of one interface.
type slotMap struct {
	log   *token.Log
	first int // the IR's slot for location 0
	// owners has each location's variables, by component.
	owners [][ir.MaxComps]*tree.Variable
	// aliases says that variables may overlap, as desktop vertex inputs may.
	aliases bool
	// wholeVectors says that a location holds even a dvec4, as for OpenGL's attributes.
	wholeVectors bool
}

func newSlotMap(log *token.Log, first, count int) *slotMap {
	return &slotMap{log: log, first: first, owners: make([][ir.MaxComps]*tree.Variable, count)}
}

// width is how many components of each of its locations a variable takes.
func width(v *tree.Variable) int {
	if inner := v.Type.Innermost(); inner.IsBasic() && !v.Compact {
		return min(inner.ColumnWords(), ir.MaxComps)
	}
	return ir.MaxComps
}

// height is how many locations a variable takes.
func (m *slotMap) height(v *tree.Variable) int {
	switch {
	case v.Compact:
		return types.RoundUp(v.SlotType().Len, ir.MaxComps) / ir.MaxComps
	case m.wholeVectors:
		return v.Type.Vectors()
	}
	return v.SlotType().Locations()
}

// mayShare reports whether two variables may have different components of one location.
func mayShare(a, b *tree.Variable) bool {
	const sampling = tree.Flat | tree.NoPerspective | tree.Auxiliary | tree.PerPrimitive
	bothOrNeitherFloat := (a.Type.Innermost().Kind == types.Float) == (b.Type.Innermost().Kind == types.Float)
	sameSize := a.Type.Innermost().Bits == b.Type.Innermost().Bits
	return bothOrNeitherFloat && sameSize && (a.Flags^b.Flags)&sampling == 0
}

// rival returns a variable that keeps v from a place. With alone, v shares no location.
func (m *slotMap) rival(v *tree.Variable, location, component int, alone bool) *tree.Variable {
	for _, owners := range m.owners[location : location+m.height(v)] {
		for c, owner := range owners {
			if owner == nil {
				continue
			}
			overlaps := component <= c && c < component+width(v)
			if alone || overlaps || !mayShare(owner, v) {
				return owner
			}
		}
	}
	return nil
}

func (m *slotMap) occupy(v *tree.Variable, location, component int) {
	v.Slot = m.first + location
	v.Component = component
	for i := range m.height(v) {
		for c := range width(v) {
			m.owners[location+i][component+c] = v
		}
	}
}

// place puts the variables at their declared locations, and then the others in the first free ones.
func (m *slotMap) place(variables []*tree.Variable, pack bool) {
	for _, v := range variables {
		if v.Location == tree.Unset {
			continue
		}
		if v.Location+m.height(v) > len(m.owners) {
			last := len(m.owners) - 1
			m.log.Errorf(v.Pos, "the %s '%s' goes past location %d, which is the last", v.Storage, v.Name, last)
			continue
		}
		if rival := m.rival(v, v.Location, v.Component, false); rival != nil && !m.aliases {
			reportSharedLocation(m.log, v, rival)
		}
		m.occupy(v, v.Location, v.Component)
	}
	for _, v := range variables {
		if v.Location != tree.Unset {
			continue
		}
		if placed := m.placeAnywhere(v, pack); !placed {
			m.log.Errorf(v.Pos, "there is no room for the %s '%s' in the %d locations", v.Storage, v.Name,
				len(m.owners))
		}
	}
}

func reportSharedLocation(log *token.Log, v, rival *tree.Variable) {
	log.Errorf(v.Pos, "'%s' cannot share its location with '%s', which is declared on line %d",
		v.Name, rival.Name, rival.Pos.Line)
}

// placeAnywhere puts v in the first place that has room, and reports whether there is one.
func (m *slotMap) placeAnywhere(v *tree.Variable, pack bool) bool {
	for location := 0; location+m.height(v) <= len(m.owners); location++ {
		for component := 0; component+width(v) <= ir.MaxComps; component++ {
			if m.rival(v, location, component, !pack) == nil {
				m.occupy(v, location, component)
				return true
			}
		}
	}
	return false
}

// userVariables returns a stage's own inputs or outputs, and gives the built-in ones their slots.
func userVariables(stage *tree.Unit, storage tree.Storage) (list []*tree.Variable) {
	if stage == nil {
		return nil
	}
	for _, v := range stage.Globals {
		switch {
		case v.Storage != storage:
		case v.Builtin != nil:
			v.Slot = v.Builtin.Slot
			v.Compact = v.IsDistances() || v.Builtin.Patch
		default:
			list = append(list, v)
		}
	}
	return list
}

func unused(v *tree.Variable) bool { return !v.Used }

func placeAttributes(log *token.Log, vertex *tree.Unit) {
	count := builtin.MaxAttributes
	if vertex.Vulkan {
		count = ir.AttribCount - ir.AttribGeneric0
	}
	m := newSlotMap(log, ir.AttribGeneric0, count)
	m.aliases = !vertex.Version.AtLeast(440, 300)
	inputs := slices.DeleteFunc(userVariables(vertex, tree.Input), unused)
	m.wholeVectors = !vertex.Vulkan
	m.place(inputs, false)
	if m.wholeVectors {
		m.spreadWideVectors(inputs)
	}
}

// spreadWideVectors gives a second slot to each location that holds over 16 bytes, and moves the later ones up.
func (m *slotMap) spreadWideVectors(variables []*tree.Variable) {
	var wide uint64 // a bit for each such location
	for _, v := range variables {
		if v.Type.Locations() > v.Type.Vectors() && v.Slot >= m.first {
			wide |= (1<<v.Type.Vectors() - 1) << (v.Slot - m.first)
		}
	}
	for _, v := range variables {
		below := uint64(1)<<max(v.Slot-m.first, 0) - 1
		v.Slot += bits.OnesCount64(wide & below)
	}
}

func placeResults(log *token.Log, fragment *tree.Unit) {
	outputs := userVariables(fragment, tree.Output)
	var byIndex [2][]*tree.Variable
	for _, v := range outputs {
		if fragment.Version.ES && len(outputs) > 1 && v.Location == tree.Unset {
			log.Errorf(v.Pos, "the output '%s' needs a location, since there are several", v.Name)
		}
		if v.Used || v.Location != tree.Unset {
			byIndex[v.Index] = append(byIndex[v.Index], v)
		}
	}
	newSlotMap(log, ir.ResultData0, builtin.MaxDrawBuffers).place(byIndex[0], false)
	newSlotMap(log, ir.ResultDualSource, 1).place(byIndex[1], false)
}
