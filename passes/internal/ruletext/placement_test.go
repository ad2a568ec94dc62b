package ruletext

import (
	"strings"
	"testing"
)

// In these texts, each YES must be applied and no NO may be.
var spellOut = strings.NewReplacer("YES", "(('yes', a), a)", "NO", "(('no', a), a)")

type placementCase struct {
	name, text string
	says       string // a part of some diagnostic; if it is empty, there is none
}

var pythonCases = []placementCase{
	{"function", "def f():\n    optimizations.append(NO)\n\n    return [NO,\nNO]\nYES", ""},
	{"argument", "unused = swapped(NO)\noptimizations.append(YES)", "`swapped` is not defined"},
	{"condition",
		"if False:\n\toptimizations += [\n\t\tNO,\n\t]\n# why\n\tNO\nelse: optimizations.append(YES)\nYES", ""},
	{"loop, indented as a whole", "  for s in x:\n    optimizations.extend([NO])\n  optimizations.extend([YES])",
		"`x` is not defined; what is left up to line 2 is skipped"},
	{"mistake in a block", "for s in [1]:\n  x = = 1\n  optimizations.append(NO)\nelse:\n  NO\nYES",
		"expected a value"},
	{"block after a list that is not closed", "optimizations = [\nYES,\nif 0:\n  optimizations.append(NO)", ""},
	{"loop after a list that is not closed", "optimizations.extend([\nYES\nfor x in []:\n  NO", ""},
	{"unused list", "ideas = [\nNO,\nNO,\n]\nYES", "the rules in `ideas` are not applied"},
	{"used list", "ideas = [\nYES,\n]\nlate_optimizations += ideas", ""},
	{"unused list that is not closed", "ideas = [\nNO,\noptimizations = [YES]", "`ideas` are not applied"},
	{"list of a similar name", "my_optimizations += [NO]\nYES", "`my_optimizations` is not defined"},
	{"dictionary", "table = {\n1:\nNO,\n}\nYES", ""},
	{"long string", "YES\n'" + "''\nNO,\noptimizations.append(NO)\n''" + "'\nYES", ""},
	{"long string in a list", "optimizations = [\nYES,\n\"\"\"\nNO,\n\"\"\"\n]", "expected a rule"},
	{"escaped quote", "text = \"\\\" NO \\\"\"\nYES", ""},
	{"backslash", "x = \\\nNO\nYES", ""},
	{"call in a list", "optimizations = [YES, swapped(\nNO), YES, *[YES], YES]", "`swapped` is not defined"},
	{"mistake in a list", "optimizations = [YES, (('no' a), a), YES]", "expected `,` or `)`, not `a`"},
	{"comprehension", "optimizations += [NO\n  for x, y in []]\nYES", ""},
	{"mistake in a comprehension", "optimizations += [NO for x, y on []]\nYES", "expected `in`"},
	{"generator", "optimizations.extend(YES for x in [1])", ""},
	{"choice of rules", "optimizations = [\nNO if 0 else\nYES,\nYES]", ""},
	{"choice of lists", "optimizations += [NO] if x else [NO]\nYES", "`x` is not defined"},
	{"slice", "optimizations = [YES, NO][:1]", ""},
	{"taken out again", "optimizations += [YES, NO]\noptimizations.pop()", ""},
	{"rule in a bad rule", "(('ineg', a), pick(NO)),\nYES", "`pick` is not defined"},
	{"class", "class C:\n  optimizations.append(NO)\nYES", "nirlab's Python has no `class`"},
	{"assigned again",
		"optimizations = [NO]\noptimizations.append(NO)\nlate_optimizations = [YES]\noptimizations = [YES]",
		"`optimizations` is assigned again"},
	{"the page's change of stage",
		"late_optimizations = [\nlate_optimizations.append(YES),\nYES]\n" +
			"optimizations.append(YES)\noptimizations = [YES]", ""},
	{"list alone, and no commas", "[YES, YES]\nYES YES\noptimizations.append(YES); optimizations.append(YES)", ""},
	{"the end of a list", "   YES,\n   YES,\n])\nYES", ""},
}

const (
	aHunk = "@@ -1,2 +1,3 @@ optimizations = [\n    NO,\n+   YES,\n ]\n"
	diff  = "diff --git a/a.py b/a.py\nindex 1..2 100644\n--- a/a.py\n+++ b/a.py\n" + aHunk
	mail  = "From 0123456789abcdef Mon Sep 17 00:00:00 2001\nSubject: [PATCH] nir: Add optimizations\n\n" +
		"- one (of two\n---\n a.py | 1 +\n\n" + diff + "-- \n2.39.5\n\n"
)

var diffCases = []placementCase{
	{"rules after a signature", mail + "YES,\nlate_optimizations += [\n  YES,\n]", ""},
	{"rule right after a signature", diff + "-- \nYES", ""},
	{"rules around a series", "YES\n" + mail + "YES\n\n" + mail + mail + "YES", ""},
	{"log", "commit 0123456789\nAuthor: A\n\n    Not NO\n\n" + diff + "\ncommit 123456789a\n\n    Again\n\n" + diff,
		"this is part of a commit message"},
	{"subject that names a list", "Add optimizations\n\nAs in\n\n   NO,\n\n" + diff,
		"this is part of a commit message"},
	{"message after rules", "YES,\n\nnir: Do (more\n\n" + diff, ""},
	{"Python before a diff", "import math\n\nYES,\n" + diff, ""},
	{"name of a copy", "--- rules.py\n+++ rules.py.new\n" + aHunk, ""},
	{"any name", "--- /dev/fd/63\t2024-01-01\n+++ my rules\t2024-01-02\n" + aHunk, ""},
	{"header without a hunk", "--- a/a.py\n+++ b/a.py\n+YES,\nYES", ""},
	{"rename", "diff --git a/a.py b/b.py\nsimilarity index 100%\nrename from a.py\nrename to b.py\nYES", ""},
	{"rule in a manual", "--- a/a.rst\n+++ b/a.rst\n@@ -1 +1,2 @@\n Title\n+NO\nYES\n" + diff,
		"the changes to a.rst are left out"},
	{"expectations", diff + "--- a/fails.txt\n+++ b/fails.txt\n@@ -1 +0,0 @@\n-test,Fail\n",
		"the changes to fails.txt"},
	{"hunk after another file's", "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-x\n+y\n\nYES\n" + aHunk, "the changes to a.c"},
	{"colours", "\x1b[36m@@ -1 +1,2 @@\x1b[m\n NO,\x1b[m\n\x1b[32m+\x1b[m\x1b[32mYES,\x1b[m\n", ""},
	{"fence", "```diff\n" + aHunk + "```\n", ""},
	{"indented", "    @@ -1,2 +1,3 @@\n     NO,\n    +YES,\n     NO,\n", ""},
	{"hunk without counts", "@@ ... @@\n NO,\n+YES,\n NO,\nYES", ""},
	{"hunk cut short", "@@ -1,6 +1,7 @@\n NO,\n+YES,\nlate_optimizations += [\n  YES,\n]", ""},
	{"hunk made longer", "@@ -1,2 +1,3 @@\n NO,\n+YES,\n+YES,\n+YES,\n NO,\n", ""},
	{"context without its indentation", "@@ -1,2 +1,3 @@\nNO,\n+ YES,\nNO,\n", ""},
	{"hunk in a loop", "@@ -1,2 +1,4 @@ for s in sizes:\n    NO,\n+   NO,\n ])\n+optimizations.append(YES)\n",
		needsBase},
	{"hunk in an unused list", "@@ -1 +1,2 @@ ideas = [\n    NO,\n+   NO,\n" + aHunk, needsBase},
	{"loop in the context",
		"@@ -1,2 +1,3 @@ a = 'a'\n for s in sizes:\n    optimizations.extend([\n+      NO,\n" + aHunk, needsBase},
	{"loop before the hunk", "@@ -1 +1,2 @@\n    optimizations.extend([\n+      NO,\n" + aHunk,
		needsBase},
	{"removal in a loop", "@@ -1,2 +1 @@ for s in sizes:\n-   NO,\n    NO,\n" + aHunk, needsBase},
	{"rule after a hunk in a function", "@@ -1 +1 @@ def f():\n    pass\n\n  YES", ""},
	{"whole loop", "@@ -1 +1,3 @@ a = 'a'\n ]\n+for op in ['yes']:\n+   optimizations += [YES]\n", ""},
	{"rule in a loop of the context", "@@ -1,2 +1,3 @@\n for s in [1]:\n    optimizations += [NO,\n+      YES,\n", ""},
	{"definition", "@@ -1 +1 @@\n-limit = 1\n+limit = 2\n" + aHunk, needsBase},
	{"new definition", "@@ -0,0 +1 @@\n+limit = 2\n" + aHunk, "`limit` is used only outside the diff"},
	{"loop that goes on", "@@ -1,2 +1,2 @@\n-for s in [1]:\n+for s in [1, 2]:\n    optimizations += [NO,\n" + aHunk,
		"may change rules outside"},
	{"body of a helper", "@@ -1,2 +1,2 @@\n def f():\n-   return 1\n+   return 2\n" + aHunk, "`f` is changed"},
	{"end of a rule", "@@ -1,2 +1,2 @@ optimizations = [\n     ('ineg', a),\n-    'x'),\n+    'y'),\n" + aHunk,
		needsBase},
	{"another Python file", "--- a/nir_opcodes.py\n+++ b/nir_opcodes.py\n@@ -0,0 +1 @@\n+binop()\n" +
		"--- a/nir_opt_algebraic.py\n+++ b/nir_opt_algebraic.py\n" + aHunk, "the changes to nir_opcodes.py are"},
	{"only context", "@@ -1 +1,2 @@\n NO,\n+# why\n", "there is no rule: the diff's hunks add and remove none"},
	{"only another file", "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-x\n+y\n",
		"there is no rule: the commit or diff has no hunk of a file of rules"},
	{"only a message", "commit 0123456789\n\n    Do less\n", "there is no rule: the commit or diff has no hunk"},
}

func checkPlacements(t *testing.T, cases []placementCase) {
	for _, c := range cases {
		rules, faults := parse(spellOut.Replace(c.text))
		counts, said := map[string]int{}, ""
		for _, rule := range rules {
			counts[rule.Search.Name]++
		}
		for _, fault := range faults {
			said += fault.Error() + "\n"
		}
		if want := strings.Count(c.text, "YES"); counts["yes"] != want || len(rules) != want {
			t.Errorf("%s: got %v, want %d of yes\n%s", c.name, counts, want, said)
		}
		if !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%s: says %q, want %q", c.name, said, c.says)
		}
	}
}

func TestOnlyTheRulesThatPythonAddsAreApplied(t *testing.T) { checkPlacements(t, pythonCases) }

func TestEveryRuleOfAPastedCommitIsApplied(t *testing.T) { checkPlacements(t, diffCases) }

func TestARuleAfterAHunkIsEarly(t *testing.T) {
	rules, _ := parse(spellOut.Replace("@@ -1 +1,2 @@ late_optimizations = [\n NO,\n+YES,\n-- \n2.39.5\n\nYES"))
	if len(rules) != 2 || rules[0].Stage != Late || rules[1].Stage != Early {
		t.Errorf("got %v", rules)
	}
}
