package textfile

import "strings"

const escape = "\x1b"

// WithoutTerminalCodes drops ECMA-48's escape sequences, such as the colours of git and of spirv-dis.
func WithoutTerminalCodes(text string) string {
	if !strings.Contains(text, escape) {
		return text
	}
	var plain strings.Builder
	before, codes, _ := strings.Cut(text, escape)
	plain.WriteString(before)
	for part := range strings.SplitSeq(codes, escape) {
		plain.WriteString(afterCode(part))
	}
	return plain.String()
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
