package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSiteHandler(t *testing.T) {
	handler, err := siteHandler(fstest.MapFS{"index.html": {Data: []byte("<!doctype html>")}, "engine.wasm": {Data: []byte("\x00asm")}})
	if err != nil {
		t.Fatal(err)
	}
	send := func(method, path, tag string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		request.Header.Set("If-None-Match", tag)
		handler.ServeHTTP(response, request)
		return response
	}
	request, response := httptest.NewRequest(http.MethodGet, "/engine.wasm", nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "br, gzip")
	handler.ServeHTTP(response, request)
	if got := response.Header(); got.Get("Content-Encoding") != "gzip" || got.Get("Content-Type") != "application/wasm" || !strings.HasPrefix(response.Body.String(), "\x1f\x8b") {
		t.Errorf("not compressed: %v", got)
	}
	moduleTag := send(http.MethodGet, "/engine.wasm", "").Header().Get("ETag")
	for _, test := range []struct {
		method, path, tag string
		status            int
		contentType       string
	}{
		{http.MethodGet, "/", "", http.StatusOK, "text/html"},
		{http.MethodGet, "/engine.wasm", "", http.StatusOK, "application/wasm"},
		{http.MethodGet, "/engine.wasm", moduleTag, http.StatusNotModified, ""},
		{http.MethodGet, "/", moduleTag, http.StatusOK, "text/html"},
		{http.MethodGet, "/page.wasm", "", http.StatusNotFound, "text/plain"},
		{http.MethodPost, "/", "", http.StatusMethodNotAllowed, "text/plain"},
	} {
		response := send(test.method, test.path, test.tag)
		if got := response.Header().Get("Content-Type"); response.Code != test.status || !strings.HasPrefix(got, test.contentType) {
			t.Errorf("%+v: got %d, %s", test, response.Code, got)
		}
	}
}

func TestServeWithoutTheSiteSaysHowToBuildIt(t *testing.T) {
	if _, err := siteHandler(fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "go run ./build serve") {
		t.Errorf("got %v", err)
	}
}
