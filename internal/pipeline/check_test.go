package pipeline

import "testing"

func TestOrdersAreCheckedOnEveryPath(t *testing.T) {
	const (
		undone   = "shorten needs small letters, which raise on line 1 may undo: run lower after that"
		notGiven = "shorten needs small letters: run lower first"
	)
	for _, test := range []struct{ body, want string }{
		{"lower shorten seal", ""},
		{"shorten lower", "1:11 " + notGiven},
		{"lower raise shorten", "1:23 " + undone},
		{"lower raise if_changed { lower } shorten", ""},
		{"lower raise if_unchanged { lower } shorten", "1:46 " + undone},
		{"lower raise a_to_b if_changed { lower } shorten", "1:51 " + undone},
		{"lower repeat { shorten raise }", "1:26 " + undone},
		{"lower repeat { shorten raise lower }", ""},
		{"repeat { lower } shorten", ""},
		{"when long { lower } shorten", "1:31 shorten needs small letters, but lower on line 1 does not always run"},
		{"maybe_lower shorten", "1:23 shorten needs small letters, but maybe_lower on line 1 does not always run"},
		{"lower when long { seal } shorten", "1:36 shorten cannot take a sealed text, so it may not run after seal"},
		{"seal\nseal", "2:1 seal may run only once, and follows seal on line 1"},
		{"repeat { seal }", "1:20 seal may run only once, so it cannot be inside `repeat`"},
	} {
		_, err := plan(newTable(), "phase p { "+test.body+" }")
		expectFault(t, test.body, err, test.want)
	}
}

func TestAFaultInADefinitionNamesItsUse(t *testing.T) {
	const source = "define d { shorten }\nphase p { lower d\nraise d }"
	_, err := plan(newTable(), source)
	expectFault(t, source, err, "1:12 shorten, in the d of line 3, needs small letters, which raise on line 3 may undo")
}

func TestTheResultIsCheckedAtTheEnd(t *testing.T) {
	table := newTable()
	table.Result = Facts{small}
	for source, want := range map[string]string{
		"phase p { lower }\nphase q { a_to_b }": "",
		"phase p { a_to_b\n}":                   "2:1 the back end needs small letters: run lower first",
		"phase p { lower }\nphase q { raise }":  "2:17 the back end needs small letters, which raise on line 2",
	} {
		_, err := plan(table, source)
		expectFault(t, source, err, want)
	}
}
