package state

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// The actions of the command palette.
const (
	OpenPalette   Action = "palette"
	ClosePalette  Action = "close-palette"
	SearchPalette Action = "search-palette" // value
	MovePalette   Action = "move-palette"   // how many entries down
	RunCommand    Action = "run-command"    // its label, or none for the marked one
	Shortcut      Action = "shortcut"       // its letter
)

// Palette is the open command palette.
type Palette struct {
	Search string
	Marked int // among the commands that match
}

// Command is something that the keyboard can do from anywhere.
type Command struct {
	Label string
	// Key is the letter that does it with Alt and Shift, if any.
	Key string
	// focus is the selector of the element that then takes the focus, if any.
	focus string
	run   func()
}

func (s *State) command(label string, action Action, target, value string) Command {
	return Command{Label: label, run: func() { s.Update(action, target, value) }}
}

func (c Command) on(key string) Command {
	c.Key = key
	return c
}

func (c Command) then(focus string) Command {
	c.focus = focus
	return c
}

// clicking makes a command of a control that only the browser can work, such as a picker of files.
func (s *State) clicking(label, selector string) Command {
	return Command{Label: label, run: func() { s.Outbox.Click = selector }}
}

// Shortcuts lists the commands that have a key.
func (s *State) Shortcuts() []Command {
	shader := func(label string) Command { return s.command(label, ShowCorpus, "shader", "") }
	return []Command{
		shader("Go to the statistics").on("T").then("#statistics .scroll"),
		shader("Go to the source").on("S").then("#" + SourceEditor),
		s.command("Go to the rules", ShowRules, string(OwnRulesTab), "").on("R").then("#" + RulesEditor),
		s.command("Go to the switches", ShowPipeline, string(SwitchesTab), "").on("D").then("#search-switches"),
		s.showing("Assembly", AssemblyTab).on("A").then("#" + AssemblyViewer),
		s.showing("IR", IRTab).on("I").then("#" + IRViewer),
		s.showing("Steps", StepTab).on("P").then("#steps [aria-selected=true]"),
		s.command("Find where the sides part", FindParting, "", "").on("W"),
		s.command("Run on the corpus", ShowCorpus, CorpusID, "").on("C").then("#corpus-run"),
		s.command("Maximize the pane that has the focus, or restore it", Maximize, s.focusedPane, "").on("M"),
		s.command("Share, or make a link", Share, "", "").on("L"),
		s.command("New experiment", NewDocument, "", "").on("N").then("#" + SourceEditor),
		s.clicking("Open a file", "#file").on("O"),
	}
}

func (s *State) showing(name string, tab Tab) Command {
	return Command{Label: "Show: " + name, focus: "#tab-" + string(tab), run: func() {
		s.Corpus.Shown = false
		s.Update(ShowDetail, string(tab), "")
	}}
}

// Commands lists those that match the palette's search.
func (s *State) Commands() []Command {
	all := slices.Concat(s.Shortcuts(), s.viewCommands(), s.experimentCommands(), s.corpusCommands(),
		s.targetCommands(), s.switchCommands())
	for _, d := range s.Documents {
		all = append(all, s.command("Open experiment: "+d.Label(), OpenDocument, "", d.ID))
	}
	return slices.DeleteFunc(all, func(c Command) bool { return !protocol.Matches(s.Palette.Search, c.Label) })
}

func (s *State) viewCommands() []Command {
	list := []Command{
		s.showing("IR and assembly", LinkedTab), s.showing("By pass", EffectsTab), s.showing("Pressure", PressureTab),
		s.showing("Platforms", PlatformsTab), s.showing("Image", ImageTab), s.showing("Verify", VerifyTab),
		s.command("Edit the order of the passes", ShowPipeline, string(OrderTab), "").then("#" + PipelineEditor),
		s.command("List the built-in rules, or the base's", ShowRules, string(BuiltInRulesTab), "").
			then("#search-" + string(BuiltInRulesTab)),
		s.command("Listings: the whole diff", SetMode, string(WholeDiff), ""),
		s.command("Listings: only the changes", SetMode, string(OnlyChanges), ""),
		s.command("Listings: only before", SetMode, string(OnlyOld), ""),
		s.command("Listings: only after", SetMode, string(OnlyNew), ""),
		s.command("Listings: ignore numbering, or heed it", SetLoose, "", onIf(!s.Loose)),
		s.command("Show or hide the command line", ShowCommand, "", ""),
	}
	for _, pair := range Pairs(s.Outcomes()) {
		place := StepTarget(protocol.Place{Stage: pair.Stage, Variant: pair.Variant}, 0)
		list = append(list, s.command("Choose the program: "+pair.Name(), ShowVariant, place, ""))
	}
	for _, theme := range []string{"auto", "light", "dark"} {
		list = append(list, s.command("Theme: "+theme, SetTheme, "", theme))
	}
	return list
}

func (s *State) experimentCommands() []Command {
	list := []Command{
		s.command("Swap the sides", SwapSides, "", ""),
		s.command("Reset the switches", ResetSides, "", ""),
		s.command("Rename the experiment", AskName, string(NamingExperiment), ""),
		s.command("Rename the file", AskName, string(NamingFile), ""),
		s.command("Add a file", AskName, string(NamingNewFile), ""),
		s.command("Edit the defines", ShowCorpus, "shader", "").then("#defines"),
		s.clicking("Choose a base: nir_opt_algebraic.py", "#pick-base"),
		s.command("Remove the experiment, or restore the example", Discard, "", ""),
	}
	if len(s.Bin) > 0 {
		list = append(list, s.command("Show or hide the bin", ShowBin, "", ""))
	}
	files, _ := s.Files()
	for i, file := range files {
		list = append(list, s.command("Edit the file: "+s.NameOf(file), ShowFile, strconv.Itoa(i), "").
			then("#"+SourceEditor))
	}
	return list
}

func (s *State) corpusCommands() []Command {
	picking := func(label, selector string) Command {
		return Command{Label: label, run: func() {
			s.Corpus.Shown = true
			s.Outbox.Click = selector
		}}
	}
	list := []Command{
		s.command("Corpus: use the built-in one", UseBuiltInCorpus, "", ""),
		picking("Corpus: choose a folder", "#pick-folder"),
		picking("Corpus: choose zip files", "#pick-zip"),
		picking("Corpus: compare two logs", "#pick-logs"),
		s.command("Corpus: forget mine, and the baselines", ForgetCorpus, "", ""),
		s.inCorpus("Corpus: run it on all platforms", UseAllPlatforms, "", ""),
	}
	if s.Corpus.Picked != nil {
		own := strconv.Itoa(int(protocol.PickedShaders))
		list = append(list, s.command("Corpus: use mine", ChooseCorpus, "", own))
	}
	if s.CorpusRunning() {
		list = append(list, s.command("Corpus: cancel the run", CancelCorpus, "", ""))
	} else {
		list = append(list, s.inCorpus("Corpus: run it again", RerunCorpus, "", ""))
	}
	for _, chip := range s.PossiblePlatforms() {
		label := "Corpus: add or drop " + chip.Title + " (" + chip.Name + ")"
		list = append(list, s.inCorpus(label, TogglePlatform, chip.Name, ""))
	}
	return append(list, s.reportCommands()...)
}

// inCorpus makes a command that shows the corpus first.
func (s *State) inCorpus(label string, action Action, target, value string) Command {
	return Command{Label: label, run: func() {
		s.Update(ShowCorpus, CorpusID, "")
		s.Update(action, target, value)
	}}
}

func (s *State) reportCommands() []Command {
	summary := s.Corpus.Summary()
	if summary == nil || !s.CorpusCurrent() {
		return nil
	}
	list := []Command{s.command("Corpus: copy the report", CopyReport, "", "")}
	for i, layout := range protocol.Layouts {
		list = append(list, s.inCorpus("Corpus: lay the report out as "+layout.Title, SetLayout, "", strconv.Itoa(i)))
	}
	if summary.Changes != "" {
		list = append(list, s.command("Corpus: filter the table", ShowCorpus, CorpusID, "").then("#changes-filter"))
	}
	if summary.Worst != nil && s.Corpus.Input != protocol.PickedLogs {
		worst := protocol.JSON(summary.Worst.Program)
		list = append(list, s.inCorpus("Corpus: open the worst HURT shader", OpenProgram, worst, ""))
	}
	return list
}

func (s *State) targetCommands() (list []Command) {
	for _, chip := range s.Platforms().Defaults() {
		name := chip.Title + " (" + chip.Name + ")"
		list = append(list,
			s.command("Platform: "+name, SetPlatform, "", chip.Name),
			s.command("Compare with platform: "+name, SetAfter, experiment.PlatformSetting, chip.Name))
	}
	for _, release := range s.Releases() {
		list = append(list,
			s.command("Release: Mesa "+release, SetRelease, "", release),
			s.command("Compare with release: Mesa "+release, SetAfter, experiment.ReleaseSetting, release))
	}
	return list
}

// switchCommands give the side after each other value of each switch. A number is typed among the switches.
func (s *State) switchCommands() (list []Command) {
	options := s.Options(protocol.After)
	for _, sw := range s.Target(protocol.After).Switches() {
		if sw.Unused {
			continue
		}
		if sw.Values == nil {
			list = append(list, Command{Label: "After: " + sw.Name + "=…", focus: "#search-switches", run: func() {
				s.Pipeline = SwitchesTab
				s.Searches[SwitchesTab] = sw.Name
			}})
		}
		for _, value := range sw.Values {
			if value != options[sw.Name].Value {
				list = append(list, s.command("After: "+sw.Name+"="+value, SetAfter, sw.Name, value))
			}
		}
	}
	return list
}

func onIf(on bool) string {
	if on {
		return switches.On
	}
	return switches.Off
}

// updatePalette takes an action, and reports whether it was one of the palette's. The value of
// those that open it or skip it is the pane that has the focus.
func (s *State) updatePalette(action Action, target, value string) bool {
	switch {
	case action == OpenPalette && s.Embed == nil:
		s.focusedPane = value
		s.Sharing = nil
		s.Palette = &Palette{}
	case action == Shortcut && s.Embed == nil:
		s.focusedPane = value
		s.run(s.Shortcuts(), func(c Command) bool { return c.Key == strings.ToUpper(target) })
	case s.Palette == nil:
		return false
	case action == ClosePalette:
		s.Palette = nil
	case action == SearchPalette:
		s.Palette = &Palette{Search: value}
	case action == MovePalette:
		down, _ := strconv.Atoi(target) // written by the host
		s.Palette.Marked = max(0, min(s.Palette.Marked+down, min(len(s.Commands()), MostCommands)-1))
	case action == RunCommand && target == "":
		commands := s.Commands()
		s.run(commands[min(s.Palette.Marked, len(commands)):], func(Command) bool { return true })
	case action == RunCommand:
		s.run(s.Commands(), func(c Command) bool { return c.Label == target })
	default:
		return false
	}
	return true
}

// MostCommands is how many the palette shows at once.
const MostCommands = 60

func (s *State) run(commands []Command, isMeant func(Command) bool) {
	command, found := find(commands, isMeant)
	if !found {
		return
	}
	s.Palette, s.Sharing = nil, nil
	if command.focus != "" {
		s.Maximized = "" // or the focus might have nowhere to go
		s.Outbox.Focus = command.focus
	}
	command.run()
}
