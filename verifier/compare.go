package verifier

import (
	"errors"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/interp"
	"nirlab/internal/machine"
)

// gravity orders what a comparison of two outcomes can show.
type gravity uint8

const (
	same gravity = iota
	rounding
	special
	wrong
)

// mismatch is the gravest difference between two outcomes.
type mismatch struct {
	gravity       gravity
	at            site // unless after.err is set
	before, after *outcome
}

// compareInexact holds an outcome to a watched one, up to that one's slack.
func compareInexact(before, after *outcome) mismatch {
	if _, endless := errors.AsType[*machine.BudgetError](after.err); endless && before.watch.Paths != interp.Exact {
		return mismatch{} // a decision that was free to go the other way did
	}
	return compare(before, after, func(at site, from, to uint32) gravity {
		switch slack := before.slack(at); {
		case slack < 0:
			return same
		case !slack.Allows(32, uint64(from), uint64(to)):
			return wrong
		case slack == interp.Unbounded && !areClose(from, to):
			return special
		}
		return rounding
	})
}

// compareExact demands identical bits wherever the watched outcomes all define them.
func compareExact(before, after *outcome, watched ...*outcome) mismatch {
	for _, o := range watched {
		_, endless := errors.AsType[*machine.BudgetError](after.err)
		if o.err != nil || endless && o.watch.Paths < 0 {
			return mismatch{}
		}
	}
	return compare(before, after, func(at site, _, _ uint32) gravity {
		for _, o := range watched {
			if o.slack(at) < 0 {
				return same
			}
		}
		return wrong
	})
}

// compareOutright looks for a defined result that goes from one finite number to a distant one, whatever its slack.
func compareOutright(before, after, watched *outcome) mismatch {
	if after.err != nil {
		return mismatch{}
	}
	return compare(before, after, func(at site, from, to uint32) gravity {
		if watched.slack(at) < 0 || !isFinite(from) || !isFinite(to) || areClose(from, to) {
			return same
		}
		return wrong
	})
}

func isFinite(bits uint32) bool { return math.Abs(fp.Decode(32, uint64(bits))) <= math.MaxFloat32 }

// compare returns the first of the gravest differences, as judge weighs them.
func compare(before, after *outcome, judge func(at site, from, to uint32) gravity) mismatch {
	m := mismatch{before: before, after: after}
	if before.err != nil {
		return m
	}
	if after.err != nil {
		m.gravity = wrong
		return m
	}
	for at := range sites(before, after) {
		from, to := before.bits(at), after.bits(at)
		if from == to || interp.AreNaNs(32, uint64(from), uint64(to)) {
			continue
		}
		if g := judge(at, from, to); g > m.gravity {
			m.gravity, m.at = g, at
		}
	}
	return m
}

// areClose reports whether two words look like floats that only rounding parts.
func areClose(a, b uint32) bool {
	const relative, absolute = 1e-2, 1e-6
	x, y := fp.Decode(32, uint64(a)), fp.Decode(32, uint64(b))
	looksInteger := fp.IsDenormal(a) || fp.IsDenormal(b)
	return !looksInteger && math.Abs(x-y) <= absolute+relative*min(math.Abs(x), math.Abs(y), math.MaxFloat32)
}
