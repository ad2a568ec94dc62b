package state

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
)

// Diagnostics returns what the last run said about the text in an editor. What both sides say is given once.
func (s *State) Diagnostics(editor string) []diag.Diagnostic {
	var list []diag.Diagnostic
	seen := map[diag.Diagnostic]bool{}
	outcomes := s.Outcomes()
	switch editor {
	case RulesEditor:
		return withBaseInWords(outcomes[s.Open.RulesSide].RuleDiagnostics)
	case PipelineEditor:
		if reply, _ := s.Answer(s.Run()); reply != nil && reply.Fault != nil && reply.Fault.Side == s.chosen.Side {
			return []diag.Diagnostic{reply.Fault.Diagnostic}
		}
		return nil
	}
	if strings.TrimSpace(s.Open.Source) == "" {
		return nil
	}
	files, _ := s.Files()
	for _, d := range slices.Concat(outcomes[0].Diagnostics, outcomes[1].Diagnostics) {
		if !seen[d] {
			seen[d] = true
			list = append(list, inItsFile(files, d))
		}
	}
	return list
}

// withBaseInWords moves each place in the base into the text, since no editor has those lines.
func withBaseInWords(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	list := slices.Clone(diagnostics)
	for i, d := range list {
		if d.File == experiment.InBase && d.Line > 0 {
			text := fmt.Sprintf("line %d of the base: %s", d.Line, d.Text)
			list[i] = diag.Diagnostic{Severity: d.Severity, Text: text}
		}
	}
	return list
}

// Annotations returns what an editor underlines: the diagnostics that have a line, and the wrong rules.
func (s *State) Annotations(editor string) []diag.Diagnostic {
	list := slices.DeleteFunc(s.Diagnostics(editor), func(d diag.Diagnostic) bool { return d.Line == 0 })
	if editor == SourceEditor {
		return s.inShownFile(list)
	}
	if editor == RulesEditor {
		for _, check := range s.Checked().Checks {
			if check.Wrong && !check.InBase {
				list = append(list, diag.Diagnostic{Line: check.Line, Severity: diag.Error, Text: check.Summary})
			}
		}
	}
	return list
}
