//go:build js && wasm

// Command page is the workbench as it runs in the browser's main thread. It
// joins package page to the host in ui/web/host.js and share.js, and does not link the compiler.
package main

import (
	"github.com/hack-pad/safejs"

	"nirlab/internal/bridge"
	"nirlab/ui/internal/page"
)

func main() {
	bridge.Serve("nirlabPage", func(args []safejs.Value) any {
		host := args[0]
		handle := page.Start(func(method string, args ...any) (string, error) {
			result, err := host.Call(method, args...)
			if err != nil || result.Type() != safejs.TypeString {
				return "", err
			}
			return result.String()
		})
		return bridge.Func(func(event []safejs.Value) any {
			handle(bridge.String(event[0]), bridge.String(event[1]), bridge.String(event[2]))
			return nil
		})
	})
}
