//go:build js && wasm

// Command page is the workbench as it runs in the browser's main thread. It
// joins package ui to the host in ui/web/host.js and share.js, and does not link the compiler.
package main

import (
	"time"

	"github.com/hack-pad/safejs"

	"nirlab/ui"
	"nirlab/wasm/internal/bridge"
)

func main() {
	bridge.Serve("nirlabPage", func(args []safejs.Value) any {
		page := ui.Start(host{args[0]})
		return bridge.Func(func(event []safejs.Value) any {
			page.Handle(bridge.String(event[0]), bridge.String(event[1]), bridge.String(event[2]))
			return nil
		})
	})
}

// host is ui.Host over the JavaScript object with the same methods.
type host struct{ object safejs.Value }

func (h host) call(method string, args ...any) { bridge.Must(h.object.Call(method, args...)) }

func (h host) Render(html string)                   { h.call("render", html) }
func (h host) SetText(editor, text string)          { h.call("setText", editor, text) }
func (h host) Annotate(editor, diagnostics string)  { h.call("annotate", editor, diagnostics) }
func (h host) GoTo(editor string, line, column int) { h.call("goTo", editor, line, column) }
func (h host) Show(viewer, rows string)             { h.call("show", viewer, rows) }
func (h host) DescribeOps(ops string)               { h.call("describeOps", ops) }
func (h host) Copy(text string)                     { h.call("copy", text) }
func (h host) Ask(request string)                   { h.call("ask", request) }
func (h host) StopEngine()                          { h.call("stopEngine") }
func (h host) Locate()                              { h.call("locate") }
func (h host) Publish(snapshot string)              { h.call("publish", snapshot) }
func (h host) Download(name, content string)        { h.call("download", name, content) }
func (h host) LeaveLink()                           { h.call("leaveLink") }

func (h host) Surroundings() string { return bridge.String(bridge.Must(h.object.Call("surroundings"))) }

func (h host) After(delay time.Duration, action, target string) {
	h.call("after", delay.Milliseconds(), action, target)
}

func (h host) Stored() (string, error) {
	entries, err := h.object.Call("stored")
	if err != nil {
		return "", err
	}
	return entries.String()
}

func (h host) Store(key, value string) error {
	_, err := h.object.Call("store", key, value)
	return err
}
