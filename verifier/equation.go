package verifier

import (
	"math"
	"math/rand/v2"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

// equation asks for the operand with which an op gives a result. It knows no op's
// inverse: it proposes operands, and the op table says which comes nearest.
type equation struct {
	op      ir.Op
	size    uint8
	args    ir.Args
	unknown int
	result  uint64
}

// solve returns the best operand that it finds, if that is nearer than the one there is.
func (e equation) solve(random *rand.Rand) (operand uint64, isNearer bool) {
	candidates := e.candidates(random)
	least := e.miss(e.args[e.unknown])
	for _, candidate := range candidates {
		candidate &= ir.Mask(e.unknownBits())
		if miss := e.miss(candidate); miss < least {
			least = miss
			operand, isNearer = candidate, true
		}
	}
	return operand, isNearer
}

func (e equation) unknownBits() uint8 { return interp.OperandBits(e.op, e.size, e.unknown) }

// number returns the value of one of the op's results.
func (e equation) number(result uint64) float64 {
	info := e.op.Info()
	bits := info.ResultBits(e.size)
	if info.Out.Kind == ir.Float {
		return fp.Decode(bits, result)
	}
	return float64(ir.Signed(bits, result))
}

// excess is how far an operand's result lies above the one that is wanted.
func (e equation) excess(operand uint64) float64 {
	e.args[e.unknown] = operand
	return e.number(e.op.EvalScalar(e.size, e.args)) - e.number(e.result)
}

func (e equation) miss(operand uint64) float64 {
	if excess := e.excess(operand); !math.IsNaN(excess) {
		return math.Abs(excess)
	}
	return math.Inf(1)
}

// candidates come in order of preference.
func (e equation) candidates(random *rand.Rand) []uint64 {
	isFloat := e.op.Info().In[e.unknown].Kind == ir.Float
	switch {
	case e.op.Is(ir.Comparison):
		// The nearest keeps the input plain, and a far one leaves room for what was solved only roughly.
		near := around(isFloat, e.unknownBits(), e.args[1-e.unknown], random.IntN(3))
		return append(near, 0, 1)
	case isFloat:
		return e.floatCandidates()
	}
	return e.integerCandidates()
}

// around returns a value on each side of a number, further off with distance, and the number itself.
func around(isFloat bool, bits uint8, word uint64, distance int) []uint64 {
	if !isFloat {
		step := [...]uint64{1, 1, 16}[distance]
		return []uint64{word + step, word - step, word}
	}
	x := fp.Decode(bits, word)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	step := float64([...]float64{0x1p-10, 0x1p-5, 0x1p-1}[distance] * max(math.Abs(x), 0x1p-4))
	return []uint64{fp.Encode(bits, x+step), fp.Encode(bits, x-step), word}
}

// plainValues proposes values for operand i under which no operand of an op is drowned out.
func plainValues(op ir.Op, size uint8, args ir.Args, i int) []uint64 {
	bits := interp.OperandBits(op, size, i)
	isFloat := op.Info().In[i].Kind == ir.Float
	values := []uint64{1, 0, math.MaxUint64}
	if isFloat {
		values = []uint64{fp.Encode(bits, 0.5)}
	}
	for other := range op.Info().In {
		if other != i && interp.OperandBits(op, size, other) == bits {
			values = append(values, around(isFloat, bits, args[other], 2)...)
		}
	}
	for j := range values {
		values[j] &= ir.Mask(bits)
	}
	return values
}

// integerCandidates undoes each kind of arithmetic with each of the other operands.
func (e equation) integerCandidates() []uint64 {
	r, now := e.result, e.args[e.unknown]
	signed := ir.Signed(e.op.Info().ResultBits(e.size), r)
	list := []uint64{r, -r, ^r, uint64(fp.ToInt(64, e.number(r))), 0, 1}
	for i := range e.op.Info().In {
		if i == e.unknown {
			continue
		}
		other := e.args[i]
		shift := other % uint64(e.size)
		// These two come first, since they keep the bits that a mask or a shift drops, for other guards.
		list = slices.Insert(list, 0, now&^other|r, now&(1<<shift-1)|r<<shift)
		list = append(list, r-other, r+other, other-r, r^other, r>>shift, r*other)
		if divisor := ir.Signed(e.size, other); divisor != 0 {
			list = append(list, uint64(signed/divisor), uint64(signed/divisor+1))
		}
		if other%2 == 1 {
			list = append(list, r*ir.OddInverse(other))
		}
	}
	if len(e.op.Info().In) == 3 {
		list = append(list, r-(e.args[0]+e.args[1]+e.args[2]-now))
	}
	return list
}

// floatCandidates searches the ranges over which most ops only rise or only fall.
func (e equation) floatCandidates() []uint64 {
	const least, most = 0x1p-40, 0x1p40
	bits := e.unknownBits()
	list := []uint64{0, fp.Encode(bits, e.number(e.result))}
	for _, end := range [...]float64{most, math.Pi / 2, math.Pi} {
		for _, sign := range [...]float64{1, -1} {
			list = append(list, e.bisect(fp.Encode(bits, sign*least), fp.Encode(bits, sign*end))...)
		}
	}
	return list
}

// bisect returns the two neighbouring floats between which the result passes the one that is
// wanted. Floats of one sign are in the order of their bits.
func (e equation) bisect(low, high uint64) []uint64 {
	startsAbove := e.excess(low) > 0
	if startsAbove == (e.excess(high) > 0) {
		return nil
	}
	for high-low > 1 {
		middle := low + (high-low)/2
		if e.excess(middle) > 0 == startsAbove {
			low = middle
		} else {
			high = middle
		}
	}
	return []uint64{low, high}
}
