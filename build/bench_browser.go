package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"nirlab/build/internal/browser"
)

// settling is how long Chromium stays busy with its own start, or with storing the code that it has compiled.
const settling = 3 * time.Second

// browserWork is done in a tab, on the site at an address.
type browserWork func(tab context.Context, site string) error

// inChromium serves the site to a new browser, and returns the files that it asked for.
func (b *benchmark) inChromium(ctx context.Context, work browserWork) (fetched []string, err error) {
	var mutex sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		content, err := os.ReadFile(filepath.Join(b.dir, filepath.Clean("/"+name)))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		mutex.Lock()
		fetched = append(fetched, name)
		mutex.Unlock()
		if filepath.Ext(name) == ".js" {
			content = append([]byte(browser.MemoryScript), content...)
		}
		if strings.HasPrefix(name, "assets/") {
			w.Header().Set("Cache-Control", "max-age=3600")
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}))
	tab, stop, err := browser.Start(ctx, b.chromium)
	if err == nil {
		time.Sleep(settling)
		err = work(tab, server.URL+"/")
		stop()
	}
	server.Close() // waits for the handlers
	return fetched, err
}

// workers runs the corpus in a new browser, and then on new workers in a second visit, for which the browser has kept
// the engine's machine code.
func (b *benchmark) workers(ctx context.Context, count int, name string) error {
	_, err := b.inChromium(ctx, func(tab context.Context, site string) error {
		for _, visit := range []string{name, name + secondVisit} {
			measured, err := browser.Measure(tab, b.dir, site, b.sources, b.platform, count)
			if err != nil {
				return err
			}
			b.note(visit, measured.Seconds, "s")
			b.noteBytes(visit+": peak memory of a worker", measured.WorkerBytes)
			time.Sleep(settling)
		}
		return nil
	})
	return err
}

func (b *benchmark) edits(ctx context.Context) error {
	// The first edits grow the heaps to their working size.
	counted := max(b.editCount, 1)
	warmUp := counted / 5
	_, err := b.inChromium(ctx, func(tab context.Context, site string) error {
		edits, err := browser.MeasureEdits(tab, site, warmUp+counted)
		if err != nil {
			return err
		}
		edits = edits[warmUp:]
		first, last := edits[0], edits[counted-1]
		slices.SortFunc(edits, bySeconds)
		b.note("edit to statistics: median", 1000*edits[counted/2].Seconds, "ms")
		b.note("edit to statistics: 95th percentile", 1000*edits[counted*95/100].Seconds, "ms")
		b.noteBytes("page and worker: memory before the edits", first.Bytes)
		b.noteBytes(fmt.Sprintf("page and worker: growth over %d edits", counted), last.Bytes-first.Bytes)
		return nil
	})
	return err
}

func bySeconds(x, y browser.Edit) int { return cmp.Compare(x.Seconds, y.Seconds) }

const editedRule = "(('fsqrt', a), ('fmul', a, ('frsq', a))),"

func (b *benchmark) rule(ctx context.Context) error {
	_, err := b.inChromium(ctx, func(tab context.Context, site string) error {
		edit, err := browser.MeasureRule(tab, site, b.sources, editedRule)
		if err == nil {
			b.note(ruleEdit, edit.Seconds, "s")
			b.noteBytes(ruleEdit+": peak memory of a worker", edit.Bytes)
		}
		return err
	})
	return err
}

func (b *benchmark) table(ctx context.Context) error {
	if b.tableShaders == 0 {
		return nil
	}
	_, err := b.inChromium(ctx, func(tab context.Context, site string) error {
		table, err := browser.MeasureTable(tab, site, b.tableShaders, editedRule)
		if err == nil {
			name := fmt.Sprintf("table of %d shaders in %d rows: longest task to ", b.tableShaders, table.Rows)
			b.note(name+"sort", 1000*table.Sort, "ms")
			b.note(name+"scroll", 1000*table.Scroll, "ms")
			b.note(name+"filter", 1000*table.Search, "ms")
		}
		return err
	})
	return err
}

// download adds up what a first visit fetches, compressed as nirlab serve does it.
func (b *benchmark) download(ctx context.Context) error {
	fetched, err := b.inChromium(ctx, browser.Visit)
	if err != nil {
		return err
	}
	slices.Sort(fetched)
	var all, engine int
	for _, name := range slices.Compact(fetched) {
		size, err := compressedSize(filepath.Join(b.dir, name))
		if err != nil {
			return err
		}
		all += size
		if strings.Contains(name, "/engine.") {
			engine = size
		}
	}
	b.noteBytes("download before the first result", all)
	b.noteBytes("download without the engine", all-engine)
	return nil
}

func compressedSize(path string) (int, error) {
	if brotli, err := os.ReadFile(path + ".br"); err == nil {
		return len(brotli), nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(content)
	err = errors.Join(err, writer.Close())
	return packed.Len(), err
}
