package snapshot

import (
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

func TestLinksOpenAsChatProgramsLeaveThem(t *testing.T) {
	// The titles give the data each length that base64 tells apart.
	for _, title := range []string{"a", "ab", "abc", "abcd"} {
		s := Snapshot{Version: Version, Title: title, Experiment: experiment.Experiment{Platform: "tgl"}}
		link := s.Link("https://example.com/")
		wrapped := link[:40] + "\r\n" + link[40:]
		escaped := strings.Replace(link, "=", "%3D", 1)
		for _, damaged := range []string{
			link + ".", link + ").", link + "_", link + "%29", "<" + link + ">", link + "==", link + " and more",
			escaped, strings.Replace(escaped, "#", "%23", 1), wrapped,
		} {
			if opened, err := ParseLink(damaged); !IsLink(damaged) || err != nil || opened.Title != title {
				t.Errorf("%s: %v", damaged, err)
			}
		}
		if _, err := ParseLink(link[:len(link)-2] + "."); err == nil {
			t.Errorf("%s opens without its end", link)
		}
	}
}
