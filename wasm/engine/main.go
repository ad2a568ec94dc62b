//go:build js && wasm

// Command engine is the compiler as it runs in a Web Worker. It offers
// ui/web/worker.js one function, from a request to its reply.
package main

import (
	"github.com/hack-pad/safejs"

	"nirlab/ui/engine"
	"nirlab/wasm/internal/bridge"
)

func main() {
	var e engine.Engine
	bridge.Serve("nirlabEngine", func(args []safejs.Value) any {
		return e.Answer(bridge.String(args[0]))
	})
}
