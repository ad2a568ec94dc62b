package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/testenv"
)

func wholeFile(rules ...string) string {
	return "import nir_algebraic\na, b = 'ab'\nnir_algebraic.AlgebraicPass('nir_opt_algebraic', [\n" +
		strings.Join(rules, ",\n") + "])\n"
}

func mustLoad(tb testing.TB, text string) *Base {
	base, err := LoadBase(text)
	if err != nil {
		tb.Fatal(err)
	}
	return base
}

const (
	toCosine  = "(('fsin', a), ('fcos', a))"
	toRoot    = "(('fsin', a), ('fsqrt', a))"
	unrelated = "(('ineg', a), a)"
)

func TestAChangeToABase(t *testing.T) {
	base := mustLoad(t, wholeFile(toCosine, toRoot, unrelated))
	var sines ir.OpSet
	sines[ir.OpFSin] = true
	for _, c := range []struct {
		name, text, want string
		added            int
		matters          bool
	}{
		{"none", "", "fcos(%1)", 0, false},
		{"a rule ahead", toRoot, "fsqrt(%1)", 1, true},
		{"a removed line", "-" + toCosine, "fsqrt(%1)", 0, true},
		{"a rule that is gone", wholeFile(toRoot, unrelated), "fsqrt(%1)", 0, true},
		{"another order", wholeFile(toRoot, toCosine, unrelated), "fsqrt(%1)", 0, true},
		{"an added rule keeps its place", wholeFile(toCosine, "(('fsin', a), a)", toRoot), "fcos(%1)", 1, true},
		{"another op", wholeFile(toCosine, toRoot, "(('inot', a), a)"), "fcos(%1)", 1, false},
		{"another layout", wholeFile(`(("fsin", 'a'),`+"\n('fcos', a))", toRoot, unrelated), "fcos(%1)", 0, false},
	} {
		set, faults := ParseOver(base, c.text)
		got, _, err := applySet(t, set, shader(t, "32 %99 = fsin %1"))
		if got != c.want || len(set.User) != c.added || set.MayMatter(&sines) != c.matters || len(faults) > 0 {
			t.Errorf("%s: got %s with %d added rules, %v %v", c.name, got, len(set.User), faults, err)
		}
	}
}

func TestAnAddedRuleWithAnUnknownOpIsNamed(t *testing.T) {
	const theirs = "(('theirs', a), a)"
	_, faults := ParseOver(mustLoad(t, wholeFile(theirs)), wholeFile(theirs, "(('fsine', a), a)"))
	if fmt.Sprint(faults) != "[5:3: warning: this rule never applies: no shader has `fsine`]" {
		t.Error(faults)
	}
}

func TestAConditionInPython(t *testing.T) {
	const (
		constant = "32 %10 = load_const (-6); 32 %99 = imul %1, %10"
		masked   = "32 %10 = load_const (0xf0); 32 %11 = iand %2, %10; 32 %99 = imul %1, %11"
	)
	for _, c := range []struct {
		test, body string
		holds      bool
	}{
		{"x.value == x.int == -6 and x.uint == 2**32 - 6 and math.isnan(x.float)", constant, true},
		{"x.is_const and x.bit_size == 32 and x.uses == 1 and not x.is_pos_power_of_two", constant, true},
		{"x.value % 4 == 0", constant, false},
		{"x.op == 'iand' and x.upper_bound == 0xf0 and x.low_zeros == 4 and x.is_used_once", masked, true},
		{"x.op == 'iand' and x.bits_used == 0xffffffff", masked, true},
		{"not x.value", masked, false},
	} {
		set, faults := Parse("(('imul', a, 'b(is_mine)'), ('inot', a)),\ndef is_mine(x): return " + c.test)
		if got, _, err := applySet(t, set, shader(t, c.body)); (got == "inot(%1)") != c.holds || err != nil {
			t.Errorf("%s: got %s, %v %v", c.test, got, faults, err)
		}
	}
}

func TestAConditionThatFailsNamesItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"return x.vaule":   "the condition `is_mine` fails at line 3: `x` has no `vaule`",
		"while True: pass": "the condition `is_mine` fails at line 3: the script is stopped here",
	} {
		set, _ := Parse("(('fsin', 'a(is_mine)'), a),\ndef is_mine(x):\n  " + body)
		if _, _, err := applySet(t, set, shader(t, "32 %99 = fsin %1")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

func TestTheUserCanDefineAConditionOfTheBase(t *testing.T) {
	base := mustLoad(t, wholeFile("(('fsin', 'a(is_new)'), ('fcos', a))"))
	if _, faults := ParseOver(base, ""); !strings.Contains(fmt.Sprint(faults), "1 rule left out: unknown") {
		t.Error(faults)
	}
	set, faults := ParseOver(base, "def is_new(x): return True")
	var sines ir.OpSet
	sines[ir.OpFSin] = true
	if got, _, _ := applySet(t, set, shader(t, "32 %99 = fsin %1")); got != "fcos(%1)" || !set.MayMatter(&sines) {
		t.Errorf("got %s, %v", got, faults)
	}
}

func BenchmarkLoadBase(b *testing.B) {
	data, err := os.ReadFile(filepath.Join(testenv.Corpus(b, "rules"), "26.1", "nir_opt_algebraic.py"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		latestBase.Store(nil)
		mustLoad(b, string(data))
	}
}
