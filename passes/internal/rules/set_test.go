package rules

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadRulesAreNamedAndSkipped(t *testing.T) {
	for text, want := range map[string]string{
		`(('fmull', a, b), a)`:                   "1:3: error: unknown opcode `fmull`",
		`(('load_ubo', a, b), a)`:                "1:3: error: `load_ubo` is no ALU opcode",
		`(('fneg', a, b), a)`:                    "1:3: error: `fneg` takes 1 source, not 2",
		`(('fneg', a), b)`:                       "1:15: error: `b` does not appear in the pattern",
		`(('fneg', 'a(is_nice)'), a)`:            "1:11: error: unknown condition `is_nice`",
		`(('fneg', a), a, 'options->lower_all')`: "1:18: error: unknown option `options->lower_all`",
		`(('fneg', a), 'a.q')`:                   "1:15: error: a swizzle is up to four of",
		`(('fneg', 'a.x'), a)`:                   "1:11: error: a swizzle belongs in the replacement",
		`(('iadd@32', 'a@16', b), a)`:            "1:14: error: 'a@16' would need both 16 and 32 bits",
		`(('fadd@8', a, b), a)`:                  "1:3: error: ('fadd@8', a, b) has 8 bits here",

		`(('iadd', a, b), ('ieq', a, b))`:  "1:19: error: the replacement is a boolean, but the pattern is not",
		`(('flt', a, b), ('f2i32', a))`:    "1:18: error: the replacement has 32 bits, but the pattern has 1",
		`(('fmul', a, 2), ('fadd', a, a))`: "1:14: error: 2 is an integer, where `fmul` reads a float; write 2.0",

		`- (('fneg', ('fneg', a)), ('mov', a))`: "1:5: warning: there is no equal built-in rule to switch off; " +
			"the nearest is the",
		`- (('fsin', a), a)`:                           "1:5: warning: there is no equal built-in rule",
		`- (('fsub', a, b), ('fadd', a, ('fneg', b)))`: "1:5: warning: this built-in rule is a lowering",
	} {
		set, faults := Parse(text + "\n(('fabs', a), a)")
		if len(faults) != 1 || !strings.HasPrefix(faults[0].Error(), want) || len(set.User) != 1 || set.off != nil {
			t.Errorf("%s: got %v and %d rules, want %s", text, faults, len(set.User), want)
		}
	}
}

func TestNoBuiltinRuleIsWrittenTwice(t *testing.T) {
	for _, topic := range Builtin() {
		for i, rule := range topic.Rules {
			for _, earlier := range topic.Rules[:i] {
				isTwin := fmt.Sprint(earlier.Source.Guard) == "!"+fmt.Sprint(rule.Source.Guard)
				if earlier.Source.Stage == rule.Source.Stage && !isTwin && alike(earlier, rule, sameConditions) {
					t.Errorf("%s repeats line %d", rule.Origin(), earlier.Source.At.Line)
				}
			}
		}
	}
	if files, _ := builtinFiles.ReadDir("builtin"); len(files) != len(Builtin()) {
		t.Errorf("%d files, but %d topics", len(files), len(Builtin()))
	}
}

func BenchmarkLoadBuiltinRules(b *testing.B) {
	for b.Loop() {
		for _, topic := range Builtin() {
			(&Topic{Name: topic.Name}).load()
		}
	}
}

func TestARemovedLineFindsItsBuiltinRule(t *testing.T) {
	const sum, unchanged = "32 %99 = iadd %1, %5", "iadd(%1, 0x0)"
	for _, c := range []struct{ line, body, want, warning string }{
		{`(("iadd", 'x', 0x0), 'x')`, sum, unchanged, ""},
		{`(('iadd', 0, b), b)`, sum, unchanged, ""},
		{`(('iadd@32', a, 0), a)`, sum, unchanged, ""},
		{`(('iadd', a, 0), a, '!options->has_iadd3')`, sum, unchanged, ""},
		{`(('iadd', a, 0), a, 'options->has_iadd3')`, sum, "%1", ""},
		{`(('iadd(is_used_once)', 0, a), a)`, sum, unchanged, "which has fewer conditions"},
		{`(('iadd@64', a, 0), a)`, sum, "%1", "the nearest is"},
		{`(('iadd', a, 1), a)`, sum, "%1", "no equal built-in rule"},
		{`(('iand', a, b), a)`, "32 %99 = iand %1, %1", "%1", "no equal built-in rule"},
		{`(('ishl', 0, a), a)`, "32 %99 = ishl %1, %5", "%1", "no equal built-in rule"},
		{`(('ffloor', a), a)`, "32 %10 = ftrunc %1; 32 %99 = ffloor %10", "ftrunc(%1)", "the nearest is"},
	} {
		set, faults := Parse("- " + c.line)
		if got := fmt.Sprint(faults); (faults == nil) != (c.warning == "") || !strings.Contains(got, c.warning) {
			t.Errorf("%s: got %s, want %q", c.line, got, c.warning)
		}
		if got, _, err := applySet(t, set, shader(t, c.body)); got != c.want {
			t.Errorf("%s: got %s %v, want %s", c.line, got, err, c.want)
		}
	}
}
