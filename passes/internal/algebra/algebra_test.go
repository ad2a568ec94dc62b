package algebra

import (
	"math/rand/v2"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

func TestGoldens(t *testing.T) {
	options := ir.Options{
		LowerFDiv: true, LowerFMod: true, LowerFPow: true,
		LowerISign: true, LowerFLrp32: true, LowerBitfieldExtract: true,
	}
	for _, p := range []*pass.Pass{
		ConstantFolding, IdivConst, Algebraic, BeforeFfma, Late, SourceMods, LowerALU, PeepholeFfma, ComparisonPre,
		LowerFSign, HoistFSat, NarrowProducts, GenerateBFI, ReassociateBFI, UniformSubgroup,
	} {
		t.Run(p.Switch.Name, func(t *testing.T) { passtest.Run(t, p.Switch.Name, options, p) })
	}
}

func TestRegroupMatrices(t *testing.T) {
	passtest.Run(t, "regroup_matrices", ir.Options{}, RegroupMatrices, cleanup.DCE)
}

func TestNativeLerp(t *testing.T) { passtest.Run(t, "native_lerp", ir.Options{}, Algebraic, Late) }

func evaluate(s *ir.Shader, v ir.Value, input uint64) uint64 {
	switch s.Op(v) {
	case ir.OpUndef:
		return input
	case ir.OpConst:
		return s.Const(v)[0]
	}
	var args ir.Args
	for i, src := range s.Srcs(v) {
		args[i] = evaluate(s, src.Value, input)
	}
	return s.Op(v).EvalScalar(s.OperandBits(v), args)
}

func TestDivisionByConstantsIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	c := &pass.Context{}
	for _, size := range []uint8{32, 64} {
		sign := ir.SignBit(size)
		divisors := []uint64{sign, sign - 1, sign + 1}
		for n := range uint64(200) {
			divisors = append(divisors, n, -n, random.Uint64()>>(n%64))
		}
		for _, op := range ir.Divisions {
			for _, divisor := range divisors {
				divisor &= ir.Mask(size)
				result := divideByConstant(t, c, op, size, divisor)
				// An error is greatest beside the last multiples before each end of the range.
				for _, near := range []uint64{0, ir.Mask(size), sign - 1, random.Uint64() & ir.Mask(size)} {
					checkDivisionNear(t, c.S, result, op, near, divisor)
				}
			}
		}
	}
}

func divideByConstant(t *testing.T, c *pass.Context, op ir.Op, size uint8, divisor uint64) ir.Value {
	t.Helper()
	c.S = ir.NewShader(ir.Compute)
	b := c.S.AtEnd(ir.Main)
	store := b.Intrinsic(ir.OpStoreOutput, 0, 0, b.ALU(op, b.Undef(size, 1), b.Const(size, divisor)))
	IdivConst.Run(c)
	Algebraic.Run(c)
	if c.S.Contains(op) {
		t.Fatalf("%s by %d stays", op, divisor)
	}
	return c.S.Arg(store, 0)
}

// checkDivisionNear holds a result to its op, for dividends around one number and the multiple below it.
func checkDivisionNear(t *testing.T, s *ir.Shader, result ir.Value, op ir.Op, near, divisor uint64) {
	t.Helper()
	size := s.Bits(result)
	multiple := near - near%max(divisor, 1)
	for _, n := range []uint64{near, near + 1, multiple, multiple - 1, -multiple, 1 - multiple} {
		n &= ir.Mask(size)
		want := op.EvalScalar(size, ir.Args{n, divisor})
		if got := evaluate(s, result, n); got != want {
			t.Fatalf("%s(%#x, %#x) = %#x, want %#x", op, n, divisor, got, want)
		}
	}
}
