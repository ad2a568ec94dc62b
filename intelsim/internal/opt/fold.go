package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/legalize"
	"nirlab/internal/fp"
)

// With platform.Algebra.FoldsConstants, an instruction of constants becomes a move of its result, and
// one with some constants a simpler instruction. Which opcodes have rules is Mesa's choice.
//
//	and v1D 12D 5D           =>  mov v1D 4D
//	add3 v1D 2D v0D 3D       =>  add v1D v0D 5D

// fold makes a move of an instruction whose result is known.
func (o *optimizer) fold(in *eu.Inst, shifts bool) bool {
	var result eu.Reg
	switch {
	case in.Op == eu.Shl:
		return shifts && o.foldShift(in)
	case in.Op == eu.Broadcast:
		return in.Src[0].File == eu.Imm && legalize.FoldBroadcast(o.Program, in)
	case in.Op.IsDerivative() && in.Src[0].IsScalar() && !o.keepsSpecials(): // that of an infinity is NaN
		result = eu.ImmOf(in.Dst.Type, 0)
	case in.Dst.Type.IsFloat():
		result = o.floatResult(in)
	case !in.Saturate && !in.Dst.IsArch(eu.ARFAccumulator):
		result = foldIntegers(in)
	}
	if result.File == eu.None {
		return false
	}
	o.toMove(in, result)
	return true
}

func isInteger(r *eu.Reg) bool { return r.File == eu.Imm && r.IsScalar() && !r.Type.IsFloat() }
func isFloat(r *eu.Reg) bool   { return r.File == eu.Imm && r.Type == eu.F }

// integerResult returns an immediate for an instruction's destination. None is a byte.
func integerResult(in *eu.Inst, n int64) eu.Reg {
	return eu.ImmOf(eu.IntType(max(in.Dst.Type.Size(), eu.W.Size()), in.Dst.Type.IsSigned()), uint64(n))
}

// foldIntegers returns the result, or no operand.
func foldIntegers(in *eu.Inst) eu.Reg {
	x, y, z := &in.Src[0], &in.Src[1], &in.Src[2]
	if in.Op == eu.Mul && (isInteger(x) && x.IsZero() || isInteger(y) && y.IsZero()) {
		return eu.ImmD(0)
	}
	if !isInteger(x) || !isInteger(y) || in.Op.Is(eu.ThreeSource) && !isInteger(z) {
		return eu.Reg{}
	}
	switch in.Op {
	case eu.Add, eu.Add3:
		return integerResult(in, x.Int()+y.Int()+z.Int())
	case eu.Mul:
		return integerResult(in, x.Int()*y.Int())
	case eu.Mad:
		return integerResult(in, x.Int()+y.Int()*z.Int())
	case eu.And:
		return integerResult(in, x.Int()&y.Int())
	case eu.Or:
		return integerResult(in, x.Int()|y.Int())
	}
	return eu.Reg{}
}

// floatResult returns the result of a sum or a MAD, or no operand.
func (o *optimizer) floatResult(in *eu.Inst) eu.Reg {
	addend, term := in.Src[0], in.Src[1]
	if in.Op == eu.Mad && isFloat(&addend) {
		term = o.product(in)
	}
	if in.Op != eu.Add && in.Op != eu.Mad || !isFloat(&addend) || !isFloat(&term) || in.Dst.Type != eu.F {
		return eu.Reg{}
	}
	x, y := float64(addend.Float()), float64(term.Float())
	return o.settledFloat(func(f fp.Format) uint64 { return f.Add(x, y) }, addend, term)
}

// product returns that of a MAD's constant factors, or no operand. The instruction would not have rounded it.
func (o *optimizer) product(mad *eu.Inst) eu.Reg {
	a, b := mad.Src[1], mad.Src[2]
	if !isFloat(&a) || !isFloat(&b) {
		return eu.Reg{}
	}
	x, y := float64(a.Float()), float64(b.Float())
	product := o.settledFloat(func(f fp.Format) uint64 { return f.Mul(x, y) }, a, b)
	if float64(product.Float()) != x*y && o.Exact {
		return eu.Reg{}
	}
	return product
}

// settledFloat returns the result of arithmetic on two constants, or no operand if the float controls could change it.
func (o *optimizer) settledFloat(compute func(fp.Format) uint64, x, y eu.Reg) eu.Reg {
	result := eu.ImmOf(eu.F, compute(fp.Format{Bits: eu.F.Bits()}))
	truncated := compute(fp.Format{Bits: eu.F.Bits(), TowardZero: true})
	if isDenormal(x) || isDenormal(y) || isDenormal(result) || truncated != result.Bits() && o.setsControls {
		return eu.Reg{}
	}
	return result
}

// reduce has the rules for an instruction that is not all constants.
func (o *optimizer) reduce(in *eu.Inst) bool {
	switch in.Op {
	case eu.Add3:
		return o.reduceSum(in)
	case eu.Mad:
		product := o.product(in)
		if product.File == eu.None || in.Src[0].File == eu.Imm {
			return false
		}
		in.Op = eu.Add
		o.SetSources(in, in.Src[0], product)
		return true
	case eu.Mul:
		// The rules for a factor look at source 1.
		isUnit := isInteger(&in.Src[0]) && in.Src[0].Int() == 1 && !in.Dst.IsArch(eu.ARFAccumulator)
		if isUnit {
			o.toMove(in, in.Src[1])
		}
		return isUnit
	case eu.Not:
		return o.testUncomplemented(in)
	case eu.Or:
		isComplement := in.Src[0].Negate && (in.Src[0] == in.Src[1] || in.Src[1].IsZero())
		if isComplement {
			in.Op = eu.Not
			o.SetSources(in, in.Src[0].Plain())
		}
		return isComplement
	case eu.Csel:
		return dropSelectorSign(in)
	}
	return false
}

// reduceSum takes out of an ADD3 a zero, or the sum of two constants.
func (o *optimizer) reduceSum(in *eu.Inst) bool {
	if in.Saturate {
		return false
	}
	var sum int64
	terms := make([]eu.Reg, 0, len(in.Src))
	for i := range in.Src {
		if src := &in.Src[i]; isInteger(src) {
			sum += src.Int()
		} else {
			terms = append(terms, *src)
		}
	}
	rest := integerResult(in, sum)
	switch {
	case len(terms) == 1 && rest.IsZero():
		o.toMove(in, terms[0])
		return true
	case len(terms) == 1:
		terms = append(terms, rest)
	case len(terms) != 2 || !rest.IsZero():
		return false
	case in.Src[0].File == eu.Imm: // the last source takes the place of the zero
		terms[0], terms[1] = terms[1], terms[0]
	}
	in.Op = eu.Add
	o.SetSources(in, terms...)
	return true
}

// testUncomplemented makes a move of a NOT that only tests a boolean, as those of selection do.
func (o *optimizer) testUncomplemented(in *eu.Inst) bool {
	if !in.Dst.IsNull() || !isZeroTest(in.Cond) {
		return false
	}
	if !in.Src[0].Negate {
		in.Cond = in.Cond.Negated()
	}
	o.toMove(in, in.Src[0].Plain())
	return true
}

// dropSelectorSign removes the modifiers of the float that a CSEL tests, where another condition does their work.
func dropSelectorSign(in *eu.Inst) bool {
	tested := &in.Src[2]
	before := *tested
	if !tested.Type.IsFloat() {
		return false
	}
	if tested.Negate {
		tested.Negate = false
		in.Cond = in.Cond.Swapped()
	}
	if tested.Abs && in.Cond == eu.CondLE {
		in.Cond = eu.CondZ
	}
	tested.Abs = tested.Abs && !isZeroTest(in.Cond)
	return *tested != before
}
