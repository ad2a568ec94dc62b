package ir

import "slices"

func integerComposites() []OpInfo {
	return slices.Concat(averages(), products(), bitComposites(), byteComposites(), []OpInfo{
		selection("i32csel_gt", Int32, ">", func(r *recipe, a, zero, _ part) part { return r.do(OpILt, zero, a) }),
		selection("i32csel_ge", Int32, ">=", sameAs(OpIGe)),
		selection("icsel_eqz", anyInt, "==", sameAs(OpIEq)),
		composite("udiv_aligned_4", 0, anyUint, []Scalar{anyUint}, "a / 4, for an a that is a multiple of 4.",
			func(r *recipe, a, _, _ part) part { return r.do(OpUShr, a, r.word(2)) }),
	})
}

// averages never overflow, since a + b is twice (a & b) plus (a ^ b), and twice (a | b) less (a ^ b).
func averages() (rows []OpInfo) {
	for _, sign := range []struct {
		prefix          string
		t               Scalar
		shift, min, max Op
	}{{"i", anyInt, OpIShr, OpIMin, OpIMax}, {"u", anyUint, OpUShr, OpUMin, OpUMax}} {
		two := []Scalar{sign.t, sign.t}
		average := func(common, combine Op) definition {
			return func(r *recipe, a, b, _ part) part {
				return r.do(combine, r.do(common, a, b), r.do(sign.shift, r.do(OpIXor, a, b), r.word(1)))
			}
		}
		rows = append(rows,
			composite(sign.prefix+"hadd", Commutes, sign.t, two, "(a + b) / 2, rounded down.", average(OpIAnd, OpIAdd)),
			composite(sign.prefix+"rhadd", Commutes, sign.t, two, "(a + b) / 2, rounded up.", average(OpIOr, OpISub)),
			composite("uabs_"+sign.prefix+"sub", 0, anyUint, two, "The distance between a and b.",
				func(r *recipe, a, b, _ part) part { return r.do(OpISub, r.do(sign.max, a, b), r.do(sign.min, a, b)) }))
	}
	return rows
}

func products() []OpInfo {
	signed, unsigned := []Scalar{Int32, Int32, Int32}, []Scalar{Uint32, Uint32, Uint32}
	// A product of the low bits of both sources, extended by a shift to the right.
	short := func(width int, extend Op) definition {
		return func(r *recipe, a, b, _ part) part {
			cut := func(x part) part { return r.do(extend, r.do(OpIShl, x, r.word(32-width)), r.word(32-width)) }
			return r.do(OpIMul, cut(a), cut(b))
		}
	}
	plus := func(product definition) definition {
		return func(r *recipe, a, b, c part) part { return r.do(OpIAdd, product(r, a, b, c), c) }
	}
	const fits = ", for factors that fit 24 bits."
	return []OpInfo{
		composite("amul", Commutes, anyInt, []Scalar{anyInt, anyInt}, "a * b, within an address.", sameAs(OpIMul)),
		composite("imad", Commutes, anyInt, []Scalar{anyInt, anyInt, anyInt}, "a * b + c", plus(sameAs(OpIMul))),
		composite("imul24", Commutes, Int32, signed[:2], "The product of the low 24 bits, signed.", short(24, OpIShr)),
		composite("umul24", Commutes, Int32, signed[:2], "The product of the low 24 bits.", short(24, OpUShr)),
		composite("imad24_ir3", Commutes, Int32, signed, "imul24(a, b) + c", plus(short(24, OpIShr))),
		composite("umad24", Commutes, Uint32, unsigned, "umul24(a, b) + c", plus(short(24, OpUShr))),
		composite("imul24_relaxed", Commutes, Int32, signed[:2], "a * b"+fits, sameAs(OpIMul)),
		composite("umul24_relaxed", Commutes, Uint32, unsigned[:2], "a * b"+fits, sameAs(OpIMul)),
		composite("umad24_relaxed", Commutes, Uint32, unsigned, "a * b + c"+fits, plus(sameAs(OpIMul))),
		composite("umul_low", Commutes, Uint32, unsigned[:2], "The product of the low 16 bits.", short(16, OpUShr)),
		composite("umul_16x16", Commutes, Uint32, unsigned[:2], "The product of the low 16 bits.", short(16, OpUShr)),
		composite("imadsh_mix16", 0, Int32, signed, "The low half of a times the high half of b, in place, plus c.",
			plus(func(r *recipe, a, b, _ part) part { return r.do(OpIMul, a, r.do(OpIAnd, b, r.word(-1<<16))) })),
	}
}

func bitComposites() []OpInfo {
	bitTest := func(test Op) definition {
		return func(r *recipe, a, b, _ part) part {
			return r.do(test, r.do(OpIAnd, r.do(OpUShr, a, b), r.integer(a, 1)), r.integer(a, 0))
		}
	}
	fromTop := func(find Op) definition {
		return func(r *recipe, a, _, _ part) part {
			place := r.do(find, a)
			return r.do(OpBcsel, r.do(OpILt, place, r.word(0)), place, r.do(OpISub, r.word(31), place))
		}
	}
	insert := func(extract Op, width int) definition {
		return func(r *recipe, a, b, _ part) part {
			return r.do(OpIShl, r.do(extract, a, r.integer(a, 0)), r.do(OpIMul, r.do(OpU2U32, b), r.word(width)))
		}
	}
	three := []Scalar{anyUint, anyUint, anyUint}
	return []OpInfo{
		composite("bitfield_select", 0, anyUint, three, "The bits of b where a has a 1, and elsewhere those of c.",
			func(r *recipe, a, b, c part) part { return r.do(OpIXor, c, r.do(OpIAnd, a, r.do(OpIXor, b, c))) }),
		composite("bitz", 0, Bool1, []Scalar{anyUint, Uint32}, "Whether bit b of a is 0.", bitTest(OpIEq)),
		composite("bitnz", 0, Bool1, []Scalar{anyUint, Uint32}, "Whether bit b of a is 1.", bitTest(OpINe)),
		composite("ufind_msb_rev", 0, Int32, three[:1], "As ufind_msb, from bit 31.", fromTop(OpUFindMsb)),
		composite("ifind_msb_rev", 0, Int32, []Scalar{Int32}, "As ifind_msb, from bit 31.", fromTop(OpIFindMsb)),
		composite("insert_u8", 0, anyUint, three[:2], "The low byte of a, moved to byte b.", insert(OpExtractU8, 8)),
		composite("insert_u16", 0, anyUint, three[:2], "The low 16 bits of a, moved to 16-bit word b.",
			insert(OpExtractU16, 16)),
		composite("shfr", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"The low word of the pair a, b shifted right by c modulo 32.",
			func(r *recipe, a, b, c part) part {
				// Two shifts, since one by 32 would be one by 0.
				high := r.do(OpIShl, r.do(OpIShl, a, r.word(1)), r.do(OpINot, c))
				return r.do(OpIOr, high, r.do(OpUShr, b, c))
			}),
	}
}

func byteComposites() []OpInfo {
	bytewise := func(name string, traits Traits, help string, compute definition) OpInfo {
		return composite(name, traits, Int32, []Scalar{Int32, Int32}, help+", in each unsigned byte.",
			func(r *recipe, a, b, _ part) part {
				return r.join(OpIOr, 4, func(i int) part {
					return r.do(OpIShl, compute(r, r.byte(a, i), r.byte(b, i), 0), r.word(8*i))
				})
			})
	}
	return []OpInfo{
		bytewise("usadd_4x8_vc4", Commutes, "a + b, saturating",
			func(r *recipe, a, b, _ part) part { return r.do(OpUMin, r.do(OpIAdd, a, b), r.word(255)) }),
		bytewise("ussub_4x8_vc4", 0, "a - b, saturating", sameAs(OpUSubSat)),
		bytewise("umul_unorm_4x8_vc4", Commutes, "a * b / 255", func(r *recipe, a, b, _ part) part {
			const shift = 23 // the reciprocal, rounded up, is exact for 16 bits
			return r.do(OpUShr, r.do(OpIMul, r.do(OpIMul, a, b), r.word(1<<shift/255+1)), r.word(shift))
		}),
		composite("msad_4x8", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"c plus the distances between the bytes of a and b, where that of a is not 0.",
			func(r *recipe, a, b, c part) part {
				return r.do(OpIAdd, c, r.join(OpIAdd, 4, func(i int) part {
					x, y := r.byte(a, i), r.byte(b, i)
					return r.do(OpBcsel, r.do(OpIEq, x, r.word(0)), x, r.do(OpIAbs, r.do(OpISub, x, y)))
				}))
			}),
	}
}

func (r *recipe) byte(word part, i int) part { return r.do(OpExtractU8, word, r.word(i)) }
