package verifier

import (
	"maps"
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// want sets words of the input so that a scalar may have some bits, or come nearer to them.
// It reports whether it set any.
func (in invocation) want(scalar ir.Src, bits uint64) bool {
	scalar = in.s.Chase(scalar)
	v, c := scalar.Value, scalar.Comp()
	if in.Value(scalar, in.lane) == bits || !in.spend() {
		return false
	}
	switch op := in.s.Op(v); {
	case op == ir.OpPhi:
		return in.wantPhi(v, c, bits)
	case op == ir.OpBcsel:
		return in.wantSelect(v, c, bits)
	case op == ir.OpFFma && in.s.Op(in.s.Arg(v, 1)) == ir.OpLoadFsInputInterpDeltas:
		return in.wantInput(in.s.Arg(v, 1), 0, bits) // the ffma interpolates
	case op.Info().Eval != nil:
		return in.wantResult(v, c, bits)
	case isInput(op):
		return in.wantInput(v, c, bits)
	case op == ir.OpLoadUbo || op == ir.OpLoadSsbo || op == ir.OpLoadPushDataIntel:
		return in.wantLoad(v, c, bits)
	}
	return in.wantSystemValue(v, c, bits)
}

func (in invocation) wantResult(v ir.Value, c int, bits uint64) bool {
	op, size, srcs := in.s.Op(v), in.s.OperandBits(v), in.s.Srcs(v)
	needsBoth := size == 1 && (op == ir.OpIAnd && bits == 1 || op == ir.OpIOr && bits == 0)
	if needsBoth {
		first := in.want(srcs[0].Chan(c), bits)
		return in.want(srcs[1].Chan(c), bits) || first
	}
	args := in.Args(v, c, in.lane)
	for _, i := range in.random.Perm(len(srcs)) {
		if in.s.Op(srcs[i].Value) == ir.OpConst {
			continue
		}
		e := equation{op: op, size: size, args: args, unknown: i, result: bits}
		if operand, isNearer := e.solve(in.random); isNearer && in.want(srcs[i].Chan(c), operand) {
			return true
		}
	}
	return false
}

func (in invocation) wantSelect(v ir.Value, c int, bits uint64) bool {
	srcs := in.s.Srcs(v)
	condition := srcs[0].Chan(c)
	chosen, other := srcs[1].Chan(c), srcs[2].Chan(c)
	if in.Value(condition, in.lane) == 0 {
		chosen, other = other, chosen
	}
	if in.Value(other, in.lane) == bits && in.flip(condition) {
		return true
	}
	return in.want(chosen, bits) || in.flip(condition)
}

// wantPhi changes the source that the phi took, or else makes it take another.
func (in invocation) wantPhi(phi ir.Value, c int, bits uint64) bool {
	srcs := in.s.Srcs(phi)
	for _, i := range in.random.Perm(len(srcs)) {
		scalar, edge := ir.Chan(srcs[i].Value, c), srcs[i].Edge()
		comesRound := in.s.Op(edge) == ir.OpEndLoop || in.s.Op(edge) == ir.OpContinue
		if in.RanIn(edge, in.lane) {
			if !comesRound && in.want(scalar, bits) {
				return true
			}
			continue
		}
		constant, isConstant := in.s.ConstChan(scalar, 0)
		isNoUse := isConstant && constant == in.Value(ir.Chan(phi, c), in.lane)
		if !isNoUse && in.reach(edge) {
			return true
		}
	}
	return false
}

// wantInput sets what a load reads of an attribute or a varying. The stage before decides those that it writes.
func (in invocation) wantInput(load ir.Value, c int, bits uint64) bool {
	position, ofPatch := inputPosition(in.s, load, c), in.s.ReachesPatch(load)
	s := producerOf(in.form.program, in.s)
	isSeeded := s == nil || ofPatch && s.Stage != ir.TessControl ||
		in.s.Stage == ir.Fragment && isRasterized(position/ir.MaxComps)
	if isSeeded {
		return in.set(inputPin(in.s.Stage, ofPatch, position), bits)
	}
	producer := in.invocation(s.Stage)
	for v := range s.All() {
		if !isOutputStore(s.Op(v)) || !producer.RanIn(v, producer.lane) {
			continue
		}
		if scalar, writes := storedFor(s, v, in.s, load, c); writes && producer.want(scalar, bits) {
			return true
		}
	}
	return false
}

// wantLoad sets the words of a uniform or a storage buffer that a load read.
func (in invocation) wantLoad(load ir.Value, c int, bits uint64) bool {
	size := in.s.Bits(load)
	unit, offset := in.placeOf(load)
	offset += uint32(c) * uint32(size/8)
	if size < 32 || offset%machine.WordBytes != 0 {
		return false
	}
	setsLow := in.wantWord(load, unit, offset, uint32(bits))
	return size == 64 && in.wantWord(load, unit, offset+machine.WordBytes, uint32(bits>>32)) || setsLow
}

// placeOf returns the buffer that a load read, and from where on.
func (in invocation) placeOf(load ir.Value) (unit, offset uint32) {
	if in.s.Op(load) == ir.OpLoadPushDataIntel {
		unit, offset, _ := in.s.Push.Place(in.s.At(load).Get(ir.Base))
		return uint32(unit), uint32(offset)
	}
	source := func(i int) uint32 { return uint32(in.Value(ir.Chan(in.s.Arg(load, i), 0), in.lane)) }
	return source(0), source(1) + uint32(in.s.At(load).Get(ir.Base))
}

func (in invocation) wantWord(load ir.Value, unit, offset, word uint32) bool {
	bits := uint64(word)
	if in.s.Op(load) != ir.OpLoadSsbo {
		member, index := machine.NewLayout(in.s).UniformAt(unit, offset)
		isMember := func(m *machine.Member) bool { return m.Key == member.Key }
		if member == nil || !slices.ContainsFunc(in.run.uniforms, isMember) {
			return false
		}
		if member.Kind == ir.Bool {
			bits = min(bits, 1)
		}
		return in.set(pin{kind: uniformPin, name: member.Key, index: index}, bits&ir.Mask(member.Bits))
	}
	buffers := in.run.resources.SeededBuffers
	for _, name := range slices.Sorted(maps.Keys(buffers)) {
		if buffers[name] == in.Bindings().StorageBuffer(unit) && offset < buffers[name].Size() {
			return in.set(pin{kind: bufferPin, name: name, index: int(offset / machine.WordBytes)}, bits)
		}
	}
	return false
}

func (in invocation) wantSystemValue(v ir.Value, c int, bits uint64) bool {
	switch op := in.s.Op(v); {
	case op == ir.OpLoadFragCoord && c < 2:
		wanted := fp.Decode(32, bits)
		if c == 1 && in.s.OriginUpperLeft {
			wanted = windowSize - wanted
		}
		return wanted >= 0 && wanted <= lastPixel && in.set(pin{kind: pixelPin, index: c}, uint64(wanted))
	case op == ir.OpLoadPixelCoord:
		return bits <= lastPixel && in.set(pin{kind: pixelPin, index: c}, bits)
	case op == ir.OpLoadFirstVertex || op == ir.OpLoadVertexID:
		return bits <= math.MaxInt32-inputVertices && in.set(pin{kind: firstVertexPin}, bits)
	case op == ir.OpLoadInstanceID:
		return bits <= math.MaxInt32 && in.set(pin{kind: instancePin}, bits)
	case op == ir.OpLoadPrimitiveID:
		return bits <= math.MaxInt32-inputVertices && in.set(pin{kind: primitivePin}, bits)
	case op == ir.OpLoadWorkgroupID:
		return bits <= lastWorkgroup && in.set(pin{kind: workgroupPin, index: c}, bits)
	}
	return false
}

func (s *solver) set(p pin, bits uint64) bool {
	_, isTaken := s.found[p]
	old, wasSet := s.run.pins[p]
	if isTaken || wasSet && (!s.mayUndo || old == uint32(bits)) {
		return false
	}
	s.found[p] = uint32(bits)
	return true
}
