package machine

import "nirlab/internal/ir"

// UniformAt returns the member that Bind puts at a byte of a uniform buffer, and
// which of its words, counted as in Resources.Uniforms. The member is nil if none is there.
func (l *Layout) UniformAt(unit, offset uint32) (member *Member, word int) {
	for id, members := range l.Members {
		for i := range members {
			m := &members[i]
			start, isInBuffer := m.startIn(&l.shader.Vars[id], unit)
			if !isInBuffer {
				continue
			}
			for w := range m.Columns * m.Rows * m.Words() {
				if uint32(start+m.offsetOf(w)) == offset {
					return m, int(w)
				}
			}
		}
	}
	return nil, 0
}

// startIn returns the byte at which a member of v starts in a uniform buffer, if it lies in that one.
func (m *Member) startIn(v *ir.Variable, unit uint32) (start int32, ok bool) {
	if v.Mode == ir.ModeUBO {
		return m.offset, uint32(v.Unit+m.unit) == unit
	}
	return v.Offset + m.offset, unit == 0 && v.Offset >= 0
}

// offsetOf returns the byte of one of a member's words, from the member's start.
func (m *Member) offsetOf(word int32) int32 {
	comp, half := word/m.Words(), word%m.Words()
	return comp/m.Rows*m.columnStride + comp%m.Rows*m.rowStride + half*WordBytes
}
