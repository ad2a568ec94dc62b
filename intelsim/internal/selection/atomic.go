package selection

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/internal/ir"
)

// When all the channels of an atomic have one address, they need not queue for it. A scan combines their
// operands, one channel sends the total, and each works out what it would have found.
//
//	operands 3 5 2, memory 10   =>  one atomic add of 10; results 10, 10+3, 10+8

// atomicState decides which atomics one channel does for all.
type atomicState struct {
	divergence *phiweb.Divergence // nil if none does
	// singleUntil is the position up to which only one channel runs anyway.
	singleUntil int32
}

// combiner is how the operands of an atomic operation combine.
type combiner struct {
	op       eu.Op
	cond     eu.Cond
	identity eu.Reg // its type is the operation's
}

var combiners = [...]combiner{
	ir.AtomicAdd:      {eu.Add, eu.CondNone, eu.ImmD(0)},
	ir.AtomicIMin:     {eu.Sel, eu.CondL, eu.ImmD(math.MaxInt32)},
	ir.AtomicUMin:     {eu.Sel, eu.CondL, eu.ImmUD(math.MaxUint32)},
	ir.AtomicIMax:     {eu.Sel, eu.CondGE, eu.ImmD(math.MinInt32)},
	ir.AtomicUMax:     {eu.Sel, eu.CondGE, eu.ImmUD(0)},
	ir.AtomicAnd:      {eu.And, eu.CondNone, eu.ImmUD(math.MaxUint32)},
	ir.AtomicOr:       {eu.Or, eu.CondNone, eu.ImmUD(0)},
	ir.AtomicXor:      {eu.Xor, eu.CondNone, eu.ImmUD(0)},
	ir.AtomicExchange: {},
}

func (c combiner) emit(b eu.Builder, dst, x, y eu.Reg) { b.Emit(c.op, dst, x, y).Cond = c.cond }

// prepareAtomics reports whether any atomic may be merged across channels.
func (s *selector) prepareAtomics() bool {
	hasOneInvocation := s.ir.Stage == ir.Compute && s.ir.WorkgroupSize == [3]int32{1, 1, 1}
	hasAtomics := s.uses.any(ir.OpSsboAtomic, ir.OpSharedAtomic, ir.OpImageAtomic)
	if !s.Release.Selection.UniformAtomics || hasOneInvocation || !hasAtomics {
		return false
	}
	s.atomics.divergence = phiweb.FindDivergence(s.ir, &s.cfg)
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
		if s.atomics.divergence.IsUniformAt(s.ir.Arg(v, i), v) {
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
	request.Atomic = uint8(s.ir.At(v).Get(ir.Atomic))
	operand := s.arg(v, first, ir.Uint)
	step, _ := s.constantIn(s.ir.Arg(v, first), 0)
	switch c := combiners[request.Atomic]; {
	case len(s.ir.Srcs(v)) > first+1:
		both := s.b.Vector(eu.UD, 2)
		s.b.LoadPayload(both, 0, operand, s.arg(v, first+1, ir.Uint))
		request.Swap = true
		request.Set(message.Data, both, 2)
	case c.op != eu.Nop && s.hasOneAddress(v, first):
		s.withoutHelpers(s.dest(v, ir.Uint), func(dst eu.Reg) {
			s.mergedAtomic(v, dst, request, c, operand.As(c.identity.Type))
		})
		return
	case request.Atomic == ir.AtomicAdd && (int32(step) == 1 || int32(step) == -1):
		request.Step = int8(step)
	default:
		request.Set(message.Data, operand, 1)
	}
	request.Emit(s.b, s.dest(v, ir.Uint), 1)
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
	lanes := b.Value(eu.Mov, eu.D, s.lanes)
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
