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

// siteFile is a file of the site, in each encoding that it can be sent in.
type siteFile struct {
	content []byte
	digest  [sha256.Size]byte
	brotli  []byte        // nil unless the site's build made it
	gzip    func() []byte // made at the first request, so that the server starts at once
}

func readSiteFile(site fs.FS, name string) (siteFile, error) {
	content, err := fs.ReadFile(site, name)
	brotli, _ := fs.ReadFile(site, name+".br")
	return siteFile{
		content,
		sha256.Sum256(content),
		brotli,
		sync.OnceValue(func() []byte { return gzipped(content) }),
	}, err
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(content); err != nil || writer.Close() != nil {
		panic("a buffer takes every write")
	}
	return packed.Bytes()
}

func siteHandler(site fs.FS) (http.Handler, error) {
	if _, err := fs.Stat(site, "index.html"); err != nil {
		return nil, errors.New(`this nirlab was built without the site; in a checkout, ` +
			`"go run ./build serve" builds and serves it`)
	}
	files := map[string]siteFile{}
	err := fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".br") {
			files[name], err = readSiteFile(site, name)
		}
		return err
	})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(r.PathValue("name"), "index.html")
		if found, ok := files[name]; ok {
			found.serve(w, r, name)
		} else {
			http.NotFound(w, r)
		}
	})
	return routes, err
}

func (f siteFile) serve(w http.ResponseWriter, r *http.Request, name string) {
	header := w.Header()
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") { // its name has a hash of its content
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Vary", "Accept-Encoding")
	// The rest of the policy is in the pages, where it holds on any host.
	if name != "embed.html" {
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	}
	content := f.content
	switch {
	case f.brotli != nil && accepts(r, "br"):
		content = f.brotli
		header.Set("Content-Encoding", "br")
	case accepts(r, "gzip"):
		content = f.gzip()
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("ETag", fmt.Sprintf(`"%x%s"`, f.digest, header.Get("Content-Encoding")))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// accepts reports whether a request names an encoding, with a weight above 0.
func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, weight, weighed := strings.Cut(offer, ";"); strings.TrimSpace(name) == encoding {
			return !weighed || strings.ContainsAny(weight, "123456789")
		}
	}
	return false
}
