package scalar_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	platforms "nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/selection"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// A typed program is lowered IR for one thread. It reads numbers at the edges of each size, and stores its results.

// Its storage buffers, each of rows with a cell for every lane.
const (
	inputBuffer = iota
	outputBuffer
	workBuffer
)

const (
	cellBytes      = 8
	rowBytes       = 32 * cellBytes
	rowsOfEachSize = 4
	workBytes      = 64 // that a lane has to itself in each memory
	uniformBytes   = 4096
)

var sizes = []uint8{8, 16, 32, 64}

// edge returns bits that are remarkable as an integer or as a float of a size, or else any.
func edge(random *rand.Rand, size uint8) uint64 {
	floats := []float64{
		0, 0.5, 1, 1.5, 2.5, 0.1, 127.5, 255.5, 2049, 65504, 65520, 0x1p-14, 0x1p-25, 0x1.8p-24, 0x1p-126, 0x1p-140,
		0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-1022, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
	}
	var bits uint64
	switch kind := random.IntN(8); {
	case kind < 3 && size > 8:
		bits = fp.Encode(size, floats[random.IntN(len(floats))]) | ir.SignBit(size)*random.Uint64N(2)
	case kind < 5:
		bits = 1<<(random.IntN(int(size)/8+1)*8)>>random.IntN(2) - random.Uint64N(3)
	case kind < 6:
		bits = random.Uint64N(70) - 4
	default:
		bits = random.Uint64()
	}
	return bits & ir.Mask(size)
}

// step adds one operation to a program, on the values that it has.
type step struct {
	name string
	add  func(p *typedProgram)
}

type typedProgram struct {
	ir.Builder
	random *rand.Rand
	width  int
	lane   ir.Value
	values []ir.Value // the scalars in scope
	stored []string   // what made each row of the output
	// isPlain keeps the operands to fresh inputs.
	isPlain bool
}

func newTypedProgram(stage ir.Stage, width int, seed uint64) *typedProgram {
	s := ir.NewShader(stage)
	s.UniformSize = uniformBytes
	s.ScratchSize = workBytes
	s.DeviceAddresses = true
	if stage == ir.Compute {
		s.WorkgroupSize = [3]int32{int32(width), 1, 1}
		s.SharedSize = int32(width * workBytes)
	}
	p := &typedProgram{Builder: s.AtEnd(ir.Main), random: rand.New(rand.NewPCG(seed, 0)), width: width}
	p.lane = p.Intrinsic(ir.OpLoadSubgroupInvocation, 32, 1)
	return p
}

func pick[T any](p *typedProgram, choices ...T) T { return choices[p.random.IntN(len(choices))] }

// laneOffset returns the start plus so many bytes for each lane before this one.
func (p *typedProgram) laneOffset(start, each int) ir.Value {
	return p.ALU(ir.OpIAdd, p.ALU(ir.OpIMul, p.lane, p.Int(int32(each))), p.Int(int32(start)))
}

func (p *typedProgram) input(size uint8) ir.Value {
	if size == 1 {
		return p.ALU(ir.OpILt, p.input(32), p.input(32))
	}
	row := slices.Index(sizes, size)*rowsOfEachSize + p.random.IntN(rowsOfEachSize)
	return p.Intrinsic(ir.OpLoadSsbo, size, 1, p.Int(inputBuffer), p.laneOffset(row*rowBytes, cellBytes))
}

// operand is floatOperand for a reader that sees every bit.
func (p *typedProgram) operand(size uint8) ir.Value { return p.withOneNaN(p.floatOperand(size)) }

// withOneNaN makes all NaNs alike, if v is the result of float arithmetic, which may give any.
func (p *typedProgram) withOneNaN(v ir.Value) ir.Value {
	in := p.S.At(v)
	op := in.Op
	if op.Has(ir.Reduction) {
		op = ir.Reductions[in.Get(ir.Reduction)].Op
	}
	if op.Class() != ir.ClassALU || op.Info().Out.Kind != ir.Float {
		return v
	}
	return p.ALU(ir.OpBcsel, p.ALU(ir.OpFEq, v, v), v, p.FloatOf(p.S.Bits(v), math.NaN()))
}

// floatOperand returns an input, a constant, a uniform or, most often, a recent result.
func (p *typedProgram) floatOperand(size uint8) ir.Value {
	choice := p.random.IntN(8)
	switch {
	case p.isPlain:
		return p.input(size)
	case choice == 0 && size > 1:
		return p.Const(size, edge(p.random, size))
	case choice == 1 && size > 1:
		offset := pick(p, 0, uniformBytes/2) + p.random.IntN(16)*int(size)/8
		return p.Intrinsic(ir.OpLoadUbo, size, 1, p.Int(0), p.Int(int32(offset)))
	}
	for _, v := range slices.Backward(p.values) {
		if p.S.Bits(v) == size && p.random.IntN(3) > 0 {
			return v
		}
	}
	return p.input(size)
}

func (p *typedProgram) vector(size uint8, comps int) ir.Value {
	var srcs []ir.Src
	for range comps {
		srcs = append(srcs, ir.Chan(p.operand(size), 0))
	}
	return p.Vec(srcs...)
}

func (p *typedProgram) keep(v ir.Value) {
	for c := range p.S.Comps(v) {
		p.values = append(p.values, p.Channel(v, c))
	}
}

// storeFrom stores the values from the given one on that nothing reads.
func (p *typedProgram) storeFrom(first int, name string) {
	for _, v := range p.values[first:] {
		if !p.S.Unused(v) {
			continue
		}
		p.stored = append(p.stored, fmt.Sprintf("%s (%%%d)", name, v))
		v = p.withOneNaN(v)
		if p.S.Bits(v) == 1 {
			v = p.ALU(ir.OpB2I32, v)
		}
		offset := p.laneOffset((len(p.stored)-1)*rowBytes, cellBytes)
		p.S.At(p.Intrinsic(ir.OpStoreSsbo, 0, 0, v, p.Int(outputBuffer), offset)).Set(ir.WriteMask, 1)
	}
}

// block adds random steps, with branches and loops to some depth.
func (p *typedProgram) block(steps []step, length, depth int) {
	for range length {
		switch choice := p.random.IntN(12); {
		case choice == 0 && depth > 0:
			p.branch(steps, depth-1)
		case choice == 1 && depth > 0:
			p.loop(steps, depth-1)
		default:
			pick(p, steps...).add(p)
		}
	}
}

// nested adds a block whose values end with it, but for one of the given size.
func (p *typedProgram) nested(steps []step, size uint8, depth int) ir.Value {
	outer := len(p.values)
	p.block(steps, p.random.IntN(5), depth)
	result := p.operand(size)
	p.storeFrom(outer, "a nested value")
	p.values = p.values[:outer]
	return result
}

func (p *typedProgram) branch(steps []step, depth int) {
	size := pick(p, sizes...)
	branch := p.If(p.operand(1))
	then := p.nested(steps, size, depth)
	p.Else(branch)
	otherwise := p.nested(steps, size, depth)
	p.Leave(branch)
	p.keep(p.IfPhi(branch, then, otherwise))
}

// loop carries a value through one or two rounds, depending on the lane.
func (p *typedProgram) loop(steps []step, depth int) {
	s := p.S
	size := pick(p, sizes...)
	firstValue, firstRound := p.operand(size), p.ALU(ir.OpIAnd, p.input(32), p.Int(1))
	loop := p.Loop()
	value, round := p.Phi(loop, size, 1), p.Phi(loop, 32, 1)
	exit := p.If(p.ALU(ir.OpIGe, round, p.Int(2)))
	p.Jump(ir.OpBreak)
	p.Leave(exit)
	p.keep(value)
	nextValue, nextRound := p.nested(steps, size, depth), p.ALU(ir.OpIAdd, round, p.Int(1))
	s.SetSrcs(value, ir.From(loop, firstValue), ir.From(s.End(loop), nextValue))
	s.SetSrcs(round, ir.From(loop, firstRound), ir.From(s.End(loop), nextRound))
	p.Leave(loop)
}

// accepted returns the steps that a target has instructions for.
func accepted(target *platforms.Target, stage ir.Stage, steps []step) (kept []step) {
	var shader selection.Shader
	for _, candidate := range steps {
		p := newTypedProgram(stage, 8, 0)
		p.isPlain = true
		candidate.add(p)
		p.storeFrom(0, candidate.name)
		if p.S.Validate() != nil {
			continue
		}
		shader.Load(p.S, target, true)
		if program, err := shader.Select(8); err == nil {
			kept = append(kept, candidate)
			program.Recycle()
		}
	}
	return kept
}
