package scalar_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// allSteps returns every operation at every size, whether or not a chip has it.
func allSteps() (steps []step) {
	for _, size := range sizes {
		for op := range ir.OpCount {
			if isTestedALU(op.Info(), size) {
				steps = append(steps, aluStep(op, size))
			}
		}
		steps = slices.Concat(steps, subgroupSteps(size), memorySteps(size))
	}
	return steps
}

func sizedStep(name any, size uint8, add func(p *typedProgram)) step {
	return step{fmt.Sprint(name, "@", size), add}
}

func isTestedALU(info *ir.OpInfo, size uint8) bool {
	isUnsized := func(t ir.Scalar) bool { return t.Bits == 0 }
	switch {
	case info.Eval == nil && !info.Op.Is(ir.Repacks), info.Op == ir.OpB2B1:
		return false
	case strings.HasPrefix(info.Name, "f2f") && info.Out.Bits == size:
		return false // it is no conversion, and a move keeps denormals
	}
	return size == 32 || isUnsized(info.Out) || slices.ContainsFunc(info.In, isUnsized)
}

func aluStep(op ir.Op, size uint8) step {
	return sizedStep(op, size, func(p *typedProgram) {
		info := op.Info()
		var args []ir.Value
		for i, in := range info.In {
			if in.Kind == ir.Float {
				args = append(args, p.floatOperand(cmp.Or(in.Bits, size)))
			} else {
				args = append(args, p.vector(cmp.Or(in.Bits, size), max(int(info.InComps[i]), 1)))
			}
		}
		switch op {
		case ir.OpExtractU8, ir.OpExtractI8:
			args[1] = p.Const(size, p.random.Uint64N(uint64(size/8)))
		case ir.OpExtractU16, ir.OpExtractI16:
			args[1] = p.Const(size, p.random.Uint64N(uint64(max(size/16, 1))))
		case ir.OpFSign: // the languages leave the sign of NaN open
			args[0] = p.ALU(ir.OpFMax, args[0], p.FloatOf(max(size, 16), -2))
		}
		p.keep(p.ALU(op, args...))
	})
}

func subgroupSteps(size uint8) (steps []step) {
	for _, op := range []ir.Op{ir.OpVoteIEq, ir.OpVoteFEq} {
		steps = append(steps, sizedStep(op, size, func(p *typedProgram) {
			p.keep(p.Intrinsic(op, 1, 1, p.operand(size)))
		}))
	}
	for op := ir.OpReadFirstInvocation; op <= ir.OpQuadSwapDiagonal; op++ {
		steps = append(steps, sizedStep(op, size, func(p *typedProgram) { p.moveAcross(op, size) }))
	}
	for _, op := range []ir.Op{ir.OpReduce, ir.OpInclusiveScan, ir.OpExclusiveScan} {
		for i, how := range ir.Reductions {
			steps = append(steps, sizedStep(fmt.Sprint(op, " ", how.Op), size, func(p *typedProgram) {
				v := p.Intrinsic(op, size, 1, p.operand(size))
				p.S.At(v).Set(ir.Reduction, int32(i))
				if op == ir.OpReduce {
					p.S.At(v).Set(ir.ClusterSize, pick[int32](p, 0, 0, 2, 4, 8, 16))
				}
				p.keep(v)
			}))
		}
	}
	if size != 32 {
		return steps
	}
	across := func(op ir.Op, result uint8) step {
		return sizedStep(op, size, func(p *typedProgram) { p.keep(p.Intrinsic(op, result, 1, p.operand(1))) })
	}
	return append(steps, across(ir.OpBallot, 32), across(ir.OpVoteAny, 1), across(ir.OpVoteAll, 1))
}

// moveAcross reads another lane's value. Where that lane is not running, a lane keeps its own.
func (p *typedProgram) moveAcross(op ir.Op, size uint8) {
	value := p.operand(size)
	args := []ir.Value{value}
	first := p.Intrinsic(ir.OpFirstInvocation, 32, 1)
	from := first
	switch op {
	case ir.OpReadFirstInvocation:
	case ir.OpReadInvocation:
		args = append(args, first)
	case ir.OpQuadSwapHorizontal, ir.OpQuadSwapVertical, ir.OpQuadSwapDiagonal:
		from = p.ALU(ir.OpIXor, p.lane, p.Int(int32(op-ir.OpQuadSwapHorizontal)+1))
	case ir.OpQuadBroadcast:
		args = append(args, p.Int(p.random.Int32N(4)))
		from = p.ALU(ir.OpIOr, p.ALU(ir.OpIAnd, p.lane, p.Int(^3)), args[1])
	default:
		from = p.ALU(ir.OpIAnd, p.operand(32), p.Int(int32(p.width-1)))
		args = append(args, from)
	}
	running := p.Intrinsic(ir.OpBallot, 32, 1, p.Bool(true))
	isRunning := p.ALU(ir.OpI2B1, p.ALU(ir.OpIAnd, p.ALU(ir.OpUShr, running, from), p.Int(1)))
	p.keep(p.ALU(ir.OpBcsel, isRunning, p.Intrinsic(op, size, 1, args...), value))
}

// memory is one kind of it, in which each lane has bytes of its own.
type memory struct{ load, store, atomic, swap ir.Op }

var memories = []memory{
	{ir.OpLoadSsbo, ir.OpStoreSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap},
	{ir.OpLoadGlobal, ir.OpStoreGlobal, ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap},
	{ir.OpLoadShared, ir.OpStoreShared, ir.OpSharedAtomic, ir.OpSharedAtomicSwap},
	{load: ir.OpLoadScratch, store: ir.OpStoreScratch},
}

// place returns the sources that name one of a lane's bytes.
func (p *typedProgram) place(m memory, at int) []ir.Value {
	offset := p.laneOffset(at, workBytes)
	switch m.load {
	case ir.OpLoadScratch:
		return []ir.Value{p.Int(int32(at))}
	case ir.OpLoadShared:
		return []ir.Value{offset}
	case ir.OpLoadGlobal:
		high := p.ALU(ir.OpUnpack64To2x32SplitY, p.Intrinsic(ir.OpLoadSsboAddress, 64, 1, p.Int(workBuffer)))
		return []ir.Value{p.ALU(ir.OpPack64From2x32Split, offset, high)}
	}
	return []ir.Value{p.Int(workBuffer), offset}
}

func (p *typedProgram) storeAt(m memory, at int, data ir.Value) {
	v := p.Intrinsic(m.store, 0, 0, append([]ir.Value{data}, p.place(m, at)...)...)
	p.S.At(v).Set(ir.WriteMask, 1<<p.S.Comps(data)-1)
}

func memorySteps(size uint8) (steps []step) {
	bytes := int(size / 8)
	steps = append(steps, sizedStep(ir.OpLoadUbo, size, func(p *typedProgram) {
		offset := p.laneOffset(p.random.IntN(8)*bytes, bytes)
		p.keep(p.Intrinsic(ir.OpLoadUbo, size, 1+p.random.IntN(4), p.Int(0), offset))
	}))
	for _, m := range memories {
		steps = append(steps, sizedStep(m.load, size, func(p *typedProgram) {
			// What is stored at one size is read at another.
			comps := 1 + p.random.IntN(4)
			loaded := pick(p, sizes...)
			if int(loaded/8) > comps*bytes {
				loaded = size
			}
			at := p.random.IntN(4) * int(max(size, loaded)/8)
			p.storeAt(m, at, p.vector(size, comps))
			p.keep(p.Intrinsic(m.load, loaded, min(comps*bytes/int(loaded/8), 4), p.place(m, at)...))
		}))
		for how := 0; how <= ir.AtomicFMax+1 && m.atomic != 0; how++ {
			name := fmt.Sprint(m.atomic, " ", how)
			steps = append(steps, sizedStep(name, size, func(p *typedProgram) { p.atomic(m, size, how) }))
		}
	}
	return steps
}

// atomic applies one of the IR's atomic operations or, past the last, a swap.
func (p *typedProgram) atomic(m memory, size uint8, how int) {
	at := p.random.IntN(4) * int(size/8)
	p.storeAt(m, at, p.operand(size))
	args := append(p.place(m, at), p.operand(size))
	if how > ir.AtomicFMax {
		p.keep(p.Intrinsic(m.swap, size, 1, append(args, p.operand(size))...))
	} else {
		v := p.Intrinsic(m.atomic, size, 1, args...)
		p.S.At(v).Set(ir.Atomic, int32(how))
		p.keep(v)
	}
	p.keep(p.Intrinsic(m.load, size, 1, p.place(m, at)...))
}
