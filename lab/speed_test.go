//go:build unix

package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"nirlab/internal/testenv"
	"nirlab/lab/experiment"
)

// numbered joins n copies of a line, each with its number for a #.
func numbered(n int, line string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// crowd keeps n values alive across a loop, whose body has a line for each.
func crowd(n int, line string) string {
	return "{" + numbered(n, "float a# = x * #.25;") +
		"for (int i = 0; i < rounds; i++) {" + numbered(n, line) + "}" +
		numbered(n, "y = y * x + a#;") + "}"
}

const update = "a# = a# * y + x; x += a#;"

func repeating(line string) func(int) string { return func(n int) string { return numbered(n, line) } }

var shapes = []struct {
	name string
	body func(n int) string
}{
	{"straight", repeating("x = sin(x * y + #.5); y = max(y, x) * v.z;")},
	{"sum", repeating("x += texture(image, v.xy * #.5).x * sqrt(v.z + #.0);")},
	{"selects", repeating("if (x > #.5) { x = x * y + 1.0; } else { y = y * x - #.0; }")},
	{"branches", repeating("if (x > #.5) { x = texture(image, vec2(x, y)).x; } else { y = texture(image, vec2(y, " +
		"x)).y; }")},
	{"else-if", func(n int) string {
		return numbered(n, "if (x > #.5) { y = texture(image, vec2(x, #)).x; } else") + "{}"
	}},
	{"loops", repeating("for (int i = 0; i < rounds; i++) { x = sin(x) * y + #.5; }")},
	{"unrolled", repeating("for (int i = 0; i < 3; i++) { x = sin(x) * y + #.5; }")},
	{"spills", func(n int) string { return crowd(n, update) }},
	{"spills-in-loops", func(n int) string { return strings.Repeat(crowd(150, update), n/100) }},
	{"spills-in-branches", func(n int) string {
		return crowd(n, "if (x > #.5) { x = texture(image, vec2(x, a#)).x; }")
	}},
}

// BenchmarkScaling compiles each shape of shader at two lengths, from source to
// statistics, and reports how many times dearer the longer is.
func BenchmarkScaling(b *testing.B) {
	const short, long = 200, 2000
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			costOf(b, shape.body(1)) // loads the rules
			var small, large cost
			for b.Loop() {
				small.keepLeast(costOf(b, shape.body(short)))
				large.keepLeast(costOf(b, shape.body(long)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds(), "CPU-s")
			b.ReportMetric(float64(large.bytes)/1e6, "MB")
			b.ReportMetric(float64(large.cpu)/float64(small.cpu), "times-the-time")
			b.ReportMetric(float64(large.bytes)/float64(small.bytes), "times-the-memory")
		})
	}
}

type cost struct {
	cpu   time.Duration
	bytes uint64
}

func (c *cost) keepLeast(other cost) {
	if c.cpu == 0 || other.cpu < c.cpu {
		*c = other
	}
}

// costOf compiles a fragment shader with no buffers to reuse. The collector
// waits, since a small shader would end before its first cycle.
func costOf(b *testing.B, body string) cost {
	source := experiment.Source{Name: "scaling.frag", Text: `#version 330
		in vec4 v; out vec4 colour; uniform int rounds; uniform sampler2D image;
		void main() { float x = v.x, y = v.y; ` + body + ` colour = vec4(x, y, 0, 1); }`}
	compiler, err := NewCompiler("tgl", experiment.Config{})
	if err != nil {
		b.Fatal(err)
	}
	runtime.GC()
	debug.FreeOSMemory() // a second collection empties the pools, and both lengths pay for fresh pages
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	before := spent(b)
	statistics := compiler.Measure(source)
	after := spent(b)
	if len(statistics.Log) == 0 {
		b.Fatal(statistics.Diagnostics)
	}
	return cost{after.cpu - before.cpu, after.bytes - before.bytes}
}

// spent returns the CPU time that the process has used, and the bytes that it has allocated.
func spent(b *testing.B) cost {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return cost{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.TotalAlloc}
}

// BenchmarkCorpus compiles shader-db from source to statistics. It is the one to profile.
func BenchmarkCorpus(b *testing.B) { benchmarkCorpus(b, experiment.Config{}) }

// BenchmarkCorpusWithBase is BenchmarkCorpus under Mesa's rule file. It should take at most 1.3 times as long.
func BenchmarkCorpusWithBase(b *testing.B) {
	base, err := os.ReadFile(filepath.Join(testenv.Corpus(b, "rules"), "26.1", "nir_opt_algebraic.py"))
	if err != nil {
		b.Fatal(err)
	}
	benchmarkCorpus(b, experiment.Config{Base: string(base)})
}

func benchmarkCorpus(b *testing.B, config experiment.Config) {
	files := testenv.ShaderTests(b, "shader-db")
	compiler, err := NewCompiler("tgl", config)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			compiler.Measure(experiment.Source{Name: file.Name, Text: file.Text})
		}
	}
}
