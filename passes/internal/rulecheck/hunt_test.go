package rulecheck

import (
	"strings"
	"testing"

	"nirlab/passes/internal/rules"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		text    string
		verdict Verdict
		says    string
	}{
		{`(('ishr', ('ishl', a, '#b'), b), ('iand', a, ('ushr', -1, b)))`, Wrong,
			"a@32 = -1 (0xffffffff); b@32 = 1 (0x00000001); " +
				"the pattern gives -1 (0xffffffff); the replacement gives 2147483647 (0x7fffffff)"},
		{`(('ushr', ('ishl', a, '#b'), b), ('iand', a, ('ishr', -1, b)))`, Wrong, "b@32 = 1 "},
		{`(('ushr', ('ishl', a, '#b'), b), ('iand', a, ('ushr', -1, b)))`, NoCounterexample, "no counterexample in "},
		{`(('imul', a, 2), ('ishl', a, 1))`, NoCounterexample, ""},
		{`(('imul', a, 256), ('ishl', a, 8))`, Wrong, "at these bit sizes"},
		{`(('ieq', ('imul', 'a@8', 0x35), 0x79), False)`, Wrong, "a@8 = -75"},
		{`(('udiv', a, '#b'), ('ushr', a, ('find_lsb', b)))`, Wrong, ""},
		{`(('udiv', a, '#b(is_pos_power_of_two)'), ('ushr', a, ('find_lsb', b)))`, NoCounterexample, ""},
		{`(('ilt', a, ('iadd', a, 1)), True)`, Wrong, "a@32 = 2147483647"},
		{`(('ilt', a, ('iadd(no_signed_wrap)', a, 1)), True)`, NoCounterexample, ""},
		{`(('extract_u8', 'a@32', b), ('iand', ('ushr', a, ('imul', b, 8)), 0xff))`, NoCounterexample, ""},
		{`(('inot', ('flt', a, b)), ('fge', a, b))`, NeedsTilde, "with NaN"},
		{`(('inot', ('flt', 'a(is_a_number)', 'b(is_a_number)')), ('fge', a, b))`, NoCounterexample, ""},
		{`(('fadd', a, 0.0), a)`, NeedsTilde, "with signed zero"},
		{`(('fsub(nsz)', 0.0, a), ('fneg', a))`, NoCounterexample, ""},
		{`(('fsub(nnan)', 0.0, a), ('fneg', a))`, NeedsTilde, "with signed zero"},
		{`(('fdiv(nnan)', a, a), 1.0)`, NoCounterexample, ""},
		{`(('fdiv(nsz)', a, a), 1.0)`, NeedsTilde, "with NaN"},
		{`(('fadd(contract)', ('fmul', a, a), b), ('ffma', a, a, b))`, NoCounterexample, "beyond"},
		{`(('ixor(only_lower_8_bits_used)', 'a@32', 0x300), a)`, NoCounterexample, ""},
		{`(('ixor(only_lower_8_bits_used)', 'a@32', 0x380), a)`, Wrong, ""},
		{`(('bitfield_select', a, a, b), ('ior', a, b))`, NoCounterexample, ""},
		{`(('fmulz', a, b), ('fmul', a, b))`, NeedsTilde, ""},
		{`(('u2u32', ('unpack_32_4x8.z', a)), ('extract_u8', a, 2))`, NoCounterexample, ""},
		{`(('u2u32', ('unpack_32_4x8.z', a)), ('extract_u8', a, 1))`, Wrong, ""},
		{`(('fadd', a, -0.0), a)`, NoCounterexample, ""},
		{`(('fadd', ('fmul', 'a(is_finite)', 2.0), ('fneg', a)), a)`, NeedsTilde, ""},
		{`(('fmul', ('fmul', a, 0.3), 0.1), ('fmul', a, 0.03))`, NeedsTilde, "with rounding"},
		{`(('~fadd', ('fadd', a, b), c), ('fadd', a, ('fadd', b, c)))`, NoCounterexample, "beyond what `~` permits"},
		{`(('~fadd', a, b), ('fmul', a, b))`, Wrong, ""},
		{`(('~fmul', a, 1.001), a)`, Wrong, ""},
		{`(('~flt', ('fadd', a, b), 0.0), ('fge', ('fneg', b), a))`, Wrong, ""},
		{`(('~fabs', a), ('fmul', ('fsqrt', a), ('fsqrt', a)))`, Wrong, "gives NaN"},
		{`(('fpow', a, 2.0), ('fmul', a, a))`, NoCounterexample, ""},
		{`(('~fpow', a, 3.0), ('fmul', ('fmul', a, a), ('fabs', a)))`, NoCounterexample, "beyond what `~` permits"},
		{`(('~fdot2', a, b), ('ffma', 'a.x', 'b.x', ('fmul', 'a.y', 'b.y')))`, NoCounterexample, ""},
		{`(('~fdot2', a, b), ('ffma', 'a.x', 'b.y', ('fmul', 'a.y', 'b.x')))`, Wrong, ""},
		{`(('ine', ('iadd', 'a@32', 100), 1000), True)`, Wrong, "a@32 = 900 "},
		{`(('ult', ('iadd', 'a@32', -999999), 1), False)`, Wrong, "a@32 = 999999 "},
		{`(('ine', ('isub', 70000, 'a@32'), 12345), True)`, Wrong, "a@32 = 57655 "},
		{`(('ieq', ('imul', ('ixor', ('iadd', 'a@32', 4321), 0x5a5a5a), 0x2c1b3c6d), 98765), False)`, Wrong, ""},
		{`(('ieq', ('inot', ('ineg', ('urol', 'a@64', 13))), 0x123456789), False)`, Wrong, ""},
		{`(('ieq', ('ushr', 'a@32', 3), 1234567), False)`, Wrong, ""},
		{`(('iand', ('ieq', ('iadd', 'a@32', 500), 77777), ('ieq', ('iadd', a, b), 123456)), False)`, Wrong,
			"a@32 = 77277 (0x00012ddd); b@32 = 46179 "},
		{`(('iadd', 'a@32', 5000), ('bcsel', ('ieq', ('imul', a, 7), 864192), 0, ('iadd', a, 5000)))`, Wrong,
			"a@32 = 123456 "},
		{`(('fneu', ('ffma', 'a@32', 4.0, 100.0), 5000.5), True)`, NeedsTilde, "a@32 = 1225.125 "},
		{`(('~feq', ('fadd', 'a@32', 3.25), 40.0), False)`, Wrong, "a@32 = 36.75 "},
		{`(('fneu', ('i2f32', ('iadd', 'a@32', 77)), 123456.0), True)`, NeedsTilde, "a@32 = 123379 "},
		{`(('ine', ('iadd', 'a@32', 100), 1000), ('ine', a, 900))`, NoCounterexample, ""},
		{`(('fsign', a), ('bcsel', ('flt', 0.0, a), 1.0,
		    ('bcsel', ('flt', a, 0.0), -1.0, ('bcsel', ('feq', a, a), a, 0.0))))`, NoCounterexample, ""},
		{`(('fddx', ('fneg', a)), ('fneg', ('fddx', a)))`, Unchecked, "other pixels"},
		{`(('fabs', 'a(is_a_number_gt_zero,is_lt_zero)'), a)`, Unchecked, "meets the conditions"},
	} {
		set, faults := rules.Parse(c.text)
		if faults != nil {
			t.Fatal(c.text, faults)
		}
		got := Hunt(set.User[0], Thorough/4)
		text := got.Summary + ": " + strings.Join(got.Counterexample, "; ")
		if got.Verdict != c.verdict || !strings.Contains(text, c.says) {
			t.Errorf("%s: %s, %s", c.text, got.Verdict, text)
		}
	}
}

func TestAVerdictSaysWhatItLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		`(('inot', ('inot', 'a@1')), a)`:      "",
		`(('iadd@8', a, b), ('iadd', b, a))`:  "",
		`(('iadd', a, 0), a)`:                 "most inputs at 32 and 64 bits",
		`(('iadd@16', a, b), ('iadd', b, a))`: "most inputs at 16 bits",
		`(('fneg', ('fneg', 'a@32')), a)`:     "most inputs at 32 bits; 32-bit denormals; the bits of a NaN",

		`(('extract_u8', 'a@32', b), ('extract_u8', a, b))`: "most inputs at 32 bits; " +
			"inputs on which the pattern is undefined",
		`(('ilt', a, ('iadd(no_signed_wrap)', a, 1)), True)`: "most inputs at 32 bits; " +
			"inputs at 64 bits, where none was found that meets the conditions",
		`(('iand', ('ieq', a, 0), ('iand', ('ieq', b, 0), ('ieq', c, 0))),
		  ('iand', ('ieq', c, 0), ('iand', ('ieq', b, 0), ('ieq', a, 0))))`: "some bit sizes that the pattern matches",
	} {
		set, faults := rules.Parse(text)
		if faults != nil {
			t.Fatal(text, faults)
		}
		got := strings.Join(Hunt(set.User[0], Thorough).LeftOut, "; ")
		if !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestBuiltinRulesHold(t *testing.T) {
	// These lowerings round or treat infinity in their own way, and so define the op's result.
	rounds := map[string]bool{
		"fdiv": true, "fmod": true, "fpow": true, "ffma": true, "ldexp": true, "frexp_sig": true, "frexp_exp": true,
		"frem": true,
	}
	for _, topic := range rules.Builtin() {
		for _, rule := range topic.Rules {
			if rule.Nodes[0].Name == "ldexp" {
				rule = forDefinedExponents(t, rule)
			}
			got := Hunt(rule, Thorough/16)
			definesResult := got.Verdict == NeedsTilde && topic.Name == "lowering" && rounds[rule.Nodes[0].Name]
			if got.Verdict != NoCounterexample && !definesResult {
				t.Errorf("%s: %s: %s %q", rule.Origin(), rule.Text(), got.Summary, got.Counterexample)
			}
		}
	}
}

// forDefinedExponents narrows the lowering of ldexp to the exponents for which GLSL defines it.
func forDefinedExponents(t *testing.T, rule *rules.Rule) *rules.Rule {
	set, faults := rules.Parse(strings.ReplaceAll(rule.Text(), ", b", ", ('extract_i8', b, 0)"))
	if faults != nil {
		t.Fatal(faults)
	}
	return set.User[0]
}
