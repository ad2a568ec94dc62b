package lab

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

// order is a pipeline with one word to a line, so that a diagnostic's line names a word.
type order struct {
	words  []string
	random *rand.Rand
}

func (o *order) String() string { return strings.Join(o.words, "\n") }

var (
	comments = regexp.MustCompile(`#.*`)
	// What a refusal says to run, and the pass that it says has come too early.
	advice   = regexp.MustCompile(`run (\S+) (?:first|after that)|but (\S+) .* does not always run`)
	tooEarly = regexp.MustCompile(`may not run after \S+ on line (\d+)`)
)

// randomOrder returns a pipeline that a platform accepts. It disturbs the usual
// one, or starts from nothing, and then does what each refusal advises.
func randomOrder(tb testing.TB, random *rand.Rand, platform experiment.Platform) string {
	tb.Helper()
	usual := strings.Fields(comments.ReplaceAllString(platform.Pipeline, ""))
	backEndAt := slices.Index(usual, "back_end")
	if backEndAt < 0 {
		backEndAt = len(usual)
	}
	var parts []string
	for _, words := range [][]string{usual[:backEndAt], usual[backEndAt:]} {
		if len(words) > 0 {
			parts = append(parts, randomPart(tb, random, platform.Name, words))
		}
	}
	return strings.Join(parts, "\n")
}

// randomPart makes the phases, or a back end's block.
func randomPart(tb testing.TB, random *rand.Rand, platform string, usual []string) string {
	tb.Helper()
	const attempts = 50
	var passes []string
	for at, word := range usual {
		if isMention(usual, at) && !slices.Contains(passes, word) {
			passes = append(passes, word)
		}
	}
	for range attempts {
		o := order{slices.Clone(usual), random}
		if random.IntN(3) == 0 {
			o.dropMentions()
		}
		for range pick(random, []int{3, 15, 60}) {
			o.disturb(passes)
		}
		if o.mend(platform) {
			return o.String()
		}
	}
	tb.Fatal("the advice of the refusals leads to no order that works")
	return ""
}

// isMention reports whether a word stands for a pass or a definition.
func isMention(words []string, at int) bool {
	takeAName := []string{"define", "phase", "back_end", "when"}
	others := []string{"link", "repeat", "if_changed", "if_unchanged", "{", "}"}
	isAName := at > 0 && slices.Contains(takeAName, words[at-1])
	return !isAName && !slices.Contains(takeAName, words[at]) && !slices.Contains(others, words[at])
}

// dropMentions leaves the blocks, with few passes in them.
func (o *order) dropMentions() {
	for at := len(o.words) - 1; at >= 0; at-- {
		if isMention(o.words, at) && o.random.IntN(10) > 0 {
			o.words = slices.Delete(o.words, at, at+1)
		}
	}
}

// anyGap returns a place inside a block, where an item may go.
func (o *order) anyGap() int {
	for {
		at := o.random.IntN(len(o.words))
		if o.words[at] == "}" || isMention(o.words, at) {
			return at
		}
	}
}

func (o *order) disturb(passes []string) {
	at := o.anyGap()
	pass := o.words[at]
	switch choice := o.random.IntN(10); {
	case pass == "}" || choice < 3:
		o.words = slices.Insert(o.words, at, pick(o.random, passes))
	case choice < 5:
		o.words = slices.Delete(o.words, at, at+1)
	case choice < 8:
		o.words = slices.Delete(o.words, at, at+1)
		o.words = slices.Insert(o.words, o.anyGap(), pass)
	case choice < 9:
		o.words = slices.Replace(o.words, at, at+1, "repeat", "{", pass, pick(o.random, passes), "}")
	default:
		o.words = slices.Replace(o.words, at, at+1, "{", pass, "if_changed", "{", pick(o.random, passes), "}", "}")
	}
}

// mend reports whether it has made the order acceptable.
func (o *order) mend(platform string) bool {
	const mostRepairs = 300
	for range mostRepairs {
		_, err := NewCompiler(platform, experiment.Config{Pipeline: o.String()})
		fault, isRefused := errors.AsType[experiment.Diagnostic](err)
		if !isRefused {
			return true
		}
		if !o.repair(fault) {
			return false
		}
	}
	return false
}

func (o *order) repair(fault experiment.Diagnostic) bool {
	at := fault.Line - 1
	mayGo := isMention(o.words, at) || strings.HasPrefix(o.words[at], "if_")
	keeps := !mayGo || o.random.IntN(8) > 0
	if found := advice.FindStringSubmatch(fault.Text); found != nil && keeps {
		o.words = slices.Insert(o.words, at, found[1]+found[2])
		return true
	}
	if found := tooEarly.FindStringSubmatch(fault.Text); found != nil && o.random.IntN(2) == 0 {
		line, _ := strconv.Atoi(found[1])
		at = line - 1
	}
	if mayGo {
		o.words = slices.Delete(o.words, at, at+1)
	}
	return mayGo
}
