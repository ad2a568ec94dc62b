package ir

import "slices"

func integerComposites() []OpInfo {
	return slices.Concat(
		meansAndDistances("i", anyInt, OpIShr, OpIMin, OpIMax),
		meansAndDistances("u", anyUint, OpUShr, OpUMin, OpUMax),
		products(), bitComposites(), byteComposites(),
		[]OpInfo{
			selection("i32csel_gt", Int32, ">", OpILt),
			selection("i32csel_ge", Int32, ">=", OpIGe),
			selection("icsel_eqz", anyInt, "==", OpIEq),
			composite("udiv_aligned_4", 0, anyUint, []Scalar{anyUint}, "a / 4, for an a that is a multiple of 4.",
				func(r *recipe, a, _, _ part) part { return r.shift(OpUShr, a, 2) }),
		})
}

// meansAndDistances never form a + b, which could overflow. That sum is 2(a & b) + (a ^ b),
// and also 2(a | b) - (a ^ b), so only a ^ b needs halving.
func meansAndDistances(sign string, operand Scalar, shiftRight, lesser, greater Op) []OpInfo {
	two := []Scalar{operand, operand}
	mean := func(base, adjust Op) definition {
		return func(r *recipe, a, b, _ part) part {
			half := r.shift(shiftRight, r.do(OpIXor, a, b), 1)
			return r.do(adjust, r.do(base, a, b), half)
		}
	}
	return []OpInfo{
		composite(sign+"hadd", Commutes, operand, two, "(a + b) / 2, rounded down.", mean(OpIAnd, OpIAdd)),
		composite(sign+"rhadd", Commutes, operand, two, "(a + b) / 2, rounded up.", mean(OpIOr, OpISub)),
		composite("uabs_"+sign+"sub", 0, anyUint, two, "The distance between a and b.",
			func(r *recipe, a, b, _ part) part { return r.do(OpISub, r.do(greater, a, b), r.do(lesser, a, b)) }),
	}
}

func products() []OpInfo {
	ints := slices.Repeat([]Scalar{anyInt}, 3)
	signed := slices.Repeat([]Scalar{Int32}, 3)
	unsigned := slices.Repeat([]Scalar{Uint32}, 3)
	whole := sameAs(OpIMul)
	signed24 := narrowProduct((*recipe).signedLowBits, 24)
	unsigned24 := narrowProduct((*recipe).lowBits, 24)
	unsigned16 := narrowProduct((*recipe).lowBits, 16)
	return []OpInfo{
		composite("amul", Commutes, anyInt, ints[:2], "a * b, within an address.", whole),
		composite("imad", Commutes, anyInt, ints, "a * b + c", plusC(whole)),
		composite("imul24", Commutes, Int32, signed[:2], "The product of the low 24 bits, signed.", signed24),
		composite("umul24", Commutes, Int32, signed[:2], "The product of the low 24 bits.", unsigned24),
		composite("imad24_ir3", Commutes, Int32, signed, "imul24(a, b) + c", plusC(signed24)),
		composite("umad24", Commutes, Uint32, unsigned, "umul24(a, b) + c", plusC(unsigned24)),
		composite("imul24_relaxed", Commutes, Int32, signed[:2], "a * b, for factors that fit 24 bits.", whole),
		composite("umul24_relaxed", Commutes, Uint32, unsigned[:2], "a * b, for factors that fit 24 bits.", whole),
		composite("umad24_relaxed", Commutes, Uint32, unsigned, "a * b + c, for factors that fit 24 bits.",
			plusC(whole)),
		composite("umul_low", Commutes, Uint32, unsigned[:2], "The product of the low 16 bits.", unsigned16),
		composite("umul_16x16", Commutes, Uint32, unsigned[:2], "The product of the low 16 bits.", unsigned16),
		composite("imadsh_mix16", 0, Int32, signed, "The low half of a times the high half of b, in place, plus c.",
			plusC(func(r *recipe, a, b, _ part) part {
				// The high half of a needs no mask: its share of the product lies above bit 31.
				return r.do(OpIMul, a, r.do(OpIAnd, b, r.word(-1<<16)))
			})),
	}
}

func narrowProduct(narrow func(r *recipe, a part, count int) part, count int) definition {
	return func(r *recipe, a, b, _ part) part { return r.do(OpIMul, narrow(r, a, count), narrow(r, b, count)) }
}

func plusC(product definition) definition {
	return func(r *recipe, a, b, c part) part { return r.do(OpIAdd, product(r, a, b, c), c) }
}

func bitComposites() []OpInfo {
	two, valueAndPlace := []Scalar{anyUint, anyUint}, []Scalar{anyUint, Uint32}
	return []OpInfo{
		composite("bitfield_select", 0, anyUint, []Scalar{anyUint, anyUint, anyUint},
			"The bits of b where a has a 1, and elsewhere those of c.",
			func(r *recipe, a, b, c part) part {
				toFlip := r.do(OpIAnd, a, r.do(OpIXor, b, c))
				return r.do(OpIXor, c, toFlip)
			}),
		composite("bitz", 0, Bool1, valueAndPlace, "Whether bit b of a is 0.",
			func(r *recipe, a, b, _ part) part { return r.testLowestBit(OpIEq, r.do(OpUShr, a, b)) }),
		composite("bitnz", 0, Bool1, valueAndPlace, "Whether bit b of a is 1.",
			func(r *recipe, a, b, _ part) part { return r.testLowestBit(OpINe, r.do(OpUShr, a, b)) }),
		composite("ufind_msb_rev", 0, Int32, []Scalar{anyUint}, "As ufind_msb of the low word, from bit 31.",
			fromBit31(OpUFindMsb)),
		composite("ifind_msb_rev", 0, Int32, []Scalar{Int32}, "As ifind_msb, from bit 31.", fromBit31(OpIFindMsb)),
		composite("insert_u8", 0, anyUint, two, "The low byte of a, moved to byte b.", moveToField(8)),
		composite("insert_u16", 0, anyUint, two, "The low 16 bits of a, moved to 16-bit word b.", moveToField(16)),
		composite("shfr", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"The low word of the pair a, b shifted right by c modulo 32.",
			func(r *recipe, a, b, c part) part {
				// No shift moves by 32, so a goes left by 1 and then by 31 - c, which is ~c modulo 32.
				fromHigh := r.do(OpIShl, r.shift(OpIShl, a, 1), r.do(OpINot, c))
				return r.do(OpIOr, fromHigh, r.do(OpUShr, b, c))
			}),
	}
}

// testLowestBit compares the lowest bit of a with 0.
func (r *recipe) testLowestBit(test Op, a part) part {
	return r.do(test, r.lowBits(a, 1), r.integer(a, 0))
}

// fromBit31 counts downwards to the bit that an op finds in a word.
func fromBit31(find Op) definition {
	return func(r *recipe, a, _, _ part) part {
		place := r.do(find, r.asWord(a))
		// place ^ 31 is 31 - place, but makes -32 of the -1 that stands for no bit.
		return r.do(OpIMax, r.do(OpIXor, place, r.word(31)), r.word(-1))
	}
}

func moveToField(width int) definition {
	return func(r *recipe, a, b, _ part) part {
		offset := r.do(OpIMul, r.asWord(b), r.word(width))
		return r.do(OpIShl, r.lowBits(a, width), offset)
	}
}

// byteComposites take a word as four unsigned bytes.
func byteComposites() []OpInfo {
	two := []Scalar{Int32, Int32}
	return []OpInfo{
		composite("usadd_4x8_vc4", Commutes, Int32, two, "a + b, saturating, in each unsigned byte.",
			func(r *recipe, a, b, _ part) part { return r.addBytes(a, b) }),
		composite("ussub_4x8_vc4", 0, Int32, two, "a - b, saturating, in each unsigned byte.",
			func(r *recipe, a, b, _ part) part {
				// max(a - b, 0) = 255 - min((255 - a) + b, 255)
				return r.do(OpINot, r.addBytes(r.do(OpINot, a), b))
			}),
		composite("umul_unorm_4x8_vc4", Commutes, Int32, two, "a * b / 255, in each unsigned byte.",
			func(r *recipe, a, b, _ part) part {
				return r.packFields(4, func(i int) part {
					return r.divideBy255(r.do(OpIMul, r.byteOf(a, i), r.byteOf(b, i)))
				})
			}),
		composite("msad_4x8", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"c plus the distances between the bytes of a and b, where that of a is not 0.",
			plusC(func(r *recipe, a, b, _ part) part {
				zero := r.word(0)
				return r.join(OpIAdd, 4, func(i int) part {
					reference := r.byteOf(a, i)
					distance := r.do(OpIAbs, r.do(OpISub, reference, r.byteOf(b, i)))
					return r.do(OpBcsel, r.do(OpIEq, reference, zero), zero, distance)
				})
			})),
	}
}

// addBytes makes four saturating sums at once. The low seven bits of each byte add without reaching the next.
// That leaves three top bits: of a, of b and of this sum. One gives the result's top bit, and more overflow.
func (r *recipe) addBytes(a, b part) part {
	lows := r.constant(32, 0x7f7f7f7f)
	tops := r.constant(32, 0x80808080)
	sum := r.do(OpIAdd, r.do(OpIAnd, a, lows), r.do(OpIAnd, b, lows))
	either := r.do(OpIAnd, r.do(OpIOr, a, b), tops)
	overflows := r.do(OpIAnd, either, r.do(OpIOr, sum, r.do(OpIAnd, a, b)))
	fullBytes := r.do(OpIMul, r.shift(OpUShr, overflows, 7), r.word(0xff))
	return r.do(OpIOr, r.do(OpIOr, sum, either), fullBytes)
}

// divideBy255 multiplies by 2^23 / 255, rounded up. For an a of 16 bits, the excess is too small to show.
func (r *recipe) divideBy255(a part) part {
	const scale = 23
	return r.shift(OpUShr, r.do(OpIMul, a, r.word(1<<scale/255+1)), scale)
}

func (r *recipe) byteOf(a part, i int) part { return r.do(OpExtractU8, a, r.word(i)) }

func (r *recipe) shift(op Op, a part, count int) part {
	if count == 0 {
		return a
	}
	return r.do(op, a, r.word(count))
}

func (r *recipe) lowBits(a part, count int) part { return r.do(OpIAnd, a, r.integer(a, 1<<count-1)) }

// signedLowBits sign-extends the low bits of a word.
func (r *recipe) signedLowBits(a part, count int) part {
	return r.shift(OpIShr, r.shift(OpIShl, a, 32-count), 32-count)
}
