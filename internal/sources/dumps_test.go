package sources

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func dumpOf(stage, name, figures string) string {
	return "NIR (SSA form) for a shader:\nshader: MESA_SHADER_" + stage + "\nname: " + name + "\nimpl main {\n}\n" +
		"NIR (final form) for a shader:\nshader: MESA_SHADER_" + stage + "\nname: " + name + "\nimpl main {\n}\n" +
		"Native code for a shader\nSIMD8 shader: " + figures + " instructions. 0 loops. 9 cycles. " +
		"Non-SSA regs (after NIR): 0\n"
}

func TestALogGivesEachProgramThatMesaPrintedInIt(t *testing.T) {
	log := dumpOf("VERTEX", "GLSL1", "5") + dumpOf("FRAGMENT", "GLSL1", "6") + dumpOf("FRAGMENT", "GLSL4", "7") +
		strings.Repeat(strings.Repeat("other output ", 100)+"\n", 3300) +
		"./sky.shader_test - FS SIMD8 shader: 7 inst, 0 loops, 9 cycles, 0:0 spills:fills\n"
	folder := t.TempDir()
	for name, text := range map[string]string{
		"game.log": log, "one.nir": dumpOf("COMPUTE", "GLSL2", "1"), "notes.txt": "no shader",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	for path, want := range map[string][]string{
		".":        {"./game.log/GLSL1", "./one.nir", "sky.shader_test"},
		"game.log": {"game.log/GLSL1", "sky.shader_test"},
		"-":        {"-/GLSL1", "sky.shader_test"},
	} {
		var names []string
		files := Finder{Input: strings.NewReader(log)}.List([]string{path})
		for _, file := range files {
			names = append(names, file.Name)
		}
		if !slices.Equal(names, want) {
			t.Fatalf("%s gives %v, not %v", path, names, want)
		}
		text, err := files[0].Text()
		if err != nil || strings.Count(text, "SSA form") != 2 || strings.Contains(text, "final form") {
			t.Errorf("%s starts with %q, %v", path, text, err)
		}
	}
}
