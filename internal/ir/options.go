package ir

// Options are what a platform asks of the passes.
type Options struct {
	// The rules read these. See Named.
	LowerFDiv            bool
	LowerFMod            bool
	LowerFPow            bool
	LowerFFma32          bool
	LowerFLrp32          bool
	LowerLdexp           bool
	LowerISign           bool
	LowerRotate          bool
	LowerBitfieldExtract bool
	LowerBitfieldInsert  bool
	LowerBitfieldReverse bool
	LowerUAddCarry       bool
	LowerUSubBorrow      bool
	HasIAdd3             bool

	// LowerInterpolation asks for load_fs_input_interp_deltas and ffma, where
	// the hardware has no instruction that interpolates.
	LowerInterpolation bool
	// LowerIDiv asks for integer division to be built from other ops.
	LowerIDiv bool
	// LowerIndirectTemporaries says that private arrays cannot live in scratch memory.
	LowerIndirectTemporaries bool
	// The sampler takes no gradients with a comparison; none for 3D and array
	// textures; and for a gather, only the small constant offsets of other lookups.
	LowerTxdShadow, LowerTxd3D, LowerGatherOffset bool
	// PaddedUniforms gives each vector and scalar of the default block 16 bytes.
	PaddedUniforms bool
	// VectorVertex says that the vertex stage works on whole vectors, so that
	// linking does not take varyings apart.
	VectorVertex bool
	// UnrollSamplerIndexing unrolls loops that index an array of samplers, at any cost.
	UnrollSamplerIndexing bool
	// SkipsBeforeFfma leaves out, by default, the rule stage that only Intel's drivers run.
	SkipsBeforeFfma bool
	// SinksCode makes sink, rather than gcm, the default way to place code.
	SinksCode bool
}

// Named returns the option that a rule's condition reads as options->name.
func (o *Options) Named(name string) (on, known bool) {
	switch name {
	case "lower_fdiv":
		return o.LowerFDiv, true
	case "lower_fmod":
		return o.LowerFMod, true
	case "lower_fpow":
		return o.LowerFPow, true
	case "lower_ffma32":
		return o.LowerFFma32, true
	case "lower_flrp32":
		return o.LowerFLrp32, true
	case "lower_ldexp":
		return o.LowerLdexp, true
	case "lower_isign":
		return o.LowerISign, true
	case "lower_rotate":
		return o.LowerRotate, true
	case "lower_bitfield_extract":
		return o.LowerBitfieldExtract, true
	case "lower_bitfield_insert":
		return o.LowerBitfieldInsert, true
	case "lower_bitfield_reverse":
		return o.LowerBitfieldReverse, true
	case "lower_uadd_carry":
		return o.LowerUAddCarry, true
	case "lower_usub_borrow":
		return o.LowerUSubBorrow, true
	case "has_iadd3":
		return o.HasIAdd3, true
	}
	return false, false
}
