package ir

// Options are what a platform asks of the passes. A nir tag is the name under
// which a rule's condition reads a field, as options->name.
type Options struct {
	LowerFDiv            bool `nir:"lower_fdiv"`
	LowerFMod            bool `nir:"lower_fmod"`
	LowerFPow            bool `nir:"lower_fpow"`
	LowerFFma32          bool `nir:"lower_ffma32"`
	LowerFLrp32          bool `nir:"lower_flrp32"`
	LowerLdexp           bool `nir:"lower_ldexp"`
	LowerISign           bool `nir:"lower_isign"`
	LowerRotate          bool `nir:"lower_rotate"`
	LowerBitfieldExtract bool `nir:"lower_bitfield_extract"`
	LowerBitfieldInsert  bool `nir:"lower_bitfield_insert"`
	LowerBitfieldReverse bool `nir:"lower_bitfield_reverse"`
	LowerUAddCarry       bool `nir:"lower_uadd_carry"`
	LowerUSubBorrow      bool `nir:"lower_usub_borrow"`
	HasIAdd3             bool `nir:"has_iadd3"`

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
