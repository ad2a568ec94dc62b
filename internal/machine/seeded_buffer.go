package machine

import "nirlab/internal/ir"

// seededTailBytes is the room that a seeded buffer gives its unsized array.
const seededTailBytes = 16 << 10

// seedBuffer fills the part of a storage buffer that a type describes with values of its kinds.
func (r *Resources) seedBuffer(s *ir.Shader, b *Buffer, offset int32, id ir.TypeID, seed Seed) {
	switch t := s.Type(id); t.Shape {
	case ir.ShapeStruct:
		for _, field := range t.Fields {
			r.seedBuffer(s, b, offset+field.Offset, field.Type, seed)
		}
	case ir.ShapeArray:
		for i := int32(0); i < t.Len || t.Len == 0 && uint32(offset+i*t.Stride) < b.Size(); i++ {
			r.seedBuffer(s, b, offset+i*t.Stride, t.Elem, seed)
		}
	default:
		for c := range t.Comps {
			at := uint32(offset + c*t.Stride)
			b.StoreBits(at, t.Scalar.Bits, r.seeded(seed.At(uint64(at)), t.Scalar, s.DeviceAddresses))
		}
	}
}

// seededSizeOf returns the size of a seeded buffer for a block.
func seededSizeOf(s *ir.Shader, block *ir.Type) int {
	if n := len(block.Fields); n > 0 {
		if last := s.Type(block.Fields[n-1].Type); last.Shape == ir.ShapeArray && last.Len == 0 {
			return int(block.Fields[n-1].Offset + max(seededTailBytes/last.Stride, 1)*last.Stride)
		}
	}
	return int(block.Size)
}
