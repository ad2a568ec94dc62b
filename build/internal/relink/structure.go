package relink

import "slices"

// Jumps become plain branches, which lets a browser keep values in registers across them. A segment that is
// jumped back to starts a loop, and one that is jumped forward to follows the end of a block. Only a
// jump or a resumption into the middle of a loop still sets $pc, for a table at the loop's start.
//
//	0: a                       a
//	1: b  if c jump 3          block  loop  b  br_if c 1
//	2: d  jump 1                            d  br 0  end
//	3: e                       end  e

// region is a run of segments: a whole function, or a loop back to its first segment.
type region struct {
	first, last int64
	parent      *region
	// entries are the segments after the first at which control may enter from outside.
	entries map[int64]bool
}

func (r *region) holds(segment int64) bool { return r.first <= segment && segment <= r.last }

// around returns the innermost region that holds both this one and a segment.
func (r *region) around(segment int64) *region {
	for !r.holds(segment) {
		r = r.parent
	}
	return r
}

// label is an open block. A branch to it goes on at the start of a segment, or of the loop that starts there.
type label struct {
	segment int64
	back    bool
}

// innerLabel is a block within a segment.
var innerLabel = label{segment: -1}

type structurer struct {
	function
	loops    map[int64]*region // by first segment
	regionOf []*region         // by segment: the innermost
	landings map[int64]bool    // the segments, or the loops that start at them, that need a label
	open     []label
	out      []instruction
}

// structured returns the function's code with blocks and loops in place of the one table.
func (f function) structured() []instruction {
	s := structurer{function: f, landings: map[int64]bool{}, out: slices.Clone(f.prologue)}
	whole := s.findLoops()
	for from, seg := range f.segments {
		if seg.resumes && from > 0 {
			s.route(nil, int64(from))
		}
		for _, i := range seg.code {
			if i.op == jump && i.n > int64(from) {
				s.route(s.regionOf[from].around(i.n), i.n)
			}
		}
	}
	s.region(whole)
	s.emit(unreachable, 0)
	s.emit(end, 0)
	return s.out
}

// findLoops makes a loop of each segment that is jumped back to, long enough to hold the jumps and whole inner loops.
func (s *structurer) findLoops() (whole *region) {
	s.loops = map[int64]*region{}
	for from, seg := range s.segments {
		for _, i := range seg.code {
			if i.op == jump && i.n <= int64(from) {
				s.loops[i.n] = &region{first: i.n, last: int64(from), entries: map[int64]bool{}}
			}
		}
	}
	count := int64(len(s.segments))
	for first := count - 1; first >= 0; first-- {
		if outer := s.loops[first]; outer != nil {
			for at := first + 1; at <= outer.last; at++ {
				if inner := s.loops[at]; inner != nil {
					outer.last = max(outer.last, inner.last)
					at = inner.last
				}
			}
		}
	}
	whole = &region{last: count - 1, entries: map[int64]bool{}}
	innermost := whole
	for at := range count {
		innermost = innermost.around(at)
		if inner := s.loops[at]; inner != nil {
			inner.parent = innermost
			innermost = inner
		}
		s.regionOf = append(s.regionOf, innermost)
	}
	return whole
}

// route prepares the way forward to a segment, from a region around it or, for nil, from the function's caller.
func (s *structurer) route(from *region, to int64) {
	s.landings[to] = true
	for r := s.regionOf[to]; r != from; r = r.parent {
		if r.first != to {
			r.entries[to] = true
			s.landings[r.first] = true
		}
	}
}

// step returns where a region takes a branch that is bound for one of its segments: there, or to the inner loop
// around it.
func (s *structurer) step(in *region, to int64) int64 {
	for r := s.regionOf[to]; r != in; r = r.parent {
		to = r.first
	}
	return to
}

// innerLoop returns the loop that starts at a segment of a region, unless it is the region itself.
func (s *structurer) innerLoop(in *region, at int64) *region {
	if r := s.loops[at]; r != in {
		return r
	}
	return nil
}

func (s *structurer) region(r *region) {
	var parts []int64 // segments, and the first segments of inner loops
	for at := r.first; at <= r.last; at++ {
		parts = append(parts, at)
		if inner := s.innerLoop(r, at); inner != nil {
			at = inner.last
		}
	}
	for _, at := range slices.Backward(parts[1:]) {
		if s.landings[at] {
			s.begin(block, label{segment: at})
		}
	}
	s.dispatch(r)
	for _, at := range parts {
		inner := s.innerLoop(r, at)
		if at != r.first {
			s.aimAt(at, at)
			if s.landings[at] {
				s.finish()
			}
		}
		if inner == nil {
			s.segment(at)
			continue
		}
		s.begin(loop, label{at, true})
		s.region(inner)
		s.finish()
	}
}

// dispatch goes to the entry that $pc names, or on to the region's first segment if $pc is 0.
func (s *structurer) dispatch(r *region) {
	if len(r.entries) == 0 {
		return
	}
	s.emit(localGet, pcLocal)
	s.begin(ifThen, label{segment: r.first})
	base := s.segments[r.first].pc
	var depths []int64
	// A counter that is no entry never comes, so it repeats the last depth, and the table ends at its last change.
	depth, kept := int64(0), 1
	for pc := base; int(pc) < len(s.segmentAt) && r.holds(s.segmentAt[pc]); pc++ {
		if to := s.segmentAt[pc]; r.entries[to] {
			if next := s.depthOf(label{segment: s.step(r, to)}); next != depth {
				depth = next
				kept = len(depths) + 1
			}
		}
		depths = append(depths, depth)
	}
	s.emit(localGet, pcLocal)
	if base > 0 {
		s.emit(i32Const, base)
		s.emit(i32Sub, 0)
	}
	s.out = append(s.out, instruction{op: brTable, depths: depths[:kept]})
	s.finish()
}

// aimAt sets $pc for control that is about to reach one segment on its way to another, if a table will read it.
func (s *structurer) aimAt(via, to int64) {
	if via != to {
		s.emit(i32Const, s.segments[to].pc)
	} else if r := s.loops[to]; r != nil && len(r.entries) > 0 {
		s.emit(i32Const, 0)
	} else {
		return
	}
	s.emit(localSet, pcLocal)
}

func (s *structurer) segment(at int64) {
	code := s.segments[at].code
	for ; len(code) > 0; code = code[1:] {
		switch i := code[0]; {
		case i.op == ifThen && code[1].op == jump && code[2].op == end:
			s.jump(brIf, at, code[1].n)
			code = code[2:]
		case i.op == jump:
			s.jump(br, at, i.n)
		case i.opens():
			s.out = append(s.out, i)
			s.open = append(s.open, innerLabel)
		case i.op == end:
			s.finish()
		default:
			s.out = append(s.out, i)
		}
	}
}

func (s *structurer) jump(op byte, from, to int64) {
	target := label{to, true}
	if to > from {
		target = label{segment: s.step(s.regionOf[from].around(to), to)}
	}
	s.aimAt(target.segment, to)
	s.emit(op, s.depthOf(target))
}

func (s *structurer) emit(op byte, n int64) { s.out = append(s.out, instruction{op: op, n: n}) }

func (s *structurer) begin(op byte, l label) {
	s.emit(op, noResult)
	s.open = append(s.open, l)
}

func (s *structurer) finish() {
	s.emit(end, 0)
	s.open = s.open[:len(s.open)-1]
}

func (s *structurer) depthOf(l label) int64 {
	for at, open := range slices.Backward(s.open) {
		if open == l {
			return int64(len(s.open) - 1 - at)
		}
	}
	panic("it has a jump that no block serves")
}
