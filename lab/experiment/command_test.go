package experiment

import (
	"strings"
	"testing"
)

var (
	older = Platform{
		Name:       "tgl",
		Title:      "Tiger Lake",
		Release:    "22.3",
		Driver:     "gl",
		IRSwitches: []Switch{{Name: "cse", Default: "off"}},
	}
	newer = Platform{
		Name:       "tgl",
		Title:      "Tiger Lake",
		Release:    "26.1",
		Driver:     "gl",
		IRSwitches: []Switch{{Name: "cse", Default: "on"}},
	}
	other = Platform{
		Name:            "icl",
		Title:           "Ice Lake",
		Release:         "22.3",
		Driver:          "gl",
		BackEndSwitches: []Switch{{Name: "fs_cse", Default: "on"}},
	}
	all = Platforms{other, newer, older}
)

func TestCommandQuotesAndLeavesOutDefaults(t *testing.T) {
	e := Experiment{
		Platform: "tgl",
		Before:   other.SpellOut(Config{Set: map[string]string{"platform": "icl", "fs_cse": "off"}}),
		After:    older.SpellOut(Config{Rules: "x", Pipeline: "y"}),
	}
	want := `nirlab compare -p tgl --before platform=icl --before fs_cse=off --after mesa=22.3 ` +
		`--rules rules.py --pipeline after.pipeline ./-j.frag 'it'\''s $(a) b.frag'`
	if got := all.Command(e, "-j.frag", "it's $(a) b.frag"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestChoose(t *testing.T) {
	for settings, want := range map[[2]string]string{
		{"", ""}:            "Tiger Lake, Mesa 22.3 -> 26.1",
		{"mesa", "22.3"}:    "Tiger Lake, Mesa 22.3",
		{"platform", "icl"}: "Tiger Lake -> Ice Lake, Mesa 22.3",
		{"platform", "i9"}:  `must be one of icl, tgl, not "i9"`,
		{"driver", "anv"}: "tgl is not modelled with driver=anv. These are: " +
			"mesa=22.3 driver=gl on icl, tgl; mesa=26.1 driver=gl on tgl",
	} {
		chosen, err := all.Choose("tgl", map[string]string{settings[0]: settings[1]})
		got := Describe(older, chosen)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%v: got %q, want %q", settings, got, want)
		}
	}
}
