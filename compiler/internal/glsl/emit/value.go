// Package emit computes with GLSL values. An operation on constants gives a
// constant, and any other inserts IR, so the checker's constant expressions and
// the lowering share one definition of every operator and built-in function.
package emit

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// lane is one component: a channel of an instruction's result, or a constant.
type lane struct {
	def  ir.Value // None for a constant
	data uint32   // the channel, or the constant's bits
}

// Vec is a scalar or a vector. Its components may come from different
// instructions, so that swizzles and constructors cost nothing until it is used.
type Vec struct {
	lanes  [ir.MaxComps]lane
	size   uint8
	isBool bool
}

// Value is a value of any type: the scalars, vectors and matrix columns in it, in order.
type Value []Vec

// Uint returns a 32-bit constant.
func Uint(bits uint32) Vec { return Vec{lanes: [ir.MaxComps]lane{{data: bits}}, size: 1} }

// Int returns an integer constant.
func Int(n int) Vec { return Uint(uint32(n)) }

// Float returns a float constant.
func Float(x float32) Vec { return Uint(fp.Bits(x)) }

// Bool returns a boolean constant.
func Bool(b bool) Vec {
	v := Vec{size: 1, isBool: true}
	if b {
		v.lanes[0].data = 1
	}
	return v
}

// Size returns the number of components.
func (v Vec) Size() int { return int(v.size) }

// IsBool reports whether the components have one bit.
func (v Vec) IsBool() bool { return v.isBool }

// At returns one component. A scalar has the same one everywhere.
func (v Vec) At(i int) Vec {
	return Vec{lanes: [ir.MaxComps]lane{v.lane(i)}, size: 1, isBool: v.isBool}
}

func (v *Vec) lane(i int) lane { return v.lanes[min(i, int(v.size)-1)] }

// Set replaces one component by a scalar, growing the vector to hold it.
func (v *Vec) Set(i int, scalar Vec) {
	v.lanes[i] = scalar.lanes[0]
	v.size = max(v.size, uint8(i+1))
	v.isBool = scalar.isBool
}

// Generate returns the vector of n scalars.
func Generate(n int, scalar func(i int) Vec) (v Vec) {
	for i := range n {
		v.Set(i, scalar(i))
	}
	return v
}

// Join returns the vector of some scalars.
func Join(scalars ...Vec) Vec { return Generate(len(scalars), func(i int) Vec { return scalars[i] }) }

// Swizzle picks components.
func (v Vec) Swizzle(comps ...uint8) Vec {
	return Generate(len(comps), func(i int) Vec { return v.At(int(comps[i])) })
}

// Resize returns the first n components of a vector, or n copies of a scalar.
func (v Vec) Resize(n int) Vec { return Generate(n, v.At) }

// IsConst reports whether every component is a constant.
func (v Vec) IsConst() bool {
	for _, l := range v.lanes[:v.size] {
		if l.def != ir.None {
			return false
		}
	}
	return true
}

// Bits returns a component of a constant.
func (v Vec) Bits(i int) uint32 { return v.lanes[i].data }

func (v *Vec) bitSize() uint8 {
	if v.isBool {
		return 1
	}
	return 32
}

func (v *Vec) constant() (bits ir.Vector) {
	for c := range bits {
		bits[c] = uint64(v.lane(c).data)
	}
	return bits
}
