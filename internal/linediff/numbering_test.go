package linediff

import "testing"

func TestWithoutNumbering(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"32   %9 = iadd %3, %4", "32   %120 = iadd %31, %7", true},
		{"32   %9 = load_const (4)", "32   %9 = load_const (5)", false},
		{"32   %9 = i2f32 %1", "32   %9 = i2f16 %1", false},
		{
			"add(8)   g9<1>F  g2<8,8,1>F  1F  { align1 1Q @1 };",
			"add(8)   g10<1>F g21<8,8,1>F 1F  { align1 1Q $2.dst };",
			true,
		},
		{"add(8) g9<1>F g2<8,8,1>F 1F", "add(16) g9<1>F g2<8,8,1>F 1F", false},
		{"mov(8) g9<1>F g2.1<0,1,0>F", "mov(8) g9<1>F g2.2<0,1,0>F", false},
		{"decl_var function_temp int32 n { 0x7 }", "decl_var function_temp int32 n { 0x8 }", false},
	} {
		if same := withoutNumbering(test.a) == withoutNumbering(test.b); same != test.same {
			t.Errorf("%q and %q: same is %v", test.a, test.b, same)
		}
	}
}
