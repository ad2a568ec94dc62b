// Package limits holds the bounds on input that keep time and memory in step
// with its size. Whoever enforces one names it in the message.
package limits

// The limits.
const (
	SourceBytes   = 4 << 20   // one source file
	DumpBytes     = 256 << 20 // a log with NIR dumps in it; each program there is one source
	Tokens        = 2_000_000 // one source file, after macro expansion
	Nesting       = 200       // blocks, brackets, macros, calls, rule patterns
	Instructions  = 500_000   // one stage's IR, after inlining and unrolling
	Invocations   = 1024      // a workgroup
	CorpusFiles   = 50_000    // a folder or an archive
	CorpusBytes   = 512 << 20 // an archive, unpacked
	SnapshotBytes = 8 << 20   // a snapshot, unpacked
)

// The limits on running a file of rules. Mesa 26.1's needs under a tenth of each.
const (
	PythonTokens = 1_000_000
	PythonSteps  = 10_000_000
	PythonBytes  = 256 << 20 // all that it ever makes
)

// The limits on what a stage grows into. The IR's count what was ever made, since that keeps its storage.
const (
	ValuesMade          = 4 * Instructions
	OperandsMade        = 8 * Instructions
	MachineInstructions = 300_000  // of one SIMD width, at any step of the back end
	PrivateBytes        = 32 << 20 // an invocation's arrays in scratch memory; also the tables of constants
	ListingBytes        = 32 << 20 // a stage's IR, printed
)

// The limits on a pipeline.
const (
	PipelineBytes   = 256 << 10
	PipelineItems   = 2000 // the passes and blocks of the IR, or of a back end, with definitions written out
	PipelineNesting = 16   // blocks
	PipelineLoops   = 4    // loops inside each other
	// Loops go round no more once a stage has had so many runs of passes, or so many instructions in all of them.
	PipelineSteps = 10_000
	PipelineWork  = 1 << 29
)

// The limits on running a program: in a test, a verification or a drawing.
const (
	RunBytes      = 128 << 20 // the values and private memory of a stage's invocations that run together
	ResourceBytes = 64 << 20  // a stage's uniforms and buffers, with their names and what tracks them
	ScriptBytes   = 256 << 20 // the buffers and textures that a [test] section makes
	SeededTexels  = 1 << 20   // the texels that a run touches in images that nothing was bound to
)

// The limits on a snapshot that is posted. They do not apply to one that is stored already.
const (
	SnapshotSent    = 1 << 20 // bytes in the request
	SnapshotValues  = 50_000  // JSON values
	SnapshotOutline = 1 << 20 // bytes of JSON, without its spaces and long texts
)

// The limits on what a stage declares, in GLSL and in SPIR-V.
const (
	VariableScalars = 1 << 20 // in a variable outside blocks
	BlockScalars    = 1 << 26 // in a block; any packing keeps these within the IR's offsets
	BlockBytes      = 1 << 30
	Members         = 4096    // in a struct or a block, with those of the structs in it
	Elements        = 1 << 21 // vectors in the arrays and structs that are built, copied or compared
	Overloads       = 256     // of one name
	Types           = 4096    // which keeps the search for an equal type short
)
