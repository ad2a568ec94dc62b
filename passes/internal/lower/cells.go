package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// Before variables can become SSA values, they are cut into cells of one scalar each. A dynamic
// index pins the array that it reaches into, and the rest of the variable is still free to go.
//
//	struct { float x; float a[2]; } v, with v.a[i]   =>  cell 1 is free; cells 2 and 3 are pinned

// Beyond these sizes, of itself and of all together, a variable stays in memory however it is indexed.
const (
	mostCells      = 1 << 16
	mostCellsInAll = 1 << 22
)

// cellID numbers the scalars of the private variables.
type cellID int32

// cell is one scalar of a private variable.
type cell struct {
	bits uint8
	// pinnedTo is the end of the longest run from here that a dynamic index reaches into.
	pinnedTo cellID
	pinned   bool
	// firstStore is None if no store comes before every load, in program order.
	firstStore ir.Value
	// firstAccess is the position of the first load or store of the vector that has the cell.
	firstAccess int32
	// liveUntil is a position after which no load can see what the cell holds.
	liveUntil int32
}

// access is a load or a store whose cells are known.
type access struct {
	first, step cellID
	outOfRange  bool
}

// cellMap finds the loads and stores of private variables that can become SSA values.
type cellMap struct {
	cells     []cell
	cellBytes int32
	firstCell []cellID // by VarID; 0 for a variable that has none
	accesses  []access // by Value
	direct    []ir.Value
	loops     []ir.Value
	path      deref.Path
}

// analyse reports whether any access can go.
func (m *cellMap) analyse(c *pass.Context) bool {
	s := c.S
	m.number(s)
	m.accesses = pass.Zeroed(m.accesses, s.NumValues())
	m.direct = m.direct[:0]
	for v := range s.All() {
		if deref.Mode(s, v).IsPrivate() {
			m.locate(s, v)
		}
	}
	pinnedTo := cellID(0)
	for id := range cellID(len(m.cells)) {
		pinnedTo = max(pinnedTo, m.cells[id].pinnedTo)
		m.cells[id].pinned = id < pinnedTo
	}
	found := false
	for _, v := range m.direct {
		if a := &m.accesses[v]; m.cells[a.first].pinned {
			a.first = 0
		} else {
			found = true
		}
	}
	if found {
		m.findLives(s, c.CFG())
	}
	return found
}

func (m *cellMap) number(s *ir.Shader) {
	m.cellBytes = ir.WordBytes
	for i := range s.Types {
		if t := &s.Types[i]; t.Shape == ir.ShapeVector {
			m.cellBytes = min(m.cellBytes, t.Scalar.Bytes())
		}
	}
	m.firstCell = pass.Zeroed(m.firstCell, len(s.Vars))
	next := cellID(1)
	for id := range s.Vars {
		variable := &s.Vars[id]
		size := s.Type(variable.Type).Size / m.cellBytes
		if variable.Mode.IsPrivate() && size <= mostCells && next < mostCellsInAll {
			m.firstCell[id] = next
			next += cellID(size)
		}
	}
	m.cells = pass.Zeroed(m.cells, int(next))
}

func (m *cellMap) locate(s *ir.Shader, v ir.Value) {
	m.path.Trace(s, s.Arg(v, 0))
	base := m.firstCell[m.path.Var]
	switch indirect := m.path.FirstIndirect(); {
	case m.path.OutOfRange:
		m.accesses[v].outOfRange = true
		m.direct = append(m.direct, v)
	case base == 0:
	case indirect >= 0:
		array := s.Type(s.DerefType(s.Arg(m.path.Steps[indirect].Deref, 0)))
		first := base + cellID(m.path.ConstantBefore(deref.Bytes, indirect)/m.cellBytes)
		m.cells[first].pinnedTo = max(m.cells[first].pinnedTo, first+cellID(array.Size/m.cellBytes))
	default:
		step := s.Type(s.DerefType(s.Arg(v, 0))).Stride / m.cellBytes
		m.accesses[v] = access{first: base + cellID(m.path.Constant(deref.Bytes)/m.cellBytes), step: cellID(step)}
		m.direct = append(m.direct, v)
	}
}

// eachCell visits the cells that an instruction loads or stores, if it is an access that can go.
func (m *cellMap) eachCell(s *ir.Shader, v ir.Value, visit func(id cellID, comp int)) {
	if int(v) >= len(m.accesses) || m.accesses[v].first == 0 {
		return
	}
	a := m.accesses[v]
	mask := int32(1)<<s.Comps(v) - 1
	if s.Op(v) == ir.OpStoreDeref {
		mask = s.At(v).Get(ir.WriteMask)
	}
	for comp := 0; mask>>comp != 0; comp++ {
		if mask>>comp&1 != 0 {
			visit(a.first+cellID(comp)*a.step, comp)
		}
	}
}

// findLives bounds each cell's life, so that a short-lived temporary gets no phi in the constructs around it.
func (m *cellMap) findLives(s *ir.Shader, g *ir.CFG) {
	for v := range s.All() {
		m.noteAccess(s, v, g.Position[v])
		switch s.Op(v) {
		case ir.OpLoop:
			m.loops = append(m.loops, v)
		case ir.OpEndLoop:
			m.loops = m.loops[:len(m.loops)-1]
		case ir.OpStoreDeref:
			m.eachCell(s, v, func(id cellID, _ int) {
				cell := &m.cells[id]
				cell.bits = s.Bits(s.Arg(v, 1))
				if cell.firstStore == ir.None && cell.liveUntil == 0 {
					cell.firstStore = v
				}
			})
		case ir.OpLoadDeref:
			m.eachCell(s, v, func(id cellID, _ int) {
				cell := &m.cells[id]
				cell.bits = s.Bits(v)
				cell.liveUntil = max(cell.liveUntil, m.reach(s, g, cell.firstStore, v))
			})
		}
	}
}

func (m *cellMap) noteAccess(s *ir.Shader, v ir.Value, position int32) {
	a := m.accesses[v]
	if a.first == 0 || m.cells[a.first].firstAccess != 0 {
		return
	}
	for comp := range cellID(s.Type(s.DerefType(s.Arg(v, 0))).Comps) {
		m.cells[a.first+comp*a.step].firstAccess = position
	}
}

// reach returns the last position from which a value can flow to a load: its
// own, or the end of the outermost loop that can come round to it without passing the store.
func (m *cellMap) reach(s *ir.Shader, g *ir.CFG, store, load ir.Value) int32 {
	covered := store != ir.None && g.Dominates(g.BlockOf[store], g.BlockOf[load])
	for _, loop := range m.loops {
		if !covered || g.Position[loop] > g.Position[store] {
			return g.Position[s.End(loop)]
		}
	}
	return g.Position[load]
}
