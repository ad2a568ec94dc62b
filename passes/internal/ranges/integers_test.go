package ranges

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"nirlab/internal/ir"
)

var integerOps = []ir.Op{
	ir.OpIAdd, ir.OpIMul, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpIShl, ir.OpIShr, ir.OpUShr, ir.OpUMin, ir.OpUMax,
	ir.OpIMin, ir.OpIMax, ir.OpUDiv, ir.OpUMod, ir.OpUBfe, ir.OpBitCount,
	ir.OpExtractU8, ir.OpExtractI8, ir.OpExtractU16, ir.OpExtractI16,
}

// randomChain returns a shader in which each op reads the one before, from an unknown on, and constants.
func randomChain(random *rand.Rand) (s *ir.Shader, chain []ir.Value) {
	s = ir.NewShader(ir.Fragment)
	b := s.AtEnd(ir.Main)
	chain = []ir.Value{b.Undef(32, 1)}
	for range 1 + random.IntN(3) {
		op := integerOps[random.IntN(len(integerOps))]
		var args []ir.Value
		for range op.Info().In {
			args = append(args, b.Const(32, uint64(random.Uint32()>>random.IntN(33)<<random.IntN(3))))
		}
		args[random.IntN(len(args))] = chain[len(chain)-1]
		chain = append(chain, b.ALU(op, args...))
	}
	b.ALU(ir.OpINeg, chain[len(chain)-1]) // which reads every bit
	return s, chain
}

func runChain(s *ir.Shader, chain []ir.Value, input uint64) uint64 {
	for _, v := range chain[1:] {
		var args ir.Args
		for i, src := range s.Srcs(v) {
			args[i] = input
			if value, constant := s.ConstChan(src, 0); constant {
				args[i] = value
			}
		}
		input = s.Op(v).EvalScalar(32, args)
	}
	return input
}

func TestIntegerAnswersAreSound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		s, chain := randomChain(random)
		last := ir.Chan(chain[len(chain)-1], 0)
		for range 20 {
			input := uint64(random.Uint32())
			result := runChain(s, chain, input)
			if result > UpperBound(s, last) || bits.TrailingZeros64(result) < LowZeros(s, last) {
				t.Fatalf("%#x gives %#x, against its bound or its low zeros\n%s", input, result, s)
			}
			if used := BitsUsed(s, chain[0]); runChain(s, chain, input&used) != result {
				t.Fatalf("%#x matters beyond %#x\n%s", input, used, s)
			}
		}
	}
}

func TestKnownIntegers(t *testing.T) {
	s := ir.NewShader(ir.Fragment)
	b := s.AtEnd(ir.Main)
	x := b.Undef(32, 1)
	field := b.ALU(ir.OpIAnd, b.ALU(ir.OpUShr, x, b.Int(4)), b.Int(0xff))
	offset := ir.Chan(b.ALU(ir.OpIAdd, b.ALU(ir.OpIMul, field, b.Int(12)), b.Int(16)), 0)
	got := [...]uint64{BitsUsed(s, x), UpperBound(s, offset), uint64(LowZeros(s, offset))}
	if got != [...]uint64{0xff0, 3076, 2} {
		t.Errorf("got %#x", got)
	}
}
