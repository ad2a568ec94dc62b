package execute

import (
	"fmt"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/limits"
	"nirlab/internal/machine"
)

// RunWorkgroup runs one of a compute program.
func (e *executor) RunWorkgroup(b *machine.Bindings, group machine.Workgroup) error {
	if e.fault != nil {
		return e.fault
	}
	d := e.newDispatch(b)
	d.groupCount = &machine.Buffer{Words: group.Count[:]}
	for axis, dword := range [...]int{1, 6, 7} {
		d.initial.setDword(e.grfAt(0, dword), group.ID[axis])
	}
	return e.runWorkgroup(d)
}

func (e *executor) runWorkgroup(d *dispatch) error {
	d.shared = new(machine.Buffer)
	fillWithPoison(d.shared, e.SharedSize)
	var threads []*thread
	for left := e.Invocations(); left > 0; left -= e.Width {
		limits.Enforce((len(threads)+1)*e.ScratchSize, limits.RunBytes, "bytes of scratch memory in a workgroup")
		t := &thread{executor: e, dispatch: d}
		t.start(min(left, e.Width))
		t.deliverThreadID(uint32(len(threads)))
		threads = append(threads, t)
	}
	return runTogether(threads)
}

// runTogether runs threads in turn, each up to its next barrier. It uses up the slice.
func runTogether(running []*thread) error {
	for len(running) > 0 {
		for _, t := range running {
			if err := t.run(); err != nil {
				return err
			}
		}
		running = slices.DeleteFunc(running, func(t *thread) bool { return t.ended })
	}
	return nil
}

func (t *thread) deliverThreadID(id uint32) {
	const idDword = 2
	if t.Hardware.Threads.IDInG0 {
		t.regs.setDword(t.grfAt(0, idDword), id)
	}
	at := t.grfAt(t.PushStart, 0)
	for _, r := range t.Push {
		if r.Block == eu.BlockThreadID {
			t.regs.setDword(at, id)
		}
		at += int(r.Size)
	}
	for c := 0; c < t.Width; c += 2 {
		index := id*uint32(t.Width) + uint32(c)
		t.deliver(eu.LocalIndices, c/2, index|(index+1)<<eu.HalfBits)
	}
}

// runOnEntries runs a workgroup of a task or a mesh program. It returns the entry that this fills, of so many dwords.
func (e *executor) runOnEntries(d *dispatch, group machine.Workgroup, dwords int) (entry, error) {
	if e.fault != nil {
		return nil, e.fault
	}
	output, handle := d.urb.allocate(slotsFor(dwords))
	id, count := group.ID, group.Count
	d.initial.setDword(e.grfAt(0, eu.WorkgroupIndexDword), (id[2]*count[1]+id[1])*count[0]+id[0])
	if d.urb.inBytes {
		d.initial.setDword(e.grfAt(0, eu.OutputAddressDword), handle)
		handle = 0
	}
	d.initial.setDword(e.grfAt(0, eu.OutputHandleDword), handle|count[0]<<eu.HalfBits)
	d.initial.setDword(e.grfAt(0, eu.GroupsYZDword), count[1]|count[2]<<eu.HalfBits)
	return output, e.runWorkgroup(d)
}

func slotsFor(dwords int) int { return (dwords + eu.SlotDwords - 1) / eu.SlotDwords }

func (e *executor) taskDwords() int {
	return eu.TaskPayloadDword + (int(e.Entries.PayloadSize)+eu.DwordSize-1)/eu.DwordSize
}

// RunTask runs one workgroup of a task program.
func (e *executor) RunTask(b *machine.Bindings, task *machine.Task) error {
	output, err := e.runOnEntries(e.newDispatch(b), task.Workgroup, e.taskDwords())
	if err != nil {
		return err
	}
	size := [3]uint32(output[eu.TaskSizeDword:])
	if count := output[0]; count != size[0]*size[1]*size[2] {
		return fmt.Errorf("the task launches %d workgroups, as %d by %d by %d", count, size[0], size[1], size[2])
	}
	task.Launched = size
	task.Payload = output[eu.TaskPayloadDword:e.taskDwords()]
	return nil
}

// RunMesh runs one workgroup of a mesh program.
func (e *executor) RunMesh(b *machine.Bindings, mesh *machine.Mesh) error {
	d := e.newDispatch(b)
	task, handle := d.urb.allocate(slotsFor(e.taskDwords()))
	clear(task)
	copy(task[eu.TaskPayloadDword:], mesh.Payload)
	d.initial.setDword(e.grfAt(0, eu.TaskHandleDword), handle)
	layout := &e.Entries.Mesh
	output, err := e.runOnEntries(d, mesh.Workgroup, layout.Vertices.End())
	if err != nil {
		return err
	}
	mesh.Vertices = make([]machine.Slots, layout.Vertices.Count)
	mesh.Primitives = make([]machine.Slots, min(output[0], uint32(layout.Primitives.Count)))
	output.collectRecords(&layout.Vertices, mesh.Vertices)
	output.collectRecords(&layout.Indices, mesh.Primitives)
	output.collectRecords(&layout.Primitives, mesh.Primitives)
	for i := range mesh.Primitives {
		decodeShadingRate(&mesh.Primitives[i])
	}
	return nil
}

func (e entry) collectRecords(records *eu.Records, to []machine.Slots) {
	for n := range to {
		record := e[records.Start+n*records.Pitch:]
		for _, member := range records.Members {
			copy(to[n][member.Location][:member.Words], record[member.Dword:])
		}
	}
}
