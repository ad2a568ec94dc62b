//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"time"

	"github.com/hack-pad/safejs"

	"nirlab/internal/bridge"
	"nirlab/internal/limits"
)

// bindings are what the Worker offers for one request: a Call of host/globals.d.ts.
type bindings struct{ call safejs.Value }

// errNotYet ends a run of the handler early. The host fetches what was asked for, and runs it again.
var errNotYet = errors.New("it has not been fetched yet")

// ask calls a method that returns an Outcome.
func (b bindings) ask(method string, args ...any) (safejs.Value, error) {
	outcome := bridge.Must(b.call.Call(method, args...))
	switch {
	case outcome.IsUndefined():
		return outcome, errNotYet
	case outcome.IsNull():
		return outcome, fs.ErrNotExist
	case outcome.Type() == safejs.TypeString:
		return outcome, errors.New(bridge.String(outcome))
	}
	return outcome, nil
}

func (b bindings) askForBytes(method string, args ...any) ([]byte, error) {
	outcome, err := b.ask(method, args...)
	if err != nil {
		return nil, err
	}
	data := make([]byte, bridge.Must(outcome.Length()))
	_, err = safejs.CopyBytesToGo(data, outcome)
	return data, err
}

func (b bindings) Get(_ context.Context, id string) ([]byte, error) {
	return b.askForBytes("get", id, limits.SnapshotBytes)
}

func (b bindings) Put(_ context.Context, id string, data []byte) error {
	if _, err := b.ask("reserve", len(data)); err != nil {
		return err
	}
	_, err := b.call.Call("put", id, bridge.Bytes(data))
	return err
}

func (b bindings) page(context.Context) ([]byte, error) { return b.askForBytes("page") }

// wait lets a request through if the limiter fails, since the limit guards a cost and no secret.
func (b bindings) wait(*http.Request) time.Duration {
	seconds, err := b.ask("wait")
	if err != nil {
		b.log(err)
		return 0
	}
	return time.Duration(bridge.Must(seconds.Int())) * time.Second
}

func (b bindings) log(err error) { bridge.Must(b.call.Call("log", err.Error())) }

// body fetches a request's body only if the handler reads it, and one byte more than it may have.
type body struct {
	host    bindings
	content *bytes.Reader
}

func (b *body) Read(into []byte) (int, error) {
	if b.content == nil {
		content, err := b.host.askForBytes("read", limits.SnapshotSent+1)
		if err != nil {
			return 0, err
		}
		b.content = bytes.NewReader(content)
	}
	return b.content.Read(into)
}
