package compact

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// The hardware's compaction tables, less the rows that no program of ours can
// meet (dependency controls, vec4 regions, systolic arrays). [Mesa]

// control is an instruction's channels and controls.
type control uint32

const (
	noMask control = 1 << iota
	saturate
	align16
	accWrite
	predicated
	inverted
	grouped // the predicate combines several flag bits
	f01     // the flag subregister
	f10
	f20
	simd1 // the execution size and the first channel are multiples of these
	from1 = simd1 << 6
	cond1 = from1 << 5

	f11                 = f01 | f10
	simd2, simd4, simd8 = 2 * simd1, 4 * simd1, 8 * simd1
	simd16, simd32      = 16 * simd1, 32 * simd1
	from8, from16       = 8 * from1, 16 * from1
	from24              = 24 * from1
	eq, ne              = control(eu.CondZ) * cond1, control(eu.CondNZ) * cond1
	gt, ge, lt          = control(eu.CondG) * cond1, control(eu.CondGE) * cond1, control(eu.CondL) * cond1
)

// kind is an operand's file and type.
type kind uint8

const (
	none kind = 0
	grf  kind = 1 << 4
	arf  kind = 2 << 4
	mrf  kind = 3 << 4
	imm  kind = 4 << 4
	// strided marks a destination with a stride other than 1; the tables have only 2.
	strided kind = 1 << 7

	ud, d, f  = kind(eu.UD), kind(eu.D), kind(eu.F)
	uw, w, ub = kind(eu.UW), kind(eu.W), kind(eu.UB)
	uv, vf    = kind(eu.UV), kind(eu.VF)
)

// kinds is the destination and two sources.
type kinds [3]kind

// offsets is the byte at which the destination and each source start in their registers.
type offsets [4]uint8

// region is a source's modifiers, vertical stride, width and stride.
type region struct {
	modifiers              uint8
	vstride, width, stride uint8
}

const (
	plain uint8 = iota
	neg
	abs
	negAbs
)

type tables struct {
	controls []control
	kinds    []kinds
	offsets  []offsets
	// scalarOffsets, if there are any, are those of a scalar source 1, which then has no part in offsets.
	scalarOffsets []uint8
	regions       [2][]region
	// The three-source form of Align1. Shapes have a word per source: v for a
	// vector or s for a scalar, after - if it is negated or | if it is absolute.
	threeControls []control
	threeShapes   []string
	threeOffsets  []offsets

	// How an instruction is spelled before it is looked up.
	flagInControl       bool // the flag subregister is part of the control
	conditionInControl  bool // so are the conditional modifier and AccWrEnable
	typedImmediates     bool // an immediate keeps the 12 bits that matter to its type, and not the low 13
	unitContiguous      bool // a contiguous region is written <1,1,0>
	wholeMath           bool // math has no compact form
	nullCompareSwitches bool // a CMP to the null register asks for a thread switch
	threeSourceAlign16  bool // three-source instructions have a compact form in Align16
}

var tableSets = [...]*tables{
	platform.SandyBridgeTables: &sandyBridge,
	platform.IvyBridgeTables:   &ivyBridge,
	platform.BroadwellTables:   &broadwell,
	platform.TigerLakeTables:   &tigerLake,
	platform.DG2Tables:         &dg2,
	platform.LunarLakeTables:   &lunarLake,
}

var sandyBridge = tables{
	controls: []control{
		simd1, simd2, simd4, simd8, simd16, simd32, simd8 | from8,
		simd1 | noMask, simd8 | noMask, simd8 | saturate, simd16 | saturate, simd32 | saturate,
		simd1 | predicated, simd8 | predicated, simd16 | predicated, simd1 | predicated | noMask,
		simd1 | predicated | inverted, simd8 | predicated | inverted, simd16 | predicated | inverted,
		simd1 | predicated | inverted | noMask,
		simd4 | align16, simd8 | align16, simd8 | align16 | noMask,
	},
	kinds: []kinds{
		{grf | f, grf | f, grf | f}, {arf | f, grf | f, grf | f},
		{mrf | f, grf | f, grf | f}, {grf | f, arf | f, grf | f},
		{mrf | f, grf | f}, {grf | ud, grf | ud}, {mrf | ud, grf | ud}, {arf | ud, grf | ud},
		{grf | ud, imm | ud}, {arf | ud, imm | ud}, {arf | ud, grf | ud, imm | ud},
		{grf | d, grf | d, imm | ud}, {grf | d, grf | d, grf | w}, {grf | d, grf | w},
		{grf | d, grf | w, grf | w}, {grf | d, grf | w, imm | w},
		{grf | w, grf | w}, {grf | w, grf | w, imm | w}, {grf | uw, grf | ub},
		{grf | uw, grf | uw, grf | uw}, {grf | uw, grf | uw, imm | uw},
	},
	offsets: []offsets{
		{}, {4}, {8}, {16}, {0, 4}, {0, 12}, {0, 16}, {0, 20}, {20, 20}, {20, 2}, {22, 2},
		{0, 0, 2}, {0, 0, 4}, {0, 0, 6}, {0, 0, 8}, {0, 0, 10}, {0, 0, 12},
		{0, 0, 16}, {0, 0, 20}, {0, 0, 24}, {0, 0, 28},
	},
	regions: [2][]region{sandyBridgeRegions, sandyBridgeRegions},
}

var sandyBridgeRegions = []region{
	{plain, 0, 1, 0}, {neg, 0, 1, 0}, {plain, 8, 8, 1}, {neg, 8, 8, 1},
	{plain, 16, 16, 1}, {neg, 16, 16, 1}, {abs, 16, 16, 1},
	{plain, 2, 2, 1}, {plain, 4, 4, 1}, {plain, 16, 8, 2}, {plain, 32, 8, 4}, {plain, 32, 16, 2},
}

// ivyBridge serves until Ice Lake. Broadwell changes one row of the offsets.
var (
	ivyBridge = tables{
		controls: ivyBridgeControls,
		kinds:    ivyBridgeKinds,
		offsets:  ivyBridgeOffsets,
		regions:  [2][]region{ivyBridgeRegions, ivyBridgeRegions},

		flagInControl:       true,
		nullCompareSwitches: true,
	}
	broadwell = tables{
		controls: ivyBridgeControls,
		kinds:    ivyBridgeKinds,
		offsets:  append([]offsets{{0, 20}}, ivyBridgeOffsets...),
		regions:  ivyBridge.regions,

		flagInControl:      true,
		threeSourceAlign16: true,
	}

	ivyBridgeControls = []control{
		simd4, simd8, simd16, simd8 | from8, simd16 | f01,
		simd1 | noMask, simd4 | noMask, simd8 | noMask, simd16 | noMask,
		simd8 | saturate, simd16 | saturate, simd8 | from8 | saturate,
		simd8 | predicated, simd16 | predicated, simd16 | predicated | saturate, simd16 | predicated | f01,
		simd4 | align16, simd8 | align16, simd4 | align16 | noMask, simd8 | align16 | noMask,
	}
	ivyBridgeKinds = []kinds{
		{grf | f, grf | f}, {grf | f, grf | d}, {grf | f, grf | ud}, {grf | f, imm | vf},
		{grf | f, grf | f, grf | f}, {grf | f, grf | f, imm | f}, {grf | f, grf | f, imm | vf},
		{grf | f, grf | f, arf | f}, {grf | f, arf | f, grf | f},
		{arf | f, grf | f, grf | f}, {arf | f, grf | f, imm | f},
		{grf | d, grf | d}, {grf | d, grf | f}, {grf | d, grf | d, grf | d}, {grf | d, grf | d, imm | d},
		{arf | d, grf | d, grf | d}, {arf | d, grf | d, imm | d}, {arf | d, arf | d, imm | d},
		{grf | ud, grf | ud}, {grf | ud, grf | f}, {grf | ud, imm | ud}, {grf | ud, arf | ud}, {arf | ud, grf | ud},
		{grf | ud, grf | ud, grf | ud}, {grf | ud, grf | ud, imm | ud},
		{arf | ud, grf | ud, grf | ud}, {arf | ud, grf | ud, imm | ud},
		{grf | uw, arf | uw, grf | uw}, {arf | uw, grf | uw, grf | uw},
		{arf | uw, grf | uw, imm | uw}, {arf | w, grf | w, imm | w},
	}
	ivyBridgeOffsets = []offsets{
		{}, {8}, {16}, {0, 4}, {0, 8}, {0, 12}, {0, 16}, {16, 16}, {4, 4, 4},
		{8, 4, 4}, {0, 12, 4}, {0, 12, 8}, {28, 0, 28},
		{0, 0, 4}, {0, 0, 8}, {0, 0, 12}, {0, 0, 16}, {0, 0, 20}, {0, 0, 24}, {0, 0, 28},
	}
	ivyBridgeRegions = []region{
		{plain, 0, 1, 0}, {neg, 0, 1, 0}, {plain, 8, 8, 1}, {neg, 8, 8, 1}, {abs, 8, 8, 1}, {plain, 16, 16, 1},
		{plain, 0, 2, 1}, {plain, 0, 4, 1}, {plain, 4, 1, 0}, {neg, 4, 1, 0},
		{plain, 4, 4, 0}, {neg, 4, 4, 0}, {plain, 4, 4, 1}, {plain, 4, 2, 0},
	}
)

var xeControls = []control{
	simd1, simd8, simd16, simd8 | from8, simd8 | from16, simd8 | from24, simd16 | from16,
	simd1 | noMask, simd2 | noMask, simd8 | noMask, simd16 | noMask, simd16 | from16 | noMask,
	simd8 | saturate, simd16 | saturate, simd8 | accWrite,
	simd8 | eq, simd8 | ge, simd8 | lt, simd16 | eq, simd16 | ne, simd16 | gt,
	simd16 | ge, simd16 | lt, simd16 | lt | f10,
	simd1 | noMask | eq, simd16 | noMask | eq, simd16 | noMask | ge, simd16 | noMask | lt,
	simd16 | predicated, simd16 | predicated | f01, simd16 | predicated | f10, simd16 | predicated | f11,
}

var xeKinds = []kinds{
	{grf | f, grf | f}, {grf | f, imm | f}, {grf | f, arf | f}, {grf | f | strided, grf | f},
	{grf | f, grf | d}, {grf | f, grf | ud}, {grf | f, grf | uw}, {grf | f, grf | ub},
	{grf | f, grf | f, grf | f}, {grf | f, grf | f, imm | f}, {grf | f, arf | f, grf | f}, {grf | f, arf | f, imm | f},
	{arf | f, grf | f, grf | f}, {arf | f, grf | f, imm | f}, {arf | f, arf | f, grf | f}, {arf | f, arf | f, imm | f},
	{grf | d, grf | f}, {grf | d, grf | d, grf | d}, {grf | d, grf | d, imm | d}, {grf | d, grf | d, imm | w},
	{grf | d, grf | ud, imm | w}, {arf | d, grf | d, imm | w}, {arf | d, grf | d, grf | uw},
	{grf | ud, arf | ud}, {grf | ud, grf | ud, grf | ud},
	{grf | ud, grf | ud, imm | ud}, {grf | ud | strided, grf | ud, grf | ud},
	{grf | uw, arf | uw}, {arf | uw, arf | uw}, {grf | uw, grf | uw, imm | uw}, {grf | w, grf | uw, imm | uv},
}

var xeOffsets = []offsets{
	{}, {2}, {4}, {8}, {12}, {16}, {20}, {24}, {28}, {2, 2}, {4, 4}, {12, 12}, {28, 2}, {0, 24, 24},
	{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 8}, {0, 10}, {0, 12}, {0, 16}, {0, 20}, {0, 24}, {0, 28},
	{0, 0, 4}, {0, 0, 8}, {0, 0, 12}, {0, 0, 16}, {0, 0, 20}, {0, 0, 24}, {0, 0, 28},
}

var tigerLake = tables{
	flagInControl:      true,
	conditionInControl: true,
	typedImmediates:    true,

	controls: xeControls,
	kinds:    xeKinds,
	offsets:  xeOffsets,
	regions: [2][]region{{
		{plain, 0, 1, 0}, {neg, 0, 1, 0}, {abs, 0, 1, 0}, {plain, 8, 8, 1},
		{neg, 8, 8, 1}, {abs, 8, 8, 1}, {negAbs, 8, 8, 1},
		{plain, 1, 1, 0}, {plain, 2, 1, 0}, {plain, 4, 1, 0}, {plain, 2, 2, 1}, {neg, 2, 2, 1},
		{plain, 2, 4, 0}, {plain, 4, 4, 0}, {plain, 4, 4, 1},
	}, {
		{plain, 0, 1, 0}, {neg, 0, 1, 0}, {abs, 0, 1, 0}, {negAbs, 0, 1, 0},
		{plain, 8, 8, 1}, {neg, 8, 8, 1}, {abs, 8, 8, 1}, {negAbs, 8, 8, 1},
		{plain, 2, 1, 0}, {plain, 4, 1, 0}, {plain, 2, 2, 1}, {neg, 2, 2, 1},
		{plain, 4, 4, 0}, {neg, 4, 4, 0}, {plain, 4, 4, 1}, {neg, 4, 4, 1},
	}},
	threeControls: append([]control{
		simd16 | from16 | saturate, simd16 | noMask | saturate, simd16 | from16 | noMask, simd4 | noMask,
		simd8 | from16, simd8 | from24,
	}, dg2.threeControls...),
	threeShapes: []string{
		"v v v", "-v v v", "v -v v", "v v -v", "-v v -v", "-v -v v",
		"v v s", "-v v s", "v -v s", "v v -s", "v s v", "v -s v", "v s -v", "v s s", "v s -s",
		"s v v", "-s v v", "s -v v", "s v -v", "s v s", "-s v s", "s -v s", "s v -s", "s s v", "s s s",
	},
	threeOffsets: dg2.threeOffsets,
}

var dg2 = tables{
	flagInControl:      true,
	conditionInControl: true,
	typedImmediates:    true,
	unitContiguous:     true,

	controls: xeControls,
	kinds:    xeKinds,
	offsets:  xeOffsets,
	regions: [2][]region{{
		{plain, 0, 1, 0}, {neg, 0, 1, 0}, {abs, 0, 1, 0}, {plain, 1, 1, 0},
		{neg, 1, 1, 0}, {abs, 1, 1, 0}, {negAbs, 1, 1, 0},
		{plain, 2, 1, 0}, {neg, 2, 1, 0}, {plain, 4, 1, 0}, {plain, 1, 4, 0}, {plain, 2, 4, 0}, {plain, 4, 4, 0},
		{plain, 8, 8, 0}, {plain, 8, 4, 2},
	}, {
		{plain, 0, 1, 0}, {neg, 0, 1, 0}, {abs, 0, 1, 0}, {negAbs, 0, 1, 0},
		{plain, 1, 1, 0}, {neg, 1, 1, 0}, {abs, 1, 1, 0}, {negAbs, 1, 1, 0},
		{plain, 2, 1, 0}, {neg, 2, 1, 0}, {plain, 4, 1, 0}, {plain, 4, 4, 0},
		{neg, 4, 4, 0}, {plain, 8, 8, 0}, {neg, 0, 2, 1},
	}},
	threeControls: []control{
		simd8, simd8 | from8, simd16,
		simd16 | from16, simd8 | saturate, simd16 | saturate,
		simd1 | noMask, simd8 | noMask, simd16 | noMask, simd8 | from8 | noMask,
		simd8 | from16 | noMask, simd8 | from24 | noMask,
	},
	// The other rows need <1,1,0>, which Mesa does not write in a three-source instruction.
	threeShapes: []string{
		"s s v", "s s s", "s s -s", "s s |s", "s -s s", "s -s -s", "s -s |s", "s |s s", "s |s -s", "s |s |s",
	},
	threeOffsets: []offsets{
		{}, {0, 4}, {0, 8}, {0, 12}, {0, 16}, {0, 20}, {0, 24}, {0, 28},
		{0, 0, 4}, {0, 0, 8}, {0, 0, 12}, {0, 0, 16}, {0, 0, 20}, {0, 0, 24}, {0, 0, 28},
		{0, 0, 0, 4}, {0, 0, 0, 8}, {0, 0, 0, 12}, {0, 0, 0, 16}, {0, 0, 0, 20}, {0, 0, 0, 24}, {0, 0, 0, 28},
		{0, 4, 0, 8}, {0, 4, 0, 12}, {0, 8, 0, 4}, {0, 12, 0, 4}, {0, 12, 0, 8},
		{0, 20, 0, 16}, {0, 24, 0, 16}, {0, 28, 0, 16}, {0, 28, 0, 20}, {0, 28, 0, 24},
	},
}
