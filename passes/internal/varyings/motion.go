package varyings

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Interpolation is a weighted mean, so it commutes with whatever is affine in the values: that may as well be
// done once for each vertex. So may anything at all on flat values. An input's component is given to the last
// such result that all its uses flow into, and the other inputs that only that result needed fall free.
//
//	a = %1; b = %2 | use a * uniform + b   =>  a = %1 * uniform + %2 | use a

// mover describes the consumer's values. Its slices are indexed by them.
type mover struct {
	*channels
	// kindOf is noKind for a value that cannot move.
	kindOf []kind
	// coverer is the nearest value that all chains of uses lead through, if all of them can move that far.
	// It is known only for the values that hang on an input.
	coverer     []ir.Value
	readsInput  []bool
	position    []int32
	room        roomFor
	transplants transplanter
}

// moveCode leaves the kinds up to date, and nothing else that gather finds.
func (l *channels) moveCode(c *pass.Context) (changed bool) {
	takesCode := l.feedsPixels() && l.producer.Stage != ir.Geometry || l.ofPatch
	if !takesCode || l.producer.FloatControls != l.consumer.FloatControls {
		return false
	}
	m := pass.Scratch[mover](c)
	m.channels = l
	m.room = findRoom(l.producer, l.consumer)
	defer func() { m.channels = nil }()
	for m.moveLowest() {
		changed = true
	}
	return changed
}

// moveLowest makes the first move that it finds. Each leaves dead code, which the next one still sees.
func (m *mover) moveLowest() bool {
	m.classify()
	m.findCoverers()
	for p := range placeCount {
		if !m.isMovable(p) || m.isTakenOutside(p) {
			continue
		}
		if result := m.farthestResult(m.at[p].load); result != ir.None && m.move(p, result) {
			return true
		}
	}
	return false
}

func (m *mover) isMovable(p place) bool {
	ch := &m.at[p]
	return ch.stores == 1 && ch.reloads == 0 && ch.loads == 1 && m.may(p, mayCompute)
}

func (m *mover) classify() {
	s := m.consumer
	m.kindOf = pass.Zeroed(m.kindOf, s.NumValues())
	m.readsInput = pass.Zeroed(m.readsInput, s.NumValues())
	m.position = pass.Zeroed(m.position, s.NumValues())
	position := int32(0)
	for v := range s.All() {
		position++
		m.position[v] = position
		switch op := s.Op(v); {
		case op == ir.OpConst, op == ir.OpUndef:
			m.kindOf[v] = convergent
		case op == ir.OpDerefVar:
			if m.room.canShare(m.producer, s, s.Var(ir.VarID(s.At(v).Get(ir.Var)))) {
				m.kindOf[v] = convergent
			}
		case m.reaches(s, v, ir.ModeIn):
			m.kindOf[v] = m.kindOfLoad(v)
			m.readsInput[v] = true
		case op == ir.OpDerefArray, op == ir.OpDerefStruct, op == ir.OpLoadDeref,
			op.Class() == ir.ClassALU && s.Comps(v) == 1 && !op.Is(ir.Derivative):
			m.kindOf[v] = m.kindOfResult(v)
		}
	}
}

func (m *mover) kindOfLoad(load ir.Value) kind {
	p := placeOf(m.consumer, load)
	if !m.isMovable(p) || isAtComputedPlace(m.consumer, load) && m.kinds[p] != convergent {
		return noKind
	}
	return m.kinds[p]
}

// kindOfResult is the one kind of the sources, those that are convergent aside.
func (m *mover) kindOfResult(v ir.Value) kind {
	result := convergent
	for _, src := range m.consumer.Srcs(v) {
		m.readsInput[v] = m.readsInput[v] || m.readsInput[src.Value]
		switch k := m.kindOf[src.Value]; {
		case k == convergent:
		case k == noKind, result != convergent && result != k:
			return noKind
		default:
			result = k
		}
	}
	if result.isInterpolated() && !m.isAffine(v) {
		return noKind
	}
	return result
}

// isAffine reports whether an instruction may come before interpolation rather than after it.
func (m *mover) isAffine(v ir.Value) bool {
	s := m.consumer
	if m.exact || s.RestraintsOf(v)&^ir.PreserveSignedZero != 0 {
		return false
	}
	isFixed := func(i int) bool { return m.kindOf[s.Arg(v, i)] == convergent }
	switch s.Op(v) {
	case ir.OpFAdd, ir.OpFSub, ir.OpFNeg, ir.OpMov:
		return true
	case ir.OpFMul, ir.OpFFma:
		return isFixed(0) || isFixed(1)
	case ir.OpFLrp:
		return isFixed(2) || isFixed(0) && isFixed(1)
	}
	return false
}

// findCoverers finds post-dominators in the graph of uses. No phi can move, so all of its edges lead forwards.
func (m *mover) findCoverers() {
	s := m.consumer
	m.coverer = pass.Zeroed(m.coverer, s.NumValues())
	for v := range s.Backward() {
		if m.kindOf[v] != noKind && m.readsInput[v] {
			m.coverer[v] = m.meetingOfUsers(v)
		}
	}
}

func (m *mover) meetingOfUsers(v ir.Value) (meeting ir.Value) {
	s := m.consumer
	for use := range s.Uses(v) {
		user := s.User(use)
		if m.kindOf[user] == noKind {
			return ir.None
		}
		if meeting == ir.None {
			meeting = user
		}
		for meeting != user {
			if m.position[meeting] > m.position[user] {
				meeting, user = user, meeting
			}
			if meeting = m.coverer[meeting]; meeting == ir.None {
				return ir.None
			}
		}
	}
	return meeting
}

// covers reports whether all uses of v lead to a result, or v is that.
func (m *mover) covers(result, v ir.Value) bool {
	for v != ir.None && m.position[v] < m.position[result] {
		v = m.coverer[v]
	}
	return v == result
}

// farthestResult returns what should travel in the place of a load, or None.
func (m *mover) farthestResult(load ir.Value) (result ir.Value) {
	s := m.consumer
	for v := m.coverer[load]; v != ir.None; v = m.coverer[v] {
		if isWorthSending(s, v, load) {
			result = v
		}
	}
	// A convergent result may yet be interpolated, which only a float survives.
	op := s.Op(result)
	isFloat := op.Class() == ir.ClassALU && op != ir.OpMov && op.Info().Out.Kind == ir.Float
	if m.kindOf[result] == convergent && !isFloat {
		return ir.None
	}
	return result
}

// isWorthSending reports whether a value fits a component, and is no cheap function of something smaller.
func isWorthSending(s *ir.Shader, v, load ir.Value) bool {
	if s.Op(v).Class() == ir.ClassDeref || s.Comps(v) > 1 {
		return false
	}
	sourceBits, needsMoreThanLoad := 0, false
	for i, src := range s.Srcs(v) {
		sourceBits += int(s.Bits(src.Value)) * s.SrcComps(v, i)
		needsMoreThanLoad = needsMoreThanLoad || src.Value != load && s.Op(src.Value) != ir.OpConst
	}
	if s.Bits(v) == 1 { // to unpack it takes a comparison too
		return needsMoreThanLoad
	}
	return s.Bits(v) == 32 && sourceBits >= 32
}

// move sends a result through the component of one of its inputs, unless those are stored in different blocks.
func (m *mover) move(p place, result ir.Value) bool {
	from, to := m.consumer, m.producer
	store := m.at[p].store
	expression := m.transplants.expressionOf(from, result)
	for _, v := range expression {
		if m.reaches(from, v, ir.ModeIn) && endOfBlock(to, m.at[placeOf(from, v)].store) != endOfBlock(to, store) {
			return false
		}
	}
	b := to.Before(endOfBlock(to, store))
	b.Line = to.At(store).Line
	sent := func(load ir.Value) ir.Value { return to.Arg(m.at[placeOf(from, load)].store, 0) }
	value := m.transplants.copyTo(&b, from, sent)
	if to.Bits(value) == 1 {
		value = b.ALU(ir.OpINeg, b.ALU(ir.OpB2I32, value)) // all ones, as the hardware has it
	}
	to.SetArg(store, 0, value)
	to.Move(store, b.Cursor)

	received := m.receive(p, result)
	m.cutOff(expression, result, p)
	m.at[p].load = received
	return true
}

// endOfBlock returns the jump or the marker that ends an instruction's block.
func endOfBlock(s *ir.Shader, v ir.Value) ir.Value {
	for class := s.Op(v).Class(); class != ir.ClassMarker && class != ir.ClassJump; class = s.Op(v).Class() {
		v = s.Next(v)
	}
	return v
}

// receive gives the users of a result a new load, which stands beside the component's old one.
func (m *mover) receive(p place, result ir.Value) (load ir.Value) {
	s, old := m.consumer, m.at[p].load
	b := s.After(old)
	load = b.Duplicate(old)
	if k := m.kindOf[result]; k != m.kinds[p] {
		before := s.Before(load)
		op, srcs := loadOfKind(&before, k)
		s.Rewrite(load, op, srcs...)
		m.kinds[p] = k
	}
	value := load
	if s.Bits(result) == 1 {
		value = b.ALU(ir.OpINe, load, b.Int(0))
	}
	s.ReplaceUses(result, value)
	return load
}

// cutOff parts the dead code from the inputs, and frees the components that nothing else reads.
func (m *mover) cutOff(expression []ir.Value, result ir.Value, kept place) {
	s := m.consumer
	for _, load := range expression {
		if !m.reaches(s, load, ir.ModeIn) {
			continue
		}
		p := placeOf(s, load)
		b := s.Before(load)
		undefined := b.Undef(32, 1)
		for use := range s.Uses(load) {
			if m.covers(result, s.User(use)) {
				s.Redirect(use, undefined)
			}
		}
		if !s.Unused(load) {
			continue
		}
		s.Remove(load)
		if p == kept {
			continue
		}
		if !m.isTakenOutside(p) {
			m.producer.Remove(m.at[p].store)
		}
		m.at[p] = channel{}
		m.kinds[p] = unread
	}
}
