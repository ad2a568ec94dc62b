// Package endpoint stores snapshots and serves them under short links. It never
// compiles. The same handler runs natively and as a Cloudflare Worker.
package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Store keeps snapshots by id.
type Store interface {
	// Put returns once the data is safe. Putting an id again is no error, since it means the same data.
	// It should replace what the id held, so that posting a snapshot again mends a damaged copy.
	Put(ctx context.Context, id string, data []byte) error
	// Get returns an error that is fs.ErrNotExist for an unknown id.
	Get(ctx context.Context, id string) ([]byte, error)
}

// Config is what the handler needs from its host.
type Config struct {
	Store Store
	// BaseURL is the site's public address. Without one, links use the request's own.
	BaseURL string
	// Page returns the site's index.html.
	Page func(context.Context) ([]byte, error)
	// Wait, if set, returns how long a client must wait before it posts, or 0.
	Wait func(*http.Request) time.Duration
	// Log, if set, hears of the host's failures, whose causes clients are not told.
	Log func(error)
	// Site, if set, serves the other paths.
	Site http.Handler
}

// New returns the handler.
func New(config Config) http.Handler {
	e := &endpoint{Config: config, working: make(chan struct{}, mostAtOnce)}
	routes := http.NewServeMux()
	routes.Handle("POST /api/snapshots", http.NewCrossOriginProtection().Handler(e.handle(e.post)))
	routes.Handle("GET /api/snapshots/{id}", e.handle(e.get))
	routes.Handle("GET /api/site", e.handle(e.describe))
	routes.Handle("GET /s/{name}", e.handle(e.shortLink))
	routes.Handle("GET /oembed", e.handle(e.oEmbed))
	if config.Site != nil {
		routes.Handle("GET /", config.Site)
	}
	return routes
}

// mostAtOnce bounds the snapshots that are being unpacked or read, each of which may take tens of megabytes.
const mostAtOnce = 4

type endpoint struct {
	Config
	working chan struct{} // has an element for each of those
}

// takeTurn waits until one more snapshot may be worked on. Nothing that waits for the client belongs in a turn.
func (e *endpoint) takeTurn() (end func()) {
	e.working <- struct{}{}
	return func() { <-e.working }
}

func (e *endpoint) log(err error) {
	if e.Log != nil {
		e.Log(err)
	}
}

// refusal is an error whose cause the client is told.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// answer is a response with a body of its own.
type answer struct {
	status      int // 0 for OK
	contentType string
	body        []byte
	immutable   bool
}

const (
	jsonType = "application/json"
	htmlType = "text/html; charset=utf-8"
)

func jsonAnswer(value any) (answer, error) {
	body, err := json.Marshal(value)
	return answer{contentType: jsonType, body: append(body, '\n')}, err
}

func (e *endpoint) handle(serve func(http.Header, *http.Request) (answer, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		header.Set("Cache-Control", "no-cache")
		if r.Method != http.MethodPost {
			header.Set("Access-Control-Allow-Origin", "*")
		}
		result, err := serve(header, r)
		if refused, ok := errors.AsType[refusal](err); ok {
			http.Error(w, refused.Error(), refused.status)
			return
		} else if err != nil {
			e.log(err)
			http.Error(w, "the server's storage failed; a full link works without it", http.StatusInternalServerError)
			return
		}
		if result.immutable {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		header.Set("Content-Type", result.contentType)
		header.Set("Content-Length", strconv.Itoa(len(result.body)))
		w.WriteHeader(cmp.Or(result.status, http.StatusOK))
		_, _ = w.Write(result.body) // a client that has gone cannot be told
	})
}

// base returns the site's address, with a slash at its end.
func (e *endpoint) base(r *http.Request) string {
	switch {
	case e.BaseURL != "":
		return strings.TrimSuffix(e.BaseURL, "/") + "/"
	case r.URL.Scheme == "https" || r.TLS != nil:
		return "https://" + r.Host + "/"
	}
	return "http://" + r.Host + "/"
}

// describe tells the page the address to put in links. Without one set, the page knows its own best.
func (e *endpoint) describe(_ http.Header, r *http.Request) (answer, error) {
	site := map[string]string{}
	if e.BaseURL != "" {
		site["url"] = e.base(r)
	}
	return jsonAnswer(site)
}
