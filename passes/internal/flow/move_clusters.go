package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A walk up each block sends the movable instructions down to their first readers. What is sent to an instruction
// forms a cluster with it, and a newcomer goes in front of the whole cluster, so those that move keep their order.
// One that is in place already starts a cluster of its own, and newcomers for the next one slip in behind it.
//
//	%2 = fabs %1; %3 = fneg %1; work; %4 = fmax %3, %2   =>  work; %2 = fabs %1; %3 = fneg %1; %4 = fmax %3, %2

// MoveInClusters is the move of Mesa 26, which takes what SinkBySize does.
var MoveInClusters = &pass.Pass{Switch: Move.Switch,
	Run: func(c *pass.Context) bool { return pass.Scratch[clusters](c).run(c) }}

// clusterID numbers the clusters from the shader's end, and from 1.
type clusterID int32

type clusters struct {
	s     *ir.Shader
	of    []clusterID // by value
	front []ir.Value  // by cluster: its first instruction

	// end closes the present block, and tail is its last cluster: what only other blocks read.
	end  ir.Value
	tail clusterID
}

func (m *clusters) run(c *pass.Context) (changed bool) {
	s := c.S
	everything := c.Settings.On(Sink.Switch)
	withALU := c.Settings.On(constALU)
	m.s = s
	m.of = pass.Zeroed(m.of, s.NumValues())
	m.front = append(m.front[:0], ir.None)
	m.end = s.Prev(ir.None)
	m.tail = m.start(ir.None)
	for v := range s.Backward() {
		switch class := s.Op(v).Class(); {
		case class == ir.ClassMarker:
			m.end = v
			m.tail = m.start(ir.None)
		case class == ir.ClassJump:
			m.front[m.tail] = v
		case class == ir.ClassPhi:
		case (isCondition(s, v) || everything && mobilityBySize(s, v, withALU) != pinned) && m.send(v):
			changed = true
		default:
			m.of[v] = m.start(v)
		}
	}
	return changed
}

func (m *clusters) start(front ir.Value) clusterID {
	m.front = append(m.front, front)
	return clusterID(len(m.front) - 1)
}

// send puts v into the cluster that needs it first, and reports whether it had to move for that.
func (m *clusters) send(v ir.Value) bool {
	s := m.s
	cluster, isRead := m.firstReader(v)
	place := m.front[cluster]
	decidesBranch := !isRead && s.Op(m.end) == ir.OpIf && s.Arg(m.end, 0) == v
	if place == ir.None || decidesBranch { // last of all, so that its flag is fresh
		place = m.end
	}
	if s.Next(v) == place {
		return false
	}
	s.Move(v, place)
	m.of[v] = cluster
	if m.front[cluster] == ir.None || !decidesBranch {
		m.front[cluster] = v
	}
	return true
}

// firstReader returns the first cluster of the block that reads v, or else the tail.
func (m *clusters) firstReader(v ir.Value) (cluster clusterID, found bool) {
	for use := range m.s.Uses(v) {
		cluster = max(cluster, m.of[m.s.User(use)])
	}
	return max(cluster, m.tail), cluster >= m.tail
}
