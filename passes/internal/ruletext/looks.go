package ruletext

import (
	"path"
	"slices"
	"strings"
)

// What a line looks like, where a pasted commit mixes prose, diffs and Python.

const (
	digits         = "0123456789"
	lowerCase      = "abcdefghijklmnopqrstuvwxyz"
	wordCharacters = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" + digits
	spaces         = " \t\r\n"
)

// cutRun splits a text after its leading run of some characters.
func cutRun(text, characters string) (run, rest string) {
	rest = strings.TrimLeft(text, characters)
	return text[:len(text)-len(rest)], rest
}

func startsWithOneOf(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }

// startsCommit reports whether git or mail starts so what comes before a diff, or binary data within one.
func startsCommit(line string) bool {
	const shortestHash = 7
	word, rest, _ := strings.Cut(line, " ")
	hash, _ := cutRun(rest, digits+"abcdef")
	namesCommit := (word == "From" || word == "commit") && len(hash) >= shortestHash
	isMailHeader := slices.Contains([]string{"From:", "Subject:", "Author:"}, word)
	return namesCommit || isMailHeader || line == "---" || line == "GIT binary patch"
}

// startsAsCode reports whether a line starts as rules or Python do, after a diff's mark if it has one.
func startsAsCode(line string) bool {
	if startsWithOneOf(line, "+-") {
		line = strings.TrimLeft(line[1:], spaces)
	}
	name, rest := cutRun(line, wordCharacters+".")
	if name == "" {
		return startsWithOneOf(line, `()[]'"#@`)
	}
	operator := strings.TrimPrefix(strings.TrimLeft(rest, spaces), "+")
	isCallOrAssignment := strings.HasPrefix(rest, "(") || strings.HasPrefix(operator, "=")
	isImportWord := name == "import" || name == "from"
	isImport := isImportWord && startsWithOneOf(strings.TrimPrefix(rest, " "), wordCharacters+".")
	keyword, _, _ := strings.Cut(name, ".")
	opensBlock := keyword != "" && strings.Trim(keyword, lowerCase) == "" && strings.HasSuffix(rest, ":")
	return isCallOrAssignment || isImport || opensBlock
}

func holdsRule(text string) bool { return countRules(text) > 0 }

// startsWithRule reports whether a text starts with a rule, or with the name of a list of them.
func startsWithRule(text string) bool {
	text = strings.TrimLeft(text, spaces+"\u00a0")
	return namesList(text) || strings.HasPrefix(text, "(") && holdsRule(text)
}

func isMesasFile(name string) bool {
	return strings.HasPrefix(path.Base(name), "nir_opt_algebraic.") && namesRules(name)
}

// countRules counts the tuples in a text that start with an opcode's tuple.
func countRules(text string) (rules int) {
	parts := strings.Split(text, "(")
	for i := 2; i < len(parts); i++ {
		quoted := strings.TrimLeft(parts[i], spaces)
		if strings.Trim(parts[i-1], spaces) != "" || !startsWithOneOf(quoted, `'"`) {
			continue
		}
		if startsWithOneOf(strings.TrimLeft(quoted[1:], "~!"), wordCharacters) {
			rules++
		}
	}
	return rules
}

// namesRules reports whether a file has the extension of rules, perhaps before that of a copy.
func namesRules(name string) bool {
	return slices.ContainsFunc(strings.Split(name, ".")[1:], func(part string) bool {
		extension, _ := cutRun(part, wordCharacters)
		return extension == "py" || extension == "rules"
	})
}
