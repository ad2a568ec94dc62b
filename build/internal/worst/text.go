// Package worst makes the inputs that take the most memory: small ones that
// grow, and large ones that come close to a limit. The memory benchmark runs them.
package worst

import (
	"fmt"
	"strings"
)

// numbered repeats a text with a rising number in place of each @.
func numbered(first, count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "@", fmt.Sprint(first+i)))
	}
	return all.String()
}

// each is numbered from 1.
func each(count int, text string) string { return numbered(1, count, text) }

// list returns count copies of an item, with commas between them.
func list(count int, item string) string { return item + strings.Repeat(","+item, count-1) }
