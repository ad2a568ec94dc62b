package execute

import (
	"fmt"
	"math/bits"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// ShadePatches runs the instances of a control program together, for one patch or for one in each channel.
func (e *executor) ShadePatches(b *machine.Bindings, patches []machine.Patch) error {
	if e.fault != nil {
		return e.fault
	}
	d := e.newDispatch(b)
	threads := make([]*thread, e.Instances())
	for i := range threads {
		threads[i] = &thread{executor: e, dispatch: d}
	}
	perThread := 1
	if e.Release.Selection.MultiPatch {
		perThread = e.Width
	}
	for group := range slices.Chunk(patches, perThread) {
		if err := e.runPatches(threads, group); err != nil {
			return err
		}
	}
	return nil
}

func (e *executor) runPatches(threads []*thread, patches []machine.Patch) error {
	first := threads[0]
	first.urb.reset()
	channels := e.Width
	if e.Release.Selection.MultiPatch {
		channels = len(patches)
	}
	first.start(channels)
	if err := first.deliverPatches(patches); err != nil {
		return err
	}
	for instance, t := range threads[1:] {
		t.start(channels)
		copy(t.regs, first.regs)
		shift := bits.TrailingZeros32(e.Hardware.Patches.InstanceMask)
		t.regs.setDword(e.grfAt(0, eu.InstanceDword), uint32(instance+1)<<shift)
	}
	if err := runTogether(slices.Clone(threads)); err != nil {
		return err
	}
	for c := range patches {
		e.collectPatch(first.urb.entries[c], &patches[c])
	}
	return nil
}

// deliverPatches makes the patches' own entries, and after them those of their input vertices.
func (t *thread) deliverPatches(patches []machine.Patch) error {
	slots := t.Entries.Patch.VertexStart(int(t.Entries.VerticesOut))
	if !t.Release.Selection.MultiPatch {
		_, handle := t.urb.allocate(slots)
		t.deliverOnePatch(handle, patches[0].ID)
		t.deliverRowOfVertices(patches[0].In)
		return nil
	}
	if given, most := len(patches[0].In), int(t.Entries.VerticesIn); given > most {
		return fmt.Errorf("the program is compiled for patches of %d vertices, not %d", most, given)
	}
	for c := range patches {
		_, handle := t.urb.allocate(slots)
		t.deliver(eu.URBHandles, c, handle)
		t.deliver(eu.PrimitiveIDs, c, patches[c].ID)
	}
	for c := range patches {
		t.deliverColumnOfVertices(c, patches[c].In)
	}
	return nil
}

func (t *thread) deliverOnePatch(handle, id uint32) {
	t.regs.setDword(t.grfAt(0, eu.PatchHandleDword), handle)
	t.regs.setDword(t.grfAt(0, eu.PatchIDDword), id)
}

var levelLocations = [...]int32{ir.SlotTessLevelOuter, ir.SlotTessLevelInner}

// collectPatch reads a patch's entry. The levels that the domain lacks stay as they were.
func (e *executor) collectPatch(from entry, patch *machine.Patch) {
	layout := &e.Entries.Patch
	for _, location := range levelLocations {
		for level, dword := range e.LevelDwords(location) {
			patch.Data[location][level] = from[dword]
		}
	}
	from.slot(eu.PatchHeaderSlots).collect(layout.Own, &patch.Data)
	for n := range patch.Vertices {
		from.slot(layout.VertexStart(n)).collect(layout.Vertex, &patch.Vertices[n])
	}
}

// fillPatch is its inverse.
func (e *executor) fillPatch(to entry, patch *machine.Patch) {
	layout := &e.Entries.Patch
	for _, location := range levelLocations {
		for level, dword := range e.LevelDwords(location) {
			to[dword] = patch.Data[location][level]
		}
	}
	to.slot(eu.PatchHeaderSlots).fill(layout.Own, &patch.Data)
	for n := range patch.Vertices {
		to.slot(layout.VertexStart(n)).fill(layout.Vertex, &patch.Vertices[n])
	}
}

// ShadeDomain runs a thread for each group of points.
func (e *executor) ShadeDomain(b *machine.Bindings, patch *machine.Patch, points []machine.DomainPoint) error {
	if e.fault != nil {
		return e.fault
	}
	t := &thread{executor: e, dispatch: e.newDispatch(b)}
	for group := range slices.Chunk(points, e.Width) {
		t.urb.reset()
		t.start(len(group))
		data, handle := t.urb.allocate(max(e.Entries.Patch.VertexStart(len(patch.Vertices)), e.Entries.Pushed))
		e.fillPatch(data, patch)
		t.deliverOnePatch(handle, patch.ID)
		for dword, value := range data[:e.Entries.Pushed*eu.SlotDwords] {
			t.regs.setDword(e.grfAt(e.InputStart, dword), value)
		}
		for c := range group {
			for axis, value := range group[c].Coord {
				t.deliver(eu.TessCoord, axis*e.Width+c, fp.Bits(value))
			}
		}
		if err := t.makeVertices(len(group), func(c int) *machine.Slots { return &group[c].Out }); err != nil {
			return err
		}
	}
	return nil
}
