package report

import (
	"strings"

	"nirlab/internal/textfile"
)

const digits = "0123456789"

// plainText undoes what a web page, or joining files, does to a log.
var plainText = strings.NewReplacer("\u00a0", " ", "–", "-", "\ufeff", "")

// plainLine gives a line as the driver printed it.
func plainLine(line string) string {
	if strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
		line = plainText.Replace(line)
	}
	line = textfile.WithoutTerminalCodes(line)
	return strings.TrimSpace(withoutTimeStamp(line))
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
