package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func (r *runner) compute(l *line) {
	if l.accept("group") {
		l.unsupported("command", "compute group size")
	}
	count := readDispatch(l)
	stage := r.program[ir.Compute]
	if stage.Executor == nil {
		l.failf("there is no compute shader")
	}
	if l.err != nil {
		return
	}
	bindings := stage.Bind(r.resources)
	l.err = dispatch(count, func(group machine.Workgroup) error { return stage.RunWorkgroup(bindings, group) })
}

// readDispatch reads a number of workgroups for each axis.
func readDispatch(l *line) (count [3]uint32) {
	total := 1
	for axis := range count {
		along := l.count("number of workgroups", maxInvocations/max(total, 1))
		count[axis] = uint32(along)
		total *= along
	}
	return count
}

// dispatch runs workgroups in order, up to the first error.
func dispatch(count [3]uint32, run func(machine.Workgroup) error) error {
	for i := range count[0] * count[1] * count[2] {
		row := i / count[0]
		id := [3]uint32{i % count[0], row % count[1], row / count[1]}
		if err := run(machine.Workgroup{ID: id, Count: count}); err != nil {
			return err
		}
	}
	return nil
}
