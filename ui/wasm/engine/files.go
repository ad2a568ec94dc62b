//go:build js && wasm

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"github.com/hack-pad/safejs"

	"nirlab/internal/bridge"
)

// files is engine.Files and engine.Shelf over a PickedFiles of ui/web/globals.d.ts.
type files struct{ object safejs.Value }

func (f files) Names() (names []string) {
	list := bridge.String(bridge.Must(f.object.Call("names")))
	_ = json.Unmarshal([]byte(list), &names) // written by the worker's script
	return names
}

func (f files) Kept() string { return bridge.String(bridge.Must(f.object.Call("kept"))) }

func (f files) Keep(text string) { bridge.Must(f.object.Call("keep", text)) }

func (f files) Read(name string) ([]byte, error) {
	content := bridge.Must(f.object.Call("read", name))
	if content.Type() == safejs.TypeString {
		return nil, errors.New(bridge.String(content))
	}
	data := make([]byte, bridge.Must(content.Length()))
	_, err := safejs.CopyBytesToGo(data, content)
	return data, err
}

func (f files) Stream(name string) io.Reader {
	const partBytes = 4 << 20 // each part is a round trip to the browser's process
	return bufio.NewReaderSize(&stream{files: f, name: name}, partBytes)
}

type stream struct {
	files
	name   string
	offset int
}

func (s *stream) Read(into []byte) (int, error) {
	part := bridge.Must(s.object.Call("readLog", s.name, s.offset, s.offset+len(into)))
	if part.Type() == safejs.TypeString {
		return 0, errors.New(bridge.String(part))
	}
	n, err := safejs.CopyBytesToGo(into, part)
	s.offset += n
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}
