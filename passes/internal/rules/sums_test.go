package rules

import (
	"slices"
	"testing"

	"nirlab/internal/ir"
)

func TestOnlyFeedsSums(t *testing.T) {
	for _, test := range []struct {
		name   string
		copies []ir.Op
		last   ir.Op
		want   bool
	}{
		{"sums", nil, ir.OpFAdd, true},
		{"a sum behind signs", []ir.Op{ir.OpFNeg, ir.OpMov, ir.OpFAbs}, ir.OpFAdd, true},
		{"a product behind a sign", []ir.Op{ir.OpFNeg}, ir.OpFMul, false},
		{"a sum behind a clamp", []ir.Op{ir.OpFSat}, ir.OpFAdd, false},
		{"too long a chain", slices.Repeat([]ir.Op{ir.OpFNeg}, 1000), ir.OpFAdd, false},
	} {
		s := ir.NewShader(ir.Fragment)
		b := s.AtEnd(ir.Main)
		value := b.Undef(32, 1)
		other := b.ALU(ir.OpFAdd, value, value)
		copied := value
		for _, op := range test.copies {
			copied = b.ALU(op, copied)
		}
		b.ALU(test.last, other, copied)
		if got := onlyFeedsSums(s, value); got != test.want {
			t.Errorf("%s: %v", test.name, got)
		}
	}
}
