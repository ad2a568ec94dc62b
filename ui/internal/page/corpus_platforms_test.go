package page

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

const slowCommit = `From 1a2b3c Mon Sep 17 00:00:00 2001
Subject: [PATCH] nir: Take roots the slow way

--- a/src/compiler/nir/nir_opt_algebraic.py
+++ b/src/compiler/nir/nir_opt_algebraic.py
@@ -1,0 +2,1 @@ optimizations = [
+   ` + slowRule

// withCommit returns a page that has reported on the slow commit.
func withCommit(t *testing.T) *browser {
	b := visit(t, nil)
	b.do(state.PasteCommit, "", slowCommit)
	b.pick(state.PickShaders, folder, "db")
	b.drain()
	return b
}

func TestAPastedCommitIsAllThatIsCompared(t *testing.T) {
	b := withCommit(t)
	b.click("Command line")
	b.want("nirlab compare -p tgl,icl,skl --rules rules.py db -s -c", "nir: Take roots the slow way, over many shaders",
		`Compared: without and with the commit "nir: Take roots the slow way".`, "On each platform: 5 shaders compiled")
	if b.page.state.Documents[0].Edited() {
		t.Error("the case study was changed")
	}
}

func TestACommitReplacesOwnRulesButLosesNone(t *testing.T) {
	b := visit(t, nil)
	b.click("New")
	b.do(state.Edit, state.RulesEditor, "# mine\n")
	b.do(state.PasteCommit, "", slowCommit)
	b.want("Run it on the corpus", "Bin (1)")
	b.click("Undo")
	if rules := b.texts[state.RulesEditor]; rules != "# mine\n" {
		t.Errorf("the rules are %q", rules)
	}
}

func TestARowOpensOnItsPlatformAndBackReturnsToIt(t *testing.T) {
	b := withCommit(t)
	s, documents := b.page.state, len(b.page.state.Documents)
	for _, name := range []string{"db/a.vert", "db/b.vert"} {
		b.openRow(name)
		if s.Open.Platform != "skl" || !s.Across || !strings.Contains(b.shown[state.StepViewer], "frsq") {
			t.Errorf("%s opened on %s, with the diff %s", name, s.Open.Platform, b.shown[state.StepViewer])
		}
		b.back()
		b.want("Up to date")
		if want := protocol.JSON(protocol.Program{Name: name, Stage: "VS SIMD8", Platform: "skl"}); b.focused != want {
			t.Errorf("the focus went to %s", b.focused)
		}
	}
	if added := len(s.Documents) - documents; added != 1 {
		t.Errorf("browsing added %d documents", added)
	}

	b.openRow("db/a.vert")
	b.do(state.Edit, state.RulesEditor, "# better\n")
	b.back()
	b.openRow("db/b.vert")
	if !slices.ContainsFunc(s.Documents, func(d *state.Document) bool { return d.Rules == "# better\n" }) {
		t.Error("the rules that were edited beside a shader are gone")
	}
}

func TestEveryPlatformHasOneRelease(t *testing.T) {
	b := withFolder(t)
	b.do(state.SetPlatform, "", "bdw")
	b.click("tgl")
	b.drain()
	b.click("Command line")
	b.want("nirlab compare -p tgl,bdw --before mesa=22.3 --after mesa=22.3")
	b.wantNo(" lnl ")
	row := protocol.Program{Name: "db/a.vert", Stage: "VS SIMD8", Platform: "tgl"}
	b.do(state.OpenProgram, protocol.JSON(row), "")
	b.drain()
	if target := b.page.state.Target(protocol.After); target.Name != "tgl" || target.Release != "22.3" {
		t.Errorf("the row opened on %s", target.Target())
	}
	b.click("Corpus")
	b.want("Up to date")
}

func TestASnapshotCarriesThePlatforms(t *testing.T) {
	shared := withCommit(t).share()
	if got := shared.Results.Corpus.Platforms; !slices.Equal(got, experiment.UsualPlatforms) {
		t.Fatalf("the snapshot has the platforms %v", got)
	}
	reader := visit(t, nil)
	reader.follow(shared)
	reader.click("Command line")
	reader.want("nirlab compare -p tgl,icl,skl --rules rules.py db -s -c", "total cycles in shared programs")
	reader.pick(state.PickShaders, folder, "db")
	reader.drain()
	reader.click("Copy report")
	if reader.clipboard != shared.Results.Corpus.Report {
		t.Errorf("on the same files the reader gets\n%s", reader.clipboard)
	}
}

func TestBaselinesServeOnlyTheirOwnSourceAndSide(t *testing.T) {
	b := withFolder(t)
	// A kept baseline shows by its false figure.
	const figure = `"Measure":"instructions","Value":`
	for shelf, text := range b.baselines {
		b.baselines[shelf] = strings.ReplaceAll(text, figure, figure+"700")
	}
	falsified := maps.Clone(b.baselines)
	revisit := func(files pickedFiles) {
		b.reload()
		maps.Copy(b.baselines, falsified)
		b.picked = files
		b.do(state.FoundCorpus, "May 4", `["db"]`)
		b.click("Corpus")
	}
	recalled := func() (names []string) {
		b.drain()
		for _, change := range b.changes.Measures[0].Changes {
			if change[1] >= 7000 {
				names = append(names, b.changes.Variants[int(change[0])].Name)
			}
		}
		return names
	}

	edited := maps.Clone(folder)
	edited["db/b.vert"] = rootShader(3)
	revisit(edited)
	if got := recalled(); !slices.Equal(got, []string{"db/a.vert", "db/c.vert", "db/deep/d.vert"}) {
		t.Errorf("the baselines of %v were used", got)
	}
	b.want("this browser's copy from May 4")
	for _, change := range [][3]string{
		{string(state.SetBefore), "cse", "off"},
		{string(state.SetPlatform), "", "icl"},
		{string(state.SetDefines), "", "A"},
	} {
		revisit(folder)
		b.do(state.Action(change[0]), change[1], change[2])
		if got := recalled(); got != nil {
			t.Errorf("after %v, the baselines of %v were used", change, got)
		}
		b.do(state.SetBefore, "cse", "on")
		b.do(state.SetPlatform, "", "tgl")
	}

	b.click("Forget")
	if len(b.baselines) > 0 || b.page.state.Corpus.Picked != nil {
		t.Errorf("%d baselines are left", len(b.baselines))
	}
}
