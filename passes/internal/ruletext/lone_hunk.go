package ruletext

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
)

// Without a base, only its heading tells where a hunk starts. Git puts there the last line above it that starts
// with a word. So the heading holds up to the hunk's own first such line.

func (l line) code() string { return strings.TrimSpace(l.text) }

func (l line) isCode() bool { return l.code() != "" && l.code()[0] != '#' }

func (l line) isChangedCode() bool { return (l.role == added || l.role == removed) && l.isCode() }

// indent counts the characters between the margin and the code.
func (l line) indent() int {
	text := l.text[min(l.margin, len(l.text)):]
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// isAtTopLevel reports whether a line starts a statement, or ends a list, that lies in no block.
// One space is how people write after a mark.
func (l line) isAtTopLevel() bool {
	return l.isCode() && l.indent() <= 1 && (isWordByte(l.code()[0]) || l.code()[0] == ']')
}

// leadingLines returns the indexes of those that a hunk's heading holds for, on either side.
func leadingLines(hunk []line) (leading []int) {
	var oldEnded, newEnded bool
	for i, l := range hunk[1:] {
		inOld, inNew := l.role != added, l.role != removed
		if l.isAtTopLevel() {
			oldEnded = oldEnded || inOld
			newEnded = newEnded || inNew
		} else if inOld && !oldEnded || inNew && !newEnded {
			leading = append(leading, 1+i)
		}
	}
	return leading
}

// opensUnknown reports whether a heading starts a block, or a bracket that is not that of a stage's list.
func opensUnknown(heading string) bool {
	open := 0
	for _, brackets := range []string{"()", "[]", "{}"} {
		open += strings.Count(heading, brackets[:1]) - strings.Count(heading, brackets[1:])
	}
	blockWords := []string{"def", "for", "while", "if", "elif", "else", "with"}
	return slices.Contains(blockWords, leadingWord(heading)) || open > 0 && !namesList(heading)
}

func namesList(code string) bool {
	_, isList := stageOfList(leadingWord(code))
	return isList
}

// placeHunk gives a hunk's first lines the stage of the list that they lie in. If they lie in anything
// else, it blanks them, with an error if they change. start is the index of the header among all lines.
func placeHunk(hunk []line, start int) (faults []diag.Diagnostic) {
	heading, leading := hunk[0].code(), leadingLines(hunk)
	stage, _ := stageOfList(leadingWord(heading))
	isIndentedStatement := func(i int) bool { return namesList(hunk[i].code()) }
	isInside := opensUnknown(heading) || slices.ContainsFunc(leading, isIndentedStatement)
	for _, i := range leading {
		hunk[i].stage = stage
		if isInside && hunk[i].isChangedCode() && faults == nil {
			const problem = "this line lies in a loop, a function or a list that starts above it; " + needsBase
			faults = append(faults, diag.Errorf(start+i+1, 0, problem))
		}
		if isInside {
			hunk[i].text = ""
		}
	}
	if reaching := reachesOut(hunk); reaching >= 0 {
		const problem = "this line may change rules outside the hunk; " + needsBase
		faults = append(faults, diag.Errorf(start+reaching+1, 0, problem))
		for i := range hunk {
			hunk[i].text = ""
		}
	}
	return faults
}

// reachesOut finds a changed line whose effect the hunk does not show whole, or returns -1. That is a global
// definition that it removes, or a statement of a block that goes on to the end of its context.
func reachesOut(hunk []line) int {
	goesOn, hasEnded := false, false
	for i := len(hunk) - 1; i > 0; i-- {
		l := hunk[i]
		steers := l.isChangedCode() && (l.defines() || strings.HasSuffix(l.code(), ":"))
		if l.role == removed && l.isAtTopLevel() && l.defines() || steers && goesOn && !hasEnded {
			return i
		}
		goesOn = goesOn || l.role == context && l.isCode()
		hasEnded = hasEnded || l.isAtTopLevel()
	}
	return -1
}

// defines reports whether a line assigns to a name that is not that of a stage's list.
func (l line) defines() bool {
	name := leadingWord(l.code())
	operator := strings.TrimLeft(l.code()[len(name):], " +")
	return name != "" && !namesList(name) && strings.HasPrefix(operator, "=")
}
