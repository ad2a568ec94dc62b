package ruletext

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/diag"
)

func parse(text string) ([]*Rule, []diag.Diagnostic) {
	changes := Parse(nil, text)
	return changes.Rules, changes.Faults
}

// summary lists what Parse finds: rules as "line stage text", then errors.
func summary(text string) []string {
	rules, errors := parse(text)
	var lines []string
	for _, r := range rules {
		mark := map[bool]string{true: "-"}[r.Remove]
		lines = append(lines, fmt.Sprintf("%d %s%s %s", r.At.Line, mark, r.Stage, r))
	}
	for _, d := range errors {
		lines = append(lines, fmt.Sprintf("%d:%d %s", d.Line, d.Column, d.Text))
	}
	return lines
}

const good = "(('ineg', ('ineg', a)), a)"

const quoteIt = "; an opcode, or a variable other than a to e, goes in quotes"

var parseCases = []struct {
	name, text string
	want       []string
}{
	{"empty", " \n\t\n", nil},
	{"comments", "# " + good + "\n",
		[]string{"0:0 there is no rule: the text has only comments, definitions, or empty lists"}},
	{"layout",
		"( (\"~fmul@32(is_used_once)\",  # why\n  '#long@float32(is_finite).xy' , -0.0,),\n ('!fneg', \"b\"),\n),",
		[]string{"1 early (('~fmul@32(is_used_once)', '#long@float32(is_finite).xy', -0.0), ('!fneg', b))"}},
	{"literals", "(('op', ~0, 0xFF, -1, True, False, 1e-3, .5, 2., 0xffffffffffffffff, 0x1e), (0))",
		[]string{"1 early (('op', -1, 0xff, -1, True, False, 0.001, 0.5, 2.0, -1, 30), 0)"}},
	{"saved on Windows", "\ufeff" + good + ",\r\n\u00a0" + good + "\r\n",
		[]string{"1 early " + good, "2 early " + good}},
	{"negative number starts a line", "(('fmul', a,\n-1.0), ('fneg', a))",
		[]string{"1 early (('fmul', a, -1.0), ('fneg', a))"}},
	{"guard", "(('fneg', a), a, '(!options->x&&(options->y | 4)==4)  ||'\n ' info->stage != MESA_SHADER_VERTEX')",
		[]string{"1 early (('fneg', a), a, '!options->x && (options->y | 4) == 4 || " +
			"info->stage != MESA_SHADER_VERTEX')"}},
	{"headers",
		"late_optimizations.extend([\n" + good + ",\n])\n" + good + "\n" +
			"before_ffma_optimizations += [" + good + "]\n" +
			"late_optimizations.append(" + good + ")\n" + good,
		[]string{"2 late " + good, "4 early " + good, "5 before_ffma " + good, "6 late " + good, "7 early " + good}},
	{"an error skips one rule",
		"late_optimizations = [\n(('ishl', a, 8 * i), a),\n(('iadd@{}'.format(s), a), a),\n" +
			"(('iadd', a, x), a),\n" + good,
		[]string{"5 late " + good,
			"2:18 `i` is not defined" + quoteIt, "3:20 `s` is not defined" + quoteIt,
			"4:14 `x` is not defined" + quoteIt}},
	{"loop", "for s in [8,\n 16]:\n  optimizations += [((f'ineg@{s}', a), a)]",
		[]string{"3 early (('ineg@8', a), a)", "3 early (('ineg@16', a), a)"}},
	{"loose rules in a loop", "for s in 1, 2:\n  (('ishl', a, s), a),\n  (('ishr', a, 1 // (s - 1)), a),",
		[]string{"2 early (('ishl', a, 1), a)", "2 early (('ishl', a, 2), a)", "3 early (('ishr', a, 1), a)",
			"3:18 division by zero"}},
	{"a rule that a function spells out has its own line", "def f(op):\n  return [((op, a), a)]\n\nf('ineg')",
		[]string{"2 early (('ineg', a), a)"}},
	{"a rule that a function puts together has the line of the call",
		"def f(x):\n  return x, a\n\nf(('ineg', a)),\nf(('inot', a)),",
		[]string{"4 early (('ineg', a), a)", "5 early (('inot', a), a)"}},
	{"error in a function", "def f(x):\n  return x + 1\nf(a)",
		[]string{"2:12 `+` cannot stand between a str and an int, in the call from line 3"}},
	{"an operator starts a line", "optimizations = ([" + good + "]\n    + [" + good + "])",
		[]string{"1 early " + good, "2 early " + good}},
	{"numbers without digits", "(ignore_exact('op', float('nan'), -1e999), math.inf)",
		[]string{"1 early (ignore_exact('op', math.nan, -math.inf), math.inf)"}},
	{"test status", "(('ineg', a), a, 'true', TestStatus.XFAIL)", []string{"1 early (('ineg', a), a, 'true')"}},
	{"never ends", good + "\nwhile True:\n  x = 'a' * 9999",
		[]string{"3:11 the script is stopped here, at the limit of 256 MiB of memory"}},
	{"doubles itself", "x = a\nfor i in range(99):\n  x = ('iadd', x, x)\n(x, a),",
		[]string{"3:19 the rule exceeds the limit of 500 terms"}},
	{"too many", "x = a\nfor i in range(7):\n  x = ('iadd', x, x)\noptimizations = [(x, a)] * 9999",
		[]string{"0:0 the rules exceed the limit of 500000 terms in all"}},
	{"unclosed", "(('ineg', ('ineg', a), a),\n" + good, []string{"2 early " + good, "1:1 this `(` is never closed"}},
	{"unclosed at the end", "(('ineg', a), a", []string{"1:1 this `(` is never closed"}},
	{"open quote", "(('ineg', 'a), a),\n" + good, []string{"2 early " + good, "1:11 this quote is never closed"}},
	{"no replacement", "(('ineg', a))",
		[]string{"1:3 a rule is a pattern and a replacement, such as (('iadd', a, 0), a), not `('ineg', 'a')`"}},
	{"no replacement after the comma", "(('ineg', a),)", []string{"1:3 the rule has a pattern but no replacement"}},
	{"curly quotes", "((‘ineg’, a), a)", []string{"1:3 expected straight quotes, not `‘`"}},
	{"bad size", "(('ineg', 'a@33'), a)", []string{"1:11 `a@33` is not of the form `#name@type(condition).swizzle`"}},
	{"bad guard", "(('ineg', a), a, 'options->x &&')", []string{"1:18 the condition ends too soon"}},
	{"too deep", "(" + strings.Repeat("('ineg', ", 300) + strings.Repeat(")", 301),
		[]string{"1:1785 this exceeds the limit of 200 levels of nesting"}},
	{"marks without a hunk", "-  " + good + ",\n+  (('inot', a), a),\n" + good,
		[]string{"1 -early " + good, "2 early (('inot', a), a)", "3 early " + good}},
	{"commit", `Don't negate (twice)

diff --git a/ci.yml b/ci.yml
--- a/ci.yml
+++ b/ci.yml
@@ -1 +1 @@
-checksum: 1
+checksum: 2
diff --git a/rules.py b/rules.py
index 1..2 100644
--- a/rules.py
+++ b/rules.py
@@ -10,6 +10,6 @@ late_optimizations = [
     ('iadd', a, b))),
    (('iabs', a), a),

    (('fneg', a),
-    ('fmul', a, -1.0)),
+    ('fsub', 0.0, a)),
    (('fabs', a),
@@ -30,1 +30,2 @@ a = 'a'
    (('iabs', a), a),
+   (('inot', a), a),
-- 
2.39.0
`, []string{
		"17 -late (('fneg', a), ('fmul', a, -1.0))",
		"17 late (('fneg', a), ('fsub', 0.0, a))",
		"23 early (('inot', a), a)",
		"3:0 the changes to ci.yml are left out, since it is no file of rules"}},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if got := summary(c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestSpellingIsNormalized(t *testing.T) {
	rules, _ := parse(`(("iand", 'a', ~0), "a", '(! options->x)')`)
	if got, want := rules[0].String(), `(('iand', a, -1), a, '!options->x')`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGuardValues(t *testing.T) {
	values := map[string]int64{"options->on": 1, "options->mask": 6}
	for text, want := range map[string]int64{
		"!options->on || options->off":                  0,
		"options->on || options->off && options->off":   1,
		"(options->on || options->off) && options->off": 0,
		"options->mask & 2 == 2":                        0,
		"(options->mask & ~2) == 4":                     1,
		"options->mask >= 6 && options->mask < 0x7":     1,
	} {
		guard, err := parseGuard(text, Place{})
		if err != nil {
			t.Fatal(err)
		}
		if got := guard.Eval(func(name string, _ []int64) int64 { return values[name] }); got != want {
			t.Errorf("%s = %d, want %d", text, got, want)
		}
	}
}

// FuzzParse checks that any text parses without a panic, and that whatever
// rule comes out prints as text that reads back as the same rule.
func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	for _, c := range slices.Concat(pythonCases, diffCases) {
		f.Add(spellOut.Replace(c.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, _ := parse(text)
		for _, rule := range rules {
			again, errors := parse(rule.String())
			if len(again) != 1 || len(errors) != 0 || again[0].String() != rule.String() {
				t.Errorf("%s reads back as %v, %v", rule, again, errors)
			}
		}
	})
}
