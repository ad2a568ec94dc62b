// Package endpoint stores snapshots and serves them under short links. It never
// compiles. The same handler runs natively and as a Cloudflare Worker.
package endpoint

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"nirlab/internal/limits"
	"nirlab/internal/textfile"
	"nirlab/lab/snapshot"
)

// Store keeps snapshots by id.
type Store interface {
	// Put returns once the data is safe. Putting an id again is no error, since it means the same data.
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
	e := &endpoint{config}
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

type endpoint struct{ Config }

// refusal is an error that is the client's doing.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// answer is the body of a successful response.
type answer struct {
	contentType string
	body        []byte
	immutable   bool
}

const jsonType = "application/json"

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
			if e.Log != nil {
				e.Log(err)
			}
			http.Error(w, "the server's storage failed; a full link works without it", http.StatusInternalServerError)
			return
		}
		if result.immutable {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		header.Set("Content-Type", result.contentType)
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

func (e *endpoint) post(header http.Header, r *http.Request) (answer, error) {
	if e.Wait != nil {
		if wait := e.Wait(r); wait > 0 {
			seconds := int(math.Ceil(wait.Seconds()))
			header.Set("Retry-After", strconv.Itoa(seconds))
			return answer{}, refuse(http.StatusTooManyRequests, "too many snapshots; try again in %d s, or use a full link", seconds)
		}
	}
	s, err := readSnapshot(r)
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return answer{}, refuse(http.StatusRequestEntityTooLarge, "the snapshot is larger than the limit of %d MiB, as sent", limits.SnapshotSent>>20)
	} else if errors.Is(err, snapshot.ErrTooLarge) {
		return answer{}, refusal{http.StatusRequestEntityTooLarge, err}
	} else if err != nil {
		return answer{}, refusal{http.StatusBadRequest, err}
	}
	data := s.JSON()
	if len(data) > limits.SnapshotBytes { // escapes can make the canonical form longer
		return answer{}, refusal{http.StatusRequestEntityTooLarge, snapshot.ErrTooLarge}
	}
	id := ID(data)
	if err := e.Store.Put(r.Context(), id, data); err != nil {
		return answer{}, err
	}
	return jsonAnswer(map[string]string{"id": id, "url": e.base(r) + "s/" + id})
}

func readSnapshot(r *http.Request) (*snapshot.Snapshot, error) {
	var body io.Reader = http.MaxBytesReader(nil, r.Body, limits.SnapshotSent)
	if r.Header.Get("Content-Encoding") == "gzip" {
		unpacked, err := gzip.NewReader(body)
		if err != nil {
			return nil, err
		}
		body = io.LimitReader(unpacked, limits.SnapshotBytes+1)
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return snapshot.Parse([]byte(text))
}

func (e *endpoint) get(_ http.Header, r *http.Request) (answer, error) {
	data, err := e.fetch(r.Context(), r.PathValue("id"))
	return answer{jsonType, data, true}, err
}

func (e *endpoint) fetch(ctx context.Context, id string) ([]byte, error) {
	if isID(id) {
		if data, err := e.Store.Get(ctx, id); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, refuse(http.StatusNotFound, "there is no such snapshot here: the link may be cut off, or the snapshot removed")
}

func (e *endpoint) open(ctx context.Context, id string) (*snapshot.Snapshot, error) {
	data, err := e.fetch(ctx, id)
	if err != nil {
		return nil, err
	}
	return snapshot.Parse(data)
}
