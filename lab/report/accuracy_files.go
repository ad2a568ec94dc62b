package report

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// A log names a file by the path that Mesa was given, perhaps on another machine. So a file that the log does not
// have under its own path is looked for under another root. Every game has a 1.shader_test, so one pair of roots must
// serve all files: the one that the most of them point to.
//
//	given:  /home/a/db/shaders/x/1.shader_test      roots: /home/a/db/ and nothing
//	log:               shaders/x/1.shader_test

// roots are what remains of two paths without the end that they share.
type roots struct{ given, logged string }

// matchFiles returns the file that each name in the log stands for.
func matchFiles(log *side, files []string) map[string]string {
	isLogged := map[string]bool{}
	for _, row := range log.programs {
		isLogged[log.cleanName(row)] = true
	}
	fileOf := map[string]string{}
	var elsewhere []string
	for _, file := range files {
		if name := cleanPath(file); isLogged[name] {
			fileOf[name] = file
		} else {
			elsewhere = append(elsewhere, file)
		}
	}
	maps.DeleteFunc(isLogged, func(name string, _ bool) bool { return fileOf[name] != "" })
	moved := likeliestRoots(elsewhere, maps.Keys(isLogged))
	if moved.votes <= len(fileOf) {
		return fileOf // the log has the paths as they are, and just lacks the other files
	}
	for _, file := range elsewhere {
		rest, isUnderRoot := strings.CutPrefix(cleanPath(file), moved.given)
		if name := moved.logged + rest; isUnderRoot && isLogged[name] {
			fileOf[name] = file
		}
	}
	return fileOf
}

type candidate struct {
	roots
	votes int
}

// likeliestRoots lets each file point to the name in the log that shares the most of its end, if just one does.
func likeliestRoots(files []string, logged iter.Seq[string]) (best candidate) {
	withEnd := map[string][]string{}
	for _, file := range files {
		for end := range endsOf(cleanPath(file)) {
			withEnd[end] = nil
		}
	}
	for name := range logged {
		for end := range endsOf(name) {
			if names, isWanted := withEnd[end]; isWanted && len(names) < 2 {
				withEnd[end] = append(names, name)
			}
		}
	}
	votes := map[roots]int{}
	for _, file := range files {
		if pair, found := rootsOf(cleanPath(file), withEnd); found {
			votes[pair]++
		}
	}
	inOrder := func(a, b roots) int { return cmp.Or(cmp.Compare(a.given, b.given), cmp.Compare(a.logged, b.logged)) }
	for _, pair := range slices.SortedFunc(maps.Keys(votes), inOrder) {
		if votes[pair] > best.votes {
			best = candidate{pair, votes[pair]}
		}
	}
	return best
}

// rootsOf wants a folder in the shared end, unless one path is all end: files of two folders are not one by name alone.
func rootsOf(file string, withEnd map[string][]string) (pair roots, found bool) {
	for end := range endsOf(file) {
		if names := withEnd[end]; names != nil {
			pair = roots{strings.TrimSuffix(file, end), strings.TrimSuffix(names[0], end)}
			isTelling := strings.Contains(end, "/") || pair.given == "" || pair.logged == ""
			return pair, len(names) == 1 && isTelling
		}
	}
	return pair, false
}

// endsOf gives a path, and then what follows each of its slashes.
func endsOf(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(path); {
			_, path, more = strings.Cut(path, "/")
		}
	}
}
