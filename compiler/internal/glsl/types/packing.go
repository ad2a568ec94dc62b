package types

// Packing is a set of rules that place values in memory.
type Packing uint8

// The packings. Mesa lays out shared and packed blocks as std140.
const (
	Std140 Packing = iota
	Std430
	Tight // aligned only to components, as in the default uniform block and Vulkan's scalar layout
)

// Sizes in bytes.
const (
	ScalarSize = 4 // of a 32-bit scalar
	vec4Size   = 16
)

// Extent is the room that a value takes, in bytes.
type Extent struct {
	Size, Align int
	Stride      int   // between an array's elements, or a matrix's columns or rows
	Offsets     []int // of a struct's fields
}

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Measure lays out a type. rowMajor comes from the block member that t is part of.
func (p Packing) Measure(t *Type, rowMajor bool) Extent {
	switch {
	case t.Kind == Array:
		return p.repeat(p.Measure(t.Elem, rowMajor), max(t.Len, 0))
	case t.Kind == Struct:
		return p.measureStruct(t, rowMajor)
	case t.Kind == AtomicUint:
		return p.vector(UintType, 1)
	case t.IsMatrix() && rowMajor:
		return p.repeat(p.vector(t, t.Cols), t.Rows)
	case t.IsMatrix():
		return p.repeat(p.vector(t, t.Rows), t.Cols)
	}
	return p.vector(t, t.Rows)
}

func (p Packing) vector(t *Type, n int) Extent {
	e := Extent{Size: n * t.ComponentBytes(), Align: t.ComponentBytes()}
	if p != Tight && n > 1 {
		e.Align *= RoundUp(n, 2)
	}
	return e
}

func (p Packing) aggregateAlign(align int) int {
	if p == Std140 {
		return max(align, vec4Size)
	}
	return align
}

func (p Packing) repeat(element Extent, count int) Extent {
	align := p.aggregateAlign(element.Align)
	stride := RoundUp(element.Size, align)
	return Extent{Size: stride * count, Align: align, Stride: stride}
}

func (p Packing) measureStruct(t *Type, rowMajor bool) Extent {
	e := Extent{Align: p.aggregateAlign(1), Offsets: make([]int, len(t.Fields))}
	end := 0
	for i, f := range t.Fields {
		member := p.Measure(f.Type, rowMajor || f.RowMajor)
		e.Offsets[i] = f.Place(end, member)
		end = e.Offsets[i] + member.Size
		e.Size = max(e.Size, end)
		e.Align = max(e.Align, member.Align)
	}
	e.Size = RoundUp(e.Size, e.Align)
	return e
}

// Place returns the offset of a field of the given extent, after one that ends at end.
func (f *Field) Place(end int, extent Extent) int {
	if f.Offset >= 0 {
		end = f.Offset
	}
	return RoundUp(end, max(extent.Align, f.Align))
}
