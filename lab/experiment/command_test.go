package experiment

import "testing"

func TestCommandQuotesAndLeavesOutDefaults(t *testing.T) {
	p := Platform{IRSwitches: []Switch{{Name: "cse", Default: "on"}}, BackEndSwitches: []Switch{{Name: "fs_cse", Default: "on"}}}
	e := Experiment{Platform: "tgl", Before: p.SpellOut(Config{Set: map[string]string{"fs_cse": "off"}}), After: p.SpellOut(Config{Rules: "x"})}
	want := `nirlab compare -p tgl --before fs_cse=off --rules rules.py ./-j.frag 'it'\''s $(a) b.frag'`
	if got := p.Command(e, "-j.frag", "it's $(a) b.frag"); got != want {
		t.Errorf("got %s", got)
	}
}
