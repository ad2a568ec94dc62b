package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nirlab/lab/endpoint"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

func TestShortLinksAreFollowed(t *testing.T) {
	shared := snapshot.Snapshot{Version: 2, Title: "Mine", Experiment: experiment.Experiment{Platform: "tgl"}}
	id, other, unknown := endpoint.ID(shared.JSON()), endpoint.ID([]byte("a")), endpoint.ID([]byte("b"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/lab/api/snapshots/"+id && r.URL.Path != "/lab/api/snapshots/"+other {
			http.Error(w, "no such snapshot", http.StatusNotFound)
			return
		}
		_, _ = w.Write(shared.JSON())
	}))
	expect := func(path, want string) {
		t.Helper()
		s, err := followLink(server.URL + path)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && s.Title != want {
			t.Errorf("%s: got %v, %v; want %s", path, s, err, want)
		}
	}
	expect("/lab/s/"+id, "Mine")
	expect("/lab/s/"+id+").", "Mine")
	expect("/lab/s/"+other, "something else than the snapshot")
	expect("/lab/s/"+unknown, `404 Not Found: "no such snapshot"`)
	expect("/lab/", "no nirlab link")
	server.Close()
	expect("/lab/s/"+id, "cannot be reached")
}
