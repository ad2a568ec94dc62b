package intelsim

import "nirlab/intelsim/internal/platform"

// demands says why the back end cannot do without some of a target's compiler options.
func demands(target *platform.Target) map[string]string {
	reasons := map[string]string{
		"lower_fdiv":             "the EU has no instruction that divides floats",
		"lower_fmod":             "the EU has no instruction for the remainder of floats",
		"lower_ldexp":            "the EU has no instruction for ldexp",
		"lower_isign":            "the EU has no instruction for the sign of an integer",
		"lower_uadd_carry":       "the back end selects no instruction for uadd_carry",
		"lower_usub_borrow":      "the back end selects no instruction for usub_borrow",
		"lower_bitfield_extract": "BFE takes its width modulo 32",
		"lower_bitfield_insert":  "the EU inserts a field in two steps, which take its width modulo 32",
		"lower_imul64":           "the EU multiplies and divides no more than 32 bits",
		"lower_doubles":          "the EU has no reciprocal, root or rounding of a double",
	}
	options := target.Options()
	demandIf := func(isDemanded bool, option, reason string) {
		if isDemanded {
			reasons[option] = reason
		}
	}
	demandIf(!target.Hardware.Math.Pow, "lower_fpow", "the chip has no POW")
	demandIf(options.LowerFLrp32, "lower_flrp32", "the chip has no LRP")
	demandIf(options.LowerRotate, "lower_rotate", "the chip has no ROL or ROR")
	demandIf(options.LowerBitfieldReverse, "lower_bitfield_reverse", "the chip has no BFREV")
	demandIf(!options.HasIAdd3, "has_iadd3", "the chip has no ADD3")
	for _, option := range []string{"has_sdot_4x8", "has_udot_4x8", "has_sudot_4x8"} {
		demandIf(!target.Hardware.ALU.DP4A, option, "the chip has no DP4A")
	}
	const noSuchFormat = "the chip cannot read images of such formats"
	demandIf(options.LowerImageFormats, "lower_image_formats", noSuchFormat)
	demandIf(options.LowerImageNormalized, "lower_image_normalized", noSuchFormat)
	demandIf(options.LowerImageToUint, "lower_image_to_uint", noSuchFormat)
	demandIf(options.LowerImageToScalar, "lower_image_to_scalar", noSuchFormat)
	demandIf(options.LowerMath16, "lower_math16", "the chip's math unit takes no half floats")
	demandIf(target.Hardware.ALU.Halves != platform.HalfType, "lower_mediump", "the chip does not compute with halves")
	demandIf(options.LowerIDiv, "lower_idiv", "the chip has no instruction that divides integers")
	demandIf(options.LowerInt64, "lower_int64", "the chip has no 64-bit integers")
	demandIf(options.LowerInt64Logic, "lower_int64_logic", "the chip only adds, shifts and moves 64-bit integers")
	demandIf(options.ExactOffsets, "exact_offsets", "the chip has no pixel interpolator")
	demandIf(options.SoftDoubles, "lower_fp64_full_software", "the chip has no doubles")
	demandIf(options.LowerInterpolation, "lower_interpolation", "the chip has no PLN")
	demandIf(options.LowerTxdShadow, "lower_txd_shadow", "the chip's sampler takes no gradients with a comparison")
	demandIf(options.LowerTxd3D, "lower_txd_3d", "the chip's sampler takes no gradients for 3D and array textures")
	return reasons
}
