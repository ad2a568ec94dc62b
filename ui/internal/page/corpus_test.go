package page

import (
	"archive/zip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"nirlab/lab/examples"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// slowRule hurts every program that takes a square root.
const slowRule = "(('fsqrt', a), ('fmul', a, ('frsq', a))),\n"

func rootShader(components int) string {
	roots := []string{"sqrt(v.x)", "sqrt(v.y)", "sqrt(v.z)", "sqrt(v.w)"}[:components]
	arguments := strings.Join(roots, ", ") + strings.Repeat(", 1.0", 4-components)
	return "#version 330\nin vec4 v;\nvoid main() { gl_Position = vec4(" + arguments + "); }\n"
}

var folder = pickedFiles{
	"db/a.vert": rootShader(2), "db/b.vert": rootShader(4), "db/c.vert": rootShader(1), "db/deep/d.vert": rootShader(3),
	"db/plain.vert": vertexShader, "db/README": "No shader.",
}

// withFolder returns a page that has reported on the slow rule.
func withFolder(t *testing.T) *browser {
	b := visit(t, nil)
	b.click("New")
	b.do(state.Edit, state.RulesEditor, slowRule)
	b.pick(state.PickShaders, folder, "db")
	b.drain()
	return b
}

// wantChanges checks the table's rows for a measure, each as "NAME STAGE BEFORE AFTER".
func (b *browser) wantChanges(measure string, want ...string) {
	b.Helper()
	var got []string
	for _, m := range b.changes.Measures {
		for _, change := range m.Changes {
			if variant := b.changes.Variants[int(change[0])]; m.Name == measure {
				got = append(got, fmt.Sprint(variant.Name, " ", variant.Stage, " ", change[1], change[2]))
			}
		}
	}
	if !slices.Equal(got, want) {
		b.Errorf("the rows of %s are %q, want %q", measure, got, want)
	}
}

func TestTheMenuRunsTheBuiltInCorpus(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", state.CorpusID)
	b.drain()
	b.want("Sends are helped.", "shaders in 172 files")
	b.click("Copy report")
	record := b.page.state.CorpusRecord()
	isOfBuiltIn := record != nil && record.BuiltIn && record.Programs == len(examples.Corpus())
	if !isOfBuiltIn || record.Report != b.clipboard {
		t.Errorf("the record is %+v", record)
	}
}

func TestAFolderIsReported(t *testing.T) {
	b := withFolder(t)
	b.do(state.SetRelease, "", "22.3")
	b.drain()
	b.want("Cycles are HURT. 0 helped, 4 HURT.", "Up to date: 5 shaders in 5 files", "5 variants compared.",
		"Worst HURT: db/c.vert VS SIMD8 , cycles")

	b.do(state.SetLayout, "", "2")
	b.click("Command line")
	b.want("nirlab compare -p tgl --before mesa=22.3 --after mesa=22.3 --rules rules.py db --format brief")
	b.click("Copy report")
	if !strings.Contains(b.clipboard, "helped: 0 / HURT: 4") {
		t.Errorf("copied %s", b.clipboard)
	}
}

func TestAProgramOpensWithItsDiff(t *testing.T) {
	b := withFolder(t)
	documents := len(b.page.state.Documents)
	for _, name := range []string{"db/a.vert", "db/b.vert"} {
		b.openRow(name)
		isOpen := b.texts[state.SourceEditor] == folder[name] && b.texts[state.RulesEditor] == slowRule
		if !isOpen || !strings.Contains(b.shown[state.StepViewer], "sqrt") {
			t.Errorf("%s opened as %q, with the diff %s", name, b.texts, b.shown[state.StepViewer])
		}
		b.click("Corpus")
		b.want("Up to date: 5 shaders")
	}
	if added := len(b.page.state.Documents) - documents; added != 1 {
		t.Errorf("browsing added %d documents", added)
	}
	b.do(state.Edit, state.SourceEditor, vertexShader)
	b.openRow("db/c.vert")
	if added := len(b.page.state.Documents) - documents; added != 2 {
		t.Errorf("after an edit, browsing added %d documents", added)
	}
}

func TestAnEditOutdatesTheReportAndKeepsEachProgramWithItsWorker(t *testing.T) {
	b := withFolder(t)
	first := slices.Clone(b.pool[1].measured)
	b.start(state.Edit, state.RulesEditor, "")
	b.click("Copy report")
	if !strings.Contains(b.html, `class="sheet stale"`) || b.clipboard != "" || b.page.state.CorpusRecord() != nil {
		t.Errorf("the old report counts as current; copied %q", b.clipboard)
	}
	for b.work(0) { // given the chance, it would take every program
	}
	b.drain()
	b.want("No changes.")
	got := b.pool[1].measured
	if len(first) == 0 || !slices.Equal(got, slices.Concat(first, first)) || b.pool[1].starts != 1 {
		t.Errorf("the second worker was sent %v, and started %d times", got, b.pool[1].starts)
	}
}

func TestResultsOfAnOvertakenRunAreDropped(t *testing.T) {
	b := withFolder(t)
	b.click("Run again")
	b.settle()
	b.work(0)
	b.do(state.Edit, state.RulesEditor, "")
	b.drain()
	b.want("No changes.")
}

func TestCancelAndProgress(t *testing.T) {
	b := withFolder(t)
	b.do(state.Edit, state.RulesEditor, "")
	b.work(0)
	b.work(0)
	b.wait(tick)
	b.want("1 of 5")
	b.click("Cancel")
	b.drain()
	b.want("Cancelled. The report below is out of date.")
	b.click("Run again")
	b.drain()
	b.want("No changes.")
}

func TestACancelledRunIsNotCancelledWhenItComesAgain(t *testing.T) {
	for _, leaveAndReturn := range []func(b *browser){
		func(b *browser) { b.click("Shader"); b.click("Corpus") },
		func(b *browser) { b.do(state.Edit, state.RulesEditor, "#"); b.do(state.Edit, state.RulesEditor, "") },
	} {
		b := withFolder(t)
		b.do(state.Edit, state.RulesEditor, "")
		b.click("Cancel")
		leaveAndReturn(b)
		b.drain()
		b.want("No changes.")
	}
}

func TestABadProgramStopsNothing(t *testing.T) {
	b := visit(t, nil)
	b.pick(state.PickShaders, pickedFiles{
		"db/1-crash.vert": vertexShader,
		"db/2-hang.vert":  vertexShader,
		"db/<b>.frag":     "#version 330\nvoid main() { oops; }",
		"db/good.vert":    vertexShader,
		"torn.zip":        "PK",
	}, "db", "torn.zip")
	b.work(0)
	b.page.handle(workerDied, "0", "out of memory")
	for b.work(0) {
	}
	for range timeLimit / tick {
		b.wait(tick)
	}
	b.drain()
	b.want("not everything was compared", "1 shader compiled, 4 failed, 0 skipped", "Left out (4)",
		"1 failed: the compiler crashed: out of memory db/1-crash.vert",
		"the compiler gave no answer in 120 seconds, and was stopped db/2-hang.vert",
		"db/<b>.frag line 2", "not a valid zip file torn.zip")

	b.pick(state.PickShaders, pickedFiles{"notes/README": ""}, "notes")
	b.drain()
	b.want("There is no report: no shader here ends in .shader_test")
}

func TestTwoLogs(t *testing.T) {
	logs := pickedFiles{
		"after.txt": "a.shader_test - FS SIMD8 shader: 9 inst, 2:0 spills:fills\r\n",
		"before.txt": "\ufeffa.shader_test - FS SIMD8 shader: 10 inst, 0:0 spills:fills\n" +
			"a.shader_test - FS SIMD16 shader: 10 inst\n",
		"empty.txt": "",
	}
	b := visit(t, nil)
	b.pick(state.PickLogs, logs, "after.txt")
	b.want("after.txt is one log")
	b.pick(state.PickLogs, logs, "after.txt", "before.txt")
	b.drain()
	b.want("Before is before.txt", "instructions: 1 helped, 0 HURT.", "LOST: 1")
	b.wantChanges("instructions", "a.shader_test FS SIMD8 10 9")
	b.wantChanges("spills", "a.shader_test FS SIMD8 0 2")
	b.click("Swap them")
	b.drain()
	b.want("instructions: 0 helped, 1 HURT.", "GAINED: 1")
	b.pick(state.PickLogs, logs, "before.txt", "empty.txt")
	b.drain()
	b.want("There is no report: empty.txt has no line of the form")
}

func TestLongListsGrowOnRequest(t *testing.T) {
	const programs = 300
	var before, after strings.Builder
	for i := range programs {
		fmt.Fprintf(&before, "%d.frag - FS shader: 1000 inst\n", i)
	}
	after.WriteString("0.frag - FS shader: 1000 inst\n")
	b := visit(t, nil)
	b.pick(state.PickLogs, pickedFiles{"old": before.String(), "new": after.String()}, "old", "new")
	b.drain()
	b.want("LOST (299)", "And 279 more.", "These are the first 120 lines.")
	b.click("Show more")
	b.want("And 199 more.")
}

func TestAVerdictSaysThatARuleWasLeftOut(t *testing.T) {
	b := withFolder(t)
	b.do(state.Edit, state.RulesEditor, "(('nonsense', a), a),")
	b.drain()
	b.want("not everything was compared", "Parts of the rules after that were not applied")
}

func TestAReportSaysWhatItLeftOut(t *testing.T) {
	b := visit(t, nil)
	b.do(state.SetPlatform, "", "hsw")
	b.pick(state.PickShaders, pickedFiles{
		"db/a.vert": vertexShader,
		"db/b.frag": fragmentShader,
		"db/c.rgen": "#version 460\nvoid main() {}",
	}, "db")
	b.drain()
	b.want("1 shader compiled, 0 failed, 2 skipped", "db/a.vert VS", "db/c.rgen")

	b.pick(state.PickShaders, pickedFiles{"db/a.vert": vertexShader}, "db")
	b.drain()
	b.want("There is no report", "0 shaders compiled, 0 failed, 1 skipped", "db/a.vert VS")
	b.wantNo("No changes")
}

func TestRunAgainReadsTheFilesAnew(t *testing.T) {
	archive := func(shader string) string {
		var data strings.Builder
		writer := zip.NewWriter(&data)
		err := writer.AddFS(fstest.MapFS{"a.vert": {Data: []byte(shader)}})
		if err := errors.Join(err, writer.Close()); err != nil {
			t.Fatal(err)
		}
		return data.String()
	}
	b := visit(t, nil)
	b.do(state.Edit, state.RulesEditor, slowRule)
	b.pick(state.PickShaders, pickedFiles{"db.zip": archive(vertexShader)}, "db.zip")
	b.drain()
	b.want("No changes.")
	b.picked["db.zip"] = archive(rootShader(2))
	b.click("Run again")
	b.drain()
	b.want("0 helped, 1 HURT")
}

func TestHugeLogsGiveTrueCountsAndBoundedLists(t *testing.T) {
	const programs = protocol.MostChanges + 7
	var before, after strings.Builder
	for i := range programs {
		fmt.Fprintf(&before, "%d.frag - FS shader: 10000 inst\n", i)
		fmt.Fprintf(&after, "%d.frag - FS shader: %d inst\n", i, 10001+i)
	}
	b := visit(t, nil)
	b.pick(state.PickLogs, pickedFiles{"old": before.String(), "new": after.String()}, "old", "new")
	b.drain()
	b.want(fmt.Sprintf("0 helped, %d HURT", programs))
	listed := b.changes.Measures[0]
	hasSmallest := slices.ContainsFunc(listed.Changes, func(change [3]float64) bool { return change[2] <= 10007 })
	if len(listed.Changes) != protocol.MostChanges || listed.Omitted != 7 || hasSmallest {
		t.Errorf("%d are listed, and %d omitted; a small one is listed: %v",
			len(listed.Changes), listed.Omitted, hasSmallest)
	}
}
