package opt

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Most instructions can set a flag from their own result, which makes a later test of it needless.
//
//	add v2F v0F v1F; cmp.l.f0 null v2F 0F   =>  add.l.f0 v2F v0F v1F

// propagateConditions deletes an instruction that only sets a flag from a value,
// by having an earlier instruction of the block set the same flag.
func (o *optimizer) propagateConditions() bool {
	if !o.HasAny(isTest) {
		return false
	}
	h := o.startHistory()
	changed := false
	for i := range o.Insts {
		in := &o.Insts[i]
		if isTest(in) && (o.repeatsTest(in) || o.testAtProducer(in) || o.compareAtSubtraction(in, int32(i))) {
			remove(in)
			changed = true
		}
		h.record(in, int32(i))
		h.recordFlags(in, int32(i))
	}
	return changed
}

func isTest(in *eu.Inst) bool {
	onlySetsFlag := in.Cond != eu.CondNone && in.Dst.IsNull() && in.Pred == eu.PredNone && !in.Saturate
	return onlySetsFlag && (in.Op == eu.Cmp || in.Op == eu.Mov || in.Op == eu.And || in.Op == eu.Not)
}

func isZeroTest(cond eu.Cond) bool { return cond == eu.CondZ || cond == eu.CondNZ }

// repeatsTest reports whether the flag that a test against zero sets was last set by the same test.
func (o *optimizer) repeatsTest(test *eu.Inst) bool {
	h := &o.history
	flags := test.FlagsWritten()
	at := latestFlag(&h.flagWritten, flags)
	if !o.Release.Optimizer.Conditions.MergesTests || at < h.blockStart || h.lastSourceWrite(test) >= at {
		return false
	}
	last := &o.Insts[at]
	if !testsOwnSource(test) || !testsOwnSource(last) || last.FlagsWritten() != flags {
		return false
	}
	x, y := test.Src[0], last.Src[0]
	if isZeroTest(test.Cond) && !x.Type.IsFloat() && !y.Type.IsFloat() && !x.HasModifiers() {
		x.Type = x.Type.Raw()
		y.Type = y.Type.Raw()
	}
	return x == y && x.File != eu.ARF && test.Cond == last.Cond && sameChannels(test, last)
}

// testsOwnSource reports whether an instruction sets a flag by comparing its first source with zero.
func testsOwnSource(in *eu.Inst) bool {
	from, to := in.Src[0].Type, in.Dst.Type
	keepsZero := isZeroTest(in.Cond) && !from.IsFloat() && to.Size() >= from.Size()
	movTests := in.Op == eu.Mov && (from == to || keepsZero)
	cmpTests := in.Op == eu.Cmp && in.Src[1].IsZero()
	return (movTests || cmpTests) && in.Pred == eu.PredNone && !in.Saturate
}

// testAtProducer has the instruction that computes the tested value set the flag, unless it already does.
func (o *optimizer) testAtProducer(test *eu.Inst) bool {
	producer, at := o.history.producer(test)
	src := test.Src[0]
	if producer == nil || src.Abs {
		return false
	}
	if producer.Op == eu.Cmp {
		flags := test.FlagsWritten()
		flagIsStillSet := producer.FlagsWritten() == flags && latestFlag(&o.history.flagWritten, flags) == at
		return flagIsStillSet && asksIfTrue(test)
	}
	cond, ok := testOfValue(test, producer)
	integerProduct := producer.Op == eu.Mul && !producer.Dst.Type.IsFloat() // its flags are undefined
	return ok && !integerProduct && o.setCondition(at, cond, test)
}

// asksIfTrue reports whether a test of a boolean, 0 or all ones, holds when that is true.
func asksIfTrue(test *eu.Inst) bool {
	src := test.Src[0]
	if src.Type.IsFloat() || test.Op == eu.Not || src.Negate && test.Op == eu.And {
		return false
	}
	if test.Op == eu.And {
		return test.Cond == eu.CondNZ && test.Src[1].File == eu.Imm && !test.Src[1].IsZero()
	}
	if test.Op == eu.Cmp && !test.Src[1].IsZero() {
		return false
	}
	if test.Cond == eu.CondNZ {
		return true
	}
	// All ones is below zero if signed, and above it if not.
	ordersTrue := test.Cond == eu.CondL && src.Type == eu.D || test.Cond == eu.CondG && src.Type == eu.UD
	return ordersTrue && !src.Negate && test.Dst.Type == src.Type
}

// testOfValue returns the condition on the producer's result that a test amounts to.
func testOfValue(test, producer *eu.Inst) (eu.Cond, bool) {
	src := test.Src[0]
	cond := test.Cond
	result := producer.Dst.Type
	switch {
	case test.Op == eu.Not:
		// Selection tests a complement only for booleans.
		return cond.Negated(), isZeroTest(cond) && !src.Negate && (producer.Op == eu.And || producer.Op == eu.Or)
	case test.Op == eu.And, test.Op == eu.Cmp && !test.Src[1].IsZero():
		return cond, false
	case test.Op == eu.Mov && test.Dst.Type != src.Type:
		// Of conversions, only one from an integer to a type as wide keeps zero apart.
		if src.Type.IsFloat() || test.Dst.Type.Size() < src.Type.Size() || !isZeroTest(cond) {
			return cond, false
		}
	}
	if isZeroTest(cond) {
		return cond, result.IsFloat() == src.Type.IsFloat()
	}
	if src.Negate {
		// The most negative integer is its own negative.
		return cond.Swapped(), result == src.Type && result.IsFloat()
	}
	return cond, result == src.Type
}

// setCondition makes the instruction at a position set the test's flag, if
// nothing between them would notice.
func (o *optimizer) setCondition(at int32, cond eu.Cond, test *eu.Inst) bool {
	in := &o.Insts[at]
	h := &o.history
	flags := test.FlagsWritten()
	written := in.FlagsWritten()
	setsAnotherFlag := written != 0 && written != flags
	overwrittenSince := latestFlag(&h.flagWritten, flags) > at
	if !in.Op.Is(eu.SetsCond) || setsAnotherFlag || overwrittenSince {
		return false
	}
	if in.Cond == cond {
		return true
	}
	for _, src := range in.Src {
		if src.Negate && !src.Type.IsSigned() && !in.Op.Is(eu.Logic) {
			return false // the flag would see a 33rd bit
		}
	}
	if latestFlag(&h.flagRead, flags) > at {
		return false
	}
	in.Cond = cond
	in.FlagSub = test.FlagSub
	setFlags(&h.flagWritten, flags, at)
	return true
}

// compareAtSubtraction finds an x - y for a comparison of x with y.
func (o *optimizer) compareAtSubtraction(test *eu.Inst, testAt int32) bool {
	const reach = 64 // keeps a long run of comparisons from each scanning all of the block
	h := &o.history
	x := test.Src[0]
	y := test.Src[1]
	if test.Op != eu.Cmp || y.IsZero() || !o.maySubtract(test) {
		return false
	}
	flagWritten := latestFlag(&h.flagWritten, test.FlagsWritten())
	first := max(h.blockStart, h.lastSourceWrite(test)+1, flagWritten, testAt-reach)
	for at := testAt - 1; at >= first; at-- {
		add := &o.Insts[at]
		cond := test.Cond
		if add.Op != eu.Add || add.Dst.Type != x.Type || o.IsPartialWrite(add) || !sameChannels(add, test) {
			continue
		}
		if samePair(add.Src[0], add.Src[1], negated(x), y) {
			cond = cond.Swapped()
		} else if !samePair(add.Src[0], add.Src[1], x, negated(y)) {
			continue
		}
		// Flags see the saturated result, which is positive just when the difference is.
		if !add.Saturate || cond == eu.CondG {
			return o.setCondition(at, cond, test)
		}
	}
	return false
}

// maySubtract reports whether a comparison may take its flag from the difference of its sources.
func (o *optimizer) maySubtract(test *eu.Inst) bool {
	x, y := &test.Src[0], &test.Src[1]
	safeOnly := o.Release.Optimizer.Conditions.Subtractions == platform.SafeOnes
	if !x.Type.IsFloat() {
		return safeOnly && isZeroTest(test.Cond) && x.Type == y.Type && x.Type.Size() == eu.DwordSize
	}
	// Infinity less infinity is NaN, and a difference too small to be normal is zero.
	if x.Type != eu.F || o.Exact {
		return false
	}
	isFinite := y.File == eu.Imm && !math.IsInf(float64(y.Float()), 0)
	if !safeOnly {
		return !o.KeepsSpecials
	}
	return isFinite || test.Cond == eu.CondL || test.Cond == eu.CondG
}
