package main

import (
	"slices"
	"strings"
	"testing"

	"nirlab/build/internal/project"
)

// imports returns, by package, the packages in one list of "go list".
func imports(t *testing.T, list string) map[string][]string {
	p, err := project.Find()
	if err != nil {
		t.Fatal(err)
	}
	output, err := p.ForWasm().Output("go", "list", "-e", "-f", `{{.ImportPath}} {{join .`+list+` " "}}`, "./...")
	if err != nil {
		t.Fatal(err)
	}
	byPackage := map[string][]string{}
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		byPackage[fields[0]] = fields[1:]
	}
	return byPackage
}

// folderOf gives the floor of a package, or "" for one that is not ours.
func folderOf(path string) string {
	if path == "nirlab/lab/experiment" {
		return "internal" // plain data, in which the verifier words its verdicts too
	}
	if rest, ours := strings.CutPrefix(path, "nirlab/"); ours {
		return strings.Split(rest, "/")[0]
	}
	return ""
}

var compilerParts = []string{"compiler", "passes", "intelsim", "agxsim"}

func TestImportsPointOneWay(t *testing.T) {
	below, above := []string{"", "internal"}, []string{"verifier", "lab", "ui", "wasm", "cmd", "build"}
	order := slices.Concat(below, compilerParts, above)
	for importer, list := range imports(t, "Imports") {
		for _, imported := range list {
			from, to := folderOf(importer), folderOf(imported)
			mayJoin := from == "lab" || from == "verifier" && to == "passes"
			joinsParts := from != to && slices.Contains(compilerParts, to) && !mayJoin
			if slices.Index(order, to) > slices.Index(order, from) || joinsParts {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyCanAfford(t *testing.T) {
	large := []string{"net/http", "text/template", "regexp", "crypto/sha256"}
	linked := imports(t, "Deps")
	for program, forbidden := range map[string][]string{
		"nirlab/ui/wasm/page":   append(large, "nirlab/internal/ir", "nirlab/lab/report"),
		"nirlab/ui/wasm/engine": large,
		"nirlab/wasm/edge":      {"nirlab/internal/ir"},
	} {
		if linked[program] == nil {
			t.Errorf("there is no %s", program)
		}
		for _, name := range forbidden {
			if slices.Contains(linked[program], name) {
				t.Errorf("%s links %s", program, name)
			}
		}
	}
}
