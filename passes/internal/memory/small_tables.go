package memory

import (
	"math"
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
)

// A short table need not be in memory. Each component's column becomes one constant with a field for each element,
// and a load shifts its field out. A field chooses between two values, or is a small number less the least of them.
//
//	{0.5, 1, 0.25, 2, 3}[i]   =>  u2f((0xb7031 >> (i << 2) & 15) + 1) * 0.25

var inImmediates = switches.Toggle("large_constants.immediates", false,
	"Computes a table of 4 to 64 elements from constants, if each component has two values or only small numbers.")

const (
	fewestElements, mostElements = 4, 64
	packedBits                   = 64
	// Floats count as small if they are multiples of 1/finestFraction within largestFloat.
	finestFraction, largestFloat = 16, 255
)

// packedColumn is a field for each element, and what the fields stand for.
type packedColumn struct {
	fields uint64
	width  int // of one field; 0 for a column of two values, whose fields are bits
	length int

	rare, usual uint32 // the two values

	least    int64 // what a field of 0 stands for
	fraction int   // floats are counted in these parts of 1; 0 for integers
}

// packColumns returns nothing unless the table is a plain array, and all of its columns fit.
func packColumns(s *ir.Shader, id ir.TypeID, words []uint32) (packed []packedColumn) {
	array := s.Type(id)
	element := s.Type(array.Elem)
	isShort := array.Shape == ir.ShapeArray && array.Len >= fewestElements && array.Len <= mostElements
	if !isShort || array.Matrix || element.Shape != ir.ShapeVector {
		return nil
	}
	for c := range element.Comps {
		values := make([]uint32, array.Len)
		for i := range array.Len {
			values[i] = words[i*array.Stride/ir.WordBytes+c]
		}
		column, fits := packTwoValues(values)
		if !fits {
			column, fits = packNumbers(values)
		}
		if !fits {
			return nil
		}
		packed = append(packed, column)
	}
	return packed
}

// packTwoValues works on sets of indices. A column has two values at most if the places of its least and of its
// greatest word are all of its places. The smaller set becomes the fields; of equal ones, that without index 0.
func packTwoValues(values []uint32) (p packedColumn, fits bool) {
	p = packedColumn{length: len(values), usual: slices.Min(values), rare: slices.Max(values)}
	usual := placesOf(p.usual, values)
	rare := placesOf(p.rare, values) &^ usual
	lead := bits.OnesCount64(usual) - bits.OnesCount64(rare)
	if lead < 0 || lead == 0 && rare&1 != 0 {
		usual, rare = rare, usual
		p.usual, p.rare = p.rare, p.usual
	}
	p.fields = rare
	return p, bits.OnesCount64(usual|rare) == len(values)
}

// placesOf returns a bit for each element that has a value.
func placesOf(value uint32, values []uint32) (places uint64) {
	for i := range values {
		if values[i] == value {
			places |= 1 << i
		}
	}
	return places
}

func packNumbers(values []uint32) (p packedColumn, fits bool) {
	p = packedColumn{length: len(values), fraction: commonFraction(values)}
	numbers := make([]int64, len(values))
	for i, value := range values {
		numbers[i] = int64(int32(value))
		if p.fraction != 0 {
			numbers[i] = int64(math.Float32frombits(value) * float32(p.fraction))
		}
	}
	p.least = slices.Min(numbers)
	p.width = 1 << bits.Len(uint(bits.Len64(uint64(slices.Max(numbers)-p.least))-1))
	for i, number := range numbers {
		p.fields |= uint64(number-p.least) << (i * p.width)
	}
	return p, p.width*len(values) <= packedBits
}

// commonFraction returns the least power of two that makes whole numbers of some small floats, or 0.
func commonFraction(values []uint32) int {
	for fraction := 1; fraction <= finestFraction; fraction *= 2 {
		isOther := func(value uint32) bool {
			x := float64(math.Float32frombits(value))
			scaled := x * float64(fraction)
			return math.Abs(x) > largestFloat || scaled != math.Trunc(scaled) || x == 0 && value != 0
		}
		if !slices.ContainsFunc(values, isOther) {
			return fraction
		}
	}
	return 0
}

// fetch emits the column's value at an index.
func (p *packedColumn) fetch(b *ir.Builder, index ir.Value) ir.Value {
	if p.width == 0 {
		return p.choose(b, index)
	}
	number := p.field(b, b.ALU(ir.OpIShl, index, b.Int(int32(bits.TrailingZeros(uint(p.width))))), p.width)
	if p.least != 0 {
		number = b.ALU(ir.OpIAdd, number, b.Int(int32(p.least)))
	}
	switch {
	case p.fraction == 0:
		return number
	case p.least < 0:
		number = b.ALU(ir.OpI2F32, number)
	default:
		number = b.ALU(ir.OpU2F32, number)
	}
	if p.fraction > 1 {
		number = b.ALU(ir.OpFMul, number, b.Float(1/float32(p.fraction)))
	}
	return number
}

func (p *packedColumn) choose(b *ir.Builder, index ir.Value) ir.Value {
	var isRare ir.Value
	switch bits.OnesCount64(p.fields) {
	case 0:
		return b.Const(32, uint64(p.usual))
	case 1:
		isRare = b.ALU(ir.OpIEq, index, b.Int(int32(bits.TrailingZeros64(p.fields))))
	default:
		isRare = b.ALU(ir.OpINe, p.field(b, index, 1), b.Int(0))
	}
	return b.ALU(ir.OpBcsel, isRare, b.Const(32, uint64(p.rare)), b.Const(32, uint64(p.usual)))
}

// field emits a word that holds some bits of the fields.
func (p *packedColumn) field(b *ir.Builder, shift ir.Value, width int) ir.Value {
	size := uint8(32)
	if width*p.length > int(size) {
		size = packedBits
	}
	shifted := b.ALU(ir.OpUShr, b.Const(size, p.fields), shift)
	return b.Resize(b.ALU(ir.OpIAnd, shifted, b.Const(size, 1<<width-1)), ir.Uint, 32)
}
