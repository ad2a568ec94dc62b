package platform

import (
	"strings"

	"nirlab/internal/switches"
)

// The switches that Mesa 26.1 has otherwise than 22.3, whose values are the passes' own. The families
// of rules are [observed], and the rest [Mesa].
const (
	on26_1 = `
		algebraic.queue algebraic.bits algebraic.choices algebraic.fractions algebraic.fused_fade algebraic.long_sums
		algebraic.products algebraic.ranges algebraic.shared_chains algebraic.signs algebraic.constant_first
		algebraic.fuse_before_select
		constant_folding.lookups cse.discards gcm.merge_arms load_store_vectorize.sparse loop_unroll.foresight
		large_constants.immediates lower_vars_to_ssa.latest_first remove_phis.equal_sources sink undef.constants
		fs_algebraic.fold_shl`
	off26_1 = `
		algebraic.mirror_saturation algebraic.opposite_terms algebraic.shared_selects algebraic.shared_shifts
		algebraic.constant_lerps`
)

func defaults26_1() switches.Settings {
	defaults := switches.Settings{}
	for name := range strings.FieldsSeq(on26_1) {
		defaults[name] = switches.On
	}
	for name := range strings.FieldsSeq(off26_1) {
		defaults[name] = switches.Off
	}
	return defaults
}
