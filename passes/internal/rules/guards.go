package rules

import (
	"cmp"
	"strings"
	"sync"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// The options that Mesa's rules read and ir.Options lacks, because they are the
// same on every platform or concern only opcodes that nirlab does not have.
const (
	optionsOn = `avoid_ternary_with_two_constants has_pack_32_4x8 has_txs lower_fisnormal lower_flrp16 lower_flrp64
		lower_hadd64 lower_insert_byte lower_insert_word lower_scmp lower_to_scalar support_16bit_alu
		lower_pack_half_2x16 lower_pack_snorm_2x16 lower_pack_snorm_4x8 lower_pack_unorm_2x16 lower_pack_unorm_4x8
		lower_unpack_half_2x16 lower_unpack_snorm_2x16 lower_unpack_snorm_4x8 lower_unpack_unorm_2x16 lower_unpack_unorm_4x8`
	optionsOff = `fdot_replicates fuse_ffma16 fuse_ffma32 fuse_ffma64 has_dot_2x16 has_find_msb_rev has_fmulz has_fsub
		has_fused_comp_and_csel has_imul24 has_isub has_sdot_4x8 has_sudot_4x8 has_udot_4x8 has_umad24 has_umul24
		intel_vec4 lower_bit_count lower_bitfield_extract_to_shifts lower_bitfield_insert_to_bitfield_select
		lower_bitfield_insert_to_shifts lower_bitops lower_doubles_options lower_extract_byte lower_extract_word
		lower_fceil lower_fdot lower_fdph lower_ffloor lower_ffma16 lower_ffma64 lower_ffract lower_find_lsb
		lower_find_msb_to_reverse lower_fneg lower_fround_even lower_fsat lower_fsign lower_fsqrt lower_ftrunc
		lower_hadd lower_iabs lower_iadd_sat lower_ifind_msb lower_ineg lower_int64_options lower_mul_2x32_64
		lower_mul_32x16 lower_mul_high lower_pack_32_2x16_split lower_pack_64_2x32_split lower_pack_split
		lower_sincos lower_uadd_sat lower_uclz lower_umax lower_umin lower_unpack_32_2x16_split
		lower_unpack_64_2x32_split lower_usub_sat lower_vector_cmp support_8bit_alu vectorize_vec2_16bit`
	// The flags of lower_int64_options and lower_doubles_options, less their prefix.
	wideFlags = `dceil ddiv dfloor dfract dmod drcp dround_even drsq dsqrt dsub dtrunc fp64_full_software
		bit_count64 divmod64 extract64 iabs64 iadd64 iadd_sat64 icmp64 imul64 imul_2x32_64 imul_high64 ineg64
		isign64 logic64 minmax64 mov64 shift64 ufind_msb64 usub_sat64`
	mesaStages = "VERTEX TESS_CTRL TESS_EVAL GEOMETRY FRAGMENT COMPUTE"
)

// fixedNames holds the names in a guard whose value never varies.
var fixedNames = sync.OnceValue(func() map[string]int64 {
	names := map[string]int64{"true": 1, "false": 0}
	for _, name := range strings.Fields(optionsOn) {
		names["options->"+name] = 1
	}
	for _, name := range strings.Fields(optionsOff) {
		names["options->"+name] = 0
	}
	for i, name := range strings.Fields(wideFlags) {
		names["nir_lower_"+name] = 1 << i
	}
	for i, name := range strings.Fields(mesaStages) {
		names["MESA_SHADER_"+name] = int64(i)
	}
	return names
})

// target is what a guard may ask about.
type target struct {
	options ir.Options
	stage   ir.Stage
}

func (t target) lookup(name string) (value int64, known bool) {
	if value, known = fixedNames()[name]; known {
		return value, true
	}
	if name == "info->stage" {
		return t.lookup("MESA_SHADER_" + strings.ToUpper(t.stage.String()))
	}
	if option, isOption := strings.CutPrefix(name, "options->"); isOption {
		on, known := t.options.Named(option)
		if on {
			value = 1
		}
		return value, known
	}
	return 0, false
}

// allows reports whether a rule with this guard applies to the target.
func (t target) allows(guard *ruletext.Guard) bool {
	return guard == nil || guard.Eval(func(name string) int64 {
		value, _ := t.lookup(name)
		return value
	}) != 0
}

func checkGuard(guard *ruletext.Guard) error {
	unknown := ""
	guard.Eval(func(name string) int64 {
		if _, known := (target{}).lookup(name); !known {
			unknown = cmp.Or(unknown, name)
		}
		return 0
	})
	if unknown != "" {
		return guard.At.Errorf("unknown option `%s`", unknown)
	}
	return nil
}
