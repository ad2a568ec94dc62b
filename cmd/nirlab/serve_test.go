package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSiteHandler(t *testing.T) {
	handler, err := siteHandler(fstest.MapFS{
		"index.html":            {Data: []byte("<!doctype html>")},
		"assets/engine.wasm":    {Data: []byte("\x00asm")},
		"assets/engine.wasm.br": {Data: []byte("packed")},
	})
	if err != nil {
		t.Fatal(err)
	}
	send := func(method, path, header, value string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		request.Header.Set(header, value)
		handler.ServeHTTP(response, request)
		return response
	}
	const forEver = "public, max-age=31536000, immutable"
	for _, test := range []struct{ path, accepted, encoding, start, caching string }{
		{"/assets/engine.wasm", "gzip, br;q=0.5", "br", "packed", forEver},
		{"/assets/engine.wasm", "gzip, br;q=0", "gzip", "\x1f\x8b", forEver},
		{"/assets/engine.wasm", "", "", "\x00asm", forEver},
		{"/", "br, gzip", "gzip", "\x1f\x8b", "no-cache"},
	} {
		response := send(http.MethodGet, test.path, "Accept-Encoding", test.accepted)
		got := response.Header()
		hasHeaders := got.Get("Content-Encoding") == test.encoding && got.Get("Cache-Control") == test.caching
		if !hasHeaders || !strings.HasPrefix(response.Body.String(), test.start) {
			t.Errorf("%+v: got %v", test, got)
		}
	}
	moduleTag := send(http.MethodGet, "/assets/engine.wasm", "Accept-Encoding", "").Header().Get("ETag")
	for _, test := range []struct {
		method, path, tag string
		status            int
		contentType       string
	}{
		{http.MethodGet, "/", "", http.StatusOK, "text/html"},
		{http.MethodGet, "/assets/engine.wasm", "", http.StatusOK, "application/wasm"},
		{http.MethodGet, "/assets/engine.wasm", moduleTag, http.StatusNotModified, ""},
		{http.MethodGet, "/", moduleTag, http.StatusOK, "text/html"},
		{http.MethodGet, "/page.wasm", "", http.StatusNotFound, "text/plain"},
		{http.MethodPost, "/", "", http.StatusMethodNotAllowed, "text/plain"},
	} {
		response := send(test.method, test.path, "If-None-Match", test.tag)
		got := response.Header().Get("Content-Type")
		if response.Code != test.status || !strings.HasPrefix(got, test.contentType) {
			t.Errorf("%+v: got %d, %s", test, response.Code, got)
		}
	}
}

func TestServeWithoutTheSiteSaysHowToBuildIt(t *testing.T) {
	if _, err := siteHandler(fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "go run ./build serve") {
		t.Errorf("got %v", err)
	}
}

func TestServerDropsAClientThatStopsReading(t *testing.T) {
	failed := make(chan error)
	endless := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var err error
		for err == nil {
			_, err = w.Write(make([]byte, 64<<10))
		}
		failed <- err
	})
	server := httptest.NewUnstartedServer(nil)
	server.Config = newServer(endless)
	server.Config.WriteTimeout /= 1000
	if server.Config.WriteTimeout == 0 {
		t.Fatal("the server has no write timeout")
	}
	server.Start()
	defer server.Close()
	if response, err := server.Client().Get(server.URL); err == nil { // on a busy machine even the head may be late
		defer func() { _ = response.Body.Close() }()
	}
	if err := <-failed; !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
