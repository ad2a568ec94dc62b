package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/testenv"
)

// fileOf returns a whole file of one rule: of Mesa 26, or of an earlier release.
func fileOf(modern bool, rule string) string {
	text := "from nir_algebraic import ignore_exact\n" + wholeFile(rule)
	if modern {
		text = "from nir_algebraic import TestStatus\n" + text
	}
	return text
}

func TestEachReleaseReadsARuleItsOwnWay(t *testing.T) {
	const (
		sine      = "32 %7 = fsin %1; "
		saturated = "32 %7 = fsat %1; 32 %99 = fexp2 %7"
	)
	for _, c := range []struct {
		name, pattern, body string
		earlier, modern     bool // whether it fires
	}{
		{"~ below an exact root", "('fcos', ('~fsin', a))", sine + "32 %99 = fcos! %7", false, true},
		{"~ above an exact source", "('~fcos', ('fsin', a))", "32 %7 = fsin! %1; 32 %99 = fcos %7", false, false},
		{"ignore_exact", "('~fcos', ignore_exact('fsin', a))", "32 %7 = fsin! %1; 32 %99 = fcos %7", true, true},
		{"nsz", "('fcos(nsz)', a)", "32 %99 = fcos %1", true, true},
		{"nsz when exact", "('fcos(nsz)', a)", "32 %99 = fcos! %1", false, false},
		{"nnan on a minimum", "('fmin(nnan)', a, b)", "32 %99 = fmin %1, %2", true, false},
		{"a number to a plain reader", "('fcos', 'a(is_a_number)')", "32 %99 = fcos %1", false, true},
		{"a number to an exact reader", "('fcos', 'a(is_a_number)')", "32 %99 = fcos! %1", false, false},
		{"a number to a select", "('bcsel', b, 'a(is_a_number)', 0)", "1 %7 = flt %1, %2; 32 %99 = bcsel %7, %1, %5",
			false, false},
		{"a computed bound", "('fexp2', 'a(is_zero_to_one)')", saturated, false, true},
		{"no bound", "('fexp2', 'a(is_zero_to_one)')", sine + "32 %99 = fexp2 %7", false, false},
		{"the other zero", "('~fpow', a, -0.0)", "32 %99 = fpow %1, %5", true, false},
		{"a rounded float", "('fpow', a, 2.00000001)", "32 %99 = fpow %1, %6", false, false},
		{"a computed multiple", "('iabs', 'a(is_unsigned_multiple_of_16)')", "32 %7 = iand %1, %6; 32 %99 = iabs %7",
			false, true},
		{"an integer's sign", "('iabs', 'a(is_not_negative)')", "1 %7 = flt %1, %2; 32 %8 = b2i32 %7; 32 %99 = iabs %8",
			true, true},
		{"a component", "('u2u32', ('unpack_32_2x16.y', a))", "16x2 %7 = unpack_32_2x16 %1; 32 %99 = u2u32 %7.y",
			true, true},
		{"another component", "('u2u32', ('unpack_32_2x16.y', a))", "16x2 %7 = unpack_32_2x16 %1; 32 %99 = u2u32 %7.x",
			false, false},
	} {
		for modern, want := range map[bool]bool{false: c.earlier, true: c.modern} {
			set, faults := ParseOver(mustLoad(t, fileOf(modern, "("+c.pattern+", ('inot', a))")), "")
			got, _, err := applySet(t, set, shader(t, c.body))
			if strings.HasPrefix(got, "inot") != want || faults != nil || err != nil {
				t.Errorf("%s, modern %v: got %s, %v %v", c.name, modern, got, faults, err)
			}
		}
	}
}

func TestAnOrderingKeepsTheNaNOfWhatItReplaces(t *testing.T) {
	const rules = "(('feq', ('fabs', a), b), ('fge', a, b)), (('fge(nnan)', a, b), True)"
	set, _ := ParseOver(mustLoad(t, fileOf(true, rules)), "")
	s := shader(t, "32 %7 = fabs %1; 1 %8 = feq %7, %2; 32 %99 = b2f32 %8")
	for range 2 {
		if got, _, _ := applySet(t, set, s); got != "b2f32(fge(%1, %2))" {
			t.Errorf("got %s", got)
		}
	}
}

func TestRulesForOtherTargetsAreIdle(t *testing.T) {
	for rule, reason := range map[string]string{
		"(('fwarp_xyz', a), a)":                                   "no shader has `fwarp_xyz`",
		"(('fsin', a), ('fwarp_xyz', a), 'options->has_warp')":    "for another target",
		"(('fsin', a), a, 'options->has_warp')":                   "is false here",
		"(('bitfield_reverse', 'a@16'), a)":                       "bit size",
		"(('fsin_amd', a), a)":                                    "another vendor's",
		"(('fsin', a), a, 'info->stage == MESA_SHADER_KERNEL')":   "is false here",
		"(('fsin', a), a, 'info->stage == MESA_SHADER_GEOMETRY')": "",

		"(('fsin', a), a, 'nir_is_denorm_preserve(info->float_controls_execution_mode, 16)')": "",
	} {
		set, faults := ParseOver(mustLoad(t, wholeFile(rule)), "")
		if faults != nil {
			t.Fatal(rule, faults)
		}
		if got := set.Base[0].Idle(Selection{}); !strings.Contains(got, reason) || reason == "" && got != "" {
			t.Errorf("%s: got %q", rule, got)
		}
	}
	for _, rule := range []string{"(('fsin', a), ('fwarp_xyz', a))", "(('fsin@16', 'a@32'), a)"} {
		if _, faults := ParseOver(mustLoad(t, wholeFile(rule)), ""); faults == nil {
			t.Errorf("%s is not refused", rule)
		}
	}
}

func TestGuardsReadTheTarget(t *testing.T) {
	on := target{
		options:  ir.Options{LowerIMul64: true, LowerDoubles: true},
		controls: ir.FloatControls{1: ir.FloatDenormFlush},
	}
	for guard, want := range map[string]bool{
		"options->lower_int64_options & nir_lower_imul64":                            true,
		"options->lower_int64_options & (nir_lower_iadd64 | nir_lower_shift64)":      false,
		"(options->lower_doubles_options & nir_lower_dfloor) != 0":                   true,
		"options->lower_doubles_options & nir_lower_fp64_full_software":              false,
		"nir_is_denorm_flush_to_zero(info->float_controls_execution_mode, 32)":       true,
		"nir_is_denorm_flush_to_zero(info->float_controls_execution_mode, 16)":       false,
		"info->float_controls_execution_mode & FLOAT_CONTROLS_DENORM_PRESERVE_FP32":  false,
		"info->cs.derivative_group == DERIVATIVE_GROUP_NONE && info->stage < (1<<2)": true,
	} {
		set, faults := Parse("(('fsin', a), a, '" + guard + "')")
		if faults != nil || on.allows(set.User[0].Source.Guard) != want {
			t.Errorf("%s is not %v: %v", guard, want, faults)
		}
	}
}

func TestExactCountsAsPreservingSpecialValues(t *testing.T) {
	const guard = "!nir_is_float_control_nan_preserve(info->float_controls_execution_mode, 32)"
	set, _ := Parse("(('fsub', a, a), 0.0, '" + guard + "')")
	if (Selection{}).obstacle(set.User[0]) != "" || (Selection{Exact: true}).obstacle(set.User[0]) == "" {
		t.Error("the guard does not follow exact")
	}
}

func TestConditionsOnConstants(t *testing.T) {
	for name, c := range map[string]struct{ holds, fails []uint64 }{
		"is_const_bitmask":           {[]uint64{0, 1, 0x7fffffff}, []uint64{2, 0xffffffff}},
		"is_const_bfm":               {[]uint64{1, 0x0ff0, 0xffff0000}, []uint64{0, 5, 0xffffffff}},
		"is_upper_half_negative_one": {[]uint64{0xffff0000, 0xffff1234}, []uint64{0xfffe0000, 0xffff}},
		"is_lower_half_negative_one": {[]uint64{0xffff, 0x1234ffff}, []uint64{0x7fff}},
		"is_16_bits":                 {[]uint64{0xffff}, []uint64{0x10000, 0xffffffff}},
		"is_neg2x_16_bits":           {[]uint64{0x4000}, []uint64{0x4001}},
		"is_nan":                     {[]uint64{0xffc00001}, []uint64{0x7f800000}},
		"is_a_number_le_pos_one":     {[]uint64{0x3f800000, 0xff800000}, []uint64{0x3f800001, 0x7fc00000}},
	} {
		for want, values := range map[bool][]uint64{true: c.holds, false: c.fails} {
			for _, bits := range values {
				if conditions()[name].Admits(Number{Type: ir.Uint32, Bits: bits}) != want {
					t.Errorf("%s of %#x is not %v", name, bits, want)
				}
			}
		}
	}
}

func TestNoRuleOfMesasIsRefused(t *testing.T) {
	for _, release := range []string{"22.3", "26.1"} {
		text, err := os.ReadFile(filepath.Join(testenv.Corpus(t, "rules"), release, "nir_opt_algebraic.py"))
		if err != nil {
			t.Fatal(err)
		}
		if _, faults := ParseOver(mustLoad(t, string(text)), ""); faults != nil {
			t.Errorf("%s: %v", release, faults)
		}
	}
}
