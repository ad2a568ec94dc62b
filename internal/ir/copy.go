package ir

// Remap maps values to their copies. The zero Remap maps each value to itself.
type Remap struct {
	to      []Value
	changed []Value
}

// Set maps one value to another.
func (m *Remap) Set(from, to Value) {
	for int(from) >= len(m.to) {
		m.to = append(m.to, None)
	}
	if m.to[from] == None {
		m.changed = append(m.changed, from)
	}
	m.to[from] = to
}

// Get returns what a value maps to.
func (m *Remap) Get(v Value) Value {
	if int(v) < len(m.to) && m.to[v] != None {
		return m.to[v]
	}
	return v
}

// Reset forgets the mappings, in time proportional to their number.
func (m *Remap) Reset() {
	for _, v := range m.changed {
		m.to[v] = None
	}
	m.changed = m.changed[:0]
}

// CopyBetween copies the instructions strictly between start and end, which
// must be whole constructs, to before an instruction outside them. It records
// each copy in m, and sends the copies' sources and phi edges through m.
func (s *Shader) CopyBetween(start, end, before Value, m *Remap) {
	if s.Next(start) == end {
		return
	}
	first, last := s.Next(start), s.Prev(end)
	firstCopy := Value(len(s.instrs))
	for v, done := first, false; !done; v = s.Next(v) {
		done = v == last
		in := s.instrs[v]
		in.firstUse, in.numSrcs = 0, 0
		m.Set(v, s.create(in, before))
	}
	for v, twin := first, firstCopy; int(twin) < len(s.instrs); v, twin = s.Next(v), twin+1 {
		in := &s.instrs[twin]
		in.link = m.Get(in.link)
		s.SetSrcs(twin, s.Srcs(v)...)
		for i, src := range s.Srcs(twin) {
			src.Value = m.Get(src.Value)
			if in.Op == OpPhi {
				src.Tag = int32(m.Get(src.Edge()))
			}
			s.SetSrc(twin, i, src)
		}
	}
}

// Duplicate emits a copy of an instruction that is no marker, with its first sources replaced.
// The copy has the builder's line and flags.
func (b *Builder) Duplicate(v Value, args ...Value) Value {
	s := b.S
	if s.Op(v) == OpConst {
		return b.Const(s.Bits(v), s.Const(v)...)
	}
	twin := b.Emit(s.Op(v), s.Bits(v), s.Comps(v), s.Srcs(v)...)
	s.At(twin).CopyIndices(s.At(v), s.Op(v).Info().Indices...)
	for i, arg := range args {
		s.SetArg(twin, i, arg)
	}
	return twin
}
