//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
)

// The collector is slow here, so it runs seldom, until the heap nears what a worker
// should take. A heap that is larger still grows by a little between collections.
//
// GOMEMLIMIT cannot do this. Near its limit Go stops making allocations help the
// collector, and leaves the rest to another thread. There is none here, so the
// collection never ends, and the heap keeps all that a request ever allocates.
// For the same reason worker.js has each collection run to its end at once.
const (
	usualHeapBytes = 176 << 20
	// Percent of the live heap.
	leastGrowth = 20
	mostGrowth  = 400
)

// paceCollector sets when the next collection starts, and does so again after each.
func paceCollector() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	live := max(int(stats.HeapAlloc), 1)
	debug.SetGCPercent(min(max(100*(usualHeapBytes-live)/live, leastGrowth), mostGrowth))
	// Nothing points to this object, so the next collection frees it.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
