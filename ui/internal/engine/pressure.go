package engine

import (
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// plotColumns is as many columns as a plot can show apart.
const plotColumns = 600

func (e *Engine) profiles(of protocol.Place) *protocol.Reply {
	reply := &protocol.Reply{}
	for side, trace := range e.last {
		reply.Profiles[side] = condense(trace.Profile(of.Stage, of.Variant))
	}
	return reply
}

// condense fits a profile to a plot, and keeps every peak and every spill in sight.
func condense(profile experiment.Profile) protocol.Pressure {
	length := len(profile.Live)
	columns := make([]protocol.Column, min(length, plotColumns))
	columnOf := func(instruction int) *protocol.Column { return &columns[instruction*len(columns)/length] }
	for i, live := range profile.Live {
		column := columnOf(i)
		column.Live = max(column.Live, live)
	}
	for _, i := range profile.Scratch {
		columnOf(i).Scratch = true
	}
	return protocol.Pressure{Instructions: length, Columns: columns, Limit: profile.Registers, Units: profile.Units}
}
