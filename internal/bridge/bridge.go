//go:build js && wasm

// Package bridge passes values between Go and nirlab's own scripts. Both ends
// are built together, so a value of the wrong type is a bug, and panics.
package bridge

import "github.com/hack-pad/safejs"

// Must returns the result of a call that cannot fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// String returns the content of a JavaScript string or Uint8Array.
func String(value safejs.Value) string {
	if value.Type() == safejs.TypeString {
		return Must(value.String())
	}
	content := make([]byte, Must(value.Length()))
	Must(safejs.CopyBytesToGo(content, value))
	return string(content)
}

// Func makes a Go function callable from JavaScript.
func Func(f func(args []safejs.Value) any) safejs.Value {
	return Must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any { return f(args) })).Value()
}

// Serve makes a function global, and keeps the program alive for its callers.
func Serve(name string, f func(args []safejs.Value) any) {
	if err := safejs.Global().Set(name, Func(f)); err != nil {
		panic(err)
	}
	select {}
}

// Bytes returns a copy as a Uint8Array.
func Bytes(content []byte) safejs.Value {
	array := Must(Must(safejs.Global().Get("Uint8Array")).New(len(content)))
	Must(safejs.CopyBytesToJS(array, content))
	return array
}
