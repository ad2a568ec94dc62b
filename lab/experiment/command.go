package experiment

import (
	"maps"
	"slices"
	"strings"
)

// The files that Command expects the rules in.
const (
	BeforeRulesFile = "before-rules.py"
	AfterRulesFile  = "rules.py"
)

// Switches returns all the platform's switches, in the pipeline's order.
func (p Platform) Switches() []Switch { return slices.Concat(p.IRSwitches, p.BackEndSwitches) }

// SpellOut gives a value to every switch that has more than one.
func (p Platform) SpellOut(config Config) Config {
	set := map[string]string{}
	for _, sw := range p.Switches() {
		if !sw.Required {
			set[sw.Name] = sw.Default
		}
	}
	maps.Copy(set, config.Set)
	return Config{Set: set, Rules: config.Rules}
}

// WithoutDefaults undoes SpellOut, so that the configuration can go to another platform.
func (p Platform) WithoutDefaults(config Config) Config {
	set := maps.Clone(config.Set)
	for _, sw := range p.Switches() {
		if set[sw.Name] == sw.Default {
			delete(set, sw.Name)
		}
	}
	return Config{Set: set, Rules: config.Rules}
}

// Command returns the line for a POSIX shell that compares the sides of an
// experiment, on some paths or else on the built-in corpus.
func (p Platform) Command(e Experiment, paths ...string) string {
	words := []string{"nirlab", "compare", "-p", e.Platform}
	side := func(config Config, setFlag, rulesFlag, rulesFile string) {
		for _, sw := range p.Switches() {
			if value, isSet := config.Set[sw.Name]; isSet && value != sw.Default {
				words = append(words, setFlag, sw.Name+"="+value)
			}
		}
		if config.Rules != "" {
			words = append(words, rulesFlag, rulesFile)
		}
	}
	side(e.Before, "--before", "--before-rules", BeforeRulesFile)
	side(e.After, "--after", "--rules", AfterRulesFile)
	return shellLine(words, paths)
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
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./="
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
