package machine

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// What resources take, in bytes, beside their own.
const (
	// A member has an entry in each form's layout, and in a script's index.
	memberBytes = 256
	nameCopies  = 3
	// Each word that a shader may write is compared between forms, and has a record of who touched it.
	storageFactor = 8
)

// checkFootprint stops, by limits.Enforce, a run whose resources would take too much. It allocates none of them.
func checkFootprint(s *ir.Shader) {
	bytes := 0
	for id := range s.Vars {
		v := &s.Vars[id]
		t := s.Type(v.Type)
		blocks := int(t.Units) * int(s.Type(s.Innermost(v.Type)).Size)
		switch v.Mode {
		case ir.ModeUniform, ir.ModeImage:
			bytes += int(t.Size) + membersBytes(s, v.Type, len(v.Name))
		case ir.ModeUBO:
			bytes += blocks + membersBytes(s, v.Type, len(v.Name))
		case ir.ModeSSBO:
			bytes += storageFactor*blocks + int(t.Units)*(seededTailBytes+len(v.Name))
		}
		enforceFootprint(bytes)
	}
}

func enforceFootprint(bytes int) {
	limits.Enforce(bytes, limits.ResourceBytes, "bytes for a stage's uniforms and buffers")
}

// membersBytes returns what listMembers makes of a type, at a place whose name has some length.
func membersBytes(s *ir.Shader, id ir.TypeID, nameLength int) (bytes int) {
	switch t := s.Type(id); {
	case t.Shape == ir.ShapeStruct:
		for _, field := range t.Fields {
			bytes += membersBytes(s, field.Type, nameLength+len(".")+len(field.Name))
			enforceFootprint(bytes)
		}
	case t.Shape == ir.ShapeArray && !t.Matrix:
		bytes = int(t.Len) * membersBytes(s, t.Elem, nameLength+len(Subscript(int(t.Len))))
	default:
		bytes = memberBytes + nameCopies*nameLength
	}
	enforceFootprint(bytes) // before a product of lengths can overflow
	return bytes
}
