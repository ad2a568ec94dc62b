package machine

import "nirlab/internal/ir"

// UniformAt returns the member that Bind puts at a byte of a uniform buffer, and
// which of its components, counted column after column. The member is nil if none is there.
func (l *Layout) UniformAt(unit, offset uint32) (member *Member, component int) {
	for id, members := range l.Members {
		v := &l.shader.Vars[id]
		for i := range members {
			m := &members[i]
			start := m.offset
			if v.Mode == ir.ModeUBO && uint32(v.Unit+m.unit) != unit {
				continue
			}
			if v.Mode != ir.ModeUBO {
				if unit != 0 || v.Offset < 0 {
					break
				}
				start += v.Offset
			}
			for c := range m.Columns * m.Rows {
				if uint32(start+c/m.Rows*m.columnStride+c%m.Rows*m.rowStride) == offset {
					return m, int(c)
				}
			}
		}
	}
	return nil, 0
}
