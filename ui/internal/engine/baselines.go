package engine

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Shelf is where the browser keeps, between visits, a text about the program of the present task.
// It gives back only what this very build of the engine has left there.
type Shelf interface {
	Kept() string
	Keep(text string)
}

// mostBaselines bounds a program's, unless one run needs more.
const mostBaselines = 6

// baselines are a program's results on the side before. Each is a line that starts with a digest
// of the source, the platform and the configuration, so a change to any of them finds none.
type baselines struct {
	used, others []string
	isChanged    bool
}

func readBaselines(shelf Shelf) *baselines {
	return &baselines{others: slices.Collect(strings.Lines(shelf.Kept()))}
}

// prime leaves the results of the side before in the worker's cache: the kept ones, or else new ones.
func (b *baselines) prime(sides pair, source experiment.Source) {
	digest := digestOf(sides.before, source.Name, source.Defines, source.Text)
	if i := slices.IndexFunc(b.others, func(line string) bool { return strings.HasPrefix(line, digest) }); i >= 0 {
		line := b.others[i]
		b.others = slices.Delete(b.others, i, i+1)
		if sides.Before.Recall(source, line[len(digest):]) == nil {
			b.used = append(b.used, line)
			return
		}
	}
	b.used = append(b.used, digest+sides.Before.Baseline(source)+"\n")
	b.isChanged = true
}

func (b *baselines) save(shelf Shelf) {
	if b.isChanged {
		room := min(len(b.others), max(0, mostBaselines-len(b.used)))
		shelf.Keep(strings.Join(slices.Concat(b.used, b.others[:room]), ""))
	}
}

func digestOf(texts ...string) string {
	hash := fnv.New128a()
	for _, text := range texts {
		fmt.Fprint(hash, len(text), ":", text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
