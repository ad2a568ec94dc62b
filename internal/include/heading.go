package include

import (
	"fmt"
	"strconv"
	"strings"
)

// separator starts the heading of a file in a bundle.
const separator = "\n#pragma nirlab file "

// heading is the rest of that line:
//
//	"PATH" [common] [for "NAME" in "INCLUDER"]...
type heading struct {
	path   string
	common bool
	// references are those that mean this file although its path does not say so,
	// as when "/lib/a.glsl" and "../lib/a.glsl" are one file.
	references []reference
}

func (h heading) String() string {
	line := strconv.AppendQuote(nil, h.path)
	if h.common {
		line = append(line, " common"...)
	}
	for _, r := range h.references {
		line = fmt.Appendf(line, " for %q in %q", r.name, r.includer)
	}
	return string(line)
}

func parseHeading(line string) heading {
	path, rest, quoted := cutQuoted(strings.TrimSpace(line), "")
	if !quoted { // people type this line too
		return heading{path: strings.Trim(line, "\" \t\r")}
	}
	h := heading{path: path}
	rest, h.common = strings.CutPrefix(rest, " common")
	for {
		name, afterName, hasName := cutQuoted(rest, " for ")
		includer, afterIncluder, hasIncluder := cutQuoted(afterName, " in ")
		if !hasName || !hasIncluder {
			return h
		}
		h.references = append(h.references, reference{includer, name})
		rest = afterIncluder
	}
}

// cutQuoted reads a prefix and the quoted string after it.
func cutQuoted(text, prefix string) (value, rest string, ok bool) {
	text, hasPrefix := strings.CutPrefix(text, prefix)
	quoted, err := strconv.QuotedPrefix(text)
	if !hasPrefix || err != nil {
		return "", "", false
	}
	value, err = strconv.Unquote(quoted)
	return value, text[len(quoted):], err == nil
}
