package snapshot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// The fixture of a released version never changes: users hold snapshots like it.
func fixture(tb testing.TB) (*Snapshot, []byte) {
	data, err := os.ReadFile("testdata/version-1.json")
	if err != nil {
		tb.Fatal(err)
	}
	s, err := Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	return s, data
}

func TestVersion1OpensWhole(t *testing.T) {
	s, data := fixture(t)
	link, err := os.ReadFile("testdata/version-1.link")
	if err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{string(link), s.Link("https://example.com/lab/")} {
		opened, err := ParseLink(address)
		if err != nil || !bytes.Equal(opened.JSON(), data) {
			t.Errorf("%s opens as %+v, %v", address, opened, err)
		}
	}
}

func TestVersion2OpensWhole(t *testing.T) {
	data, dataErr := os.ReadFile("testdata/version-2.json")
	link, linkErr := os.ReadFile("testdata/version-2.link")
	opened, err := ParseLink(string(link))
	if err := errors.Join(dataErr, linkErr, err); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(opened.JSON(), data) {
		t.Errorf("it opens as %s", opened.JSON())
	}

	const command = "nirlab compare -p hsw --rules rules.py a.shader_test -D FAST -D N=2 --table --ignore-loops\n" +
		"nirlab compare -p hsw --rules rules.py 'my shaders' -D FAST -I lib -s -c --format markdown"
	if got := opened.Command(nil); got != command {
		t.Errorf("got\n%s\nwant\n%s", got, command)
	}
	for _, export := range []string{opened.Markdown("", ""), opened.HTML("", "")} {
		for _, want := range []string{
			"1 shader compiled, 0 failed, 1 skipped",
			"VS skipped: there is no back end",
			"rules.py:1: error: no such op",
		} {
			if !strings.Contains(export, want) {
				t.Errorf("this export lacks %q:\n%s", want, export)
			}
		}
	}
	if card := opened.Card(); !strings.Contains(card, "1 skipped") || !strings.Contains(card, "3 failed") {
		t.Errorf("the card hides what was left out: %s", card)
	}
}

func TestRefusals(t *testing.T) {
	s, data := fixture(t)
	for text, want := range map[string]string{
		strings.Replace(string(data), `"version":1`, `"version":3,"new":1`, 1): "open it in a newer one",
		strings.Replace(string(data), `"view"`, `"vista"`, 1):                  `unknown field "vista"`,
		strings.Replace(string(data), `"tgl"`, `""`, 1):                        "no platform",
		"\n" + string(data[:99]):                                               "damaged at line 2",
		`{"name": "x"}`:                                                        "no nirlab snapshot",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	link := s.Link("")
	for cut := len(fragmentKey); cut < len(link); cut++ {
		if _, err := ParseLink(link[:cut]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("cut at %d: %v", cut, err)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	s, data := fixture(t)
	s.Title += strings.Repeat("a", limits.SnapshotBytes-len(data))
	if _, err := ParseLink(s.Link("")); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	s.Title += "a"
	if _, err := ParseLink(s.Link("")); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestMarkupStaysText(t *testing.T) {
	s, _ := fixture(t)
	for _, export := range []string{s.HTML(`https://example.com/"><b>`, "<b>"), s.Card()} {
		for _, tag := range []string{"<b>", "<i>", "<u>", "<s>", "<script", "<img"} {
			if strings.Contains(export, tag) {
				t.Errorf("%s is markup in\n%s", tag, export)
			}
		}
	}
	if err := xml.Unmarshal([]byte(s.Card()), new(struct{})); err != nil {
		t.Errorf("the card is no XML: %v", err)
	}
	golden.Run(t, "testdata/markdown.txt", func(*testing.T, string, switches.Settings) string {
		return s.Markdown("https://example.com/s/id", "nirlab compare a.frag")
	})
}

func TestDrift(t *testing.T) {
	recorded, _ := fixture(t)
	today, _ := fixture(t)
	if drift := recorded.Results.Drift(today.Results); drift != nil {
		t.Errorf("equal results drift: %q", drift)
	}
	today.Results.Before = today.Results.Before[:1]
	today.Results.After[0].Measures[0].Value = 5
	want := []string{"before: FS SIMD16 LOST", "after: FS SIMD8 instructions 6 → 5 (-1)"}
	if drift := recorded.Results.Drift(today.Results); !slices.Equal(drift, want) {
		t.Errorf("got %q, want %q", drift, want)
	}
}

func FuzzParse(f *testing.F) {
	_, data := fixture(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := Parse(data); err == nil {
			if err := xml.Unmarshal([]byte(s.Card()), new(struct{})); err != nil {
				t.Error(err)
			}
		}
	})
}
