package emit

import (
	"slices"

	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Factor is an operand of an integer dot product: a vector, or a word that holds four bytes.
type Factor struct {
	Vec
	Kind types.Kind
}

// IntegerDot returns the dot product in a result of some size. It is signed if a factor is.
// An accumulator, if there is one, is added with saturation.
func (e *Emitter) IntegerDot(a, b Factor, size uint8, accumulator ...Vec) Vec {
	if b.Kind == types.Int && a.Kind != types.Int { // the IR's ops have the signed factor first
		a, b = b, a
	}
	if op := packedDot(a, b, true); op != 0 && size == 32 && accumulator != nil {
		return e.Op(op, e.Bitcast(a.Vec, 32), e.Bitcast(b.Vec, 32), accumulator[0])
	}
	sum := e.wrappingDot(a, b, size)
	if accumulator == nil {
		return sum
	}
	return e.Op(ByKind{Int: ir.OpIAddSat, Uint: ir.OpUAddSat}.For(a.Kind), sum, accumulator[0])
}

func (e *Emitter) wrappingDot(a, b Factor, size uint8) Vec {
	// A sum of four products of bytes fits in a word, and one of 16-bit numbers may not.
	if op := packedDot(a, b, false); op != 0 && (size <= 32 || a.bits != 16) {
		word := e.Op(op, e.Bitcast(a.Vec, 32), e.Bitcast(b.Vec, 32), Int(0))
		return e.Resized(word, a.Kind, size)
	}
	products := e.Op(ir.OpIMul, e.Resized(a.Vec, a.Kind, size), e.Resized(b.Vec, b.Kind, size))
	sum := products.At(0)
	for c := 1; c < products.Size(); c++ {
		sum = e.Op(ir.OpIAdd, sum, products.At(c))
	}
	return sum
}

// packedDot returns the op for factors that are a word each, or 0 if there is none.
func packedDot(a, b Factor, saturates bool) ir.Op {
	partBits := a.bits
	if a.Size() == 1 {
		partBits = 8
	}
	signed := [2]bool{a.Kind == types.Int, b.Kind == types.Int}
	i := slices.IndexFunc(ir.PackedDots, func(dot ir.PackedDot) bool {
		return dot.PartBits == partBits && dot.Signed == signed && dot.Saturates == saturates
	})
	if i < 0 || a.Size()*int(a.bits) != 32 {
		return 0
	}
	return ir.PackedDots[i].Op
}
