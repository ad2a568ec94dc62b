package builtin_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/internal/ir"
)

// callEach computes a function of each list of arguments. Constants go through the same expansion as code does.
func callEach(t *testing.T, function string, calls [][]float32) (results []float64) {
	t.Helper()
	var elements []string
	for _, args := range calls {
		var texts []string
		for _, arg := range args {
			texts = append(texts, fmt.Sprintf("uintBitsToFloat(%du)", math.Float32bits(arg)))
		}
		elements = append(elements, function+"("+strings.Join(texts, ", ")+")")
	}
	source := "#version 460\nuniform float u[] = {" + strings.Join(elements, ", ") + "}; void main() { u; }"
	program, diagnostics := compiler.Compile("a.frag", source)
	if program == nil {
		t.Fatal(diagnostics)
	}
	for _, bits := range program.Stage(ir.Fragment).Vars[0].Init {
		results = append(results, float64(math.Float32frombits(bits)))
	}
	if len(results) != len(calls) {
		t.Fatalf("%d results for %d calls", len(results), len(calls))
	}
	return results
}

func TestInverseTrigonometry(t *testing.T) {
	const steps = 500
	var sines, slopes, points [][]float32
	for i := -steps; i <= steps; i++ {
		part := float64(i) / steps
		sin, cos := math.Sincos(part * math.Pi)
		radius := math.Exp2(float64(i % 128))
		sines = append(sines, []float32{float32(math.Sin(part * math.Pi / 2))})
		slopes = append(slopes, []float32{float32(math.Tan(part * math.Pi / 2))})
		points = append(points, []float32{float32(radius * sin), float32(radius * cos)})
	}
	for _, test := range []struct {
		function           string
		calls              [][]float32
		want               func(first, last float64) float64
		absolute, relative float64
	}{
		{"asin", sines, func(x, _ float64) float64 { return math.Asin(x) }, 4.6e-5, 0},
		{"acos", sines, func(x, _ float64) float64 { return math.Acos(x) }, 4.6e-5, 0},
		{"atan", slopes, func(x, _ float64) float64 { return math.Atan(x) }, 0, 3e-7},
		{"atan", points, math.Atan2, 0, 3e-7},
	} {
		for i, got := range callEach(t, test.function, test.calls) {
			args := test.calls[i]
			want := test.want(float64(args[0]), float64(args[len(args)-1]))
			isClose := math.Abs(got-want) <= test.absolute+test.relative*math.Abs(want)
			if !isClose {
				t.Errorf("%s%v = %v, want %v", test.function, args, got, want)
			}
		}
	}
}

// At these the result is the nearest float to IEEE 754's, with the sign of a zero.
func TestInverseTrigonometryAtTheEdges(t *testing.T) {
	infinity := float32(math.Inf(1))
	minusZero := float32(math.Copysign(0, -1))
	check := func(function string, want float64, args ...float32) {
		got := callEach(t, function, [][]float32{args})[0]
		if math.Float32bits(float32(got)) != math.Float32bits(float32(want)) {
			t.Errorf("%s%v = %v, want %v", function, args, got, want)
		}
	}
	for _, x := range []float32{-1, minusZero, 0, 1} {
		check("asin", math.Asin(float64(x)), x)
		check("acos", math.Acos(float64(x)), x)
	}
	edges := []float32{-infinity, -math.MaxFloat32, minusZero, 0, math.MaxFloat32, infinity}
	for _, y := range edges {
		check("atan", math.Atan(float64(y)), y)
		for _, x := range edges {
			check("atan", math.Atan2(float64(y), float64(x)), y, x)
		}
	}
}
