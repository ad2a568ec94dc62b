package wide

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

var (
	withBoth    = ir.Options{LowerIMul64: true, LowerDoubles: true}
	withDoubles = ir.Options{LowerIMul64: true, LowerDoubles: true, LowerInt64: true}
	withNeither = ir.Options{LowerIMul64: true, LowerDoubles: true, LowerInt64: true, SoftDoubles: true}
)

func TestGolden(t *testing.T) {
	passtest.Run(t, "lower_int64", withNeither, Int64)
	passtest.Run(t, "lower_doubles", withBoth, Doubles)
}

// lowered is one instruction after both passes. Undefined values stand for its sources.
type lowered struct {
	s       *ir.Shader
	sources []value
	reader  value
	values  []uint64
}

// lower returns nil if the passes leave the op alone at that size.
func lower(t *testing.T, op ir.Op, size uint8, options ir.Options, controls int32) *lowered {
	t.Helper()
	l := &lowered{s: ir.NewShader(ir.Compute)}
	for _, bits := range []uint8{16, 32, 64} {
		l.s.FloatControls.Add(bits, controls)
	}
	b := l.s.AtEnd(ir.Main)
	for _, in := range op.Info().In {
		l.sources = append(l.sources, b.Undef(sizeOf(in, size), 1))
	}
	l.reader = b.ALU(ir.OpMov, b.ALU(op, l.sources...))
	c := &pass.Context{S: l.s, Options: options}
	if lowersDoubles := Doubles.Run(c); !Int64.Run(c) && !lowersDoubles {
		return nil
	}
	if err := l.s.Validate(); err != nil {
		t.Fatal(err)
	}
	for v := range l.s.All() {
		if options.SoftDoubles && l.s.Op(v).Class() == ir.ClassALU && has64(l.s, v, true) {
			t.Fatalf("%s is left", l.s.Op(v))
		}
	}
	l.values = make([]uint64, l.s.NumValues())
	return l
}

func sizeOf(operand ir.Scalar, size uint8) uint8 {
	if operand.Bits != 0 {
		return operand.Bits
	}
	return size
}

func (l *lowered) run(args ir.Args) uint64 {
	s := l.s
	for i, source := range l.sources {
		l.values[source] = args[i]
	}
	var edge value
	for v := s.Next(ir.None); v != ir.None; v = s.Next(v) {
		switch op := s.Op(v); {
		case op == ir.OpIf && l.values[s.Arg(v, 0)] == 0:
			v = s.Else(v)
		case op == ir.OpElse:
			edge, v = v, s.End(v)
		case op == ir.OpEndIf:
			edge = v
		case op == ir.OpPhi:
			l.values[v] = l.values[s.PhiArg(v, edge)]
		case op == ir.OpConst:
			l.values[v] = s.Const(v)[0]
		case op.Class() == ir.ClassALU:
			var operands ir.Args
			for i, src := range s.Srcs(v) {
				operands[i] = l.values[src.Value]
			}
			l.values[v] = s.FloatControls.EvalScalar(op, s.OperandBits(v), operands) & ir.Mask(s.Bits(v))
		}
	}
	return l.values[l.reader]
}

// someBits favours runs of ones and zeros, which make carries, ties and cancellation.
func someBits(random *rand.Rand) uint64 {
	run := func() uint64 { return 1<<random.IntN(65) - 1 }
	gap := run()
	return []uint64{
		random.Uint64(), random.Uint64() & run(), random.Uint64() &^ run(), run() &^ gap, run()&^gap | run(),
		^(random.Uint64() & run()), uint64(random.IntN(5) - 2), 1 << 63,
	}[random.IntN(8)]
}

// someFloat often has an exponent near that of another, or at the end of some format's range.
func someFloat(random *rand.Rand, f format, other uint64) uint64 {
	near := func(field int64, within int) int64 { return field + int64(random.IntN(2*within+1)-within) }
	otherField := int64(other >> f.fractionBits)
	field := []int64{
		0, near(0, 2), near(f.bias(), 70), near(f.bias(), 3), near(f.bias()-137, 14), near(f.bias()+128, 1),
		near(otherField, 1), near(otherField, 66), near(f.bias()-otherField, 55), random.Int64(),
	}[random.IntN(10)] & f.topField()
	return random.Uint64()&ir.SignBit(f.bits) | uint64(field)<<f.fractionBits | someBits(random)&(1<<f.fractionBits-1)
}

func someArgs(random *rand.Rand, op ir.Op, size uint8) (args ir.Args) {
	for i, in := range op.Info().In {
		bits := sizeOf(in, size)
		switch {
		case i > 0 && random.IntN(8) == 0:
			args[i] = (args[i-1] ^ random.Uint64()&(1<<63|1)) & ir.Mask(bits)
		case in.Kind == ir.Float:
			args[i] = someFloat(random, formats[bits], args[0])
		default:
			args[i] = someBits(random) & ir.Mask(bits)
		}
	}
	return args
}

// expected is an op's definition, but for the two roundings of ffma, and for the ops that take a denormal for zero.
func expected(s *ir.Shader, op ir.Op, size uint8, args ir.Args) uint64 {
	eval := func(op ir.Op, args ir.Args) uint64 { return s.FloatControls.EvalScalar(op, size, args) }
	switch op {
	case ir.OpFFma:
		return eval(ir.OpFAdd, ir.Args{eval(ir.OpFMul, args), args[2]})
	case ir.OpLdexp, ir.OpFrexpSig, ir.OpFrexpExp, ir.OpFRcp, ir.OpFSqrt, ir.OpFRsq:
		if math.Abs(fp.Decode(64, args[0])) < leastNormal {
			args[0] &= 1 << 63
		}
	}
	return eval(op, args) & ir.Mask(op.Info().ResultBits(size))
}

// isExcused reports whether docs/passes.md allows a result that has other bits than it should.
func isExcused(op ir.Op, size uint8, args ir.Args, got, want uint64) bool {
	x := math.Abs(fp.Decode(64, args[0]))
	if op == ir.OpFrexpSig || op == ir.OpFrexpExp {
		return math.IsNaN(x) || math.IsInf(x, 0)
	}
	if op.Info().Out.Kind != ir.Float {
		return false
	}
	bits := op.Info().ResultBits(size)
	gotten, wanted := fp.Decode(bits, got), fp.Decode(bits, want)
	if math.IsNaN(gotten) || math.IsNaN(wanted) {
		return math.IsNaN(gotten) && math.IsNaN(wanted)
	}
	switch op {
	case ir.OpLdexp:
		return got == want&(1<<63) && math.Abs(wanted) <= leastNormal
	case ir.OpFRcp, ir.OpFSqrt, ir.OpFRsq:
		isFlushed := got == want&(1<<63) && math.Abs(wanted) < leastNormal
		return max(got, want)-min(got, want) <= 2 || isFlushed
	}
	return false
}

func allOps() []ir.Op {
	all := map[ir.Op]lowering{}
	for _, table := range []map[ir.Op]lowering{rareOps, basicOps, derivedOps, softOps, softConversions} {
		maps.Copy(all, table)
	}
	return slices.Sorted(maps.Keys(all))
}

func checkOp(t *testing.T, op ir.Op, options ir.Options, controls int32) (checked bool) {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(op), 64))
	for _, size := range []uint8{16, 32, 64} {
		l := lower(t, op, size, options, controls)
		if l == nil {
			continue
		}
		checked = true
		const work = 2_000_000
		for range min(work/l.s.Len(), 5000) {
			args := someArgs(random, op, size)
			got := l.run(args)
			if want := expected(l.s, op, size, args); got != want && !isExcused(op, size, args, got, want) {
				t.Fatalf("at %d bits, %x gives %x, not %x", size, args, got, want)
			}
		}
	}
	return checked
}

func TestEachLoweringComputesItsOp(t *testing.T) {
	for _, op := range allOps() {
		t.Run(op.String(), func(t *testing.T) {
			checkOp(t, op, withBoth, 0)
			checkOp(t, op, withDoubles, 0)
			if !checkOp(t, op, withNeither, 0) {
				t.Error("nothing lowers it")
			}
		})
	}
}

func TestSoftwareHonoursFloatControls(t *testing.T) {
	ops := []ir.Op{ir.OpFAdd, ir.OpFMul, ir.OpF2F16, ir.OpF2F16Rtne, ir.OpF2F32, ir.OpF2F64, ir.OpI2F32, ir.OpU2F64}
	for _, controls := range []int32{ir.FloatRoundToZero, ir.FloatDenormFlush, ir.FloatDenormPreserve} {
		for _, op := range ops {
			t.Run(fmt.Sprint(op, "/", controls), func(t *testing.T) { checkOp(t, op, withNeither, controls) })
		}
	}
}

func TestRoundEvenIgnoresTheRoundingMode(t *testing.T) {
	checkOp(t, ir.OpFRoundEven, withBoth, ir.FloatRoundToZero)
}
