package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var (
	shaderBlock  = regexp.MustCompile("(?s)```glsl\n(.*?)```")
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ nirlab ([^\n]*)\n(.*?)```")
)

func TestTheArchitecturePageShowsRealOutput(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "dim.frag"), shaderBlock.FindSubmatch(page)[1], 0o600); err != nil {
		t.Fatal(err)
	}
	blocks := consoleBlock.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page shows no command")
	}
	for _, block := range blocks {
		arguments, shown := block[1], block[2]
		command := exec.Command("nirlab", strings.Fields(arguments)...)
		command.Dir = folder
		output, err := command.Output()
		if err != nil {
			t.Fatal(arguments, err)
		}
		printed := strings.TrimSpace(string(output)) + "\n"
		if printed != shown {
			t.Errorf("nirlab %s:\n%s", arguments, udiff.Unified("shown", "printed", shown, printed))
		}
	}
}
