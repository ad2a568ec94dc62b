package machine

import (
	"strconv"

	"nirlab/internal/ir"
)

// Member is a scalar, vector, matrix, sampler or image within a variable that
// the outside sees. Its names are the same in every form of a program, wherever
// passes have moved it.
type Member struct {
	Block   string // the block's name; empty in the default block
	Element int    // which block of an array of blocks
	Path    string // such as lights[2].color
	Key     string // the three together

	ir.Scalar
	Columns, Rows int32 // 0 for a sampler or an image

	offset, columnStride, rowStride int32
	unit                            int32 // from the variable's first
	opaque                          *ir.Type
	seed                            Seed
	mayPoint                        bool // the shader uses device addresses
}

// Layout is where one form of a shader expects its data: what a driver keeps
// of a compiled stage. It reads nothing of the code.
type Layout struct {
	shader  *ir.Shader
	Members [][]Member // by ir.VarID
}

// NewLayout reads a shader's declarations. It must be called under limits.Within, unless they are known to be small.
func NewLayout(s *ir.Shader) *Layout {
	checkFootprint(s)
	l := &Layout{shader: s, Members: make([][]Member, len(s.Vars))}
	for id := range s.Vars {
		if v := &s.Vars[id]; v.Mode == ir.ModeUniform || v.Mode == ir.ModeImage || v.Mode == ir.ModeUBO {
			l.Members[id] = listMembers(s, nil, Member{Path: v.Name, mayPoint: s.DeviceAddresses}, v.Type, v.Name)
		}
	}
	return l
}

// Input returns the declaration of a component that the stage reads, or nil. Linking may have moved it there.
func (l *Layout) Input(slot, component int32) *ir.Variable {
	s := l.shader
	for id := range s.Vars {
		v := &s.Vars[id]
		if v.Mode != ir.ModeIn || slot < v.Location || slot >= v.Location+s.SlotsOf(v) {
			continue
		}
		t := s.Type(v.Type)
		isOneRun := t.Shape == ir.ShapeVector && t.Slots == 1
		if !isOneRun || component >= v.Component && component < v.Component+t.Comps*t.Scalar.Words() {
			return v
		}
	}
	return nil
}

// listMembers appends the members of the type that lies at a place in a variable.
func listMembers(s *ir.Shader, members []Member, at Member, id ir.TypeID, variable string) []Member {
	switch t := s.Type(id); {
	case t.Shape == ir.ShapeStruct:
		prefix := at.Path + "."
		if t.Block {
			at.Block = variable
			at.Element = int(at.unit)
			prefix = ""
		}
		for _, field := range t.Fields {
			inner := at
			inner.Path = prefix + field.Name
			inner.offset = at.offset + field.Offset
			inner.unit = at.unit + field.Unit
			members = listMembers(s, members, inner, field.Type, variable)
		}
		return members
	case t.Shape == ir.ShapeArray && !t.Matrix:
		bytes, _, units := s.ElementStep(t)
		for i := range t.Len {
			inner := at
			inner.Path = at.Path + Subscript(int(i))
			inner.offset = at.offset + i*bytes
			inner.unit = at.unit + i*units
			members = listMembers(s, members, inner, t.Elem, variable)
		}
		return members
	case t.Matrix:
		column := s.Type(t.Elem)
		at.Scalar = column.Scalar
		at.Columns, at.columnStride = t.Len, t.Stride
		at.Rows, at.rowStride = column.Comps, column.Stride
	case t.Shape == ir.ShapeVector:
		at.Scalar = t.Scalar
		at.Columns = 1
		at.Rows, at.rowStride = t.Comps, t.Stride
	default:
		at.opaque = t
	}
	at.Key = at.Path
	if at.Block != "" {
		at.Key = at.Block + Subscript(at.Element) + "." + at.Path
	}
	at.seed = Seed(0).Named(at.Key)
	return append(members, at)
}

// Subscript returns an index in square brackets.
func Subscript(index int) string { return "[" + strconv.Itoa(index) + "]" }
