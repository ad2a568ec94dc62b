package ruletext

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"nirlab/internal/diag"
	"nirlab/internal/testenv"
)

const smallBase = `import nir_algebraic
a = 'a'
def twice(op):
   return ((op, (op, a)), a)

optimizations = [
   (('one', a), a),
   (('two', a), a),
   (('three', a), a),
   twice('four'),
]
for size in [8]:
   optimizations += [((f'five{size}', a), a)]
print(nir_algebraic.AlgebraicPass('nir_opt_algebraic', optimizations).render())
`

func mustRead(tb testing.TB, text string) *File {
	file, err := ReadBase(text)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// outline names each rule by its opcode and its line, with a b before one of the base.
func outline(rules []*Rule) string {
	var names []string
	for _, rule := range rules {
		file := map[bool]string{true: "b"}[rule.At.InBase]
		names = append(names, fmt.Sprint(rule.Search.Name, ":", file, rule.At.Line))
	}
	return strings.Join(names, " ")
}

const (
	addsARule = "@@ -7,2 +7,3 @@\n    (('one', a), a),\n+   (('new', a), a),\n    (('two', a), a),\n"
	withARule = "one:2 new:3 two:4 three:b9 four:b4 five8:b13"
	mesasFile = "--- a/src/compiler/nir/nir_opt_algebraic.py\n+++ b/src/compiler/nir/nir_opt_algebraic.py\n"
)

var patchCases = []struct{ name, text, file, loose, says string }{
	{name: "in place", text: addsARule, file: withARule},
	{name: "with an offset", text: strings.Replace(addsARule, "-7", "-900", 1), file: withARule},
	{name: "without numbers", text: strings.Replace(addsARule, "-7,2 +7,3", "...", 1), file: withARule},
	{name: "saved on Windows", text: strings.ReplaceAll(addsARule, "\n", "\r\n"), file: withARule},
	{name: "indented", text: "  " + strings.ReplaceAll(addsARule, "\n", "\n  "), file: withARule},
	{name: "with other spaces", text: strings.ReplaceAll(addsARule, "\n    ", "\n \t"), file: withARule},
	{name: "cut short", text: strings.Replace(addsARule, "-7,2 +7,3", "-7,6 +7,7", 1) + "\n\n", file: withARule},
	{name: "with fuzz", text: strings.Replace(addsARule, "-7,2 +7,3", "-7,3 +7,4", 1) + " # gone\n",
		file: "one:b7 new:3 two:4 three:b9 four:b4 five8:b13", says: "1: warning: this hunk applies only with fuzz 1"},
	{name: "no context", text: "@@ -8,0 +9 @@\n+   (('new', a), a),\n@@ -10 +10,0 @@\n-   twice('four'),\n",
		file: "one:b7 two:b8 new:2 three:b9 five8:b13"},
	{name: "a loop", text: "@@ -12 +12 @@\n-for size in [8]:\n+for size in [8, 16]:\n",
		file: "one:b7 two:b8 three:b9 four:b4 five8:b13 five16:b13"},
	{name: "a helper", text: "@@ -4 +4 @@\n-   return ((op, (op, a)), a)\n+   return ((op + 's', a), a)\n",
		file: "one:b7 two:b8 three:b9 fours:3 five8:b13"},
	{name: "a series", text: mesasFile + addsARule + "-- \n2.39\n\nFrom 0123456789\nSubject: Again\n\n" + mesasFile +
		"@@ -8 +8 @@\n-   (('new', a), a),\n+   (('newer', a), a),\n",
		file: "one:4 newer:17 two:6 three:b9 four:b4 five8:b13"},
	{name: "other files",
		text: "--- a/nir_opcodes.py\n+++ b/nir_opcodes.py\n@@ -1 +1 @@\n-x\n+y\n" + mesasFile + addsARule,
		file: "one:9 new:10 two:11 three:b9 four:b4 five8:b13", says: "the changes to nir_opcodes.py are left out"},
	{name: "rules with the base's helpers", text: addsARule + "twice('six'),\n", file: withARule, loose: "six:5"},
	{name: "a whole file", text: "\n" + smallBase, file: "one:8 two:9 three:10 four:5 five8:14"},

	{name: "does not apply", text: "@@ -7 +7 @@\n-   (('other', a), a),\n+   (('new', a), a),\n",
		says: "1: error: this hunk does not apply"},
	{name: "applied already",
		text: "@@ -7,2 +7,3 @@\n    (('one', a), a),\n+   (('two', a), a),\n    (('three', a), a),\n",
		says: "1: error: the base has this hunk's change already"},
	{name: "a mistake in the patch", text: strings.Replace(addsARule, "'new', a", "'new', x", 1),
		says: "3:14: error: `x` is not defined"},
	{name: "a mistake that shows in the base", text: "@@ -12 +12 @@\n-for size in [8]:\n+for s in [8]:\n",
		says: "base:13:24: error: `size` is not defined"},
	{name: "a mistake in a call of the base", text: "twice(),", says: "1:1: error: `twice` needs the argument `op`"},
	{name: "only a variable", text: "x = 1", says: "there is no rule"},
}

func TestATextChangesItsBase(t *testing.T) {
	base := mustRead(t, smallBase)
	for _, c := range patchCases {
		changes := Parse(base, c.text)
		file := ""
		if changes.File != nil {
			file = outline(changes.File.Rules)
		}
		said := fmt.Sprint(changes.Faults)
		saysRight := strings.Contains(said, c.says) && (c.says == "") == (len(changes.Faults) == 0)
		if file != c.file || outline(changes.Rules) != c.loose || !saysRight {
			t.Errorf("%s: got %q, %q and %s", c.name, file, outline(changes.Rules), said)
		}
	}
}

func TestABaseMustBeAWholeFileThatRuns(t *testing.T) {
	for text, want := range map[string]string{
		"optimizations = []":          "base: error: this is no whole nir_opt_algebraic.py",
		smallBase + "while 1: pass":   "base:15:7: error: the script is stopped here",
		smallBase + "open('secret')":  "base:15:1: error: a file of rules cannot read other files",
		smallBase + "import socket\n": "base:15:8: error: nirlab's Python has no module `socket`",
	} {
		if _, err := ReadBase(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func mesasRules(tb testing.TB, release string) string {
	data, err := os.ReadFile(filepath.Join(testenv.Corpus(tb, "rules"), release, "nir_opt_algebraic.py"))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// expanded has a line for each rule: its pass, a tab, and what Python's repr gives.
func expanded(file *File) string {
	var text strings.Builder
	for _, rule := range file.Rules {
		text.WriteString(rule.Pass + "\t" + rule.Python() + "\n")
	}
	return text.String()
}

func TestMesasFilesGiveTheRulesThatPythonGives(t *testing.T) {
	// Python 3.11 made the lines that these are the sums of.
	for release, want := range map[string]string{
		"22.3": "4c94ca013149bef3e7699d916903f0a7db4920a9a86d394c53ae11372d0028f8",
		"26.1": "3ce84aea11d1f5c259f94309aae86f198629b6eb434554b316a8cd205a8c5970",
	} {
		file := mustRead(t, mesasRules(t, release))
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(expanded(file)))); got != want {
			t.Errorf("%s: the %d rules differ from Python's", release, len(file.Rules))
		}
	}
}

// checkDiff holds a diff to the whole file that it leads to. If that cannot run, both must fail alike.
func checkDiff(t *testing.T, base *File, diff, after string) (runs bool) {
	patched := Parse(base, diff)
	whole, err := ReadBase(after)
	switch {
	case err != nil && patched.File == nil && len(patched.Faults) == 1:
	case err != nil || patched.File == nil || patched.Faults != nil:
		t.Errorf("the whole file gives %v, and the diff %v", err, patched.Faults)
	case expanded(patched.File) != expanded(whole):
		t.Error("the diff gives other rules than the whole file")
	}
	return err == nil
}

// diffOfReleases is by git, whose hunks are as small as a developer's, and have headings.
func diffOfReleases(t *testing.T) string {
	git := exec.Command("git", "diff", "--no-index", "--no-ext-diff",
		"22.3/nir_opt_algebraic.py", "26.1/nir_opt_algebraic.py")
	git.Dir = testenv.Corpus(t, "rules")
	diff, _ := git.Output() // it fails to say that they differ
	if len(diff) == 0 {
		testenv.Missing(t, "to run this test, install git")
	}
	return string(diff)
}

func TestTheDiffBetweenTwoReleasesGivesTheNewer(t *testing.T) {
	checkDiff(t, mustRead(t, mesasRules(t, "22.3")), diffOfReleases(t), mesasRules(t, "26.1"))
}

var editCount = flag.Int("edits", 6, "how many random edits of Mesa's file to try")

func TestARandomEditGivesTheSameAsADiffAndAsAWholeFile(t *testing.T) {
	text := mesasRules(t, "26.1")
	base := mustRead(t, text)
	running := 0
	for seed := range uint64(*editCount) {
		random := rand.New(rand.NewPCG(seed, 0))
		lines := strings.SplitAfter(text, "\n")
		for range 1 + random.IntN(3) {
			switch i := random.IntN(len(lines) - 2); random.IntN(4) {
			case 0:
				lines = slices.Delete(lines, i, i+1)
			case 1:
				lines = slices.Insert(lines, i, lines[i])
			case 2:
				lines[i], lines[i+1] = lines[i+1], lines[i]
			default:
				lines[i] = strings.NewReplacer("32", "16", "a, b", "b, a", "\n", " # edited\n").Replace(lines[i])
			}
		}
		edited := strings.Join(lines, "")
		if edited != text && checkDiff(t, base, udiff.Unified("old.py", "new.py", text, edited), edited) {
			running++
		}
	}
	if running < *editCount/2 {
		t.Errorf("only %d of the edited files run", running)
	}
}

// FuzzPatch checks that any text over a base ends without a panic, and that each diagnostic has a line of its file.
func FuzzPatch(f *testing.F) {
	for _, c := range patchCases {
		f.Add(c.text)
	}
	base := mustRead(f, smallBase)
	f.Fuzz(func(t *testing.T, text string) {
		lines := map[string]int{"": len(cutLines(text)) + 1, BaseFile: len(base.lines)}
		faults := Parse(base, text).Faults
		if slices.ContainsFunc(faults, func(d diag.Diagnostic) bool { return d.Line < 0 || d.Line > lines[d.File] }) {
			t.Error(faults)
		}
	})
}

// changesOf counts each rule that is added, less each time that it is removed.
func changesOf(added, removed []*Rule) map[string]int {
	counts := map[string]int{}
	for _, rule := range added {
		counts[rule.Key()]++
	}
	for _, rule := range removed {
		counts[rule.Key()]--
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

var hunkStride = flag.Int("hunks", 10, "try one in so many hunks of the diff between Mesa's files")

func TestAHunkWithoutABaseDoesTheSameOrSaysThatItCannot(t *testing.T) {
	base := mustRead(t, mesasRules(t, "22.3"))
	hunks := strings.Split(diffOfReleases(t), "\n@@")[1:]
	tried, alone := 0, 0
	for i := 0; i < len(hunks); i += *hunkStride {
		text := "@@" + hunks[i] + "\n"
		patched := Parse(base, text)
		if patched.File == nil {
			continue // it needs another hunk
		}
		want := changesOf(patched.File.Rules, base.Rules)
		lone := Parse(nil, text)
		if len(want) > 0 {
			tried++
		}
		if diag.HasErrors(lone.Faults) {
			continue
		}
		isRemoved := func(rule *Rule) bool { return rule.Remove }
		added := slices.DeleteFunc(slices.Clone(lone.Rules), isRemoved)
		removed := slices.DeleteFunc(lone.Rules, func(rule *Rule) bool { return !rule.Remove })
		if !maps.Equal(changesOf(added, removed), want) {
			t.Errorf("this hunk does something else alone:\n%s", text)
		} else if len(want) > 0 {
			alone++
		}
	}
	t.Logf("%d of %d hunks stand alone", alone, tried)
	if alone == 0 {
		t.Error("no hunk stands alone")
	}
}
