package experiment

import (
	"strings"

	"nirlab/internal/excerpt"
)

// CommitSubject returns the first line of the message of a text that is one commit, as git show or
// git format-patch prints it. For any other text, and for a series, it returns nothing.
func CommitSubject(text string) string {
	const longestSubject = 120
	var subjects []string
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		if subject, isMail := strings.CutPrefix(line, "Subject: "); isMail {
			subjects = append(subjects, mailSubject(subject, lines[i+1:]))
		}
		endsHeader := strings.HasPrefix(line, "Date: ") || strings.HasPrefix(line, "CommitDate: ")
		if endsHeader && i+2 < len(lines) && lines[i+1] == "" && strings.HasPrefix(lines[i+2], "    ") {
			subjects = append(subjects, lines[i+2])
		}
	}
	if len(subjects) != 1 {
		return ""
	}
	return excerpt.Of(strings.Join(strings.Fields(subjects[0]), " "), longestSubject)
}

// mailSubject drops a tag such as [PATCH v2], and takes in the lines that a long subject was folded onto.
func mailSubject(subject string, following []string) string {
	if strings.HasPrefix(subject, "[") {
		_, subject, _ = strings.Cut(subject, "]")
	}
	for _, line := range following {
		if !strings.HasPrefix(line, " ") {
			break
		}
		subject += line
	}
	return subject
}
