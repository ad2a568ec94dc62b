package compact

import "nirlab/intelsim/internal/eu"

// Xe2's tables, like those of tables.go. [Mesa]

const q, uq, df = kind(eu.Q), kind(eu.UQ), kind(eu.DF)

var lunarLake = tables{
	flagInControl:      true,
	conditionInControl: true,
	typedImmediates:    true,
	unitContiguous:     true,
	wholeMath:          true,

	controls: []control{
		simd1, simd1 | noMask, simd1 | noMask | eq, simd1 | noMask | gt, simd1 | noMask | ge, simd1 | noMask | lt,
		simd2 | noMask, simd4 | noMask, simd4 | noMask | ge, simd4 | noMask | lt,
		simd8 | noMask, simd8 | noMask | ge, simd8 | noMask | lt,
		simd16, simd16 | noMask, simd16 | from16, simd16 | saturate,
		simd16 | eq, simd16 | ne, simd16 | gt, simd16 | ge, simd16 | lt, simd16 | lt | f20,
		simd16 | predicated, simd16 | predicated | f01, simd16 | predicated | f10, simd16 | predicated | f11,
		simd16 | predicated | f20, simd16 | predicated | f20 | f01,
		simd16 | predicated | f20 | f10, simd16 | predicated | f20 | f11,
		simd32,
	},
	kinds: []kinds{
		{grf | f, grf | f}, {grf | f, imm | f}, {grf | f, grf | f, grf | f}, {grf | f, grf | f, imm | f},
		{grf | f, grf | f, arf | f}, {grf | f, arf | f, grf | f}, {grf | f, arf | f, arf | f},
		{grf | f, arf | f, imm | f},
		{arf | f, grf | f, grf | f}, {arf | f, grf | f, imm | f}, {arf | f, grf | f, arf | f},
		{arf | f, arf | f, grf | f}, {arf | f, arf | f, arf | f}, {arf | f, arf | f, imm | f},
		{grf | ud, grf | ud}, {grf | ud, imm | ud}, {grf | ud, arf | ud},
		{grf | ud, grf | ud, grf | ud}, {grf | ud, grf | ud, imm | uw},
		{grf | ud | strided, grf | ud}, {arf | ud, grf | ud},
		{grf | d, grf | d}, {grf | d, imm | w}, {grf | d, grf | d, grf | d}, {grf | d, grf | d, imm | w},
		{arf | d, grf | d, imm | w},
		{grf | q, grf | q, grf | q}, {grf | q, grf | q, imm | w}, {grf | q, grf | d, imm | d},
		{grf | uq, grf | uq}, {grf | df, grf | df, grf | df},
	},
	offsets: []offsets{
		{}, {4}, {8}, {16}, {0, 4}, {0, 8}, {0, 12}, {0, 16}, {0, 24},
		{0, 32}, {0, 36}, {0, 40}, {0, 44}, {0, 48}, {0, 52}, {0, 56},
	},
	scalarOffsets: []uint8{0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 56, 60},
	regions: [2][]region{{
		{plain, 1, 1, 0}, {neg, 1, 1, 0}, {abs, 1, 1, 0}, {plain, 0, 1, 0}, {neg, 0, 1, 0},
		{plain, 2, 1, 0}, {plain, 4, 1, 0}, {plain, 2, 4, 0},
	}, {
		{plain, 1, 1, 0}, {neg, 1, 1, 0}, {plain, 0, 1, 0},
	}},
	threeControls: []control{simd16, simd16 | noMask, simd32, simd16 | saturate, simd1 | noMask},
	// As on DG2, the rows with vectors need <1,1,0>.
	threeShapes: []string{"s s s"},
	threeOffsets: []offsets{
		{}, {0, 0, 0, 4}, {0, 0, 0, 8}, {0, 0, 0, 12}, {0, 0, 0, 16}, {0, 0, 0, 20}, {0, 0, 0, 24}, {0, 0, 0, 28},
		{0, 0, 0, 32}, {0, 0, 0, 36}, {0, 0, 0, 40}, {0, 0, 0, 44},
		{0, 0, 0, 48}, {0, 0, 0, 52}, {0, 0, 0, 56}, {0, 0, 0, 60},
		{0, 4, 0, 4}, {0, 8, 0, 8}, {0, 12, 0, 12}, {0, 12, 0, 16}, {0, 24, 0, 28}, {0, 36, 0, 40}, {0, 48, 0, 52},
		{0, 4}, {0, 8}, {0, 32}, {0, 48}, {0, 52}, {0, 60}, {0, 0, 32}, {0, 0, 44}, {0, 0, 52},
	},
}
