package verifier

import (
	"errors"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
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
	return compare(before, after, before, func(at site, from, to uint64) gravity {
		switch slack := before.slack(at); {
		case slack < 0:
			return same
		case !slack.Allows(at.bits(), from, to):
			return wrong
		case slack == interp.Unbounded && !areClose(at.bits(), from, to):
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
	return compare(before, after, watched[0], func(at site, _, _ uint64) gravity {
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
	return compare(before, after, watched, func(at site, from, to uint64) gravity {
		size := at.bits()
		if watched.slack(at) < 0 || !isFinite(size, from) || !isFinite(size, to) || areClose(size, from, to) {
			return same
		}
		return wrong
	})
}

// isFinite reports whether bits are no infinity and no NaN. A byte is never a float.
func isFinite(size uint8, bits uint64) bool {
	return size == 8 || math.Abs(fp.Decode(size, bits)) <= math.MaxFloat64
}

// compare returns the first of the gravest differences, as judge weighs them.
func compare(before, after, watched *outcome, judge func(at site, from, to uint64) gravity) mismatch {
	m := mismatch{before: before, after: after}
	if before.err != nil {
		return m
	}
	if after.err != nil {
		m.gravity = wrong
		return m
	}
	for at := range sites(before, after, watched) {
		from, to := before.bits(at), after.bits(at)
		if from == to || interp.AreNaNs(at.bits(), from, to) {
			continue
		}
		if g := judge(at, from, to); g > m.gravity {
			m.gravity, m.at = g, at
		}
	}
	return m
}

// areClose reports whether two scalars look like floats that only rounding parts.
func areClose(size uint8, a, b uint64) bool {
	const relative = 1e-2
	absolute := 1e-6
	switch size {
	case 8:
		return false
	case 16: // its own denormals are ordinary results
		absolute = 1e-3
	default:
		if isDenormal(size, a) || isDenormal(size, b) { // more likely an integer
			return false
		}
	}
	x, y := fp.Decode(size, a), fp.Decode(size, b)
	return math.Abs(x-y) <= absolute+relative*min(math.Abs(x), math.Abs(y), math.MaxFloat64)
}

func isDenormal(size uint8, bits uint64) bool {
	magnitude := bits &^ ir.SignBit(size)
	return magnitude != 0 && magnitude < 1<<fp.FractionBits(size)
}
