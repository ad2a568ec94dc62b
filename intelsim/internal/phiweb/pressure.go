package phiweb

import (
	"math/bits"

	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

// Pressure is the most dwords that are live before an instruction: of values
// that differ between channels, and apart from those of values that do not.
type Pressure struct{ Divergent, Convergent int }

// MeasurePressure tells, before any instruction is selected, about how many registers a shader will need.
func MeasurePressure(s *ir.Shader, facts divergence.Facts) (peak Pressure) {
	var cfg ir.CFG
	cfg.Compute(s)
	analysis := divergence.Find(s, &cfg, facts)
	live := newLiveness(s, &cfg)
	last := cfg.Position[cfg.Blocks[len(cfg.Blocks)-1].Exit]
	changes := make([]Pressure, last+2)
	var spans []span
	for v := range s.All() {
		var size Pressure
		switch dwords := dwordsOf(s, &cfg, v); {
		case dwords == 0:
			continue
		case analysis.Diverges(v):
			size.Divergent = dwords
		default:
			size.Convergent = dwords
		}
		spans = live.appendSpans(spans[:0], v)
		for _, span := range spans {
			changes[positionOf(span.start)+1].add(size, 1)
			changes[min(positionOf(span.end), int64(last))+1].add(size, -1)
		}
	}

	var now Pressure
	var reached int32
	for v := range s.All() {
		for ; reached <= cfg.Position[v]; reached++ {
			now.add(changes[reached], 1)
		}
		if class := s.Op(v).Class(); class != ir.ClassMarker && class != ir.ClassPhi {
			peak.Divergent = max(peak.Divergent, now.Divergent)
			peak.Convergent = max(peak.Convergent, now.Convergent)
		}
	}
	return peak
}

func (p *Pressure) add(other Pressure, times int) {
	p.Divergent += times * other.Divergent
	p.Convergent += times * other.Convergent
}

func positionOf(point int64) int64 { return point >> turnBits / moments }

// dwordsOf returns the room that a value takes in a channel. One that will be a modifier or a flag takes none.
func dwordsOf(s *ir.Shader, cfg *ir.CFG, v ir.Value) int {
	const dwordBits = 32
	components := s.Comps(v)
	switch op := s.Op(v); {
	case op == ir.OpFNeg, op == ir.OpINeg, op == ir.OpFAbs, op == ir.OpIAbs, op.Class() == ir.ClassUndef:
		return 0
	case onlyEndsItsBlock(s, cfg, v):
		return 0
	case op.Class() == ir.ClassTex:
		components = bits.Len16(s.ReadMask(v))
	}
	return (components*int(s.Bits(v)) + dwordBits - 1) / dwordBits
}

// onlyEndsItsBlock reports whether a value has no use, but for the if that follows it.
func onlyEndsItsBlock(s *ir.Shader, cfg *ir.CFG, v ir.Value) bool {
	for use := range s.Uses(v) {
		if user := s.User(use); s.Op(user) != ir.OpIf || cfg.BlockOf[user] != cfg.BlockOf[v] {
			return false
		}
	}
	return true
}
