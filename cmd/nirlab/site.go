package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"
)

// asset is a file of the site.
type asset struct {
	content []byte
	digest  [sha256.Size]byte
	packed  func() []byte // compressed at the first request, so that the server starts at once
}

func newAsset(content []byte) asset {
	return asset{content, sha256.Sum256(content), sync.OnceValue(func() []byte { return gzipped(content) })}
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(content); err != nil || writer.Close() != nil {
		panic("a buffer takes every write")
	}
	return packed.Bytes()
}

// siteHandler serves a site's files. Browsers keep them, and ask each time whether they still hold.
func siteHandler(site fs.FS) (http.Handler, error) {
	if _, err := fs.Stat(site, "index.html"); err != nil {
		return nil, errors.New(`this nirlab was built without the site; in a checkout, "go run ./build serve" builds and serves it`)
	}
	assets := map[string]asset{}
	err := fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(site, name)
		assets[name] = newAsset(content)
		return err
	})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(r.PathValue("name"), "index.html")
		if found, ok := assets[name]; ok {
			found.serve(w, r, name)
		} else {
			http.NotFound(w, r)
		}
	})
	return routes, err
}

func (a asset) serve(w http.ResponseWriter, r *http.Request, name string) {
	header := w.Header()
	header.Set("Cache-Control", "no-cache")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Vary", "Accept-Encoding")
	// The rest of the policy is in the pages, where it holds on any host.
	if name != "embed.html" {
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	}
	content, tag := a.content, fmt.Sprintf("%x", a.digest)
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		content, tag = a.packed(), tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
