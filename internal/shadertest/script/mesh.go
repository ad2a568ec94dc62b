package script

import (
	"errors"
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func (r *runner) drawMeshTasks(l *line) {
	count := readDispatch(l)
	if l.err == nil {
		l.err = r.drawMeshes(count)
	}
}

// drawMeshes dispatches the task stage, or without one the mesh stage.
func (r *runner) drawMeshes(count [3]uint32) error {
	if !r.has(ir.Mesh) {
		return errors.New("there is no mesh shader")
	}
	for _, stage := range []ir.Stage{ir.Task, ir.Mesh, ir.Fragment} {
		if r.program[stage].Executor != nil {
			r.bindings[stage] = r.program[stage].Bind(r.resources)
		}
	}
	if !r.has(ir.Task) {
		return r.launchMeshes(count, nil)
	}
	room := float64(maxInvocations) // a float holds the product of any three counts well enough
	return dispatch(count, func(group machine.Workgroup) error {
		task := machine.Task{Workgroup: group}
		if err := r.program[ir.Task].RunTask(r.bindings[ir.Task], &task); err != nil {
			return err
		}
		room -= float64(task.Launched[0]) * float64(task.Launched[1]) * float64(task.Launched[2])
		if room < 0 {
			return fmt.Errorf("the tasks launch more than the limit of %d workgroups", maxInvocations)
		}
		return r.launchMeshes(task.Launched, task.Payload)
	})
}

func (r *runner) launchMeshes(count [3]uint32, payload []uint32) error {
	return dispatch(count, func(group machine.Workgroup) error {
		mesh := machine.Mesh{Workgroup: group, Payload: payload}
		if err := r.program[ir.Mesh].RunMesh(r.bindings[ir.Mesh], &mesh); err != nil {
			return err
		}
		return r.rasterizeAll(slices.Values(primitivesOf(r.source.Stage(ir.Mesh), &mesh)))
	})
}

// primitivesOf returns those that a mesh does not cull. Each has copies of its vertices, with its own outputs added.
func primitivesOf(s *ir.Shader, mesh *machine.Mesh) (list []primitive) {
	culls := outputAt(s, ir.SlotCullPrimitive) != nil
	isAbsent := func(index uint32) bool { return index >= uint32(len(mesh.Vertices)) }
	for i := range mesh.Primitives {
		own := &mesh.Primitives[i]
		indices := own[ir.SlotPrimitiveIndices][:s.Output.Vertices()]
		if culls && own[ir.SlotCullPrimitive][0] != 0 || slices.ContainsFunc(indices, isAbsent) {
			continue
		}
		p := primitive{kind: s.Output}
		for _, index := range indices {
			vertex := mesh.Vertices[index]
			addPrimitiveOutputs(s, &vertex, own)
			p.vertices = append(p.vertices, &vertex)
		}
		list = append(list, p)
	}
	return list
}

func addPrimitiveOutputs(s *ir.Shader, vertex, own *machine.Slots) {
	for i := range s.Vars {
		if v := &s.Vars[i]; v.PerPrimitive {
			copy(vertex[v.Location:], own[v.Location:v.Location+s.SlotsOf(v)])
		}
	}
}
