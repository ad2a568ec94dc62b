package include

import "testing"

func TestPartsJoinAgainAndKnowTheirLines(t *testing.T) {
	const bundle = "#include \"a\"\n\n#pragma nirlab file \"x/a\" for \"a\" in \"\"\none\n#include \"b\"" +
		"\n#pragma nirlab file \"y/b\" for \"b\" in \"x/a\"\ntwo\n#pragma nirlab file \"c.vert\"\n"
	parts := PartsOf(bundle)
	if parts.Join() != bundle {
		t.Errorf("joined: %q", parts.Join())
	}
	_, files := Split(bundle)
	for _, part := range parts[1:] {
		if file := files[part.Path()]; file.Line != part.LinesAbove+1 || file.Text != part.Text {
			t.Errorf("%+v is not %+v", part, file)
		}
	}
	if left := Unincluded(bundle); len(left) != 1 || left[0].Path != "c.vert" {
		t.Errorf("not included: %+v", left)
	}
	parts.Rename(1, "a")
	_, files = Split(parts.Join())
	if file, _ := files.Find("a", "b"); file.Text != "two" {
		t.Errorf("after the renaming, it includes %q", file.Text)
	}
}
