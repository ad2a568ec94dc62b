//go:build js && wasm

package main

import (
	"encoding/json"
	"errors"

	"github.com/hack-pad/safejs"

	"nirlab/wasm/internal/bridge"
)

// files is engine.Files over a PickedFiles of ui/web/globals.d.ts.
type files struct{ object safejs.Value }

func (f files) Names() (names []string) {
	_ = json.Unmarshal([]byte(bridge.String(bridge.Must(f.object.Call("names")))), &names) // written by the worker's script
	return names
}

func (f files) Read(name string) ([]byte, error) {
	content := bridge.Must(f.object.Call("read", name))
	if content.Type() == safejs.TypeString {
		return nil, errors.New(bridge.String(content))
	}
	data := make([]byte, bridge.Must(content.Length()))
	_, err := safejs.CopyBytesToGo(data, content)
	return data, err
}
