package endpoint

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/lab/experiment"
	"nirlab/lab/preview"
	"nirlab/lab/snapshot"
)

// host is the endpoint with a store in memory.
type host struct {
	stored   map[string][]byte
	putError error
}

func newHost() *host { return &host{stored: map[string][]byte{}} }

func (h *host) Put(_ context.Context, id string, data []byte) error {
	if h.putError == nil {
		h.stored[id] = data
	}
	return h.putError
}

func (h *host) Get(_ context.Context, id string) ([]byte, error) {
	if data, found := h.stored[id]; found {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (h *host) send(request *http.Request) *httptest.ResponseRecorder {
	page := func(context.Context) ([]byte, error) { return []byte("<head></head>"), nil }
	response := httptest.NewRecorder()
	New(Config{Store: h, Page: page}).ServeHTTP(response, request)
	return response
}

func (h *host) get(path string) *httptest.ResponseRecorder {
	return h.send(httptest.NewRequest(http.MethodGet, path, nil))
}

func (h *host) post(t *testing.T, data []byte) *httptest.ResponseRecorder {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	if err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequest(http.MethodPost, "/api/snapshots", &packed)
	request.Header.Set("Content-Encoding", "gzip")
	return h.send(request)
}

// pathsOf returns the paths of a snapshot's JSON, and then of its previews.
func pathsOf(id string) []string {
	oEmbed := "/oembed?url=" + url.QueryEscape("http://example.com/s/"+id)
	return []string{"/api/snapshots/" + id, "/s/" + id, "/s/" + id + ".svg", "/s/" + id + ".png", oEmbed}
}

func withSources(count int) *snapshot.Snapshot {
	sources := make([]experiment.Source, count)
	sources[0] = experiment.Source{Name: "first.frag", Text: "void main() {}"}
	return &snapshot.Snapshot{
		Version:    1,
		Engine:     "0.1.0",
		Experiment: experiment.Experiment{Platform: "tgl", Sources: sources},
	}
}

func TestADamagedCopyIsNeverServedAndAPostMendsIt(t *testing.T) {
	data := withSources(1).JSON()
	id := ID(data)
	for name, damaged := range map[string][]byte{
		"cut short": data[:len(data)/2],
		"empty":     {},
		"altered":   bytes.Replace(data, []byte("tgl"), []byte("skl"), 1),
	} {
		h := newHost()
		h.stored[id] = damaged
		for _, path := range pathsOf(id) {
			got := h.get(path)
			isKept := strings.Contains(got.Header().Get("Cache-Control"), "immutable")
			if got.Code != http.StatusInternalServerError || isKept || !strings.Contains(got.Body.String(), "damaged") {
				t.Errorf("%s, %s: got %d, %v, %q", name, path, got.Code, got.Header(), got.Body)
			}
		}
		h.post(t, data)
		if got := h.get(pathsOf(id)[0]); !bytes.Equal(got.Body.Bytes(), data) {
			t.Errorf("%s, after a post: got %q", name, got.Body)
		}
	}
}

func TestAPostIsCountedBeforeItIsDecoded(t *testing.T) {
	const start = `{"version":1,"experiment":{"platform":"tgl","sources":[{}`
	titled := func(title string) string { return start + `]},"title":"` + title + `"}` }
	for _, test := range []struct{ name, body, limit string }{
		{"many sources", start + strings.Repeat(",{}", limits.SnapshotValues) + "]}}", "50000"},
		{"a long key", start + `]},"view":{"` + strings.Repeat("k", limits.SnapshotOutline) + `":""}}`, "1 MiB"},
		{"bytes that are no UTF-8", titled(strings.Repeat("\xff", limits.SnapshotBytes/2)), "8 MiB"},
		{"characters that are escaped", titled(strings.Repeat("\u2028", limits.SnapshotBytes/4)), "8 MiB"},
	} {
		got := newHost().post(t, []byte(test.body))
		namesLimit := strings.Contains(got.Body.String(), "limit of "+test.limit)
		if got.Code != http.StatusRequestEntityTooLarge || !namesLimit {
			t.Errorf("%s: got %d, %.200q", test.name, got.Code, got.Body)
		}
	}
}

func TestAStoredSnapshotOpensThoughItCouldNotBePosted(t *testing.T) {
	s := withSources(limits.SnapshotValues)
	s.View = map[string]string{strings.Repeat("k", limits.SnapshotOutline): ""}
	data := s.JSON()
	h, paths := newHost(), pathsOf(ID(data))
	h.stored[ID(data)] = data
	if _, err := snapshot.Parse(h.get(paths[0]).Body.Bytes()); err != nil {
		t.Error(err)
	}
	for _, path := range paths[1:] {
		got := h.get(path)
		isNamed := strings.Contains(got.Body.String(), "first.frag on tgl") || strings.HasSuffix(path, ".png")
		if got.Code != http.StatusOK || !isNamed {
			t.Errorf("%s: got %d, %.200q", path, got.Code, got.Body)
		}
	}
}

// A description names the measure once for each program, so a long name would be copied that often.
func TestPreviewsCutLongNamesBeforeTheyRepeatThem(t *testing.T) {
	s := withSources(1)
	name := strings.Repeat("m", 10*descriptionLength)
	for i := range 8 {
		figures := func(value int) snapshot.Figures {
			measures := []experiment.Measure{{Name: name, Value: value}}
			return snapshot.Figures{Program: fmt.Sprint("program", i), Measures: measures}
		}
		s.Results.Before = append(s.Results.Before, figures(1))
		s.Results.After = append(s.Results.After, figures(2))
	}
	h := newHost()
	h.post(t, s.JSON())
	if page := h.get("/s/" + ID(s.JSON())).Body.String(); !strings.Contains(page, "m… 1 → 2 (+1)") {
		t.Errorf("got %q", page)
	}
}

func TestAFailedWriteSucceedsOnlyIfASoundCopyIsThere(t *testing.T) {
	data := withSources(1).JSON()
	for _, test := range []struct {
		stored []byte
		status int
	}{{data, http.StatusOK}, {data[:10], http.StatusInternalServerError}} {
		h := newHost()
		h.stored[ID(data)] = test.stored
		h.putError = errors.New("one write a second")
		if got := h.post(t, data); got.Code != test.status {
			t.Errorf("with %d bytes stored: got %d, want %d", len(test.stored), got.Code, test.status)
		}
	}
}

func TestShortLinksAsPeopleFollowThem(t *testing.T) {
	h := newHost()
	data := withSources(1).JSON()
	id := ID(data)
	h.stored[id] = data
	if got := h.get("/s/" + id + ")."); got.Code != http.StatusMovedPermanently || got.Header().Get("Location") != id {
		t.Errorf("with punctuation: got %d, %v", got.Code, got.Header())
	}
	got := h.get("/s/" + id[1:])
	isPage := got.Header().Get("Content-Type") == htmlType && strings.Contains(got.Body.String(), `href="../"`)
	if got.Code != http.StatusNotFound || !isPage {
		t.Errorf("cut off: got %d, %s", got.Code, got.Body)
	}
	picture, err := png.Decode(h.get("/s/" + id + ".png").Body)
	if err != nil {
		t.Fatal(err)
	}
	inked := 0
	for y := range preview.Height {
		for x := range preview.Width {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0x8000 {
				inked++
			}
		}
	}
	if inked < 1000 || inked > preview.Width*preview.Height/4 {
		t.Errorf("the picture has %d dark pixels", inked)
	}
}
