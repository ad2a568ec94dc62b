package page

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nirlab/internal/testenv"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// terminal is a shell with the command on its path.
type terminal struct {
	*testing.T
	path string
}

func newTerminal(t *testing.T) terminal {
	folder := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", folder, "nirlab/cmd/nirlab").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return terminal{t, folder + string(os.PathListSeparator) + os.Getenv("PATH")}
}

// run returns what a line prints in a folder that has nothing but some files. Its status is 1 if a shader has an error.
func (t terminal) run(line string, files pickedFiles) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	shell := exec.Command("sh", "-c", line)
	shell.Dir = folder
	shell.Env = append(os.Environ(), "PATH="+t.path)
	var stderr strings.Builder
	shell.Stderr = &stderr
	output, _ := shell.Output()
	if shell.ProcessState.ExitCode() > 1 {
		t.Errorf("%s: %s", line, stderr.String())
	}
	return string(output)
}

var (
	commandStrip = regexp.MustCompile(`(?s)<div id="command"[^>]*><pre>(.*?)</pre>`)
	saveButton   = regexp.MustCompile(`data-click="save-file" data-target="([^"]*)"`)
	figuresTable = regexp.MustCompile(`(?s)<table id="figures">.*?<tbody>(.*?)</tbody>`)
	notFigures   = regexp.MustCompile(`<small.*?</small>|\w+</button></th><td class="note".*?</td>`)
	codeBlock    = regexp.MustCompile("(?s)\n` ([^`\n]*) `\n\n```\\w*\n(.*?)```\n")
	markdownBox  = regexp.MustCompile(`(?s)<pre id="markdown"[^>]*>(.*?)</pre>`)
	markdownRow  = regexp.MustCompile(`(?m)^\| .*SIMD.*`)
	markdownOnly = regexp.MustCompile(`\*\*|\||\([-+]\d+\)|` + "`")
)

// shownCommand returns the page's command, and the files that the page saves for it.
func (b *browser) shownCommand() (string, pickedFiles) {
	files := pickedFiles{}
	for _, match := range saveButton.FindAllStringSubmatch(b.html, -1) {
		b.do(state.SaveFile, html.UnescapeString(match[1]), "")
		files[b.file.Name] = b.file.Content
	}
	return html.UnescapeString(commandStrip.FindStringSubmatch(b.html)[1]), files
}

// exportedCommand returns the Markdown of the share dialog, and the command and files in it.
func (b *browser) exportedCommand() (markdown, command string, files pickedFiles) {
	b.click("Share…")
	b.click("Markdown")
	markdown = html.UnescapeString(markdownBox.FindStringSubmatch(b.html)[1])
	b.click("Close")
	files = pickedFiles{}
	for _, match := range codeBlock.FindAllStringSubmatch(markdown, -1) {
		files[match[1]] = match[2]
	}
	return markdown, files["Command"], files
}

// words makes a table comparable, whoever laid it out.
func words(table string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(table, "→", "->")), " ")
}

var someRules = []string{
	"",
	slowRule,
	"(('fadd', a, 1.0), ('fadd', a, 2.0)),\n(('nonsense', a), a),\n",
	"# none\n",
	" \n",
}

// vary changes the open experiment at random.
func (b *browser) vary(random *rand.Rand) {
	b.do(state.SetPlatform, "", pickOne(random, []string{"tgl", "skl", "hsw", "dg2"}))
	b.do(state.SetBefore, experiment.PlatformSetting, pickOne(random, []string{"", "", "icl"}))
	b.do(state.Edit, state.RulesEditor, pickOne(random, someRules))
	b.do(state.SetRulesSide, "", pickOne(random, protocol.Sides[:]).String())
	b.do(state.SetDefines, "", pickOne(random, []string{"", "sqrt=sin", "A", "sqrt=abs\nB=two words"}))
	switches := slices.Clone(b.page.state.Target(protocol.After).IRSwitches)
	cannotGoOff := func(o experiment.Switch) bool { return o.Required || o.Default != "on" }
	option := pickOne(random, slices.DeleteFunc(switches, cannotGoOff))
	b.do(pickOne(random, []state.Action{state.SetBefore, state.SetAfter}), option.Name, "off")
}

func (b *browser) checkTableCommands(shell terminal) {
	b.Helper()
	var shown string
	if table := figuresTable.FindStringSubmatch(b.html); table != nil {
		shown = words((&browser{html: notFigures.ReplaceAllString(table[1], "")}).text())
	}
	if !strings.Contains(shown, "SIMD") {
		return // this platform has no back end for the stage
	}
	command, files := b.shownCommand()
	if printed := shell.run(command, files); !strings.Contains(words(printed), shown) {
		b.Errorf("the page shows %s\nand %s prints\n%s", shown, command, printed)
	}
	markdown, command, files := b.exportedCommand()
	exported := words(markdownOnly.ReplaceAllString(strings.Join(markdownRow.FindAllString(markdown, -1), " "), " "))
	if printed := shell.run(command, files); exported != shown || !strings.Contains(words(printed), exported) {
		b.Errorf("the Markdown shows %s\nand %s prints\n%s", exported, command, printed)
	}
}

func (b *browser) checkReportCommands(shell terminal) {
	b.Helper()
	b.drain()
	b.click("Copy report")
	report := b.clipboard
	command, files := b.shownCommand()
	maps.Copy(files, b.picked)
	if printed := shell.run(command, files); report == "" || printed != report {
		b.Errorf("the page reports\n%s\nand %s prints\n%s", report, command, printed)
	}
	markdown, command, files := b.exportedCommand()
	maps.Copy(files, b.picked)
	if printed := shell.run(command, files); printed != report || !strings.Contains(markdown, report) {
		b.Errorf("the Markdown is\n%s\nand its command prints\n%s", markdown, printed)
	}
}

func TestEveryCommandPrintsWhatIsBesideIt(t *testing.T) {
	shell, random := newTerminal(t), rand.New(rand.NewPCG(1, 4))
	b := visit(t, nil)
	b.click("Command line")
	for i := 0; i < len(examples.All()); i += testenv.OneIn(3) {
		b.do(state.OpenDocument, "", b.page.state.Documents[i].ID)
		b.checkTableCommands(shell)
		b.vary(random)
		b.checkTableCommands(shell)
	}
	for _, name := range []string{"-it's $(odd).vert", "rules.py.vert", "plain"} {
		b.do(state.OpenFile, name, rootShader(3))
		b.vary(random)
		b.checkTableCommands(shell)
	}

	b.do(state.OpenDocument, "", "unroll/orbit-48")
	b.click("Restore the original")
	b.do(state.UseBuiltInCorpus, "", "")
	b.checkReportCommands(shell)

	mixed := pickedFiles{
		"db/broken.frag":     "#version 330\nvoid main() { oops; }",
		"db/b.frag":          fragmentShader,
		"loose.vert":         rootShader(4),
		"db/far.frag":        "#version 330\n#include <far.h>\n",
		"db/lib/inner/far.h": "out vec4 c; in float v; void main() { c = vec4(sqrt(v)); }",
	}
	maps.Copy(mixed, folder)
	b.do(state.SetIncludeFolders, "", "db/lib/inner")
	b.pick(state.PickShaders, mixed, "loose.vert", "db")
	for layout := range protocol.Layouts {
		b.do(state.SetLayout, "", strconv.Itoa(layout))
		b.vary(random)
		b.checkReportCommands(shell)
		b.do(state.SetBefore, experiment.PlatformSetting, "")
		b.do(state.UseAllPlatforms, "", "")
		b.checkReportCommands(shell)
	}
	b.do(state.SetLayout, "", "0")
	b.do(state.SetPlatform, "", "tgl")
	b.do(state.SetBefore, experiment.ReleaseSetting, "22.3")
	b.do(state.TogglePlatform, "skl", "")
	b.checkReportCommands(shell)

	csv := func(instructions int) string {
		const header = "Database,Pipeline type,Pipeline hash,Executable name,Subgroup size,Instructions\n"
		return header + fmt.Sprintf("a.foz,GRAPHICS,01,SIMD16 fragment,16,%d\n", instructions)
	}
	for _, logs := range []pickedFiles{twoLogs, {"before.txt": csv(10), "after.txt": csv(9)}} {
		b.pick(state.PickLogs, logs, "after.txt", "before.txt")
		for layout := range protocol.Layouts {
			b.do(state.SetLayout, "", strconv.Itoa(layout))
			b.checkReportCommands(shell)
		}
	}
}
