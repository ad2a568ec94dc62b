package report

import "strings"

const (
	digits = "0123456789"
	escape = "\x1b"
)

// plainText undoes what a web page, or joining files, does to a log.
var plainText = strings.NewReplacer("\u00a0", " ", "–", "-", "\ufeff", "")

// plainLine gives a line as the driver printed it.
func plainLine(line string) string {
	if strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
		line = plainText.Replace(line)
	}
	if strings.Contains(line, escape) {
		line = withoutTerminalCodes(line)
	}
	return strings.TrimSpace(withoutTimeStamp(line))
}

// withoutTerminalCodes drops ECMA-48's escape sequences.
func withoutTerminalCodes(line string) string {
	var text strings.Builder
	before, codes, _ := strings.Cut(line, escape)
	text.WriteString(before)
	for part := range strings.SplitSeq(codes, escape) {
		text.WriteString(afterCode(part))
	}
	return text.String()
}

// afterCode takes what lies between two escapes.
func afterCode(part string) string {
	// A command, such as a link, ends at a bell or at the next escape.
	if strings.HasPrefix(part, "]") {
		_, rest, _ := strings.Cut(part, "\a")
		return rest
	}
	// Any other ends at its final byte, which in a control sequence comes after the parameters.
	lowestFinal := '0'
	part, isControl := strings.CutPrefix(part, "[")
	if isControl {
		lowestFinal = '@'
	}
	final := strings.IndexFunc(part, func(r rune) bool { return lowestFinal <= r && r <= '~' })
	if final < 0 {
		return ""
	}
	return part[final+1:]
}

// withoutTimeStamp drops what a CI service puts first, such as "[03:04:05] " or "2026-01-02T03:04:05.678Z ".
func withoutTimeStamp(line string) string {
	rest := strings.TrimLeft(line, digits+"[]:.+-TZ ")
	end := strings.LastIndexByte(line[:len(line)-len(rest)], ' ')
	// A name can be all digits, so the stamp ends with the word that holds the time of day.
	for length := 0; length < end; {
		word, _, _ := strings.Cut(line[length:], " ")
		length += len(word) + 1
		if strings.Count(word, ":") >= 2 {
			return line[length:]
		}
	}
	return line
}
