package nir_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/compiler/internal/nir"
	"nirlab/internal/golden"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/nirdump"
	"nirlab/internal/switches"
)

// The files testdata/*.nir are what Mesa 22.3.6 and 26.1.6 print for the shaders beside them, less the assembly.

func file(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func compiled(tb testing.TB, text string) *ir.Program {
	tb.Helper()
	program, diagnostics := compiler.Compile("dump", text)
	if diagnostics != nil {
		tb.Fatal(diagnostics)
	}
	return program
}

func TestSmallTexts(t *testing.T) {
	golden.Run(t, "testdata/small/*.txt", func(t *testing.T, input string, _ switches.Settings) string {
		return compiled(t, input).String()
	})
}

var ssaForm = regexp.MustCompile(`(?sU)NIR \(SSA form\).*\n}\n`)

func finalForm(text string) string { return ssaForm.ReplaceAllString(text, "") }

func TestEveryFormComputesWhatItsSourceDoes(t *testing.T) {
	const first = ir.AttribGeneric0
	positions := func(text string) (out [][4]uint32) {
		stage := interp.Program(compiled(t, text), nil)[ir.Vertex]
		vertices := make([]machine.Vertex, 200)
		for i := range vertices {
			for c := range 4 {
				vertices[i].In[first][c] = machine.Seed(i).At(uint64(c)).Value(ir.Float, machine.Signed)
			}
			vertices[i].In[first+1] = [4]uint32{uint32(i), uint32(i % 7)}
		}
		if err := stage.ShadeVertices(stage.Bind(machine.NewResources(0, machine.Tame, 1)), vertices); err != nil {
			t.Fatal(err)
		}
		for _, vertex := range vertices {
			out = append(out, vertex.Out[ir.SlotPosition])
		}
		return out
	}
	want := positions(file(t, "walk.shader_test"))
	for _, release := range []string{"22.3", "26.1"} {
		late := file(t, "walk."+release+".nir")
		early := file(t, "walk-early."+release+".nir")
		for form, text := range map[string]string{"SSA": late, "final": finalForm(late), "early": early} {
			for i, got := range positions(text) {
				if got != want[i] {
					t.Fatalf("%s, %s form: vertex %d is at %x, not %x", release, form, i, got, want[i])
				}
			}
		}
	}
}

func eachLine(text string, change func(string) string) string {
	var changed strings.Builder
	for line := range strings.Lines(text) {
		changed.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return changed.String()
}

func TestNoiseChangesNothing(t *testing.T) {
	prefix := func(prefix string) func(string) string {
		return func(text string) string { return eachLine(text, func(line string) string { return prefix + line }) }
	}
	noises := map[string]func(string) string{
		"mail":     prefix("> > "),
		"tight":    prefix(">>"),
		"journal":  prefix("Mar 03 10:11:12 host game[4711]: "),
		"logcat":   prefix("03-03 10:11:12.345  4711  4712 I MESA    : "),
		"CI":       prefix("2025-03-03T10:11:12.345Z \x1b[0m"),
		"Markdown": func(text string) string { return "It hangs in this loop {\n```\n" + text + "```\nif r1 {\n" },
		"Windows":  strings.NewReplacer("\n", "\r\n").Replace,
		"web page": strings.NewReplacer("\t", "\u00a0\u00a0", "  ", " \u00a0").Replace,
		"wrapped":  strings.NewReplacer(") (base", ")\n(base", ", component=", ",\ncomponent=").Replace,
		"other output": func(text string) string {
			return eachLine(text, func(line string) string { return line + "\nloading level 3, please continue" })
		},
	}
	for _, name := range []string{"walk.22.3.nir", "walk.26.1.nir", "tally.26.1.nir"} {
		clean := file(t, name)
		for noise, add := range noises {
			if got, want := compiled(t, add(clean)).String(), compiled(t, clean).String(); got != want {
				t.Errorf("%s differs with the noise %q:\n%s", name, noise, got)
			}
		}
	}
}

func TestErrorsHaveTheirPlaceAndCause(t *testing.T) {
	const start = "shader: MESA_SHADER_VERTEX\nimpl main {\n32x2 %1 = undefined\n"
	for text, want := range map[string]string{
		start + "32 %2 = fblah %1.x\n}":       `4:9: error: nirlab has no ALU op "fblah"`,
		start + "32 %2 = @load_blah\n}":       `4:10: error: nirlab has no intrinsic "load_blah"`,
		start + "32 %2 = fneg %7\n}":          "4:14: error: %7 is not defined before it is used",
		start + "32 %2 = fadd %1.x\n}":        "4:9: error: fadd takes 2 sources, not 1",
		start + "32 %2 = fneg %1.z\n}":        "4:14: error: %1 has only 2 components",
		start + "32 %1 = fneg %1.x\n}":        "4:4: error: %1 is defined twice",
		start + "32 %2 fneg %1.x\n}":          "4: error: this line names a value, but is no instruction",
		start + "32 %2 = load_const (0xg)\n}": `4:21: error: "0xg" is no 32-bit constant`,
		start + "break\n}":                    "4:1: error: break is outside any loop",
		start + "loop {\n}":                   "5: error: the dump ends inside a function",
		start + "@discard_if (%1)\n}":         "4: error: a source has 2 components, not 1",
		"shader: MESA_SHADER_VERTEX\n":        "1: error: the dump ends before its code",

		"shader: MESA_SHADER_RAYGEN\nimpl main {\n}":          "1: error: nirlab has no stage MESA_SHADER_RAYGEN",
		"// cut from line 70 of a.log\n" + start + "break\n}": "loop (line 73 of a.log)",
	} {
		program, diagnostics := nir.Read(text)
		if program != nil || !strings.Contains(diagnostics[0].Error(), want) {
			t.Errorf("%q gave %v, not %s", text, diagnostics, want)
		}
	}
}

func TestSourcesAreNotTakenForNIR(t *testing.T) {
	for _, text := range []string{
		"void main() {\n  float ssa_1 = 1.0;\n  ssa_1 = ssa_1 *\n 2.0;\n}",
		"#version 330\n/*\n" + file(t, "walk-early.22.3.nir") + "*/ void main() {}",
		"%1 = OpTypeVoid",
	} {
		if nirdump.Is(text) {
			t.Errorf("%.40q is taken for NIR", text)
		}
	}
}

func seeds(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.nir")
	if err != nil {
		tb.Fatal(err)
	}
	small, err := filepath.Glob("testdata/small/*")
	if err != nil {
		tb.Fatal(err)
	}
	for _, path := range append(paths, small...) {
		text, _, _ := strings.Cut(file(tb, strings.TrimPrefix(path, "testdata/")), "-- want --")
		for _, whole := range []string{text, finalForm(text)} {
			if !nirdump.Is(whole) {
				continue
			}
			for _, dump := range nirdump.Programs(whole)[0].Dumps {
				texts = append(texts, dump.Text+dump.Maps)
			}
		}
	}
	return texts
}

// checkRead requires errors with a place, or valid IR that prints.
func checkRead(t *testing.T, text string) {
	if !nirdump.Is(text) {
		return
	}
	program, diagnostics := nir.Read(text)
	if program == nil {
		if len(diagnostics) == 0 || diagnostics[0].Line == 0 {
			t.Fatalf("no place in %v, for:\n%s", diagnostics, text)
		}
		return
	}
	for _, s := range program.Shaders {
		if err := s.Validate(); err != nil || len(nir.Print(s)) == 0 {
			t.Fatalf("%v, for:\n%s", err, text)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Fuzz(checkRead)
}

var token = regexp.MustCompile(`[%\w]+|\s+|.`)

// Edits of whole words and lines reach further than a fuzzer's edits of bytes.
func TestEditedDumpsAreReadOrRefused(t *testing.T) {
	texts := seeds(t)
	words := token.FindAllString(strings.Join(texts, "")+" -1 99999 2147483647 64 16 8 32x16 vec16 return", -1)
	for seed := range uint64(*edits) {
		random := rand.New(rand.NewPCG(seed, 0))
		lines := strings.Split(texts[random.IntN(len(texts))], "\n")
		if first := random.IntN(len(lines)); random.IntN(4) == 0 {
			lines = lines[first:min(first+1+random.IntN(12), len(lines))]
		}
		for range 1 + random.IntN(2) {
			line := &lines[random.IntN(len(lines))]
			parts := token.FindAllString(*line+" ", -1)
			parts[random.IntN(len(parts))] = words[len(words)-1-random.IntN(1+random.IntN(2)*(len(words)-20)+19)]
			*line = []string{strings.Join(parts, ""), "", lines[random.IntN(len(lines))]}[max(random.IntN(6)-3, 0)]
		}
		text := strings.Join(lines, "\n")
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					t.Fatalf("seed %d: %v\n%s", seed, cause, debug.Stack())
				}
			}()
			checkRead(t, text)
		}()
	}
}

var edits = flag.Int("edits", 1500, "how many edited dumps to read")
