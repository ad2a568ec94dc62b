//go:build js && wasm

// Command edge is the snapshot endpoint as it runs in a Cloudflare Worker. It
// offers host/worker.js one function, which runs the handler without ever
// waiting: see host/exchange.js.
package main

import (
	"encoding/json"
	"net/http"

	"github.com/hack-pad/safejs"

	"nirlab/internal/bridge"
	"nirlab/lab/endpoint"
)

func main() {
	bridge.Serve("nirlabEdge", func(args []safejs.Value) any {
		serve(bindings{args[0]})
		return nil
	})
}

// head is a request without its body.
type head struct {
	Method, URL, BaseURL string
	Headers              [][2]string
}

func serve(host bindings) {
	var h head
	if err := json.Unmarshal([]byte(bridge.String(bridge.Must(host.call.Get("head")))), &h); err != nil {
		panic(err)
	}
	response := &recorder{header: http.Header{}, status: http.StatusOK}
	if request, err := http.NewRequest(h.Method, h.URL, &body{host: host}); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
	} else {
		for _, header := range h.Headers {
			request.Header.Add(header[0], header[1])
		}
		config := endpoint.Config{Store: host, BaseURL: h.BaseURL, Page: host.page, Wait: host.wait, Log: host.log}
		endpoint.New(config).ServeHTTP(response, request)
	}
	headers := string(bridge.Must(json.Marshal(response.header)))
	bridge.Must(host.call.Call("respond", response.status, headers, bridge.Bytes(response.body)))
}

// recorder collects a response, which the Worker returns whole.
type recorder struct {
	header http.Header
	status int
	body   []byte
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(data []byte) (int, error) {
	r.body = append(r.body, data...)
	return len(data), nil
}
