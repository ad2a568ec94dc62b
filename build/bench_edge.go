package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"nirlab/build/internal/site"
	"nirlab/build/internal/worst"
	"nirlab/lab/endpoint"
)

// clients is how many ask at once, in the second trial of each snapshot.
const clients = 8

// inWorker gives each trial a new Worker in workerd, since a module's memory never shrinks.
func (b *memoryBenchmark) inWorker(ctx context.Context) (err error) {
	dir := filepath.Join(b.dir, "edge")
	build := sync.OnceValue(func() error {
		page := filepath.Join(dir, "site")
		if err := errors.Join(os.MkdirAll(page, 0o755), b.InstallPackages(site.EdgeHost)); err != nil {
			return err
		}
		return errors.Join(site.CopyInto(page, b.dir, "index.html"), site.BuildEdge(b.Project, dir))
	})
	for _, snapshot := range worst.Snapshots() {
		for _, count := range []int{1, clients} {
			trial := fmt.Sprintf("worker %s, %d at once", snapshot.Name, count)
			if !b.only.MatchString(trial) {
				continue
			}
			if err := build(); err != nil {
				return err
			}
			err = errors.Join(err, b.workerTrial(ctx, trial, dir, snapshot, count))
		}
	}
	return err
}

func (b *memoryBenchmark) workerTrial(
	ctx context.Context, trial, dir string, snapshot worst.Snapshot, count int,
) error {
	stored, err := os.MkdirTemp(dir, "stored")
	if err != nil {
		return err
	}
	id := endpoint.ID([]byte(snapshot.JSON))
	if err := os.WriteFile(filepath.Join(stored, id+".json"), []byte(snapshot.JSON), 0o644); err != nil {
		return err
	}
	script := filepath.Join(site.EdgeHost, "measure.js")
	server := b.With(site.Offline...).Command("node", "--experimental-websocket", script, dir, stored)
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, server.Start()); err != nil {
		return err
	}
	lines := bufio.NewReader(output)
	v := visitor{statuses: map[string]bool{}}
	_, err = fmt.Fscanln(lines, &v.base)
	if err == nil {
		err = v.visitAtOnce(ctx, snapshot, id, count)
	}
	err = errors.Join(err, input.Close())
	var moduleBytes, scriptBytes int
	_, scanErr := fmt.Fscanln(lines, &moduleBytes, &scriptBytes)
	if err := errors.Join(err, scanErr, server.Wait()); err != nil {
		return fmt.Errorf("%s: %w", trial, err)
	}
	statuses := strings.Join(slices.Sorted(maps.Keys(v.statuses)), ", ")
	outcome := fmt.Sprintf("%.0f MB of it Go's; %s", float64(moduleBytes)/1e6, statuses)
	b.show(trial, moduleBytes+scriptBytes, edgeTarget, outcome)
	return nil
}

// visitor asks the Worker for things, and keeps the statuses that it meets.
type visitor struct {
	base     string
	mutex    sync.Mutex
	statuses map[string]bool
}

// visitAtOnce has each client post a snapshot of its own, and get a stored one in every form.
func (v *visitor) visitAtOnce(ctx context.Context, snapshot worst.Snapshot, id string, count int) error {
	oEmbed := "oembed?url=" + url.QueryEscape(v.base+"s/"+id)
	forms := []string{"api/snapshots/" + id, "s/" + id, "s/" + id + ".svg", oEmbed}
	var group errgroup.Group
	for client := range count {
		group.Go(func() error {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, err := io.WriteString(writer, strings.Replace(snapshot.JSON, "@", fmt.Sprint(client), 1))
			err = errors.Join(err, writer.Close(), v.send(ctx, http.MethodPost, "api/snapshots", &packed))
			for _, path := range forms {
				err = errors.Join(err, v.send(ctx, http.MethodGet, path, nil))
			}
			return err
		})
	}
	return group.Wait()
}

func (v *visitor) send(ctx context.Context, method, path string, packed io.Reader) error {
	request, err := http.NewRequestWithContext(ctx, method, v.base+path, packed)
	if err != nil {
		return err
	}
	if packed != nil {
		request.Header.Set("Content-Encoding", "gzip")
	}
	request.Close = true // workerd drops an idle connection while it is busy
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.statuses[fmt.Sprint(method, " ", response.StatusCode)] = true
	return errors.Join(err, response.Body.Close())
}
