package execute

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/machine"
)

// ShadeGeometry runs a thread for each group of primitives, or of the invocations of one.
func (e *executor) ShadeGeometry(b *machine.Bindings, invocations []machine.GeometryInvocation) error {
	if e.fault != nil {
		return e.fault
	}
	t := &thread{executor: e, dispatch: e.newDispatch(b)}
	for len(invocations) > 0 {
		channels := e.geometryChannels(invocations)
		if err := t.runGeometry(invocations[:channels]); err != nil {
			return err
		}
		invocations = invocations[channels:]
	}
	return nil
}

func (e *executor) isInstanced() bool { return e.Entries.Invocations > 1 }

// geometryChannels returns how many of the invocations the next thread takes.
func (e *executor) geometryChannels(invocations []machine.GeometryInvocation) int {
	most := min(len(invocations), e.Width)
	for c := 1; c < most && e.isInstanced(); c++ {
		if invocations[c].ID <= invocations[c-1].ID { // another primitive starts
			return c
		}
	}
	return most
}

func (t *thread) runGeometry(invocations []machine.GeometryInvocation) error {
	strips := &t.Entries.Strips
	t.urb.reset()
	t.urb.isDense = true
	t.start(len(invocations))
	for c, invocation := range invocations {
		_, handle := t.urb.allocate(strips.VertexStart + int(t.Entries.VerticesOut)*strips.VertexSlots)
		t.deliver(eu.URBHandles, c, handle|invocation.ID<<eu.InvocationShift)
		t.deliver(eu.PrimitiveIDs, c, invocation.PrimitiveID)
	}
	if t.isInstanced() {
		t.deliverRowOfVertices(invocations[0].In)
	} else {
		for c := range invocations {
			t.deliverColumnOfVertices(c, invocations[c].In)
		}
	}
	if err := t.run(); err != nil {
		return err
	}
	for c := range invocations {
		invocations[c].Out = t.emitted(t.urb.entries[c])
	}
	return nil
}

// deliverRowOfVertices gives all channels the same input vertices, with a dword for each handle.
func (t *thread) deliverRowOfVertices(vertices []*machine.Slots) {
	for n, vertex := range vertices {
		_, handle := t.addVertex(vertex)
		t.deliver(eu.InputHandles, n, handle)
	}
}

// deliverColumnOfVertices gives a channel its own, with a register for each handle and for each pushed dword.
func (t *thread) deliverColumnOfVertices(c int, vertices []*machine.Slots) {
	pushed := t.Entries.Pushed * eu.SlotDwords
	for n, vertex := range vertices {
		e, handle := t.addVertex(vertex)
		t.deliver(eu.InputHandles, n*t.DwordsPerReg()+c, handle)
		for dword, value := range e[:min(pushed, len(e))] {
			t.regs.setDword(t.grfAt(t.InputStart+n*pushed+dword, c), value)
		}
	}
}

// emitted reads the vertices that an invocation has left in its entry.
func (t *thread) emitted(e entry) []machine.EmittedVertex {
	const dwordBits = 8 * eu.DwordSize
	strips := &t.Entries.Strips
	count := uint32(strips.Count)
	if strips.Count == eu.VaryingCount {
		count = e[0]
	}
	vertices := make([]machine.EmittedVertex, min(count, uint32(t.Entries.VerticesOut)))
	for n := range vertices {
		vertex := &vertices[n]
		e.slot(strips.VertexStart+n*strips.VertexSlots).collect(t.Outputs, &vertex.Slots)
		bit := n * int(strips.Control)
		control := e.slot(strips.ControlStart)[bit/dwordBits] >> (bit % dwordBits) & lowBits(int(strips.Control))
		if strips.Control == eu.StreamBits {
			vertex.Stream = uint8(control)
		} else {
			vertex.EndsStrip = control != 0
		}
	}
	return vertices
}
