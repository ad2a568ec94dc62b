//go:build js && wasm

package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"time"

	"github.com/hack-pad/safejs"

	"nirlab/wasm/internal/bridge"
)

// bindings are what the Worker offers for one request: a Call of host/globals.d.ts.
type bindings struct{ call safejs.Value }

// await calls a method that returns a promise, and waits for it.
func (b bindings) await(method string, args ...any) (result safejs.Value, err error) {
	done := make(chan struct{})
	settle := bridge.Must(safejs.FuncOf(func(_ safejs.Value, outcome []safejs.Value) any {
		if result = outcome[0]; len(outcome) > 1 {
			err = errors.New(bridge.String(outcome[1]))
		}
		close(done)
		return nil
	}))
	defer settle.Release()
	bridge.Must(b.call.Call("settle", bridge.Must(b.call.Call(method, args...)), settle))
	<-done
	return result, err
}

// fetch is await for bytes. A null result gives the error absent.
func (b bindings) fetch(absent error, method string, args ...any) ([]byte, error) {
	result, err := b.await(method, args...)
	switch {
	case err != nil:
		return nil, err
	case result.IsNull():
		return nil, absent
	}
	return []byte(bridge.String(result)), nil
}

func (b bindings) Get(_ context.Context, id string) ([]byte, error) {
	return b.fetch(fs.ErrNotExist, "get", id)
}

func (b bindings) Put(_ context.Context, id string, data []byte) error {
	_, err := b.await("put", id, bridge.Bytes(data))
	return err
}

func (b bindings) page(context.Context) ([]byte, error) {
	return b.fetch(errors.New("the site has no index.html"), "page")
}

// wait lets a request through if the limiter fails, since the limit guards a cost and no secret.
func (b bindings) wait(*http.Request) time.Duration {
	seconds, err := b.await("wait")
	if err != nil {
		b.log(err)
		return 0
	}
	return time.Duration(bridge.Must(seconds.Int())) * time.Second
}

func (b bindings) log(err error) { bridge.Must(b.call.Call("log", err.Error())) }

// body reads a request's stream only as far as the handler asks, so that its limit holds.
type body struct {
	host  bindings
	chunk []byte
}

func (b *body) Read(into []byte) (n int, err error) {
	for len(b.chunk) == 0 && err == nil {
		b.chunk, err = b.host.fetch(io.EOF, "read")
	}
	n = copy(into, b.chunk)
	b.chunk = b.chunk[n:]
	return n, err
}
