package experiment

import (
	"slices"
	"strings"
)

// The files that Command expects the rules and the pipelines in.
const (
	BaseFile           = "nir_opt_algebraic.py"
	BeforeBaseFile     = "before-nir_opt_algebraic.py"
	BeforeRulesFile    = "before-rules.py"
	AfterRulesFile     = "rules.py"
	BeforePipelineFile = "before.pipeline"
	AfterPipelineFile  = "after.pipeline"
)

// File is a text that a command reads, under the name that the command has for it.
type File struct{ Name, Text string }

// sideFlags are the command's names for the parts of one side.
type sideFlags struct {
	set                    string
	rules, rulesFile       string
	pipeline, pipelineFile string
}

var (
	beforeFlags = sideFlags{"--before", "--before-rules", BeforeRulesFile, "--before-pipeline", BeforePipelineFile}
	afterFlags  = sideFlags{"--after", "--rules", AfterRulesFile, "--pipeline", AfterPipelineFile}
)

// BaseFiles returns Command's names for the bases of the sides, which are one if the bases are.
func (e Experiment) BaseFiles() (before, after string) {
	if e.Before.Base == e.After.Base {
		return BaseFile, BaseFile
	}
	return BeforeBaseFile, BaseFile
}

// Files returns the bases, the rules and the pipelines of the sides, as Command names them.
func (e Experiment) Files() []File {
	beforeBase, afterBase := e.BaseFiles()
	all := []File{
		{beforeBase, e.Before.Base}, {afterBase, e.After.Base},
		{BeforeRulesFile, e.Before.Rules}, {AfterRulesFile, e.After.Rules},
		{BeforePipelineFile, e.Before.Pipeline}, {AfterPipelineFile, e.After.Pipeline},
	}
	return slices.DeleteFunc(slices.Compact(all), func(file File) bool { return file.Text == "" })
}

// Command returns the line for a POSIX shell that compares the sides of an
// experiment, on some paths or else on the built-in corpus.
func (list Platforms) Command(e Experiment, paths ...string) string {
	return list.CommandOn([]string{e.Platform}, e, paths...)
}

// CommandOn is Command for the experiment on each of some chips.
func (list Platforms) CommandOn(chips []string, e Experiment, paths ...string) string {
	words := slices.Concat(
		[]string{"nirlab", "compare", "-p", strings.Join(chips, ",")},
		e.baseWords(),
		list.sideWords(e.Platform, list.Portable(e.Platform, e.Before, chips), beforeFlags),
		list.sideWords(e.Platform, list.Portable(e.Platform, e.After, chips), afterFlags),
	)
	return shellLine(words, paths)
}

func (e Experiment) baseWords() (words []string) {
	if e.Before.Base == e.After.Base && e.After.Base != "" {
		return []string{"--base", BaseFile}
	}
	if e.Before.Base != "" {
		words = append(words, "--before-base", BeforeBaseFile)
	}
	if e.After.Base != "" {
		words = append(words, "--after-base", BaseFile)
	}
	return words
}

// sideWords leaves out the settings that this release does not know.
func (list Platforms) sideWords(platform string, config Config, flags sideFlags) []string {
	target, _ := list.Choose(platform, config.Set) // one that is not modelled has no switches
	names := slices.Clone(TargetSettings)
	for _, sw := range target.Switches() {
		names = append(names, sw.Name)
	}
	var words []string
	for _, name := range names {
		if value, isSet := config.Set[name]; isSet {
			words = append(words, flags.set, name+"="+value)
		}
	}
	if config.Rules != "" {
		words = append(words, flags.rules, flags.rulesFile)
	}
	if config.Pipeline != "" {
		words = append(words, flags.pipeline, flags.pipelineFile)
	}
	return words
}

// ReportCommand returns the line for a POSIX shell that compares two logs.
func ReportCommand(logs ...string) string { return shellLine([]string{"nirlab", "report"}, logs) }

// WithFlags adds words to a line for a POSIX shell.
func WithFlags(line string, words ...string) string {
	for _, word := range words {
		line += " " + shellWord(word)
	}
	return line
}

func shellLine(words, paths []string) string {
	for _, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words = append(words, path)
	}
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

func shellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=,"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
