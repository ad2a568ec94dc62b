package passes

import (
	"slices"

	"nirlab/internal/pipeline"
)

// What the passes need of the IR, and what they give. docs/pipelines.md lists them for users.
const (
	initialized  pipeline.Fact = "variables without initial values"
	oneExit      pipeline.Fact = "functions without a return"
	inlined      pipeline.Fact = "a single function"
	blended      pipeline.Fact = "advanced blending written out"
	wholeVectors pipeline.Fact = "variables that are not indexed inside a vector"
	outputsAtEnd pipeline.Fact = "outputs that are stored once, at the end"
	directInputs pipeline.Fact = "inputs without a dynamic index, unless the hardware takes it"
	slots        pipeline.Fact = "inputs and outputs in numbered slots"
	compacted    pipeline.Fact = "varyings that are packed"

	inSSA        pipeline.Fact = "private variables in SSA form"
	directArrays pipeline.Fact = "small private arrays without a dynamic index"
	inScratch    pipeline.Fact = "private arrays in scratch memory"
	sharedPlaced pipeline.Fact = "shared variables at byte offsets"
	packed       pipeline.Fact = "uniforms with their locations"
	offsets      pipeline.Fact = "uniforms and buffers at byte offsets"
	units        pipeline.Fact = "samplers and images as unit numbers"
	typedImages  pipeline.Fact = "images in formats that the hardware can read"
	plainLookups pipeline.Fact = "lookups that the sampler can do"
	uniformUnits pipeline.Fact = "a loop around each access with a non-uniform descriptor"

	counted       pipeline.Fact = "geometry vertices that are counted"
	patchSize     pipeline.Fact = "the size of a patch as the driver passes it"
	patchOffsets  pipeline.Fact = "a patch's vertices at offsets"
	payloadWords  pipeline.Fact = "the task payload in words"
	countsGuarded pipeline.Fact = "mesh counts that one invocation writes"

	windowFlipped pipeline.Fact = "window coordinates as the hardware has them"
	systemValues  pipeline.Fact = "built-in inputs as the hardware has them"
	invocations   pipeline.Fact = "local invocation ids worked out from the thread"
	clamped       pipeline.Fact = "clamped colours"
	interpolated  pipeline.Fact = "interpolation as the hardware does it"

	scalarALU  pipeline.Fact = "scalar arithmetic"
	scalarPhis pipeline.Fact = "scalar phis"
	nativeLerp pipeline.Fact = "flrp only where the hardware has it"
	nativeALU  pipeline.Fact = "only the ALU ops that the hardware has"
	nativeDiv  pipeline.Fact = "integer division only where the hardware has it"
	nativeSize pipeline.Fact = "ops of 8 and 16 bits only where the hardware has them"
	shortMoves pipeline.Fact = "conversions that one move can do"
	plainLanes pipeline.Fact = "only the subgroup ops that the hardware has"
	widened    pipeline.Fact = "loops that are partly unrolled"
)

// lower_alu undoes these two, so a pass that undoes nativeALU need not name them.
const (
	nativeDoubles pipeline.Fact = "only the ops on doubles that the hardware has"
	nativeInt64   pipeline.Fact = "only the ops on 64-bit integers that the hardware has"
)

// arithmetic is what a pass undoes if it may make any ALU op, on vectors too.
var arithmetic = pipeline.Facts{scalarALU, nativeLerp, nativeALU, nativeDiv, nativeSize, shortMoves}

// backEndForm is what every back end takes.
var backEndForm = slices.Concat(
	pipeline.Facts{
		inlined, slots, sharedPlaced, offsets, units, inScratch, plainLookups, typedImages,
		windowFlipped, systemValues, invocations, clamped, interpolated, scalarPhis, plainLanes,
		counted, patchSize, patchOffsets, payloadWords, countsGuarded,
	},
	arithmetic,
	pipeline.Facts{nativeDoubles, nativeInt64, uniformUnits},
)
