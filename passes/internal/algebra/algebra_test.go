package algebra

import (
	"math/rand/v2"
	"testing"

	"nirlab/internal/ir"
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
	} {
		t.Run(p.Switch.Name, func(t *testing.T) { passtest.Run(t, p.Switch.Name, options, p) })
	}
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
	divisors := []uint32{1 << 31, 1<<31 - 1, 1<<31 + 1}
	for n := range uint32(300) {
		divisors = append(divisors, n, -n, random.Uint32()>>(n%32))
	}
	c := &pass.Context{}
	for _, op := range []ir.Op{ir.OpUDiv, ir.OpUMod, ir.OpIDiv, ir.OpIRem, ir.OpIMod} {
		for _, divisor := range divisors {
			c.S = ir.NewShader(ir.Compute)
			b := c.S.AtEnd(ir.Main)
			store := b.Intrinsic(ir.OpStoreOutput, 0, 0, b.ALU(op, b.Undef(32, 1), b.Int(int32(divisor))))
			IdivConst.Run(c)
			Algebraic.Run(c)
			for v := range c.S.All() {
				if c.S.Op(v) == op {
					t.Fatalf("%s by %d stays", op, divisor)
				}
			}
			// An error is greatest beside the last multiples before each end of the range.
			for _, near := range []uint32{0, 1<<32 - 1, 1<<31 - 1, random.Uint32()} {
				checkDivisionNear(t, c.S, c.S.Arg(store, 0), op, near, divisor)
			}
		}
	}
}

// checkDivisionNear holds a result to its op, for dividends around one number and the multiple below it.
func checkDivisionNear(t *testing.T, s *ir.Shader, result ir.Value, op ir.Op, near, divisor uint32) {
	t.Helper()
	multiple := near - near%max(divisor, 1)
	for _, n := range []uint32{near, near + 1, multiple, multiple - 1, -multiple, 1 - multiple} {
		want := op.EvalScalar(32, ir.Args{uint64(n), uint64(divisor)})
		if got := evaluate(s, result, uint64(n)); got != want {
			t.Fatalf("%s(%#x, %#x) = %#x, want %#x", op, n, divisor, got, want)
		}
	}
}
