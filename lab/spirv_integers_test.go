package lab

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"testing"

	"nirlab/internal/spirv/spirvtest"
	"nirlab/lab/experiment"
)

var edgeIntegers = []int32{math.MinInt32, -7, -4, -1, 0, 1, 3, 31, 32, 0x8080, math.MaxInt32}

// integerCase is code that computes the int %28 from the ints %X and %Y. want is only asked where defined holds.
type integerCase struct {
	code    string
	defined func(x, y int32) bool
	want    func(x, y int64) int64
}

func integerCases() []integerCase {
	always := func(_, _ int32) bool { return true }
	divides := func(x, y int32) bool { return y != 0 && (x != math.MinInt32 || y != -1) }
	shifts := func(_, y int32) bool { return y >= 0 && y < 32 }
	fits := func(_, y int32) bool { return y >= 0 && y <= 32 }
	unsigned := func(x int64) int64 { return int64(uint32(x)) }
	const second = "\nOpCompositeExtract 5 28 27 1"
	return []integerCase{
		{"OpSDiv 5 28 X Y", divides, func(x, y int64) int64 { return x / y }},
		{"OpSRem 5 28 X Y", divides, func(x, y int64) int64 { return x % y }},
		{"OpSMod 5 28 X Y", divides, func(x, y int64) int64 { return (x%y + y) % y }},
		{"OpUDiv 5 28 X Y", divides, func(x, y int64) int64 { return unsigned(x) / unsigned(y) }},
		{"OpUMod 5 28 X Y", divides, func(x, y int64) int64 { return unsigned(x) % unsigned(y) }},
		{"OpShiftLeftLogical 5 28 X Y", shifts, func(x, y int64) int64 { return x << y }},
		{"OpShiftRightLogical 5 28 X Y", shifts, func(x, y int64) int64 { return unsigned(x) >> y }},
		{"OpShiftRightArithmetic 5 28 X Y", shifts, func(x, y int64) int64 { return x >> y }},
		{"OpSMulExtended 18 27 X Y" + second, always, func(x, y int64) int64 { return x * y >> 32 }},
		{"OpUMulExtended 18 27 X Y" + second, always, func(x, y int64) int64 {
			return unsigned(x) * unsigned(y) >> 32
		}},
		{"OpIAddCarry 18 27 X Y" + second, always, func(x, y int64) int64 { return (unsigned(x) + unsigned(y)) >> 32 }},
		{"OpISubBorrow 18 27 X Y" + second, always, func(x, y int64) int64 {
			return (unsigned(x) - unsigned(y)) >> 32 & 1
		}},
		// The field is the highest Y bits, from none to all.
		{"OpISub 5 27 19 Y\nOpBitFieldUExtract 5 28 X 27 Y", fits, func(x, y int64) int64 {
			return unsigned(x) >> (32 - y)
		}},
		{"OpISub 5 27 19 Y\nOpBitFieldSExtract 5 28 X 27 Y", fits, func(x, y int64) int64 {
			return x >> (32 - y) * min(y, 1)
		}},
		{"OpISub 5 27 19 Y\nOpBitFieldInsert 5 28 X X 27 Y", fits, func(x, y int64) int64 {
			return x<<(32-y) | x&(1<<(32-y)-1)
		}},
		// GLSL.std.450: FindSMsb, FindUMsb, and UMin whatever the operands' type.
		{"OpExtInst 5 28 13 74 Y", always, func(_, y int64) int64 { return int64(bits.Len64(uint64(max(y, ^y))) - 1) }},
		{"OpExtInst 5 28 13 75 Y", always, func(_, y int64) int64 { return int64(bits.Len32(uint32(y)) - 1) }},
		{"OpExtInst 5 28 13 38 X Y", always, func(x, y int64) int64 { return min(unsigned(x), unsigned(y)) }},
	}
}

// integerModule gives Y the id of the second input, or that of a constant.
func integerModule(code, y string, constant int32) experiment.Source {
	declarations := twoInputs + "\nOpTypeStruct 18 5 5\nOpConstant 5 19 32"
	declarations += fmt.Sprint("\nOpConstant 5 24 ", uint32(constant))
	code = strings.NewReplacer(" X", " 22", " Y", " "+y).Replace(code)
	const load = "OpLoad 4 20 7\nOpLoad 4 21 14\nOpBitcast 5 22 20\nOpBitcast 5 23 21\n"
	const store = "\nOpBitcast 4 29 28\nOpStore 8 29\nOpReturn"
	return experiment.Source{Text: spirvtest.Fragment(declarations, load+code+store)}
}

// check runs a module of the case in every form, on every edge value of X and some of Y.
func (c integerCase) check(t *testing.T, source experiment.Source, ys ...int32) {
	t.Helper()
	for form, executor := range everyForm(t, source) {
		for _, x := range edgeIntegers {
			for _, y := range ys {
				if !c.defined(x, y) {
					continue
				}
				got, _ := shadePixel(t, executor, uint32(x), uint32(y))
				if want := int32(c.want(int64(x), int64(y))); int32(got) != want {
					t.Errorf("%q of %d and %d, on %s: got %d, want %d", c.code, x, y, form, int32(got), want)
				}
			}
		}
	}
}

// A constant operand takes other ways through the folder, the rules and the back end.
func TestSPIRVIntegersAtTheEdges(t *testing.T) {
	for _, test := range integerCases() {
		test.check(t, integerModule(test.code, "23", 0), edgeIntegers...)
		for _, y := range edgeIntegers {
			test.check(t, integerModule(test.code, "24", y), y)
		}
	}
}
