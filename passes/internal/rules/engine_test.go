package rules

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/ir"
)

// shader wraps instructions, which start at line 10, between some inputs and a
// store of %99.
func shader(t *testing.T, body string) *ir.Shader {
	t.Helper()
	program, faults := ir.Parse(`nirlab-ir 1
shader fragment
impl main {
32 %1 = undefined
32 %2 = undefined
32x2 %3 = undefined
16 %4 = undefined
32 %5 = load_const (0)
32 %6 = load_const (2.0)
` + strings.ReplaceAll(body, "; ", "\n") + "\n@store_output (%99) (wrmask=x)\n}\n")
	if faults != nil {
		t.Fatal(faults)
	}
	return program.Shaders[0]
}

// expression prints what is stored as a tree.
func expression(s *ir.Shader, src ir.Src, comps int) string {
	v := src.Value
	var text string
	switch s.Op(v).Class() {
	case ir.ClassConst:
		return fmt.Sprintf("%#x", s.Const(v)[src.Comp()])
	case ir.ClassALU:
		var args []string
		for i, arg := range s.Srcs(v) {
			args = append(args, expression(s, arg, s.SrcComps(v, i)))
		}
		text = s.Op(v).String()
		if s.At(v).Flags&ir.Exact != 0 {
			text += "!"
		}
		text += "(" + strings.Join(args, ", ") + ")"
	default:
		text = fmt.Sprint("%", v)
	}
	if s.Comps(v) > 1 {
		text += "."
		for c := range src.Swizzle.Reads(comps) {
			text += "xyzw"[c : c+1]
		}
	}
	return text
}

// apply runs a user's rules with the built-in ones.
func apply(t *testing.T, text string, s *ir.Shader) (result, miss string, err error) {
	t.Helper()
	set, faults := Parse(text)
	if faults != nil {
		t.Fatal(faults)
	}
	return applySet(t, set, s)
}

func applySet(t *testing.T, set *Set, s *ir.Shader) (result, miss string, err error) {
	t.Helper()
	var e Engine
	survey := NewSurvey(set, false, &ir.Options{})
	e.Start(set, nil, survey)
	_, err = e.Run(s, Selection{Shader: s.Stage, Invert: InvertNumbersOnly})
	if invalid := s.Validate(); invalid != nil {
		t.Fatal(invalid)
	}
	if err != nil {
		return "", "", err
	}
	if len(set.User) > 0 {
		miss, _ = survey.Findings(set.User[0])
	}
	stored := s.Arg(s.Prev(s.Prev(ir.None)), 0)
	return expression(s, ir.Whole(stored), s.Comps(stored)), miss, nil
}

func TestRewrites(t *testing.T) {
	for _, c := range []struct{ name, rule, body, want string }{
		{"commuted twice", `(('fadd', ('fmul', a, '#b'), a), ('ffma', a, b, a))`,
			"32 %10 = fmul %6, %1; 32 %99 = fadd %1, %10", "ffma(%1, 0x40000000, %1)"},
		{"ahead of a lowering", `(('fsub', a, a), 0.0)`, "32 %99 = fsub %1, %1", "0x0"},
		{"swizzles compose", `(('fsin', ('fcos', a)), ('fexp2', a))`,
			"32x2 %10 = fcos %3.yx; 32x2 %99 = fsin %10.xx", "fexp2(%3.yy).xy"},
		{"a channel as the result", `(('fsin', a), a)`, "32 %99 = fsin %3.y", "mov(%3.y)"},
		{"swizzles in the replacement", `(('fdot2', a, b), ('fmul', 'a.x', 'b.y'))`, "32 %99 = fdot2 %3.yx, %3",
			"fmul(%3.y, %3.y)"},
		{"other channels differ", `(('fsub', a, a), 0.0)`, "32 %99 = fsub %3.x, %3.y", "fadd(%3.x, fneg(%3.y))"},
		{"sizes follow the match", `(('fsin', a), ('fadd', ('b2f', ('flt', a, 1.0)), a))`,
			"16 %99 = fsin %4", "fadd(b2f16(flt(%4, 0x3c00)), %4)"},
		{"exactness is inherited", `(('fsin', ('fcos', a)), ('fexp2', ('flog2', a)))`,
			"32 %10 = fcos! %1; 32 %99 = fsin %10", "fexp2!(flog2!(%1))"},
		{"exactness is given", `(('fsin', a), ('fcos', ('!fsqrt', a)))`, "32 %99 = fsin %1", "fcos(fsqrt!(%1))"},
		{"constants fold", `(('fmin', a, '#b'), ('fmax', a, ('fmul', b, b)))`, "32 %99 = fmin %1, %6",
			"fmax(%1, 0x40800000)"},
		{"an exact rule tells zeros apart", `(('fadd', a, -0.0), a)`, "32 %99 = fadd! %1, %5", "fadd!(%1, 0x0)"},
		{"a comparison tells zeros apart", `(('fge', a, -0.0), ('fge', a, 0.0))`,
			"1 %10 = fge %1, %5; 32 %99 = b2f32 %10", "b2f32(fge(%1, 0x0))"},
		{"one zero becomes the other", `(('fge', a, 0.0), ('fge', a, -0.0))`, "1 %10 = fge %1, %5; 32 %99 = b2f32 %10",
			"b2f32(fge(%1, 0x80000000))"},
		{"an inexact rule tells zeros apart", `(('~fmin', a, -0.0), a)`, "32 %99 = fmin %1, %5", "fmin(%1, 0x0)"},
		{"a guard that holds", `(('fsin', a), a, 'info->stage == MESA_SHADER_FRAGMENT && !options->has_iadd3')`,
			"32 %99 = fsin %1", "%1"},
		{"a range", `(('fsin', 'a(is_a_number_not_negative)'), a)`, "32 %10 = fsat %1; 32 %99 = fsin %10", "fsat(%1)"},
		{"a built-in rule", ``, "32 %99 = iadd %1, %5", "%1"},
	} {
		if got, _, err := apply(t, c.rule, shader(t, c.body)); got != c.want {
			t.Errorf("%s: got %s %v, want %s", c.name, got, err, c.want)
		}
	}
}

func TestNearestMisses(t *testing.T) {
	const twoUses = "1 %10 = flt %1, %2; 1 %11 = inot %10; 32 %12 = b2f32 %10; 32 %13 = b2f32 %11; " +
		"32 %14 = inot %1; 32 %99 = ffma %12, %13, %14"
	for _, c := range []struct{ rule, body, want string }{
		{`(('inot', ('flt(is_used_once)', a, b)), ('fge', a, b))`, twoUses, "`flt` at line 10 has 2 uses"},
		{`(('inot', ('flt', 'a(is_a_number)', b)), ('fge', a, b))`, twoUses,
			"`undefined` at line 4 fails `is_a_number`: it is not known to be a number"},
		{`(('inot', ('flt', a, a)), True)`, twoUses,
			"`flt` at line 10 reads `undefined` where the rule needs `a` again, which is `undefined` at line 4"},
		{`(('inot', ('fge', a, b)), True)`, twoUses, "`inot` at line 11 reads `flt` where the rule needs `fge`"},
		{`(('fpow', a, 3.0), a)`, "32 %99 = fpow! %1, %6",
			"`fpow` at line 10 reads the constant 2.0 where the rule needs 3.0"},
		{`(('fsin', '#a'), a)`, "32 %99 = fsin %1",
			"`fsin` at line 10 reads `undefined` where the rule needs a constant"},
		{`(('fsin', 'a@32'), a)`, "16 %99 = fsin %4", "`fsin` at line 10 has 16 bits, where the rule needs 32"},
		{`(('fsin(nsz)', a), a)`, "32 %99 = fsin! %1",
			"`fsin` at line 10 has to keep the sign of a zero, and the rule is marked `nsz`"},
		{`(('~fsin', a), a)`, "32 %99 = fsin! %1", "`fsin` at line 10 is exact, and the rule is marked `~`"},
		{`(('fsin', a), a, 'options->has_iadd3')`, "32 %99 = fsin %1",
			"`fsin` at line 10 matches, but `options->has_iadd3` is false here"},
		{`(('fcos', a), a)`, "32 %99 = fsin %1", ""},
	} {
		if _, got, _ := apply(t, c.rule, shader(t, c.body)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.rule, got, c.want)
		}
	}
}

func TestLoopingRulesAreNamed(t *testing.T) {
	for text, want := range map[string][]string{
		"(('fsin', a), ('fcos', a))\n(('fcos', a), ('fsin', a))": {
			"your rule at line 1: (('fsin', a)", "your rule at line 2",
		},
		"(('fsin', a), ('fadd', ('fsin', a), ('fsin', a)))": {"your rule at line 1"},
		"(('fsin', a), ('fneg', ('fneg', ('fsin', a))))":    {"your rule at line 1"},
		"(('fadd', a, ('fneg', b)), ('fsub', a, b))":        {"your rule at line 1", "built-in lowering.rules"},
	} {
		_, _, err := apply(t, text, shader(t, "32 %10 = fsin %1; 32 %11 = fneg %2; 32 %99 = fadd %10, %11"))
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want %s", text, err, part)
			}
		}
	}
}

// Constants sink down a sum, and must meet on the way, or the work is quadratic.
func TestALongSumTakesLinearWork(t *testing.T) {
	const terms = 10_000
	s := ir.NewShader(ir.Fragment)
	b := s.AtEnd(ir.Main)
	sum := b.Undef(32, 1)
	for range terms {
		sum = b.ALU(ir.OpIAdd, b.ALU(ir.OpIAdd, sum, b.Int(1)), b.Undef(32, 1))
	}
	b.Intrinsic(ir.OpStoreOutput, 0, 0, sum)
	var e Engine
	if _, err := e.Run(s, Selection{}); err != nil {
		t.Fatal(err)
	}
	var constants []uint64
	for v := range s.All() {
		if s.Op(v) == ir.OpConst {
			constants = append(constants, s.Const(v)...)
		}
	}
	if len(constants) != 1 || constants[0] != terms || e.rewrites > 4*terms {
		t.Errorf("%d constants are left, after %d rewrites", len(constants), e.rewrites)
	}
}

// FuzzRules checks that whatever text compiles keeps the IR valid, and ends.
func FuzzRules(f *testing.F) {
	f.Add(`(('fadd', a, b), ('fdot2', ('vec2', a, 1.0), 'b.yx'))`)
	f.Add(`(('~fmul@32(is_used_once)', '#a(is_finite)', b), ('b2f', ('ilt', 1, ('f2i', b))), '!options->lower_fpow')`)
	f.Add(`- (('iadd', a, 0), a)`)
	f.Fuzz(func(t *testing.T, text string) {
		set, _ := Parse(text)
		s := shader(t, "32x2 %10 = fmul %3, %6.xx; 16 %11 = fadd %4, %4; 32 %12 = f2i32 %11; "+
			"32 %13 = iadd %12, %5; 32 %99 = fadd %10.y, %13")
		var e Engine
		e.Start(set, nil, NewSurvey(set, false, &ir.Options{}))
		_, _ = e.Run(s, Selection{}) // rules may loop
		if err := s.Validate(); err != nil {
			t.Error(err)
		}
	})
}
