package ir

import (
	"math"
	"testing"
)

func f32(x float32) uint64 { return uint64(math.Float32bits(x)) }

func i32(n int32) uint64 { return uint64(uint32(n)) }

func TestEveryOpHasARow(t *testing.T) {
	for op := OpRemoved + 1; op < OpCount; op++ {
		info := op.Info()
		if named, _ := OpNamed(info.Name); named != op || info.Help == "" || len(info.Indices) > maxIndices {
			t.Errorf("op %d (%s) lacks a proper row", op, op)
		}
		needsEval := info.Channel == 0 && !op.IsVec() && !op.Is(Derivative|Repacks|Composite)
		if info.Class == ClassALU && needsEval && info.Eval == nil {
			t.Errorf("%s cannot be evaluated", op)
		}
	}
}

// The answers are worked out from the ops' definitions, since folding and interpreting share the table.
func TestEvalAtTheEdges(t *testing.T) {
	const nan, minusZero, inf, minInt = 0x7fc00000, 0x80000000, 0x7f800000, 0x80000000
	for _, test := range []struct {
		op   Op
		size uint8
		args Args
		want uint64
	}{
		{OpFAdd, 32, Args{inf, inf | minusZero}, nan},
		{OpFAdd, 16, Args{0x3c00, 0x3c00}, 0x4000},
		{OpFAdd, 16, Args{0x7c00, 0xfc00}, 0x7e00},
		{OpFAdd, 16, Args{0x8000, 0x8000}, 0x8000},
		{OpFAdd, 16, Args{0xbc00, 0x3c00}, 0},
		{OpFMul, 16, Args{0x7c00, 0}, 0x7e00},
		{OpFDiv, 16, Args{0x3c00, 0x8000}, 0xfc00},
		{OpFCeil, 16, Args{0xb800}, 0x8000},
		{OpFMin, 16, Args{0x7e00, 0x8001}, 0x8001},
		{OpF2F64, 16, Args{0xfc00}, 0xfff << 52},
		{OpF2I16, 16, Args{0x7bff}, 0x7fff},
		{OpFAdd, 64, Args{0x7ff << 52, 0xfff << 52}, 0x7ff8 << 48},
		{OpFFma, 64, Args{1 << 63, 0x3ff << 52, 1 << 63}, 1 << 63},
		{OpFSqrt, 64, Args{1 << 63}, 1 << 63},
		{OpFRsq, 64, Args{1 << 63}, 0xfff << 52},
		{OpFRoundEven, 64, Args{0xbfe << 52}, 1 << 63},
		{OpF2U64, 64, Args{0x43f << 52}, math.MaxUint64},
		{OpFSat, 32, Args{nan}, 0},
		{OpFSat, 32, Args{minusZero}, 0},
		{OpFMin, 32, Args{0, minusZero}, minusZero},
		{OpFMax, 32, Args{minusZero, 0}, 0},
		{OpFMax, 32, Args{nan, f32(-3)}, f32(-3)},
		{OpFSign, 32, Args{minusZero}, minusZero},
		{OpFSign, 32, Args{f32(-7)}, f32(-1)},
		{OpFSign, 32, Args{nan}, 0},
		{OpFSign, 32, Args{nan | minusZero}, 0},
		{OpFPow, 32, Args{f32(10), f32(2)}, f32(100)},
		{OpFPow, 32, Args{f32(10), f32(-3)}, f32(0.001)},
		{OpFPow, 32, Args{f32(-2), f32(3)}, f32(-8)},
		{OpFPow, 32, Args{f32(-2), f32(0.5)}, nan},
		{OpFPow, 32, Args{0, 0}, f32(1)},
		{OpFPow, 32, Args{f32(4097), f32(2)}, f32(16785408)}, // 16785409 is a tie
		// 683/1024 * 3/2 is the tie 1 + 2^-11, and the least half decides it.
		{OpFFma, 16, Args{0x3956, 0x3e00, 1}, 0x3c01},
		{OpF2F16, 64, Args{math.Float64bits(1 + 0x1p-11 + 0x1p-40)}, 0x3c01},
		{OpF2F16, 64, Args{math.Float64bits(1e300)}, 0x7c00},
		{OpU2F32, 64, Args{1<<60 + 1<<36 + 1}, f32(0x1p60 + 0x1p37)},
		{OpI2F32, 64, Args{1<<64 - (1<<60 + 1<<36 + 1)}, f32(-0x1p60 - 0x1p37)},
		{OpI2F32, 32, Args{minInt}, f32(-0x1p31)},
		{OpFFract, 32, Args{f32(-0.25)}, f32(0.75)},
		{OpFRoundEven, 32, Args{f32(2.5)}, f32(2)},
		{OpFMod, 32, Args{f32(-1), f32(3)}, f32(2)},
		{OpFLrp, 32, Args{f32(2), f32(6), f32(0.25)}, f32(3)},
		{OpFPow, 32, Args{f32(4), f32(1.5)}, f32(8)},
		{OpFFma, 32, Args{f32(1 + 0x1p-12), f32(1 + 0x1p-12), f32(-1)}, f32(0x1p-11 + 0x1p-24)},
		{OpLdexp, 32, Args{f32(3), i32(-1)}, f32(1.5)},
		{OpFrexpExp, 32, Args{f32(0.25)}, i32(-1)},
		{OpFGe, 32, Args{nan, nan}, 0},
		{OpFNeu, 32, Args{nan, nan}, 1},
		{OpIAbs, 32, Args{minInt}, minInt},
		{OpIDiv, 32, Args{minInt, i32(-1)}, minInt},
		{OpIDiv, 32, Args{i32(-7), 2}, i32(-3)},
		{OpUDiv, 32, Args{5, 0}, 0},
		{OpIRem, 32, Args{i32(-7), 2}, i32(-1)},
		{OpIMod, 32, Args{i32(-7), 2}, 1},
		{OpIMulHigh, 32, Args{i32(-2), minInt}, 1},
		{OpIMulHigh, 64, Args{math.MaxUint64, 5}, math.MaxUint64},
		{OpUMulHigh, 8, Args{200, 200}, 156},
		{OpIMul32x16, 32, Args{3, 0x1ffff}, i32(-3)},
		{OpUAddCarry, 8, Args{200, 56}, 1},
		{OpUAddSat, 8, Args{200, 100}, 255},
		{OpILt, 8, Args{0x80, 0}, 1},
		{OpINot, 1, Args{1}, 0},
		{OpIShl, 32, Args{1, 33}, 2},
		{OpIShr, 16, Args{0x8000, 15}, 0xffff},
		{OpURol, 32, Args{0x80000001, 1}, 3},
		{OpURor, 32, Args{7, 32}, 7},
		{OpFindLsb, 32, Args{0}, i32(-1)},
		{OpIFindMsb, 32, Args{i32(-1)}, i32(-1)},
		{OpIFindMsb, 32, Args{i32(-5)}, 2},
		{OpIBfe, 32, Args{0xf0, 4, 4}, i32(-1)},
		{OpIBfe, 32, Args{0xf0, 4, 0}, 0},
		{OpIBfe, 32, Args{minInt, 28, 8}, i32(-8)},
		{OpUBitfieldExtract, 32, Args{0xabcd, 0, 32}, 0xabcd},
		{OpBitfieldInsert, 32, Args{0xffff, 0x12, 4, 8}, 0xf12f},
		{OpBfi, 32, Args{0, 1, 2}, 2},
		{OpExtractI8, 32, Args{0x8000, 1}, i32(-128)},
		{OpF2I32, 32, Args{f32(3e9)}, math.MaxInt32},
		{OpF2I32, 32, Args{nan}, 0},
		{OpF2U32, 32, Args{f32(-1)}, 0},
		{OpF2U8, 32, Args{f32(300)}, 255},
		{OpU2F32, 32, Args{0xffffffff}, f32(0x1p32)},
		{OpI2I64, 8, Args{0xff}, math.MaxUint64},
		{OpB2F32, 32, Args{1}, f32(1)},
		{OpF2B1, 32, Args{minusZero}, 0},
		{OpPackHalf2x16Split, 32, Args{f32(1), f32(-2)}, 0xc0003c00},
		{OpUnpackHalf2x16SplitY, 32, Args{0xc0003c00}, f32(-2)},
	} {
		if got := test.op.EvalScalar(test.size, test.args); got != test.want {
			t.Errorf("%s@%d%x = %#x, want %#x", test.op, test.size, test.args, got, test.want)
		}
	}
}

func TestDotProductSumsFromTheLastComponent(t *testing.T) {
	ones := Vector{f32(1), f32(1), f32(1)}
	if got := OpFDot3.EvalVector(32, 1, []Vector{{f32(1), f32(1e10), f32(-1e10)}, ones}); got[0] != f32(1) {
		t.Errorf("got %#x", got[0])
	}
}
