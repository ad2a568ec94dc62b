// Package excerpt fits users' text into a title or a message.
package excerpt

import "unicode"

// Of shortens text to so many characters, on one line and without those that XML forbids.
func Of(text string, most int) string {
	var kept []rune
	for _, r := range text {
		if len(kept) == most {
			return string(kept[:most-1]) + "…"
		}
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		kept = append(kept, r)
	}
	return string(kept)
}
