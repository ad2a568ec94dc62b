//go:build js && wasm

// Command engine is the compiler as it runs in a Web Worker. It offers
// ui/web/worker.js one function, from a request to its reply, or from a task of the pool to its result.
package main

import (
	"github.com/hack-pad/safejs"

	"nirlab/internal/bridge"
	"nirlab/ui/internal/engine"
)

func main() {
	paceCollector()
	var e engine.Engine
	var worker *engine.Worker
	bridge.Serve("nirlabEngine", func(args []safejs.Value) any {
		request, picked := bridge.String(args[0]), args[1]
		if picked.IsUndefined() {
			return e.Answer(request)
		}
		if worker == nil {
			worker = engine.NewWorker(files{picked}, files{picked})
		}
		return worker.Do(request)
	})
}
