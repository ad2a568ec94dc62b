package memory

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

const (
	testedBytes = 64
	// The accesses are at a base that the passes do not know, plus a constant.
	testedBase = 16
)

// randomAccesses copies vectors of every size about a little memory.
func randomAccesses(random *rand.Rand) *ir.Shader {
	s := ir.NewShader(ir.Compute)
	b := s.AtEnd(ir.Main)
	ops := [][2]ir.Op{
		{ir.OpLoadShared, ir.OpStoreShared}, {ir.OpLoadGlobal, ir.OpStoreGlobal}, {ir.OpLoadScratch, ir.OpStoreScratch},
	}[random.IntN(3)]
	base := b.Undef(32, 1)
	if ops[0].IsGlobal() {
		base = b.Undef(64, 1)
	} else if random.IntN(4) == 0 {
		base = b.Int(testedBase)
	}
	access := func(op ir.Op, bits uint8, comps int, data ...ir.Value) ir.Value {
		each := int32(bits / 8)
		at := random.Int32N(16/each) * each
		v := b.Intrinsic(op, bits, comps, append(data, offsetBy(&b, base, at))...)
		mul := max(int32(1)<<random.IntN(5), each)
		s.At(v).Set(ir.AlignMul, mul)
		s.At(v).Set(ir.AlignOffset, at%mul)
		return v
	}
	var loads []ir.Value
	for range 2 + random.IntN(4) {
		loads = append(loads, access(ops[0], 8<<random.IntN(4), 1+random.IntN(4)))
	}
	for _, loaded := range loads {
		store := s.At(access(ops[1], s.Bits(loaded), 0, loaded))
		store.Bits = 0
		store.Set(ir.WriteMask, min(1+random.Int32N(20), 1<<s.Comps(loaded)-1))
	}
	return s
}

// runAccesses returns the memory that straight code leaves.
func runAccesses(t *testing.T, s *ir.Shader) []byte {
	memory := make([]byte, testedBytes)
	for i := range memory {
		memory[i] = byte(i*7 + 1)
	}
	values := make([][ir.MaxWidth]uint64, s.NumValues())
	for v := range s.All() {
		switch op, srcs := s.Op(v), s.Srcs(v); op.Class() {
		case ir.ClassUndef:
			values[v][0] = testedBase
		case ir.ClassConst:
			copy(values[v][:], s.Const(v))
		case ir.ClassALU:
			s.FloatControls.Eval(op, s.OperandBits(v), values[v][:s.Comps(v)], func(i, c int) uint64 {
				return values[srcs[i].Value][srcs[i].Swizzle.At(c)]
			})
		case ir.ClassIntrinsic:
			address := int32(values[srcs[len(srcs)-1].Value][0])
			if a := alignmentOf(s, v); address%a.mul != a.offset {
				t.Fatalf("%%%d is not aligned as it says", v)
			}
			moveBytes(s, v, memory[address:], &values[dataOf(s, v)])
		}
	}
	return memory
}

func moveBytes(s *ir.Shader, v ir.Value, memory []byte, data *[ir.MaxWidth]uint64) {
	each := int(s.Bits(dataOf(s, v)) / 8)
	for i := range each * s.Comps(dataOf(s, v)) {
		if dataOf(s, v) == v {
			data[i/each] |= uint64(memory[i]) << (i % each * 8)
		} else if s.At(v).Get(ir.WriteMask)>>(i/each)&1 != 0 {
			memory[i] = byte(data[i/each] >> (i % each * 8))
		}
	}
}

func TestMergingAndSplittingKeepTheBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	changes := map[*pass.Pass]int{}
	for range 2000 {
		s := randomAccesses(random)
		want := runAccesses(t, s)
		for _, p := range []*pass.Pass{Vectorize, Split} {
			if p.Run(&pass.Context{S: s}) {
				changes[p]++
			}
			if got := runAccesses(t, s); !bytes.Equal(got, want) {
				t.Fatalf("after %s the memory is\n%x, not\n%x:\n%s", p.Switch.Name, got, want, s)
			}
		}
		expectMessages(t, s)
	}
	if changes[Vectorize] < 200 || changes[Split] < 200 {
		t.Errorf("too few shaders changed: %d and %d", changes[Vectorize], changes[Split])
	}
}

func expectMessages(t *testing.T, s *ir.Shader) {
	for v := range s.All() {
		data := dataOf(s, v)
		isAccess := s.Op(v).Has(ir.AlignMul) && s.MayHaveSize(8|16|64)
		if isAccess && s.Bits(data) != 32 && (s.Comps(data) > 1 || s.Bits(data) == 64) {
			t.Fatalf("no message moves %%%d:\n%s", v, s)
		}
	}
	if Split.Run(&pass.Context{S: s}) {
		t.Fatalf("this was split twice:\n%s", s)
	}
}
