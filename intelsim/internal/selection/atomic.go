package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

// When all the channels of an atomic have one address, they need not queue for it. A scan combines their
// operands, one channel sends the total, and each works out what it would have found.
//
//	operands 3 5 2, memory 10   =>  one atomic add of 10; results 10, 10+3, 10+8

// atomicState decides which atomics one channel does for all.
type atomicState struct {
	divergence *divergence.Analysis // nil if none does
	// singleUntil is the position up to which only one channel runs anyway.
	singleUntil int32
}

// prepareAtomics reports whether any atomic may be merged across channels.
func (s *selector) prepareAtomics() bool {
	hasOneInvocation := s.ir.Stage.HasWorkgroups() && s.ir.WorkgroupSize == [3]int32{1, 1, 1}
	hasAtomics := s.uses.any(ir.OpSsboAtomic, ir.OpSharedAtomic, ir.OpGlobalAtomic, ir.OpImageAtomic)
	if !s.Release.Selection.UniformAtomics || hasOneInvocation || !hasAtomics {
		return false
	}
	s.atomics.divergence = s.divergence()
	return true
}

// noteSingleChannel looks for a branch such as if (gl_LocalInvocationIndex == 0).
func (s *selector) noteSingleChannel(branch ir.Value) {
	const depth = 4
	if s.atomics.divergence != nil && s.picksOneChannel(s.ir.Arg(branch, 0), depth) {
		s.atomics.singleUntil = max(s.atomics.singleUntil, s.cfg.Position[s.ir.Else(branch)])
	}
}

func (s *selector) picksOneChannel(condition ir.Value, depth int) bool {
	switch op := s.ir.Op(condition); {
	case op == ir.OpIAnd && depth > 0:
		left, right := s.ir.Arg(condition, 0), s.ir.Arg(condition, 1)
		return s.picksOneChannel(left, depth-1) || s.picksOneChannel(right, depth-1)
	case op == ir.OpIEq:
		return s.countsChannels(s.divergentOperand(condition))
	}
	return false
}

// countsChannels reports whether v is the channel's number, scaled and moved by uniform values.
func (s *selector) countsChannels(v ir.Value) bool {
	for op := s.ir.Op(v); op == ir.OpIAdd || op == ir.OpIMul || op == ir.OpIShl; op = s.ir.Op(v) {
		v = s.divergentOperand(v)
	}
	return s.ir.Op(v) == ir.OpLoadSubgroupInvocation
}

// divergentOperand returns one of v's two sources if the other is uniform, and else None.
func (s *selector) divergentOperand(v ir.Value) ir.Value {
	for i := range 2 {
		if arg := s.ir.Arg(v, i); s.ir.Op(arg) == ir.OpFirstInvocation || s.atomics.divergence.IsUniformAt(arg, v) {
			return s.ir.Arg(v, 1-i)
		}
	}
	return ir.None
}

// hasOneAddress reports whether the sources before the operand are the same in several channels.
func (s *selector) hasOneAddress(v ir.Value, operand int) bool {
	if s.atomics.divergence == nil || s.cfg.Position[v] < s.atomics.singleUntil {
		return false
	}
	for i := range operand {
		if !s.atomics.divergence.IsUniformAt(s.ir.Arg(v, i), v) {
			return false
		}
	}
	return true
}

// atomic emits an atomic operation whose operands are the sources from first on.
func (s *selector) atomic(v ir.Value, kind eu.Kind, request message.Request, first int) {
	request.Kind = kind
	request.Components = 1
	how := s.ir.At(v).Get(ir.Atomic)
	request.Atomic = uint8(how)
	request.FloatSwap = s.ir.At(v).Get(ir.FloatSwap) != 0
	operand := s.arg(v, first, ir.Uint)
	request.Size = uint8(operand.Type.Size())
	if !s.hasAtomic(&request.Message) {
		s.fail("%s does not support this %s on %d bits", s.Hardware.Title, s.ir.Op(v), operand.Type.Bits())
	}
	step, _ := s.ir.ConstChan(s.ir.Chase(ir.Chan(s.ir.Arg(v, first), 0)), 0)
	signedStep := ir.Signed(operand.Type.Bits(), step)
	// Floats stay apart, since merging them would change how they round.
	merges := how < ir.AtomicExchange && operand.Type.Size() >= eu.DwordSize
	switch {
	case s.ir.Op(v).IsSwap():
		expected, data := s.toDwords(operand), s.toDwords(s.arg(v, first+1, ir.Uint))
		both := s.b.Vector(data.Type, 2)
		s.b.LoadPayload(both, 0, expected, data)
		request.Swap = true
		request.Set(message.Data, both, 2)
	case merges && s.hasOneAddress(v, first):
		c := s.combinerOf(ir.AtomicOp(how), operand.Type.Bits())
		s.withoutHelpers(s.dest(v, ir.Uint), func(dst eu.Reg) {
			s.mergedAtomic(v, dst, request, c, operand.As(c.identity.Type))
		})
		return
	case how == ir.AtomicAdd && (signedStep == 1 || signedStep == -1):
		request.Step = int8(signedStep)
	default:
		request.Set(message.Data, s.toDwords(operand), 1)
	}
	s.receive(&request, s.dest(v, ir.Uint))
}

// hasAtomic reports whether the chip has a message for an atomic's operation, size and space.
func (s *selector) hasAtomic(m *eu.Message) bool {
	has := &s.Hardware.Memory.Atomics
	isBuffer := m.Space == eu.SpaceStorage || m.Space == eu.SpaceGlobal
	isFloat := m.Atomic >= ir.AtomicFAdd || m.FloatSwap
	switch {
	case m.Space == eu.SpaceImage:
		return m.Size == eu.DwordSize && !isFloat
	case m.Size > eu.DwordSize:
		return !isFloat && (m.WideAddress || isBuffer && has.LongOffsets)
	case m.Atomic == ir.AtomicFAdd:
		return has.FloatAdd && isBuffer && m.Size == eu.DwordSize
	case m.Size < eu.DwordSize:
		return has.Words && m.Size > 1
	}
	return !isFloat || has.FloatBounds
}

// mergedAtomic has the first channel apply all the operands at once. Each
// channel's result is the old value, combined with the operands before its own.
func (s *selector) mergedAtomic(v ir.Value, dst eu.Reg, request message.Request, c combiner, operand eu.Reg) {
	b := s.b
	all := s.b.Unmasked(s.b.ExecSize)
	t := operand.Type
	total := s.inclusiveScan(operand, c, b.ExecSize)

	first := all.Value(eu.FindLiveChannel, eu.UD).Component(0)
	old := b.Temp(t)
	b.Undef(old)
	lanes := b.Value(eu.Mov, eu.D, s.laneNumbers())
	b.Cmp(eu.Null(eu.D), lanes, first.As(eu.D), eu.CondZ)
	b.Emit(eu.If, eu.Reg{}).Predicate(false)
	ofAll := b.Value(eu.Mov, t, total.Component(b.ExecSize-1))
	request.Set(message.Data, ofAll, 1)
	request.Emit(b, old, 1)
	b.Emit(eu.EndIf, eu.Reg{})
	if s.ir.Unused(v) {
		return
	}

	old = s.uniformize(old)
	before := s.exclusiveScan(operand, c)
	c.emit(b, dst.As(t), old, before)
}
