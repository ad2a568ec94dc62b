// Package emit computes with GLSL values. An operation on constants gives a
// constant, and any other inserts IR, so the checker's constant expressions and
// the lowering share one definition of every operator and built-in function.
package emit

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// MaxLanes is the most components that a vector has.
const MaxLanes = 4

// lane is one component: the bits of a constant, or else an instruction and a channel of its result.
type lane uint64

func channelOf(def ir.Value, channel uint8) lane { return lane(def)<<8 | lane(channel) }

func (l lane) def() ir.Value { return ir.Value(l >> 8) }

func (l lane) channel() int { return int(l & 0xff) }

// Vec is a scalar or a vector. Its components may come from different
// instructions, so that swizzles and constructors cost nothing until it is used.
type Vec struct {
	lanes    [MaxLanes]lane
	size     uint8
	bits     uint8 // of each component
	computed uint8 // a bit for each lane that is no constant
}

// Value is a value of any type: the scalars, vectors and matrix columns in it, in order.
type Value []Vec

// Const returns a scalar constant of any size, dropping the bits that do not fit.
func Const(size uint8, bits uint64) Vec {
	return Vec{lanes: [MaxLanes]lane{lane(bits & ir.Mask(size))}, size: 1, bits: size}
}

// Uint returns a 32-bit constant.
func Uint(bits uint32) Vec { return Const(32, uint64(bits)) }

// Int returns a 32-bit integer constant.
func Int(n int) Vec { return Uint(uint32(n)) }

// Float returns a 32-bit float constant.
func Float(x float32) Vec { return Uint(fp.Bits(x)) }

// SizedFloat returns the float constant of some size that is nearest to x.
func SizedFloat(size uint8, x float64) Vec { return Const(size, fp.Encode(size, x)) }

// Bool returns a boolean constant.
func Bool(b bool) Vec {
	if b {
		return Const(1, 1)
	}
	return Const(1, 0)
}

// Size returns the number of components.
func (v Vec) Size() int { return int(v.size) }

// BitSize returns the size of each component.
func (v Vec) BitSize() uint8 { return v.bits }

// IsBool reports whether the components have one bit.
func (v Vec) IsBool() bool { return v.bits == 1 }

// At returns one component. A scalar has the same one everywhere.
func (v Vec) At(i int) Vec {
	i = min(i, int(v.size)-1)
	return Vec{lanes: [MaxLanes]lane{v.lanes[i]}, size: 1, bits: v.bits, computed: v.computed >> i & 1}
}

func (v *Vec) lane(i int) lane { return v.lanes[min(i, int(v.size)-1)] }

// Set replaces one component by a scalar, growing the vector to hold it.
func (v *Vec) Set(i int, scalar Vec) {
	v.lanes[i] = scalar.lanes[0]
	v.size = max(v.size, uint8(i+1))
	v.bits = scalar.bits
	v.computed = v.computed&^(1<<i) | scalar.computed&1<<i
}

// Append adds the components of another vector.
func (v *Vec) Append(more Vec) {
	for c := range more.Size() {
		v.Set(v.Size(), more.At(c))
	}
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
func (v Vec) IsConst() bool { return v.computed == 0 }

// Bits returns the low word of a constant's component.
func (v Vec) Bits(i int) uint32 { return uint32(v.lanes[i]) }

// AllBits returns a constant's component, zero-extended.
func (v Vec) AllBits(i int) uint64 { return uint64(v.lanes[i]) }

func (v *Vec) constant() (bits ir.Vector) {
	for c := range MaxLanes {
		bits[c] = uint64(v.lane(c))
	}
	return bits
}
