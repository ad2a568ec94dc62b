package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const wholeRuleFile = `import nir_algebraic
a = 'a'
optimizations = [((op, (op, a)), a) for op in ['fneg']]
print(nir_algebraic.AlgebraicPass("nir_opt_algebraic", optimizations).render())
`

func TestABaseIsDroppedKeptAndShared(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"old/nir_opt_algebraic.py": {Data: []byte(wholeRuleFile)},
		"new/nir_opt_algebraic.py": {Data: []byte(strings.Replace(wholeRuleFile, "'fneg'", "'fneg', 'inot'", 1))},
	}))
	b := visit(t, axeScript(t))
	b.dropPaths(filepath.Join(dir, "old/nir_opt_algebraic.py"))
	b.waitFor("#base-counts")
	b.reload()
	b.wantText("#base", "1 rule, 0 idle, 0 refused")

	b.dropPaths(filepath.Join(dir, "new/nir_opt_algebraic.py"))
	b.waitFor("#rule-report li")
	b.settle()
	b.wantText("#rule-report", "('inot', ('inot', a))", "did not fire")
	b.audit("a base")

	b.share()
	b.wantText("#share-contents", "The whole base of both sides")
	reader := newTab(t)
	reader.open(b.text("#link"))
	reader.wantText("#base", "of this experiment alone", "1 rule")
}
