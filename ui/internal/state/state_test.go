package state

import "testing"

func TestSetRuleStage(t *testing.T) {
	for _, test := range []struct {
		text  string
		line  int
		stage string
		want  string
	}{
		{"(('ineg', a), a),", 1, "late", "late_optimizations.append((('ineg', a), a)),"},
		{"late_optimizations.append((('ineg', a), a)),", 1, "early", "optimizations.append((('ineg', a), a)),"},
		{
			"(('inot', a), a),\n+  ( (\"ineg\", '#a(is_pos)'), # :)\n+   a),\n(('iabs', a), a),", 2, "before_ffma",
			"(('inot', a), a),\n+  before_ffma_optimizations.append(( (\"ineg\", '#a(is_pos)'), # :)\n+   a)),\n" +
				"(('iabs', a), a),",
		},
		{"(('ineg', a), a", 1, "late", "(('ineg', a), a"},
	} {
		s := New()
		s.Open.Rules = test.text
		s.setRuleStage(test.line, test.stage)
		if s.Open.Rules != test.want {
			t.Errorf("got  %s\nwant %s", s.Open.Rules, test.want)
		}
	}
}
