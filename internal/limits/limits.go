// Package limits holds the bounds on input that keep time and memory in step
// with its size. Whoever enforces one names it in the message.
package limits

// The limits.
const (
	SourceBytes   = 4 << 20   // one source file
	Tokens        = 2_000_000 // one source file, after macro expansion
	Nesting       = 200       // blocks, brackets, macros, calls, rule patterns
	Instructions  = 500_000   // one stage's IR, after inlining and unrolling
	CorpusFiles   = 50_000    // a folder or an archive
	CorpusBytes   = 512 << 20 // an archive, unpacked
	SnapshotSent  = 1 << 20   // a snapshot, in a request
	SnapshotBytes = 8 << 20   // a snapshot, unpacked
)
