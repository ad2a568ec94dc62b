package algebra

import (
	"math/rand/v2"
	"slices"
	"testing"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each composite op, lowered and then folded, gives what it gives when it is folded whole.
func TestCompositesLowerToWhatTheyMean(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for op := range ir.OpCount {
		if !op.Is(ir.Composite) {
			continue
		}
		s := ir.NewShader(ir.Fragment)
		b := s.AtEnd(ir.Main)
		var srcs []ir.Src
		var vectors []ir.Vector
		for _, in := range op.Info().In {
			size := (&ir.OpInfo{Out: in}).ResultBits(32)
			var vector ir.Vector
			for c := range vector {
				vector[c] = fp.Encode(32, random.NormFloat64()) & ir.Mask(size)
			}
			vectors = append(vectors, vector)
			srcs = append(srcs, ir.Whole(b.Const(size, vector[:]...)))
		}
		copied := b.ALU(ir.OpMov, b.Swizzled(op, 2, srcs...))
		c := &pass.Context{S: s}
		LowerALU.Run(c)
		if invalid := s.Validate(); invalid != nil || s.ContainsComposite() {
			t.Fatalf("%s: %v\n%s", op, invalid, s)
		}
		ConstantFolding.Run(c)
		got, want := s.Const(copied), op.EvalVector(32, s.Comps(copied), vectors)
		if !slices.Equal(got, want[:len(got)]) {
			t.Errorf("%s%x gives %x, not %x", op, vectors, got, want)
		}
	}
}
