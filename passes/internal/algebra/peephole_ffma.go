package algebra

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// PeepholeFfma computes a product inside each sum that reads it. MAD costs what ADD does, so the
// multiplication is saved, provided that nothing else needs it. Signs move onto the factors, where they are free:
//
//	p = fmul a, b
//	n = fneg p
//	r = fadd c, n    =>    r = ffma -a, b, c
//
// One walk finds the values that are a product but for their sign, and a second rewrites the sums.
var PeepholeFfma = pass.Optional("peephole_ffma",
	"Fuses a multiply into the adds that are its only users.", fuseProducts)

// signedProduct says that a value is ±p or ±|p|, for the channels of an fmul p.
type signedProduct struct {
	product  ir.Src // its Value is None if the value is no such thing
	absolute bool
	negated  bool // applies after absolute
}

// fuser has an entry in each table for every value that the pass found.
type fuser struct {
	products []signedProduct
	// stays marks each fmul that is needed by something other than a sum that could absorb it.
	stays []bool
}

func fuseProducts(c *pass.Context) (changed bool) {
	s := c.S
	f := pass.Scratch[fuser](c)
	f.findProducts(c)
	for v := range s.All() {
		if s.Op(v) == ir.OpFAdd && c.MayFuse(v) && f.fuse(s, v) {
			changed = true
		}
	}
	return changed
}

func (f *fuser) findProducts(c *pass.Context) {
	s := c.S
	f.products = pass.Zeroed(f.products, s.NumValues())
	f.stays = pass.Zeroed(f.stays, s.NumValues())
	for v := range s.All() {
		switch op := s.Op(v); {
		case !c.MayFuse(v):
			continue
		case op == ir.OpFMul:
			f.products[v] = signedProduct{product: ir.Whole(v)}
		case keepsMagnitude(op):
			f.products[v] = f.read(s.Srcs(v)[0]).after(op)
		}
		if product := f.products[v].product.Value; product != ir.None && hasOtherReader(c, v) {
			f.stays[product] = true
		}
	}
}

func keepsMagnitude(op ir.Op) bool { return op == ir.OpMov || op == ir.OpFNeg || op == ir.OpFAbs }

// hasOtherReader reports whether something reads v that neither adds it nor hands it on, or that is exact.
func hasOtherReader(c *pass.Context, v ir.Value) bool {
	for use := range c.S.Uses(v) {
		reader := c.S.User(use)
		op := c.S.Op(reader)
		if !c.MayFuse(reader) || op != ir.OpFAdd && !keepsMagnitude(op) {
			return true
		}
	}
	return false
}

// read returns the product that a source sees through its swizzle.
func (f *fuser) read(src ir.Src) signedProduct {
	p := f.products[src.Value]
	p.product.Swizzle = p.product.Swizzle.Then(src.Swizzle)
	return p
}

// after returns what a mov, an fneg or an fabs makes of p.
func (p signedProduct) after(op ir.Op) signedProduct {
	switch op {
	case ir.OpFNeg:
		p.negated = !p.negated
	case ir.OpFAbs:
		p.absolute = true
		p.negated = false
	}
	return p
}

// fuse absorbs one term of a sum. Where both would do, Mesa's output shows the first.
func (f *fuser) fuse(s *ir.Shader, sum ir.Value) bool {
	terms := [2]ir.Src(s.Srcs(sum))
	if terms[0].Value == terms[1].Value {
		return false // the product would still be needed, as the other term
	}
	for i, term := range terms {
		p := f.read(term)
		product := p.product.Value
		addend := terms[1-i]
		if product == ir.None || f.stays[product] || losesImmediates(s, product, addend) {
			continue
		}
		x, y := p.factors(s, sum)
		s.Rewrite(sum, ir.OpFFma, x, y, addend)
		// If the addend is a product too, an ffma now needs it.
		f.stays[f.products[addend.Value].product.Value] = true
		return true
	}
	return false
}

// losesImmediates reports whether MUL and ADD would each hold a constant that nothing else reads. MAD takes no
// immediate, so two moves would be spent to save one instruction. Mesa's output is fused in every other case.
func losesImmediates(s *ir.Shader, product ir.Value, addend ir.Src) bool {
	isLoneConstant := func(v ir.Value) bool { return s.Op(v) == ir.OpConst && s.UsedOnce(v) }
	hasLoneFactor := isLoneConstant(s.Arg(product, 0)) || isLoneConstant(s.Arg(product, 1))
	return hasLoneFactor && isLoneConstant(addend.Value)
}

// factors returns two sources for a sum whose product is p, since |ab| = |a||b| and -(ab) = (-a)b.
func (p signedProduct) factors(s *ir.Shader, sum ir.Value) (x, y ir.Src) {
	b := s.Before(sum)
	apply := func(op ir.Op, src ir.Src) ir.Src { return ir.Whole(b.Swizzled(op, s.Comps(sum), src)) }
	srcs := s.Srcs(p.product.Value)
	x, y = srcs[0], srcs[1]
	x.Swizzle = x.Swizzle.Then(p.product.Swizzle)
	y.Swizzle = y.Swizzle.Then(p.product.Swizzle)
	if p.absolute {
		x = apply(ir.OpFAbs, x)
		y = apply(ir.OpFAbs, y)
	}
	if p.negated {
		x = apply(ir.OpFNeg, x)
	}
	return x, y
}
