package ir

import (
	"slices"
	"strings"
	"sync"
)

// Options are what a target asks of the passes. optionTable says what each does.
type Options struct {
	LowerFDiv                bool
	LowerFMod                bool
	LowerFPow                bool
	LowerFFma32              bool
	LowerFLrp32              bool
	LowerLdexp               bool
	LowerISign               bool
	LowerRotate              bool
	LowerExtractByte         bool
	LowerExtractWord         bool
	LowerBitfieldExtract     bool
	LowerBitfieldInsert      bool
	LowerBitfieldReverse     bool
	LowerUAddCarry           bool
	LowerUSubBorrow          bool
	HasIAdd3                 bool
	HasSDot4x8               bool
	HasUDot4x8               bool
	HasSUDot4x8              bool
	LowerMath16              bool
	LowerMediump             bool
	LowerImageFormats        bool
	LowerImageNormalized     bool
	LowerImageToUint         bool
	LowerImageToScalar       bool
	LowerIDiv                bool
	LowerIMul64              bool
	LowerInt64               bool
	LowerInt64Logic          bool
	LowerDoubles             bool
	SoftDoubles              bool
	LowerInterpolation       bool
	ExactOffsets             bool
	LowerIndirectTemporaries bool
	LowerTxdShadow           bool
	LowerTxd3D               bool
	LowerGatherOffset        bool
	UnrollSamplerIndexing    bool
	PaddedUniforms           bool
	VectorVertex             bool
	KeepFusedSelects         bool
	OnePrimitive             bool
	OneControlPatch          bool
	DerivativeIntrinsics     bool
	ImmediateOffsets         bool
	DefaultFloatFlags        bool
	WideRegisters            bool
	NarrowBlockLoads         bool
	SharedBlockLoads         bool

	// These have no settings.
	GLSL      Translation
	Interface Interfacing

	// flipped says which of the options that only users' rules read are off their usual values.
	flipped [mostGuardOptions]bool
}

// Option is a compiler option: the setting options.NAME, which a rule reads as options->NAME.
type Option struct {
	Name, Help string
	field      func(*Options) *bool
	// inverted says that the field is true when the option is off.
	inverted bool
}

// optionTable has NIR's names, where NIR has one.
var optionTable = []Option{
	option("lower_fdiv", func(o *Options) *bool { return &o.LowerFDiv },
		"Divides floats through a reciprocal."),
	option("lower_fmod", func(o *Options) *bool { return &o.LowerFMod },
		"Builds fmod from a division and a floor."),
	option("lower_fpow", func(o *Options) *bool { return &o.LowerFPow },
		"Builds fpow from fexp2 and flog2."),
	option("lower_ffma32", func(o *Options) *bool { return &o.LowerFFma32 },
		"Splits each 32-bit ffma into a product and a sum."),
	option("lower_flrp32", func(o *Options) *bool { return &o.LowerFLrp32 },
		"Expands flrp, and keeps rules from making it."),
	option("lower_ldexp", func(o *Options) *bool { return &o.LowerLdexp },
		"Builds ldexp from integer arithmetic and two products."),
	option("lower_isign", func(o *Options) *bool { return &o.LowerISign },
		"Builds isign from imin and imax."),
	option("lower_rotate", func(o *Options) *bool { return &o.LowerRotate },
		"Builds rotations from shifts, and keeps rules from making them."),
	option("lower_extract_byte", func(o *Options) *bool { return &o.LowerExtractByte },
		"Keeps rules from making extract_u8 and extract_i8."),
	option("lower_extract_word", func(o *Options) *bool { return &o.LowerExtractWord },
		"Keeps rules from making extract_u16 and extract_i16."),
	option("lower_bitfield_extract", func(o *Options) *bool { return &o.LowerBitfieldExtract },
		"Builds bitfieldExtract from ubfe or ibfe."),
	option("lower_bitfield_insert", func(o *Options) *bool { return &o.LowerBitfieldInsert },
		"Builds bitfieldInsert from bfm and bfi."),
	option("lower_bitfield_reverse", func(o *Options) *bool { return &o.LowerBitfieldReverse },
		"Keeps rules from making bitfield_reverse."),
	option("lower_uadd_carry", func(o *Options) *bool { return &o.LowerUAddCarry },
		"Finds a carry with a comparison."),
	option("lower_usub_borrow", func(o *Options) *bool { return &o.LowerUSubBorrow },
		"Finds a borrow with a comparison."),
	option("has_iadd3", func(o *Options) *bool { return &o.HasIAdd3 },
		"Lets rules join two integer additions into iadd3."),
	option("has_sdot_4x8", func(o *Options) *bool { return &o.HasSDot4x8 },
		"Keeps the dot products of signed bytes whole."),
	option("has_udot_4x8", func(o *Options) *bool { return &o.HasUDot4x8 },
		"Keeps the dot products of unsigned bytes whole."),
	option("has_sudot_4x8", func(o *Options) *bool { return &o.HasSUDot4x8 },
		"Keeps the dot products of signed with unsigned bytes whole."),
	option("lower_math16", func(o *Options) *bool { return &o.LowerMath16 },
		"Computes the reciprocals, roots, powers and sines of half floats at 32 bits."),
	option("lower_mediump", func(o *Options) *bool { return &o.LowerMediump },
		"Computes with mediump floats at 16 bits."),
	option("lower_image_formats", func(o *Options) *bool { return &o.LowerImageFormats },
		"Moves only the channels that an image has, and converts in the shader where they differ in size."),
	option("lower_image_normalized", func(o *Options) *bool { return &o.LowerImageNormalized },
		"With lower_image_formats, also converts the normalized formats."),
	option("lower_image_to_uint", func(o *Options) *bool { return &o.LowerImageToUint },
		"With lower_image_formats, reads a texel of up to 64 bits as unsigned channels."),
	option("lower_image_to_scalar", func(o *Options) *bool { return &o.LowerImageToScalar },
		"With lower_image_formats, reads a texel of up to 32 bits as one unsigned channel."),
	option("lower_idiv", func(o *Options) *bool { return &o.LowerIDiv },
		"Builds integer division from other ops."),
	option("lower_imul64", func(o *Options) *bool { return &o.LowerIMul64 },
		"Builds 64-bit products, quotients, rotations, bit counts and saturating sums from simpler ops."),
	option("lower_int64", func(o *Options) *bool { return &o.LowerInt64 },
		"Builds every op on 64-bit integers from 32-bit ones."),
	option("lower_int64_logic", func(o *Options) *bool { return &o.LowerInt64Logic },
		"Builds logic, comparisons, selects and whole products of 64-bit integers from 32-bit ops."),
	option("lower_doubles", func(o *Options) *bool { return &o.LowerDoubles },
		"Builds the reciprocals, roots and roundings of doubles from sums and products."),
	option("lower_fp64_full_software", func(o *Options) *bool { return &o.SoftDoubles },
		"Builds every op on doubles from integer ones."),
	option("exact_offsets", func(o *Options) *bool { return &o.ExactOffsets },
		"Says that interpolateAtOffset keeps its offset as it is, and does not round it to sixteenths of a pixel."),
	option("lower_interpolation", func(o *Options) *bool { return &o.LowerInterpolation },
		"Interpolates with ffma rather than with an instruction."),
	option("lower_indirect_temporaries", func(o *Options) *bool { return &o.LowerIndirectTemporaries },
		"Keeps private arrays of any size out of scratch memory."),
	option("lower_txd_shadow", func(o *Options) *bool { return &o.LowerTxdShadow },
		"Turns the gradients of a shadow lookup into a level."),
	option("lower_txd_3d", func(o *Options) *bool { return &o.LowerTxd3D },
		"Turns the gradients of a 3D or array lookup into a level."),
	option("lower_gather_offset", func(o *Options) *bool { return &o.LowerGatherOffset },
		"Adds a gather's offset to its coordinates, unless it is small and constant."),
	option("force_indirect_unrolling_sampler", func(o *Options) *bool { return &o.UnrollSamplerIndexing },
		"Unrolls loops that index an array of samplers, at any cost."),
	option("padded_uniforms", func(o *Options) *bool { return &o.PaddedUniforms },
		"Gives each vector and scalar of the default block 16 bytes."),
	option("vector_vertex", func(o *Options) *bool { return &o.VectorVertex },
		"Keeps linking from taking varyings apart, for a vertex stage that works on vectors."),
	option("keep_fused_selects", func(o *Options) *bool { return &o.KeepFusedSelects },
		"Leaves fcsel_gt and bitfield_select to the back end."),
	option("single_prim_per_subgroup", func(o *Options) *bool { return &o.OnePrimitive },
		"Takes flat inputs and the facing to be the same in all lanes of a fragment shader."),
	option("single_patch_per_tcs_subgroup", func(o *Options) *bool { return &o.OneControlPatch },
		"Takes all lanes of a control shader to work on the same patch."),
	option("derivative_intrinsics", func(o *Options) *bool { return &o.DerivativeIntrinsics },
		"Treats a derivative as an intrinsic, which no pass moves, and not as arithmetic."),
	option("immediate_offsets", func(o *Options) *bool { return &o.ImmediateOffsets },
		"Lets an access to memory have a constant that is added to its address."),
	option("default_float_flags", func(o *Options) *bool { return &o.DefaultFloatFlags },
		"Says that GLSL preserves infinities and NaNs unasked, so that only a rule that names those heeds the flags."),
	option("wide_registers", func(o *Options) *bool { return &o.WideRegisters },
		"Pushes uniforms by 64 bytes, and not by 32."),
	option("narrow_block_loads", func(o *Options) *bool { return &o.NarrowBlockLoads },
		"Lets a load of fewer than four words be a block load."),
	option("shared_block_loads", func(o *Options) *bool { return &o.SharedBlockLoads },
		"Lets a load from shared memory be a block load."),
}

func option(name string, field func(*Options) *bool, help string) Option {
	return Option{Name: name, Help: help, field: field}
}

// The options that only the guards of Mesa's rules read. Most have one value on every target, and SetNamed
// gives the rest theirs. Where two releases name an option in opposite ways, both names are here.
const (
	guardOptionsOn = `avoid_ternary_with_two_constants has_pack_32_4x8 has_txs lower_fisnormal lower_flrp16 lower_flrp64
		lower_hadd64 lower_insert_byte lower_insert_word lower_scmp lower_to_scalar support_16bit_alu
		lower_pack_half_2x16 lower_pack_snorm_2x16 lower_pack_snorm_4x8 lower_pack_unorm_2x16
		lower_pack_unorm_4x8 lower_unpack_half_2x16 lower_unpack_snorm_2x16 lower_unpack_snorm_4x8
		lower_unpack_unorm_2x16 lower_unpack_unorm_4x8 has_f2i_sat has_f2u_sat has_uclz lower_fquantize2f16
		lower_ufind_msb lower_bitfield_extract8 lower_bitfield_extract16 lower_pack_64_4x16 has_bfe has_bfi has_bfm
		vertex_id_zero_based lower_base_vertex lower_uniforms_to_ubo discard_is_demote scalarize_ddx`
	guardOptionsOff = `fdot_replicates fuse_ffma16 fuse_ffma32 fuse_ffma64 has_dot_2x16 has_find_msb_rev has_fmulz
		has_fsub has_fused_comp_and_csel has_imul24 has_isub has_umad24
		has_umul24 intel_vec4 lower_bit_count lower_bitfield_extract_to_shifts
		lower_bitfield_insert_to_bitfield_select lower_bitfield_insert_to_shifts lower_bitops lower_fceil
		lower_fdot lower_fdph lower_ffloor lower_ffma16 lower_ffma64 lower_ffract lower_find_lsb
		lower_find_msb_to_reverse lower_fneg lower_fround_even lower_fsat lower_fsign lower_fsqrt
		lower_ftrunc lower_hadd lower_iabs lower_iadd_sat lower_ifind_msb lower_ineg lower_mul_2x32_64
		lower_mul_32x16 lower_mul_high lower_pack_32_2x16_split lower_pack_64_2x32_split lower_pack_split
		lower_sincos lower_uadd_sat lower_uclz lower_umax lower_umin lower_unpack_32_2x16_split
		lower_unpack_64_2x32_split lower_usub_sat lower_vector_cmp support_8bit_alu vectorize_vec2_16bit
		has_rotate8 has_rotate16 has_rotate32 has_sdot_4x8_sat has_udot_4x8_sat has_sudot_4x8_sat has_bitfield_select
		avoid_ternary_with_fabs force_f2f16_rtz has_amul has_bit_test has_f2e4m3fn_satfn has_f2i32_rtne
		has_fcanonicalize has_fmulz_no_denorms has_fneo_fcmpu has_ford_funord has_icsel_eqz16 has_icsel_eqz32
		has_icsel_eqz64 has_imad32 has_ldexp has_msad has_mul24_relaxed has_pack_half_2x16_rtz has_shfr32
		has_umul_16x16 lower_bfloat16_conversions lower_fmulz_with_abs_min lower_fminmax_signed_zero
		lower_mul_high16 lower_pack_32_2x16 lower_pack_64_2x32 no_integers preserve_mediump`
	mostGuardOptions = 144
)

// ListedOptions returns those that a built-in rule or a pass reads.
func ListedOptions() []Option { return optionTable }

// AllOptions adds those that only users' rules read, which have no help.
func AllOptions() []Option { return allOptions() }

var allOptions = sync.OnceValue(func() []Option {
	all := slices.Clone(optionTable)
	on := strings.Fields(guardOptionsOn)
	for i, name := range slices.Concat(on, strings.Fields(guardOptionsOff)) {
		field := func(o *Options) *bool { return &o.flipped[i] }
		all = append(all, Option{Name: name, field: field, inverted: i < len(on)})
	}
	return all
})

// Setting returns the name by which users set the option.
func (option Option) Setting() string { return "options." + option.Name }

// Get returns an option's value.
func (o *Options) Get(option Option) bool { return *option.field(o) != option.inverted }

// Set gives an option a value.
func (o *Options) Set(option Option, on bool) { *option.field(o) = on != option.inverted }

var optionByName = sync.OnceValue(func() map[string]Option {
	byName := map[string]Option{}
	for _, option := range allOptions() {
		byName[option.Name] = option
	}
	return byName
})

// Named returns the option that a rule's guard reads as options->name.
func (o *Options) Named(name string) (on, known bool) {
	option, known := optionByName()[name]
	return known && o.Get(option), known
}

// SetNamed gives one value to some options, which must exist.
func (o *Options) SetNamed(on bool, names ...string) {
	for _, name := range names {
		o.Set(optionByName()[name], on)
	}
}
