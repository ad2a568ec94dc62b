// Package limits holds the bounds on input that keep time and memory in step
// with its size. Whoever enforces one names it in the message.
package limits

// The limits.
const (
	SourceBytes   = 4 << 20   // one source file
	Tokens        = 2_000_000 // one source file, after macro expansion
	Nesting       = 200       // blocks, brackets, macros, calls, rule patterns
	Instructions  = 500_000   // one stage's IR, after inlining and unrolling
	Invocations   = 1024      // a workgroup
	CorpusFiles   = 50_000    // a folder or an archive
	CorpusBytes   = 512 << 20 // an archive, unpacked
	SnapshotBytes = 8 << 20   // a snapshot, unpacked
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
