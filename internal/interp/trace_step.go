package interp

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// step works out the origins of an instruction that is about to run.
func (t *StageTrace) step(v ir.Value) {
	op := t.in.s.Op(v)
	for _, lane := range t.in.active {
		t.ran[t.cell(v, lane)] = true
		t.see(v, lane, Ran)
		switch class := op.Class(); {
		case op == ir.OpIf:
			t.decisions[t.cell(v, lane)] = t.effect(v, lane)
		case class == ir.ClassJump || op.Is(ir.Drops) || shapesOutput(op):
			t.paths[lane] = t.effect(v, lane)
		case class == ir.ClassMarker || class == ir.ClassPhi:
		case class == ir.ClassALU:
			t.alu(v, lane)
		case t.in.isInMemory(op):
			t.accessSlot(v, lane)
		case op == ir.OpLoadTaskPayload && t.in.s.Stage == ir.Mesh:
			t.loadPayload(v, lane)
		default:
			t.access(v, lane)
		}
	}
}

func (t *StageTrace) see(v ir.Value, lane int32, sighting Sightings) {
	if !t.in.isHelper(lane) {
		t.Seen[v] |= sighting
	}
}

// of returns the origin of a component of a value in a lane.
func (t *StageTrace) of(v ir.Value, c int, lane int32) *Origin {
	return &t.origins[t.in.row(v, c)+int(lane)]
}

// through adds an instruction to an origin, if it is wanted.
func (t *StageTrace) through(v ir.Value, origin Origin) Origin {
	stage := t.in.s.Stage
	if len(t.trace.nodes) == mostNodes || !t.trace.Wanted(stage, v) {
		return origin
	}
	return t.trace.add(node{first: origin, value: v, stage: stage})
}

// operands joins every component of an instruction's sources, from source first on.
func (t *StageTrace) operands(v ir.Value, first int, lane int32) (origin Origin) {
	s := t.in.s
	for i := first; i < len(s.Srcs(v)); i++ {
		src := s.Srcs(v)[i]
		if s.Op(v).Class() != ir.ClassALU {
			src.Swizzle = ir.Identity
		}
		for c := range s.SrcComps(v, i) {
			origin = t.trace.Join(origin, *t.of(src.Value, src.Swizzle.At(c), lane))
		}
	}
	return origin
}

// control returns the origin of the decisions that let a lane come to an instruction.
func (t *StageTrace) control(v ir.Value, lane int32) Origin {
	if t.guards[v] == ir.None {
		return t.paths[lane]
	}
	return t.trace.Join(t.paths[lane], t.decisions[t.cell(IfOf(t.in.s, t.guards[v]), lane)])
}

// effect returns the origin of what an instruction does besides giving a value.
func (t *StageTrace) effect(v ir.Value, lane int32) Origin {
	return t.through(v, t.trace.Join(t.operands(v, 0, lane), t.control(v, lane)))
}

// takeEdge gives each phi the origin of its source, and of the choice of that source.
func (t *StageTrace) takeEdge(edge, marker ir.Value) {
	s := t.in.s
	for _, lane := range t.in.active {
		t.copies = t.copies[:0]
		for phi := range s.Phis(marker) {
			for c := range s.Comps(phi) {
				origin := t.trace.Join(*t.of(s.PhiArg(phi, edge), c, lane), t.control(edge, lane))
				t.copies = append(t.copies, t.through(phi, origin))
			}
		}
		copies := t.copies
		for phi := range s.Phis(marker) {
			for c := range s.Comps(phi) {
				*t.of(phi, c, lane) = copies[0]
				copies = copies[1:]
			}
		}
	}
}

func (t *StageTrace) alu(v ir.Value, lane int32) {
	s := t.in.s
	op, srcs := s.Op(v), s.Srcs(v)
	for c := range s.Comps(v) {
		var origin Origin
		switch {
		case op == ir.OpMov:
			origin = *t.of(srcs[0].Value, srcs[0].Swizzle.At(c), lane)
		case op.IsVec():
			origin = *t.of(srcs[c].Value, srcs[c].Comp(), lane)
		case op.Info().Eval == nil:
			origin = t.operands(v, 0, lane)
		default:
			origin = t.componentwise(v, c, lane)
		}
		*t.of(v, c, lane) = t.through(v, origin)
	}
}

// Args returns the operands of one component of an ALU instruction that has an Eval.
func (t *StageTrace) Args(v ir.Value, c int, lane int32) (args ir.Args) {
	for i, src := range t.in.s.Srcs(v) {
		args[i] = t.Value(src.Chan(c), lane)
	}
	return args
}

func (t *StageTrace) componentwise(v ir.Value, c int, lane int32) (origin Origin) {
	s := t.in.s
	op := s.Op(v)
	size := s.OperandBits(v)
	args := t.Args(v, c, lane)
	if op.Is(ir.Comparison) {
		t.see(v, lane, WasFalse<<op.EvalScalar(size, args))
	}
	for i, src := range s.Srcs(v) {
		operand := *t.of(src.Value, src.Swizzle.At(c), lane)
		if operand != 0 && Matters(op, size, args, i) {
			origin = t.trace.Join(origin, operand)
		}
	}
	return origin
}

// Matters reports whether a modest error in operand i would show in an op's result. It would
// not behind a factor of zero, a clamp or a NaN, or in the operand that a select passes over.
func Matters(op ir.Op, size uint8, args ir.Args, i int) bool {
	in := op.Info().In[i]
	bits := OperandBits(op, size, i)
	x := args[i]
	wrong := [...]uint64{^x, x + 1, x - 1}
	if in.Kind == ir.Float {
		if isStepped(op) {
			return true
		}
		const modest = 1.0 / 16
		number := fp.Decode(bits, x)
		step := float64(modest * (1 + math.Abs(number)))
		wrong = [...]uint64{fp.Encode(bits, number+step), fp.Encode(bits, number-step), x}
	} else if op.Is(ir.Comparison) {
		return true
	}
	result := op.EvalScalar(size, args)
	for _, other := range wrong {
		args[i] = other & ir.Mask(bits)
		if changed := op.EvalScalar(size, args); changed != result && !areZeros(op, size, changed, result) {
			return true
		}
	}
	return false
}

// OperandBits returns the size of an op's operand i, given that of its unsized operands.
func OperandBits(op ir.Op, size uint8, i int) uint8 {
	if bits := op.Info().In[i].Bits; bits != 0 {
		return bits
	}
	return size
}

// isStepped reports whether an op on floats is flat almost everywhere, though it does tell its operands apart.
func isStepped(op ir.Op) bool {
	switch op {
	case ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRoundEven, ir.OpFSign:
		return true
	}
	return op.Info().Out.Kind != ir.Float
}

// areZeros reports whether two results of an op differ in the sign of zero at most.
func areZeros(op ir.Op, size uint8, a, b uint64) bool {
	bits := op.Info().ResultBits(size)
	return op.Info().Out.Kind == ir.Float && fp.Decode(bits, a) == 0 && fp.Decode(bits, b) == 0
}

// access follows a constant, a texture lookup or an intrinsic.
func (t *StageTrace) access(v ir.Value, lane int32) {
	in := t.in
	switch in.s.Op(v) {
	case ir.OpStoreSsbo, ir.OpStoreGlobal, ir.OpStoreShared, ir.OpStoreScratch, ir.OpStoreTaskPayload:
		t.store(v, lane, in.addressed(v, 1, lane))
	case ir.OpLoadSsbo, ir.OpLoadGlobal, ir.OpLoadShared, ir.OpLoadScratch, ir.OpLoadTaskPayload:
		t.load(v, lane, in.addressed(v, 0, lane))
	case ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpSharedAtomic, ir.OpSharedAtomicSwap,
		ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap:
		t.atomic(v, lane, in.addressed(v, 0, lane))
	case ir.OpImageLoad, ir.OpImageStore, ir.OpImageAtomic, ir.OpImageAtomicSwap:
		t.accessTexel(v, lane)
	case ir.OpLoadInput, ir.OpLoadInterpolatedInput:
		t.give(v, lane, func(c int) Origin { return t.varying(in.position(v) + uint32(c)) })
	case ir.OpLoadFsInputInterpDeltas:
		t.give(v, lane, func(int) Origin { return t.varying(in.position(v)) })
	default:
		t.give(v, lane, func(int) Origin { return 0 })
	}
}

// give makes each component of a result hang on all the operands, and on what the instruction reads.
func (t *StageTrace) give(v ir.Value, lane int32, read func(c int) Origin) {
	operands := t.operands(v, 0, lane)
	for c := range t.in.s.Comps(v) {
		*t.of(v, c, lane) = t.through(v, t.trace.Join(operands, read(c)))
	}
}

func (t *StageTrace) varying(position uint32) Origin {
	if t.in.s.Stage == ir.Vertex {
		return 0
	}
	return t.trace.Varyings[position/ir.MaxComps%ir.SlotCount][position%ir.MaxComps]
}

func (t *StageTrace) accessTexel(v ir.Value, lane int32) {
	in := t.in
	unit, _ := in.unit(in.s.Arg(v, 0), lane)
	position, _ := in.integers(in.s.Arg(v, 1), lane)
	image := in.bindings.Image(unit)
	texel := imageTexel{image, image.Trim(position)}
	old := t.trace.texels[texel]
	t.give(v, lane, func(int) Origin { return old })
	switch op := in.s.Op(v); {
	case op == ir.OpImageLoad || in.isHelper(lane):
	case op == ir.OpImageStore:
		t.trace.texels[texel] = t.effect(v, lane)
	default:
		t.trace.texels[texel] = t.trace.Join(old, t.effect(v, lane))
	}
}
