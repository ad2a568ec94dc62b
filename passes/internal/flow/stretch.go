package flow

import "nirlab/internal/ir"

// stretch is the instructions that lay strictly between two others when it was marked.
type stretch struct {
	start, end ir.Value
	marks      []int32 // by value: the latest marking that had it
	latest     int32
}

func (r *stretch) mark(s *ir.Shader, start, end ir.Value) {
	r.start, r.end = start, end
	r.latest++
	r.marks = append(r.marks, make([]int32, max(s.NumValues()-len(r.marks), 0))...)
	for v := range s.Between(start, end) {
		r.marks[v] = r.latest
	}
}

func (r *stretch) has(v ir.Value) bool { return int(v) < len(r.marks) && r.marks[v] == r.latest }

// placeOf returns the instruction before which a use needs its value: for a phi, the edge.
func placeOf(s *ir.Shader, use ir.Use) ir.Value {
	if user := s.User(use); s.Op(user) != ir.OpPhi {
		return user
	}
	return s.UseSrc(use).Edge()
}

// keepDerefsInside gives each use outside a copy of the deref that it reads, since no phi may carry one.
// It goes backwards, because a copy takes its sources along.
func (r *stretch) keepDerefsInside(s *ir.Shader) (changed bool) {
	for v := s.Prev(r.end); v != r.start; v = s.Prev(v) {
		if s.Op(v).Class() != ir.ClassDeref {
			continue
		}
		for use := range s.Uses(v) {
			if user := s.User(use); !r.has(user) {
				s.Redirect(use, duplicate(s, v, user))
				changed = true
			}
		}
	}
	return changed
}

// redirectOutside sends the uses of v that are needed outside to a stand-in, which is made only if there is one.
func (r *stretch) redirectOutside(s *ir.Shader, v ir.Value, makeStandIn func() ir.Value) {
	standIn := ir.None
	for use := range s.Uses(v) {
		if r.has(placeOf(s, use)) {
			continue
		}
		if standIn == ir.None {
			standIn = makeStandIn() // its own use of v comes before this one, where the walk has been
		}
		s.Redirect(use, standIn)
	}
}
