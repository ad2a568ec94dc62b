package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func (r *runner) compute(l *line) {
	if l.accept("group") {
		l.unsupported("command", "compute group size")
	}
	var group machine.Workgroup
	total := 1
	for axis := range group.Count {
		count := l.count("number of workgroups", maxInvocations/max(total, 1))
		group.Count[axis] = uint32(count)
		total *= count
	}
	stage := r.program[ir.Compute]
	if stage.Executor == nil {
		l.failf("there is no compute shader")
	}
	if l.err != nil {
		return
	}
	bindings := stage.Bind(r.resources)
	for i := uint32(0); i < uint32(total) && l.err == nil; i++ {
		row := i / group.Count[0]
		group.ID = [3]uint32{i % group.Count[0], row % group.Count[1], row / group.Count[1]}
		l.err = stage.RunWorkgroup(bindings, group)
	}
}
