package selection

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/opt"
	"nirlab/intelsim/internal/opt/opttest"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
)

// Each file names its targets in lines such as "// on: tgl 16", or "// on: tgl 16 26.1" for a release other
// than 22.3. The listings are taken after the back end's passes, which remove the moves that selection
// leaves to them.
func TestPrograms(t *testing.T) {
	golden.Run(t, "testdata/*.ir", func(t *testing.T, input string, settings switches.Settings) string {
		program, faults := ir.Parse(input)
		if faults != nil {
			t.Fatal(faults)
		}
		var out strings.Builder
		for line := range strings.Lines(input) {
			var name string
			var width int
			release := "22.3"
			if n, _ := fmt.Sscanf(line, "// on: %s %d %s", &name, &width, &release); n < 2 {
				continue
			}
			fmt.Fprintf(&out, "%s SIMD%d:\n", name, width)
			var s Shader
			s.Load(program.Shaders[0], lookupIn(t, name, release), false)
			p, err := s.Select(width)
			if err != nil {
				fmt.Fprintln(&out, err)
				continue
			}
			opttest.Run(t, p, opt.Config{Settings: settings})
			out.WriteString(asm.Text(p))
		}
		return out.String()
	})
}

func TestPushRanges(t *testing.T) {
	u := ir.PushUsage{Chunk: eu.PushChunk}
	for range 3 {
		u.Add(ir.PushRange{Unit: 1, Offset: 128, Size: 16})
	}
	u.Add(ir.PushRange{Unit: 0, Offset: 0, Size: 16})
	u.Add(ir.PushRange{Unit: 0, Offset: 56, Size: 16}) // straddles two chunks, and so joins the first load's run
	u.Add(ir.PushRange{Unit: 0, Offset: 256, Size: 4})
	u.Add(ir.PushRange{Unit: 2, Offset: 512, Size: 4})
	u.Add(ir.PushRange{Unit: 0, Offset: ir.PushReach * eu.PushChunk, Size: 4})

	for _, test := range []struct {
		count, room int
		want        string
	}{
		{4, 64, "[{1 128 32} {2 512 32} {0 0 96} {0 256 32}]"},
		{2, 64, "[{1 128 32} {2 512 32}]"},
		{4, 4, "[{1 128 32} {2 512 32} {0 0 64}]"},
		{0, 64, "[]"},
	} {
		s := Shader{Target: pushing(test.count), ir: ir.NewShader(ir.Vertex), uses: usage{uniforms: u}}
		if got := fmt.Sprint(s.pushRanges(int32(test.room) * eu.PushChunk)); got != test.want {
			t.Errorf("%d ranges in %d chunks: got %s, want %s", test.count, test.room, got, test.want)
		}
	}
}

func TestExactDiscardKeepsNaN(t *testing.T) {
	program, faults := ir.Parse(`nirlab-ir 1
shader fragment
impl main {
    32x2 %1 = @load_input () (base=32)
    1    %2 = flt %1.x, %1.y
    @discard_if (%2)
}
`)
	if faults != nil {
		t.Fatal(faults)
	}
	for exact, want := range map[bool]string{false: "cmp.ge.f1.0", true: "cmp.z.f1.0"} {
		var s Shader
		s.Load(program.Shaders[0], platform.Lookup("tgl"), exact)
		p, err := s.Select(8)
		if err != nil {
			t.Fatal(err)
		}
		if text := asm.Text(p); !strings.Contains(text, want) {
			t.Errorf("exact=%v: no %s in\n%s", exact, want, text)
		}
	}
}

// pushing returns a target whose driver pushes so many ranges.
func pushing(ranges int) *platform.Target {
	target := *platform.Lookup("tgl")
	target.Driver.Uniforms.PushRanges = ranges
	return &target
}

func lookupIn(t *testing.T, chip, release string) *platform.Target {
	t.Helper()
	for _, target := range platform.Targets {
		if target.Hardware.Name == chip && target.Release.Name == release {
			return target
		}
	}
	t.Fatalf("Mesa %s has no %s", release, chip)
	return nil
}
