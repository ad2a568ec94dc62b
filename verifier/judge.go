package verifier

import (
	"cmp"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
)

// judge gives each stage its verdict.
func (s *search) judge() {
	s.result.HasChange = s.user.Base != nil
	s.result.Rules = s.user.firedRules()
	for _, shader := range s.source.Shaders {
		stage := shader.Stage
		judged := experiment.VerifiedShader{
			Stage:   stage.String(),
			Altered: s.altered[stage],
			IROnly:  s.user.BackEnd == nil,
		}
		s.countGoals(stage, &judged)
		judged.Cause = s.obstacle(stage)
		judged.Verdict = s.verdict(&judged)
		if judged.Cause != "" || judged.Verdict.IsWrong() {
			judged.Gaps = nil // the search was cut short, so they say nothing
		}
		if judged.Verdict.IsWrong() {
			judged.Cause = ""
		}
		s.result.Shaders = append(s.result.Shaders, judged)
	}
}

func (s *search) verdict(judged *experiment.VerifiedShader) experiment.Verdict {
	isMiscompiled := slices.ContainsFunc(s.result.Differences, func(d experiment.Difference) bool {
		return d.Kind == experiment.Miscompile && cmp.Or(d.Stage, judged.Stage) == judged.Stage
	})
	hasWrongRule := slices.ContainsFunc(s.result.Rules, func(r experiment.FiredRule) bool {
		return r.Check.Wrong && r.Stage == judged.Stage
	})
	hasGaps := judged.Exercised < judged.Instructions
	switch {
	case isMiscompiled:
		return experiment.VerdictMiscompiled
	case hasWrongRule:
		return experiment.VerdictWrongRule
	case judged.Cause != "", hasGaps && (judged.Altered || judged.Exercised == 0):
		return experiment.VerdictUnchecked
	case hasGaps:
		return experiment.VerdictInPart
	case len(s.result.Differences) > 0:
		return experiment.VerdictInexact
	case s.result.HasChange && !judged.Altered:
		return experiment.VerdictUnchanged
	}
	return experiment.VerdictIdentical
}

// obstacle says what kept a whole stage from being checked, if anything did.
func (s *search) obstacle(stage ir.Stage) string {
	switch {
	case s.result.Miscompiled():
		return "the search stopped at the miscompile in another stage"
	case s.result.Conclusive+s.result.Steered == 0:
		return "no input is conclusive: " + s.result.InconclusiveText()
	case s.user.withoutCode[stage]:
		return "it ran only as IR, since the back end that compiles it on this platform is not modelled"
	}
	return ""
}

// countGoals counts a stage's goals, and groups those that were missed by cause.
func (s *search) countGoals(stage ir.Stage, judged *experiment.VerifiedShader) {
	for _, f := range s.forms {
		for _, g := range f.goals {
			if g.stage != stage {
				continue
			}
			judged.Instructions++
			if g.isMet() {
				judged.Exercised++
			} else {
				addGap(&judged.Gaps, g.whyMissed(), int(f.program.Stage(stage).At(g.value).Line))
			}
		}
	}
}

func addGap(gaps *[]experiment.Gap, cause string, line int) {
	i := slices.IndexFunc(*gaps, func(gap experiment.Gap) bool { return gap.Cause == cause })
	if i < 0 {
		i = len(*gaps)
		*gaps = append(*gaps, experiment.Gap{Cause: cause})
	}
	gap := &(*gaps)[i]
	gap.Instructions++
	if at, isThere := slices.BinarySearch(gap.Lines, line); !isThere && line > 0 {
		gap.Lines = slices.Insert(gap.Lines, at, line)
	}
}

func (g *goal) whyMissed() string {
	switch {
	case g.seen == 0:
		return "never reached"
	case g.shown && g.seen&interp.WasTrue == 0:
		return "never true"
	case g.shown:
		return "never false"
	case g.hidden < 0:
		return "seen only in results that are undefined, since the shader " + g.hidden.Why()
	case g.hidden == interp.Unbounded:
		return "seen only in results that hang on a NaN, an infinity or a near tie"
	}
	return "without effect on any result"
}
