package engine

import (
	"slices"
	"strings"
	"testing"

	"nirlab/internal/linediff"
	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

func ask(t *testing.T, engine *Engine, e experiment.Experiment, query protocol.Query) *protocol.Reply {
	t.Helper()
	reply := protocol.DecodeReply(engine.Answer(protocol.JSON(protocol.Request{Query: query, Experiment: e})))
	if reply.Error != "" {
		t.Fatal(reply.Error)
	}
	return reply
}

// sample returns every nth program of the built-in corpus.
func sample(n int) (sources []experiment.Source) {
	for i, source := range examples.Corpus() {
		if i%n == 0 {
			sources = append(sources, source)
		}
	}
	return sources
}

func TestTheSidesPartAtThePassThatWasSwitched(t *testing.T) {
	// In this release no pass reads the switch of another that is on.
	platform, _ := lab.Platforms().Choose("tgl", map[string]string{"mesa": "22.3"})
	parted := map[string]bool{}
	for n, source := range sample(45) {
		var engine Engine
		for _, option := range platform.Switches() {
			if option.Required || option.Unused || option.Default != "on" || strings.Contains(option.Name, ".") {
				continue
			}
			e := experiment.Experiment{Sources: []experiment.Source{source}, Platform: platform.Name}
			e.Before.Set, e.After.Set = platform.Settings(), platform.Settings()
			protocol.Sides[n%2].Of(&e).Set[option.Name] = "off"
			place := ask(t, &engine, e, protocol.Query{Kind: protocol.Parting}).Parting
			if !place.Exists() {
				continue
			}
			parted[option.Name] = true
			steps := slices.Concat(engine.last[place.Side].Outcome.Steps(place.Stage, place.Variant))
			if blamed := steps[place.Step].Pass; blamed != option.Name {
				t.Errorf("%s: with %s off, the blame is on %s", source.Name, option.Name, blamed)
			}
		}
	}
	if len(parted) < 25 {
		t.Errorf("only %d switches made a difference", len(parted))
	}
}

// finalListings returns the last IR and the assembly of a shader's first variant.
func finalListings(t *testing.T, source experiment.Source, set map[string]string) []experiment.Listing {
	t.Helper()
	compiler, err := lab.NewCompiler("skl", experiment.Config{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	trace := compiler.Trace(source)
	stage := trace.Outcome.Stages[len(trace.Outcome.Stages)-1]
	var listings []experiment.Listing
	for _, step := range []int{len(stage.Steps), len(stage.Steps) + len(stage.Variants[0].Steps)} {
		listing, err := trace.Listing(stage.Name, stage.Variants[0].Name, step-1)
		if err != nil {
			t.Fatal(err)
		}
		listings = append(listings, listing)
	}
	return listings
}

func TestIgnoringNumberingKeepsWhatIsComputed(t *testing.T) {
	shader := func(body string) experiment.Source {
		const head = "#version 330\nin float x, y;\nflat in int n;\nuniform float u, v;\nout vec4 color;\n"
		text := head + "void main() { float p = x * y, q = x + y; " + body + " }\n"
		return experiment.Source{Name: "a.frag", Text: text}
	}
	for _, pair := range [][2]string{
		{"color = vec4(x / y);", "color = vec4(y / x);"},
		{"color = vec4(p, q, p / q, 1);", "color = vec4(p, q, q / p, 1);"},
		{"color = vec4(u, v, u / v, 1);", "color = vec4(u, v, v / u, 1);"},
		{"color = vec4(p, q, p, 1);", "color = vec4(p, q, q, 1);"},
		{"for (int i = 0; i < n; i++) { p = sin(p); q = cos(q); } color = vec4(p, q, 0, 1);",
			"for (int i = 0; i < n; i++) { float s = sin(p); p = cos(q); q = s; } color = vec4(p, q, 0, 1);"},
	} {
		older, newer := finalListings(t, shader(pair[0]), nil), finalListings(t, shader(pair[1]), nil)
		for i, language := range []string{"IR", "assembly"} {
			if linediff.Of(older[i], newer[i], true) == nil {
				t.Errorf("the %s of %q and %q is the same", language, pair[0], pair[1])
			}
		}
	}
}

func TestIgnoringNumberingHidesAnotherAllocation(t *testing.T) {
	renamed := 0
	for _, source := range sample(5) {
		older := finalListings(t, source, map[string]string{"schedule_post": "off"})[1]
		newer := finalListings(t, source, map[string]string{"schedule_post": "off", "bank_conflicts": "off"})[1]
		if !linediff.Same(older, newer) {
			renamed++
		}
		for _, d := range linediff.Of(older, newer, true) {
			for _, line := range older.Lines[d.Start:d.End] {
				if !strings.Contains(line.Text, "cycles)") {
					t.Errorf("%s: %q is taken to differ", source.Name, line.Text)
				}
			}
		}
	}
	if renamed < 5 {
		t.Errorf("only %d programs were renamed", renamed)
	}
}

func TestAnInsertedInstructionShowsWithItsUseAlone(t *testing.T) {
	listing := func(lines ...string) (l experiment.Listing) {
		for _, line := range lines {
			l.Lines = append(l.Lines, experiment.Line{Text: line})
		}
		return l
	}
	older := listing("%1 = a", "%2 = fmul %1, %1", "%3 = fmul %2, %1", "%4 = fmul %3, %2", "store %4")
	newer := listing("%1 = a", "%2 = fmul %1, %1", "%3 = fneg %2", "%4 = fmul %3, %1", "%5 = fmul %4, %2", "store %5")
	var marks []byte
	for _, r := range diffRows(rowsOf(older), rowsOf(newer), linediff.Of(older, newer, true)) {
		marks = append(marks, r.mark)
	}
	if string(marks) != "  -++  " {
		t.Errorf("the marks are %q", marks)
	}
}
