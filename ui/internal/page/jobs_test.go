package page

import (
	"slices"
	"strings"
	"testing"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

func TestABurstOfKeysCompilesOnce(t *testing.T) {
	b := visit(t, nil)
	b.asked = nil
	for i := range len(fragmentShader) {
		b.start(state.Edit, state.SourceEditor, fragmentShader[:i+1])
	}
	b.settle()
	if want := []protocol.Kind{protocol.Run, protocol.Listing}; !slices.Equal(b.asked, want) {
		t.Errorf("the engine was asked for %v, want %v", b.asked, want)
	}
	b.want("FS SIMD8", "Up to date")
}

func TestAResultThatAnEditOvertookIsNeverCurrent(t *testing.T) {
	b := visit(t, nil)
	b.start(state.Edit, state.SourceEditor, fragmentShader)
	b.want("Compiling…", "CS SIMD16")
	if !strings.Contains(b.html, `stale" aria-busy="true"`) {
		t.Error("the old figures are not marked as stale")
	}
	b.wait(typingPause)
	b.start(state.Edit, state.SourceEditor, vertexShader)
	b.answer()
	b.want("Compiling…")
	b.wantNo("FS SIMD8")

	b.settle()
	b.want("VS SIMD8", "Up to date")
	if strings.Contains(b.html, "stale") || b.stops != 0 {
		t.Errorf("something is still stale, or a quick job cost a worker (%d stops)", b.stops)
	}
}

func TestASlowJobIsEndedOnlyWhenNobodyWaitsForIt(t *testing.T) {
	b := visit(t, nil)
	b.start(state.Edit, state.SourceEditor, fragmentShader)
	b.wait(typingPause)
	b.wait(patience)
	b.start(state.SetTheme, "", "dark")
	b.want("Stop")
	if b.stops != 0 {
		t.Fatal("a job that is still wanted was ended")
	}
	b.do(state.Edit, state.SourceEditor, vertexShader)
	if b.stops != 1 {
		t.Errorf("%d stops", b.stops)
	}
	b.want("VS SIMD8")
}

func TestASlowCheckGivesWayAndIsDoneLater(t *testing.T) {
	b := visit(t, nil)
	b.start(state.Edit, state.RulesEditor, "(('iadd', a, 7), a),")
	b.wait(typingPause)
	for b.asked[len(b.asked)-1] != protocol.Check {
		b.answer()
	}
	b.wait(patience)
	b.asked = nil
	b.click("IR")
	b.do(state.Edit, state.SourceEditor, vertexShader)
	want := []protocol.Kind{protocol.Listing, protocol.Check, protocol.Run, protocol.Listing}
	if !slices.Equal(b.asked, want) {
		t.Errorf("the engine was asked for %v, want %v", b.asked, want)
	}
	b.want("Check: wrong")
}

func TestAnEngineThatNeverStartsIsExplained(t *testing.T) {
	b := newBrowser(t, nil)
	b.page.handle(engineDied, "", "its script did not load")
	b.want("its script did not load", "No result")
	b.click("Try again")
	b.want("CS SIMD16", "Up to date")
}

func TestAFailedJobIsExplainedAndNotRepeated(t *testing.T) {
	for message, fail := range map[string]func(*browser){
		"gave no answer in 120 seconds": func(b *browser) { b.wait(timeLimit) },
		"crashed: out of memory":        func(b *browser) { b.page.handle(engineDied, "", "out of memory") },
		"could not be read":             func(b *browser) { b.request = ""; b.page.handle(replied, "", "{") },
	} {
		b := visit(t, nil)
		b.start(state.Edit, state.SourceEditor, fragmentShader)
		b.wait(typingPause)
		fail(b)
		b.want(message, "No result")
		b.wantNo("CS SIMD16")
		if b.request != "" {
			t.Errorf("%s: the job was sent again", message)
		}
		b.click("Try again")
		b.want("FS SIMD8")
	}
}

func TestTimersOfFinishedJobsDoNothing(t *testing.T) {
	b := visit(t, nil)
	old := b.timers
	b.start(state.SetPlatform, "", "skl")
	b.timers = old
	b.wait(timeLimit)
	if b.stops != 0 || b.page.state.Slow {
		t.Error("an earlier job's timer hit the running one")
	}
}
