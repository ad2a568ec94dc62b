package machine

import "nirlab/internal/ir"

// UniformAt returns the member that Bind puts at a byte of a uniform buffer, and
// which of its components, counted column after column. The member is nil if none is there.
func (l *Layout) UniformAt(unit, offset uint32) (member *Member, component int) {
	for id, members := range l.Members {
		for i := range members {
			m := &members[i]
			start, isInBuffer := m.startIn(&l.shader.Vars[id], unit)
			if !isInBuffer {
				continue
			}
			for c := range m.Columns * m.Rows {
				column, row := c/m.Rows, c%m.Rows
				if uint32(start+column*m.columnStride+row*m.rowStride) == offset {
					return m, int(c)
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
