package opt

import (
	"cmp"
	"math"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/fp"
)

// combine_constants.shared loads every immediate that stands where none can, of whatever type. It first picks as
// few values as serve all of those, given that most sources can negate, and that a SEL of two constants
// needs only one loaded. constants_shelf.go then finds them places.
//
//	mad v1 v0 v0 -2F; (+f0) sel v2 5F 2F   =>  mov(1) v9 2F; mad v1 v0 v0 -v9; (-f0) sel v2 v9 5F

// demand is an immediate source that must come from a register.
type demand struct {
	at, source int32
	// isPair says that source 1 would do as well as source 0.
	isPair bool
	// Whether the instruction can negate it as an integer, and as a float.
	asInteger, asFloat bool
}

// supply is the way in which a loaded value serves an immediate.
type supply struct {
	value    int32 // in the list, or unserved
	negation negation
}

const unserved = math.MaxInt32

type negation uint8

const (
	notNegated negation = iota
	integerNegation
	floatNegation
)

func (o *optimizer) shareConstants() bool {
	narrowed := o.halveAddends()
	s := &o.shelf
	s.start(o)
	for at := range o.Insts {
		in := &o.Insts[at]
		if in.Src[0].File == eu.Imm || in.Op.Is(eu.ThreeSource) {
			narrowed = s.findDemands(in, int32(at)) || narrowed
		}
	}
	if len(s.demands) == 0 {
		return narrowed
	}
	s.chooseValues()
	o.Promoted = len(s.values)
	s.assignDemands()
	s.house()
	s.readValues()
	s.load()
	return true
}

// findDemands lists those of an instruction, and reports whether it has narrowed an immediate so that it can stay.
func (s *constantShelf) findDemands(in *eu.Inst, at int32) (narrowed bool) {
	switch in.Op {
	case eu.Pow, eu.IntDiv, eu.IntRem, eu.Mul, eu.Shl, eu.Shr, eu.Asr, eu.Rol, eu.Ror, eu.Bfi1, eu.Sel:
		s.addDemand(in, at, 0)
		return false
	}
	if !in.Op.Is(eu.ThreeSource) {
		return false
	}
	for i := range in.Src {
		src := &in.Src[i]
		if src.File != eu.Imm {
			continue
		}
		if word, stays := s.keptImmediate(in, i); stays {
			narrowed = narrowed || word != *src
			*src = word
		} else {
			s.addDemand(in, at, i)
		}
	}
	return narrowed
}

// keptImmediate returns source i of a three-source instruction in 16 bits, if it can stay an immediate.
func (s *constantShelf) keptImmediate(in *eu.Inst, i int) (eu.Reg, bool) {
	src := in.Src[i]
	switch kept := s.Release.Optimizer.ThreeSource; {
	case kept == platform.NoneKept, i == 1, in.Op == eu.Lrp, in.Op == eu.Bfi2, in.Op == eu.Dp4a:
		return src, false
	case kept == platform.OneInMad && (in.Op != eu.Mad || i == 2 && in.Src[0].File == eu.Imm):
		return src, false
	case src.Type.IsFloat():
		return src, src.Type == eu.HF && (i == 0 || in.Op == eu.Csel)
	}
	// Where the sign of a source matters, the word has that of the dword.
	n := src.Int()
	if in.Op == eu.Add3 && !in.Saturate || in.Op == eu.Mad && !in.Saturate {
		n = int64(int32(n))
	}
	switch {
	case src.Type.Size() == 2:
		return src, true
	case n == int64(int16(n)) && (src.Type.IsSigned() || in.Op == eu.Add3 || in.Op == eu.Mad):
		return eu.ImmW(int16(n)), true
	}
	return eu.ImmUW(uint16(n)), n == int64(uint16(n)) && (in.Op != eu.Bfe || !src.Type.IsSigned())
}

func (s *constantShelf) addDemand(in *eu.Inst, at int32, i int) {
	t := in.Src[i].Type
	if t.IsLong() || t.Size() == 1 || !in.Src[i].IsScalar() {
		return // lower_regioning loads these
	}
	d := demand{at: at, source: int32(i), isPair: in.Op == eu.Sel && in.Src[1].File == eu.Imm && in.Src[1].Type == t}
	shiftsInZeros := (in.Op == eu.Shr || in.Op == eu.Asr) && !t.IsSigned()
	// An unsigned negation is right only if it wraps at its own size.
	isExtended := !t.IsSigned() && (in.ExecType().Size() != t.Size() || in.Dst.Type.Size() > t.Size())
	if s.TakesModifiers(in) && !shiftsInZeros && !isExtended {
		d.asFloat = t.IsFloat() || s.isTypeless(in)
		d.asInteger = !t.IsFloat() || s.isTypeless(in)
	}
	s.demands = append(s.demands, d)
}

func (s *constantShelf) immediate(d demand) eu.Reg { return s.Insts[d.at].Src[d.source] }

// stored returns an immediate as it is loaded: as a signed integer.
func stored(imm eu.Reg) eu.Reg { return imm.As(eu.IntType(imm.Type.Size(), true)) }

// opposite returns the value that a negation turns into another, and whether there is one.
func opposite(value eu.Reg, kind negation) (eu.Reg, bool) {
	if kind == integerNegation {
		return negated(value), negated(value) != value
	}
	// A negation is arithmetic, which need not keep the bits of a NaN or a denormal.
	float := value.As(eu.FloatType(value.Type.Size()))
	return stored(negated(float)), !isDenormal(float) && !math.IsNaN(fp.Decode(float.Type.Bits(), float.Bits()))
}

// supplyOf returns the first value in the list that serves one source of a demand's instruction.
func (s *constantShelf) supplyOf(d demand) supply {
	wanted := stored(s.immediate(d))
	best := supply{value: s.indexOf(wanted)}
	for kind, isAllowed := range [...]bool{integerNegation: d.asInteger, floatNegation: d.asFloat} {
		if !isAllowed {
			continue
		}
		if other, exists := opposite(wanted, negation(kind)); exists && s.indexOf(other) < best.value {
			best = supply{s.indexOf(other), negation(kind)}
		}
	}
	return best
}

// serve returns the supply of a demand. Of a pair, it picks the source whose value comes first.
func (s *constantShelf) serve(d *demand) supply {
	first := s.supplyOf(*d)
	if !d.isPair {
		return first
	}
	other := *d
	other.source = 1
	if second := s.supplyOf(other); second.value < first.value {
		*d = other
		return second
	}
	return first
}

// chooseValues lists the values to load. The demands with the least freedom choose first.
func (s *constantShelf) chooseValues() {
	freedom := func(d demand) int {
		switch {
		case d.isPair:
			return 2
		case d.asFloat || d.asInteger:
			return 1
		}
		return 0
	}
	s.choosers = append(s.choosers[:0], s.demands...)
	slices.SortStableFunc(s.choosers, func(x, y demand) int { return cmp.Compare(freedom(x), freedom(y)) })
	for _, d := range s.choosers {
		if s.serve(&d).value != unserved {
			continue
		}
		imm := s.immediate(d)
		value := stored(imm)
		kind := integerNegation
		if imm.Type.IsFloat() {
			kind = floatNegation
		}
		if positive, exists := opposite(value, kind); exists && isNegative(value) && freedom(d) == 1 {
			value = positive
		}
		s.add(value)
	}
}

// readValues has each demand read the place of its value.
func (s *constantShelf) readValues() {
	for i, d := range s.demands {
		in := &s.Insts[d.at]
		src := &in.Src[d.source]
		supply := s.supplies[i]
		*src = s.values[supply.value].home.As(src.Type)
		signed := eu.IntType(src.Type.Size(), true)
		switch {
		case supply.negation == notNegated:
		case supply.negation == floatNegation && !src.Type.IsFloat():
			s.retype(in, eu.FloatType(src.Type.Size()))
		case supply.negation == integerNegation && s.isTypeless(in):
			s.retype(in, signed)
		case in.Op == eu.Shl:
			src.Type = signed
		}
		src.Negate = supply.negation != notNegated
		if d.isPair && d.source == 1 {
			swapSources(in)
		}
	}
}
