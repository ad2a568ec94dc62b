package main

import (
	"os"
	"runtime/debug"
)

// limitMemory has the collector work harder, rather than let a large heap double. It
// leaves ordinary shaders room at any number of jobs, and a user's GOMEMLIMIT stands.
func limitMemory(jobs int) {
	const least, perJob = 768 << 20, 64 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(least, perJob*int64(jobs)))
	}
}
