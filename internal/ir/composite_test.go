package ir

import (
	"math"
	"testing"
)

func TestCompositeCount(t *testing.T) {
	if got := len(compositeOps()); got != compositeCount {
		t.Errorf("compositeCount must be %d", got)
	}
}

// The answers are worked out from what each op is said to mean, not from its steps.
func TestCompositesAtTheEdges(t *testing.T) {
	const nan, minusZero, inf, minInt = 0x7fc00000, 0x80000000, 0x7f800000, 0x80000000
	for _, test := range []struct {
		name string
		size uint8
		srcs []Vector
		want Vector
	}{
		{"fcanonicalize", 32, []Vector{{minusZero | 1}}, Vector{minusZero}},
		{"fcanonicalize", 16, []Vector{{1}}, Vector{1}},
		{"fmulz", 32, []Vector{{minusZero}, {inf}}, Vector{0}},
		{"fmulz", 32, []Vector{{f32(2)}, {f32(-3)}}, Vector{f32(-6)}},
		{"ffmaz", 32, []Vector{{nan}, {0}, {minusZero}}, Vector{0}},
		{"ffmaz", 32, []Vector{{f32(2)}, {f32(3)}, {f32(1)}}, Vector{f32(7)}},
		{"fisfinite", 32, []Vector{{nan}}, Vector{0}},
		{"fisnormal", 16, []Vector{{0x3ff}}, Vector{0}},
		{"fisnormal", 16, []Vector{{0x8400}}, Vector{1}},
		{"fltu", 32, []Vector{{nan}, {0}}, Vector{1}},
		{"fneo", 32, []Vector{{nan}, {0}}, Vector{0}},
		{"sne", 64, []Vector{{1}, {0}}, Vector{math.Float64bits(1)}},
		{"fcsel_gt", 32, []Vector{{nan}, {1}, {2}}, Vector{2}},
		{"fdph", 32, []Vector{{f32(1), f32(2), f32(3)}, {f32(1), f32(10), f32(100), f32(1000)}}, Vector{f32(1321)}},
		{"fdph", 32, []Vector{{f32(1), 0, f32(-1 << 30)}, {f32(1), 0, f32(1), f32(1 << 30)}}, Vector{f32(1)}},
		{"fany_nequal2", 32, []Vector{{0, f32(1)}, {minusZero, f32(1)}}, Vector{0}},
		{"ihadd", 8, []Vector{{0x80}, {0xff}}, Vector{0xbf}},
		{"urhadd", 8, []Vector{{255}, {254}}, Vector{255}},
		{"uabs_isub", 8, []Vector{{0x80}, {0x7f}}, Vector{255}},
		{"imul24", 32, []Vector{{0x1ffffff}, {3}}, Vector{i32(-3)}},
		{"umad24", 32, []Vector{{0x1000002}, {3}, {4}}, Vector{10}},
		{"bitfield_select", 16, []Vector{{0xff00}, {0x1234}, {0xabcd}}, Vector{0x12cd}},
		{"bitnz", 8, []Vector{{2}, {9}}, Vector{1}},
		{"ufind_msb_rev", 32, []Vector{{1}}, Vector{31}},
		{"ufind_msb_rev", 64, []Vector{{1<<40 | 2}}, Vector{30}},
		{"ifind_msb_rev", 32, []Vector{{i32(-1)}}, Vector{i32(-1)}},
		{"insert_u8", 32, []Vector{{0x1234}, {2}}, Vector{0x340000}},
		{"shfr", 32, []Vector{{0xab}, {0x12345678}, {8}}, Vector{0xab123456}},
		{"shfr", 32, []Vector{{0xab}, {7}, {32}}, Vector{7}},
		{"usadd_4x8_vc4", 32, []Vector{{0x80ff7f40}, {0x80010140}}, Vector{0xffff8080}},
		{"ussub_4x8_vc4", 32, []Vector{{0x00ff8005}, {0xff018103}}, Vector{0x00fe0002}},
		{"msad_4x8", 32, []Vector{{0x000510}, {0xff0901}, {100}}, Vector{119}},
		{"umul_unorm_4x8_vc4", 32, []Vector{{0xfffe80}, {0xffff80}}, Vector{0xfffe40}},
		{"f2u8_sat", 32, []Vector{{f32(300)}}, Vector{255}},
		{"f2bf", 32, []Vector{{0x3f818000}}, Vector{0x3f82}},
		{"f2bf", 32, []Vector{{0x3f808000}}, Vector{0x3f80}},
		{"f2bf", 32, []Vector{{inf | 1}}, Vector{0x7fc0}},
		{"b2b16", 32, []Vector{{1}}, Vector{0xffff}},
		{"i2b32", 32, []Vector{{minInt}}, Vector{i32(-1)}},
		{"pack_unorm_4x8", 32, []Vector{{f32(-1), f32(0.5), f32(2), nan}}, Vector{0xff8000}},
		{"pack_unorm_2x16", 64, []Vector{{math.Float64bits(0.5) - 1, 0}}, Vector{0x7fff}},
		{"pack_snorm_2x16", 32, []Vector{{f32(-2), f32(1)}}, Vector{0x7fff8001}},
		{"unpack_snorm_4x8", 32, []Vector{{0x7f008180}}, Vector{f32(-1), f32(-1), 0, f32(1)}},
		{"unpack_half_2x16", 32, []Vector{{0xc0003c00}}, Vector{f32(1), f32(-2)}},
		{"pack_uint_2x16", 32, []Vector{{1 << 20, 5}}, Vector{0x5ffff}},
	} {
		op, _ := OpNamed(test.name)
		if got := op.EvalVector(test.size, int(max(op.Info().OutComps, 1)), test.srcs); got != test.want {
			t.Errorf("%s@%d%x = %#x, want %#x", test.name, test.size, test.srcs, got, test.want)
		}
	}
}
