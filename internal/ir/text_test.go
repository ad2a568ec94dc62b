package ir

import (
	"os"
	"strings"
	"testing"
)

func sample(tb testing.TB) string {
	data, err := os.ReadFile("testdata/every_form.ir")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func mustParse(tb testing.TB, text string) *Shader {
	tb.Helper()
	program, faults := Parse(text)
	if faults != nil {
		tb.Fatal(faults)
	}
	return program.Shaders[0]
}

func TestTextReadsBackAsPrinted(t *testing.T) {
	want := sample(t)
	untidy := "// a comment\n\n" + strings.NewReplacer("    ", "\t", "\n", " \r\n").Replace(strings.TrimSpace(want))
	for _, text := range []string{want, untidy} {
		if !IsText(text) {
			t.Error("not recognized as IR text")
		}
		if got := mustParse(t, text).Clone().String(); got != want {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestBadTextNamesItsPlaceAndCause(t *testing.T) {
	for _, test := range []struct{ old, changed, want string }{
		{"nirlab-ir 1", "nirlab-ir 9", "1:11: error: this is version 9"},
		{"fmul!", "fmull", `19:15: error: unknown op "fmull"`},
		{"%4.yx, %2", "%4.yx", "19:21: error: fmul takes 2 sources, not 1"},
		{"%4.yx", "%4.yz", "19: error: %4 has only 2 components"},
		{"%4.yx", "%99", "19:21: error: %99 is not defined"},
		{"%4.yx", "%19", "19: error: %19 is not defined"},
		{"32   %10 =", "32   %9 =", "27:14: error: %9 is defined twice"},
		{"1    %11", "32   %11", "28: error: the result has 32 bits, not 1"},
		{"iadd.nsw %9", "iadd %13", "27: error: %13 is not defined on every path"},
		{"break: %9,", "break: %12,", "41: error: %12 is not defined on every path"},
		{", back: %9", "", "26: error: 3 edges lead here, and the phi has 2 sources"},
		{"then: %1", "entry: %1", `48: error: no further "entry" edge`},
		{"@discard ()", "break", "46: error: break is outside any loop"},
		{"continue\n", "continue\n@discard ()\n", "35: error: nothing can follow continue"},
		{"field=1", "field=2", "43: error: deref_struct does not fit"},
		{"call %20", "call %3", "24: error: argument 0 does not have the type of %30"},
		{"    return", "call %30 (function=bump)", "51: error: functions cannot be recursive"},
		{"return\n}", "return", "51: error: this brace is never closed"},
		{"@store_output (%17) (base=4, component=1, wrmask=x)", "@store_deref (%3, %4) (wrmask=x)",
			"49: error: store_deref cannot be used on uv"},
		{"base=4", "base=40", "49: error: the access is outside the 13 shader_out slots"},
		{", coord: %5", "", "22: error: tex needs a coord source"},
		{"coord: %5", "coord: %1", "22: error: the coord source has 1 components, not 2"},
		{"coord: %5", "coord: %5, lod: %1", "22: error: tex takes no lod source"},
		{"texture: %7", "texture: %6", "22: error: %6 does not refer to a sampler"},
		{"deref_array %6, %1", "deref_array %7, %1", "21: error: %7 is not defined on every path"},
		{"(%15, %13)", "(%15, %14)", "44: error: %14 is a deref, not a number"},
		{"(%15, %13)", "(%15, %11)", "44: error: %11 has 1 bits, not 32"},
		{"fragment separate=true", "compute local_size_x=0",
			"2:44: error: local_size_x, local_size_y and local_size_z must give"},
		{"location=32", "location=96", "4:52: error: uv is outside the 96 shader_in slots"},
		{"t1 len=2", "t1", "7:41: error: an array in a uniform variable needs a len"},
		{"decl_var function_temp int32 n { 0x7 }", "decl_type t6 array int32 len=9000000\ndecl_var function_temp t6 n",
			"13:27: error: a function_temp variable can take at most"},
		{"uniform t2", "shared t2", "7:40: error: a shared variable cannot hold a sampler"},
		{"(0.5,", "(5000000000,", `16:27: error: "5000000000" is no 32-bit constant`},
	} {
		_, faults := Parse(strings.Replace(sample(t), test.old, test.changed, 1))
		if len(faults) == 0 || !strings.HasPrefix(faults[0].Error(), test.want) {
			t.Errorf("with %q: got %v, want %s", test.changed, faults, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		program, faults := Parse(text)
		if faults != nil {
			return
		}
		if _, faults := Parse(program.String()); faults != nil {
			t.Errorf("the printed form does not read back: %v", faults)
		}
	})
}

func TestCanonicalIgnoresOnlyNumbersAndLines(t *testing.T) {
	canonical := func(old, changed string) string {
		return mustParse(t, strings.ReplaceAll(sample(t), old, changed)).Canonical()
	}
	if canonical("%31", "%77") != canonical("impl main", "\nimpl main") {
		t.Error("numbers or lines change the encoding")
	}
	for old, changed := range map[string]string{
		"%4.yx":               "%4.xx",
		"0.5":                 "0.25",
		"fmul!":               "fmul",
		"umax":                "imax",
		"unit=1":              "unit=2",
		"then: %1, else: %16": "else: %1, then: %16",
	} {
		if canonical(old, changed) == canonical(old, old) {
			t.Errorf("%s and %s have one digest", old, changed)
		}
	}
}
