package snapshot

import (
	"path"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Files returns the sources, the rules and the pipelines, as they are to be saved for Command.
func (s *Snapshot) Files() []experiment.File {
	var files []experiment.File
	for _, source := range s.Experiment.Sources {
		files = append(files, experiment.File{Name: savedName(source.Name), Text: source.Text})
	}
	return append(files, s.Experiment.Files()...)
}

// reservedExtensions would make the command take a source's text for something else, or for the rules.
var reservedExtensions = []string{".spv", ".foz", ".zip", ".json", ".py", ".pipeline"}

// savedName is a name in the current folder under which a source compiles as it does in the snapshot.
func savedName(name string) string {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	base = strings.ReplaceAll(restoreKey(base), fragmentKey, "_") // or it is taken for a link
	if strings.Trim(base, ".") == "" || slices.Contains(reservedExtensions, strings.ToLower(path.Ext(base))) {
		return base + ".txt"
	}
	return base
}

// Command returns a line for a POSIX shell for each result: one that prints the table of the first
// source, and one that prints the report. The platforms are today's.
func (s *Snapshot) Command(platforms experiment.Platforms) string {
	e, corpus := s.Pinned(), s.Results.Corpus
	var lines []string
	if len(e.Sources) > 0 {
		// The table has every figure, so the report below it must not leave out a program whose loops changed.
		flags := append(defineFlags(e.Sources[0].Defines), "--table", "--ignore-loops")
		lines = append(lines, experiment.WithFlags(platforms.Command(e, savedName(e.Sources[0].Name)), flags...))
	}
	switch {
	case corpus != nil:
		lines = append(lines, corpus.command(platforms, e))
	case lines == nil:
		lines = append(lines, platforms.Command(e))
	}
	return strings.Join(lines, "\n")
}

func (c *Corpus) command(platforms experiment.Platforms, e experiment.Experiment) string {
	flags := defineFlags(c.Defines)
	for _, folder := range c.IncludeFolders {
		flags = append(flags, "-I", folder)
	}
	if c.Short {
		flags = append(flags, "-s", "-c")
	}
	if c.Format != "" {
		flags = append(flags, "--format", c.Format)
	}
	paths := c.Paths
	switch {
	case c.Logs:
		return experiment.WithFlags(experiment.ReportCommand(paths...), flags...)
	case !c.BuiltIn && paths == nil:
		paths = []string{"THE-AUTHORS-CORPUS"} // format 1 did not record its name
	}
	// Between two releases the command's full layout goes on to each pass, which no recorded report does.
	before, _ := platforms.Choose(e.Platform, e.Before.Set) // a target that is not modelled has no release
	after, _ := platforms.Choose(e.Platform, e.After.Set)
	if before.Release != after.Release && c.Format == "" && !c.Short {
		flags = append(flags, "--by-pass=false")
	}
	chips := c.Platforms
	if len(chips) == 0 {
		chips = []string{e.Platform}
	}
	return experiment.WithFlags(platforms.CommandOn(chips, e, paths...), flags...)
}

func defineFlags(defines string) []string {
	var flags []string
	for line := range strings.Lines(defines) {
		if define := strings.TrimSpace(line); define != "" {
			flags = append(flags, "-D", define)
		}
	}
	return flags
}
