package tree

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// A stage says what primitives it takes and makes in declarations such as "layout(triangles) in;".
// Any of its sources may hold them, before or after the arrays that they size, so the checker
// and the linker share this code.

// Setting is one thing that a stage declares about its primitives.
type Setting uint8

// The settings.
const (
	InputPrimitive Setting = iota
	OutputPrimitive
	VerticesOut
	PrimitivesOut
	Invocations
	Spacing
	Winding
	PointMode
	settingCount
)

// Choice is the value of a setting, and where it is declared. The zero Choice is none.
type Choice struct {
	Value int
	Text  string // as in a source: "triangles", or "vertices = 3"
	Pos   token.Pos
}

// IsMade reports whether a source declares the choice.
func (c Choice) IsMade() bool { return c.Text != "" }

// Layout has a choice for each setting.
type Layout [settingCount]Choice

// Choose records a choice, unless an earlier one contradicts it.
func (l *Layout) Choose(log *token.Log, setting Setting, choice Choice) {
	switch old := l[setting]; {
	case !old.IsMade():
		l[setting] = choice
	case choice.IsMade() && choice.Value != old.Value:
		log.Errorf(choice.Pos, "layout(%s) contradicts layout(%s) on line %d", choice.Text, old.Text, old.Pos.Line)
	}
}

// SizeArrayed gives an Arrayed variable the length that the unit's layout asks for, if it has that part yet.
func (u *Unit) SizeArrayed(log *token.Log, v *Variable) {
	length, cause := u.arrayedLength(v)
	t := v.Type
	switch {
	case length == types.Unsized || t.Kind != types.Array:
		return
	case t.Len != types.Unsized && t.Len != length:
		log.Errorf(v.Pos, "'%s' has %d elements, but %s asks for %d", v.LinkName(), t.Len, cause, length)
	case t.Needed > length:
		log.Errorf(v.Pos, "'%s' is indexed with %d, but %s gives it %d elements",
			v.LinkName(), t.Needed-1, cause, length)
	}
	t.Len = length
	t.Needed = min(t.Needed, length)
	if v.BlockType != nil && v.BlockType.Kind == types.Array {
		v.BlockType.Len = length
	}
}

func (u *Unit) arrayedLength(v *Variable) (length int, cause string) {
	if v.Storage == Input && u.Stage.HasTessellation() {
		return ir.MaxPatchVertices, "gl_MaxPatchVertices"
	}
	choice := u.Layout[VerticesOut]
	if v.Flags&PerPrimitive != 0 {
		choice = u.Layout[PrimitivesOut]
	}
	length = max(choice.Value, 1)
	if v.Storage == Input {
		choice = u.Layout[InputPrimitive]
		length = int(ir.Primitive(choice.Value).Vertices())
	}
	if !choice.IsMade() {
		return types.Unsized, ""
	}
	return length, "layout(" + choice.Text + ")"
}
