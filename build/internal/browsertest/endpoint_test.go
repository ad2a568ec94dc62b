package browsertest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"nirlab/internal/limits"
	"nirlab/lab/endpoint"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// onBothHosts runs a test against the native server and against the Worker, each with a rate a minute.
func onBothHosts(t *testing.T, rate string, test func(t *testing.T, base string)) {
	t.Run("native", func(t *testing.T) { test(t, started(t, serveCommand(t, t.TempDir(), "--rate", rate))) })
	t.Run("workerd", func(t *testing.T) { test(t, serveByWorkerd(t, rate)) })
}

const unlimited = "1000000"

func snapshotJSON(title string, padding int) []byte {
	source := experiment.Source{Name: "a.frag", Text: "void main() {}" + strings.Repeat(" ", padding)}
	s := snapshot.Snapshot{
		Version:    1,
		Engine:     "0.1.0",
		Title:      title,
		Experiment: experiment.Experiment{Platform: "tgl", Sources: []experiment.Source{source}},
	}
	return s.JSON()
}

type reply struct {
	*http.Response
	text string
}

func send(method, address string, body []byte, headers ...string) (reply, error) {
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	// workerd closes a connection whose last body was refused unread. This lets Go try a new one, as browsers do.
	request.Header["Idempotency-Key"] = nil
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return reply{response, string(text)}, err
}

func expect(t *testing.T, status int, method, address string, body []byte, headers ...string) reply {
	t.Helper()
	r, err := send(method, address, body, headers...)
	must(t, err)
	if r.StatusCode != status {
		t.Fatalf("%s %s: got %s, want %d: %.200s", method, address, r.Status, status, r.text)
	}
	return r
}

func (r reply) has(t *testing.T, parts ...string) {
	t.Helper()
	whole := fmt.Sprint(r.Header) + r.text
	for _, part := range parts {
		if !strings.Contains(whole, part) {
			t.Errorf("%s: no %q in %.600s", r.Request.URL, part, whole)
		}
	}
}

func packed(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := writer.Write(data)
	must(t, err)
	must(t, writer.Close())
	return out.Bytes()
}

func TestEndpointContract(t *testing.T) {
	onBothHosts(t, unlimited, func(t *testing.T, base string) {
		data := snapshotJSON(`"><script>x</script>`, 0)
		id, api := endpoint.ID(data), base+"api/snapshots"
		var untidy bytes.Buffer
		untidy.WriteString("\ufeff")
		must(t, json.Indent(&untidy, data, "", "\t"))
		want := fmt.Sprintf(`{"id":%q,"url":%q}`, id, base+"s/"+id)
		expect(t, 200, "POST", api, data).has(t, want)
		expect(t, 200, "POST", api, untidy.Bytes()).has(t, want)
		expect(t, 200, "POST", api, packed(t, data), "Content-Encoding", "gzip").has(t, want)

		stored := expect(t, 200, "GET", api+"/"+id, nil)
		stored.has(t, string(data), "immutable", "Access-Control-Allow-Origin:[*]", "application/json", "nosniff")
		page := expect(t, 200, "GET", base+"s/"+id, nil)
		page.has(t, `og:title" content="&#34;&gt;&lt;script&gt;`, base+"s/"+id+".png",
			"json+oembed", "boot", "frame-ancestors 'none'")
		expect(t, 200, "GET", base+"s/"+id+").", nil).has(t, "boot")
		expect(t, 200, "GET", base+"s/"+id+".png", nil).has(t, "image/png", "\x89PNG", "immutable")
		card := expect(t, 200, "GET", base+"s/"+id+".svg", nil)
		card.has(t, "image/svg+xml", "default-src 'none'", "&lt;script&gt;")
		oEmbed := base + "oembed?url=" + url.QueryEscape(base+"s/"+id)
		embed := expect(t, 200, "GET", oEmbed+"&maxwidth=300", nil)
		embed.has(t, `"version":"1.0"`, `"type":"rich"`, `"width":300`, "embed.html?s="+id)
		if strings.Contains(page.text+card.text+embed.text, "<script>x") {
			t.Error("the title has become markup")
		}
		expect(t, 200, "GET", base, nil).has(t, "text/html", "frame-ancestors 'none'")
		expect(t, 200, "GET", base+asset(t, "engine.wasm"), nil).has(t, "application/wasm", "immutable")
		script := expect(t, 200, "GET", base+"embed.js", nil)
		if strings.Contains(script.Header.Get("Cache-Control"), "immutable") {
			t.Error("a browser would keep embed.js for ever")
		}
		expect(t, 200, "GET", base+"api/site", nil).has(t, "{}")

		expect(t, 501, "GET", oEmbed+"&format=xml", nil)
		for _, path := range []string{
			"oembed?url=https://example.com/s/" + id,
			"s/" + id[1:],
			"api/snapshots/" + strings.Repeat("a", len(id)),
			"api/snapshots/..%2Fx",
			"absent.wasm",
		} {
			expect(t, 404, "GET", base+path, nil)
		}
		expect(t, 405, "DELETE", api+"/"+id, nil)
		expect(t, 403, "POST", api, data, "Sec-Fetch-Site", "cross-site")
		expect(t, 400, "POST", api, data[:40]).has(t, "damaged")
		expect(t, 400, "POST", api, fmt.Appendf(nil, `{"version":%d}`, snapshot.Version+1)).has(t, "newer")

		room := func(limit int) int { return limit - len(snapshotJSON("", 0)) }
		expect(t, 200, "POST", api, snapshotJSON("", room(limits.SnapshotSent)))
		expect(t, 413, "POST", api, snapshotJSON("", room(limits.SnapshotSent)+1)).has(t, "1 MiB")
		expect(t, 200, "POST", api, packed(t, snapshotJSON("", room(limits.SnapshotBytes))), "Content-Encoding", "gzip")
		manySources := `{"version":1,"experiment":{"platform":"tgl","sources":[{}` +
			strings.Repeat(",{}", limits.SnapshotValues) + "]}}"
		expect(t, 413, "POST", api, []byte(manySources)).has(t, "JSON values")
		expect(t, 413, "POST", api, packed(t, make([]byte, 100<<20)), "Content-Encoding", "gzip").has(t, "8 MiB")
	})
}

func TestEndpointLimitsItsRate(t *testing.T) {
	onBothHosts(t, "2", func(t *testing.T, base string) {
		data := snapshotJSON("", 0)
		// The Worker's limiter counts by the clock's minute, which may turn once.
		for posts := range 5 {
			r, err := send("POST", base+"api/snapshots", data)
			must(t, err)
			seconds, _ := strconv.Atoi(r.Header.Get("Retry-After"))
			if r.StatusCode == http.StatusTooManyRequests && posts >= 2 && seconds > 0 {
				expect(t, 200, "GET", base+"api/snapshots/"+endpoint.ID(data), nil)
				return
			}
		}
		t.Error("five posts passed, or were refused wrongly")
	})
}

// postMany has some clients post numbered snapshots, until all are sent or one fails.
func postMany(base string, clients, count, padding int, acknowledged func(data []byte)) error {
	var group errgroup.Group
	for client := range clients {
		group.Go(func() error {
			for n := client; n < count; n += clients {
				data := snapshotJSON(strconv.Itoa(n), padding)
				r, err := send("POST", base+"api/snapshots", data)
				if err != nil || r.StatusCode != http.StatusOK {
					return fmt.Errorf("snapshot %d: %w: %s", n, err, r.text)
				}
				acknowledged(data)
			}
			return nil
		})
	}
	return group.Wait()
}

func TestManyClientsReadBackWhatTheyPosted(t *testing.T) {
	onBothHosts(t, unlimited, func(t *testing.T, base string) {
		must(t, postMany(base, 20, 2000, 2000, func(data []byte) {
			r, err := send("GET", base+"api/snapshots/"+endpoint.ID(data), nil)
			if err != nil || r.text != string(data) {
				t.Errorf("read back %.100q, %v", r.text, err)
			}
		}))
	})
}

// The Worker sends a long answer in pieces, from a buffer that it then frees, and has room for one of these at a time.
func TestLargeSnapshotsComeBackWholeToSeveralClients(t *testing.T) {
	onBothHosts(t, unlimited, func(t *testing.T, base string) {
		var title strings.Builder
		for n := 0; title.Len() < limits.SnapshotBytes*3/4; n++ {
			fmt.Fprintf(&title, "%1000d", n)
		}
		data := snapshotJSON(title.String(), 0)
		expect(t, 200, "POST", base+"api/snapshots", packed(t, data), "Content-Encoding", "gzip")
		var clients sync.WaitGroup
		for range 3 {
			clients.Go(func() {
				r, err := send("GET", base+"api/snapshots/"+endpoint.ID(data), nil)
				if err != nil || r.text != string(data) {
					t.Errorf("got %d bytes of %d: %.100q, %v", len(r.text), len(data), r.text, err)
				}
			})
		}
		clients.Wait()
		expect(t, 200, "HEAD", base+"api/snapshots/"+endpoint.ID(data), nil)
	})
}

func TestKilledServerLosesNothing(t *testing.T) {
	folder := t.TempDir()
	server := serveCommand(t, folder, "--rate", "0")
	var mutex sync.Mutex
	var safe [][]byte
	err := postMany(started(t, server), 20, 400, 500_000, func(data []byte) {
		mutex.Lock()
		defer mutex.Unlock()
		safe = append(safe, data)
		if len(safe) == 30 {
			_ = server.Process.Kill() // the clients' errors show that it worked
		}
	})
	if err == nil || len(safe) < 30 {
		t.Fatalf("the server was not killed in mid-write: %v", err)
	}
	base := started(t, serveCommand(t, folder))
	for _, data := range safe {
		expect(t, 200, "GET", base+"api/snapshots/"+endpoint.ID(data), nil).has(t, string(data))
	}
	files, err := os.ReadDir(folder)
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil || file.Name() != endpoint.ID(data)+".json" {
			t.Errorf("%s is partial: %v", file.Name(), err)
		}
	}
}
