package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// Platforms lists the targets that are modelled. There are none until the catalogue comes.
func (s *State) Platforms() experiment.Platforms {
	if s.Catalogue == nil {
		return nil
	}
	return s.Catalogue.Platforms
}

// Target returns the target of one side of the open experiment.
func (s *State) Target(side protocol.Side) experiment.Platform {
	return s.targetOn(s.Chip(side), side)
}

// Chip names the platform of one side, which is known before the catalogue comes.
func (s *State) Chip(side protocol.Side) string {
	return cmp.Or(s.Open.Settings[side][experiment.PlatformSetting], s.Open.Platform)
}

// targetOn returns a side's target on a chip. If its release or driver is not modelled there, that is the chip's
// default.
func (s *State) targetOn(chip string, side protocol.Side) experiment.Platform {
	set := maps.Clone(s.Open.Settings[side])
	delete(set, experiment.PlatformSetting)
	target, err := s.Platforms().Choose(chip, set)
	if err != nil {
		target, _ = s.Platforms().Choose(chip, nil) // the engine names a chip that it does not know
	}
	return target
}

// Estimated reports whether a side's figures are not counted from a machine program.
func (s *State) Estimated() bool {
	return s.Target(protocol.Before).Estimated || s.Target(protocol.After).Estimated
}

// TargetsOn names the targets that the sides have on a chip.
func (s *State) TargetsOn(chip string) string {
	return experiment.Describe(s.targetOn(chip, protocol.Before), s.targetOn(chip, protocol.After))
}

// ComparablePlatforms returns the chips whose figures can be set side by side: those that, like the side after, are
// estimated or are not.
func (s *State) ComparablePlatforms() experiment.Platforms {
	isEstimated := s.Target(protocol.After).Estimated
	isOfOtherKind := func(p experiment.Platform) bool { return p.Estimated != isEstimated }
	return slices.DeleteFunc(s.Platforms().Defaults(), isOfOtherKind)
}

// Experiment returns the open document as the engine takes it.
func (s *State) Experiment() experiment.Experiment {
	return s.experimentOn(s.Open.Platform, [2]string{s.Chip(protocol.Before), s.Chip(protocol.After)})
}

// ExperimentFor returns the experiment that a query is about. One that names a platform has both sides on it.
func (s *State) ExperimentFor(query protocol.Query) experiment.Experiment {
	if query.Platform == "" {
		return s.Experiment()
	}
	return s.experimentOn(query.Platform, [2]string{query.Platform, query.Platform})
}

// experimentOn leaves out the switches that a chip lacks. They stay in the document, for when the user switches back.
func (s *State) experimentOn(platform string, chips [2]string) experiment.Experiment {
	d := s.Open
	source := experiment.Source{Name: d.FileName(), Text: d.Source, Defines: d.defines()}
	e := experiment.Experiment{Sources: []experiment.Source{source}, Platform: platform}
	for _, side := range protocol.Sides {
		target := s.targetOn(chips[side], side)
		set := target.Settings()
		set[experiment.PlatformSetting] = chips[side]
		if chips[side] == platform {
			delete(set, experiment.PlatformSetting)
		}
		for _, known := range target.Switches() {
			if value, isSet := d.Settings[side][known.Name]; isSet {
				set[known.Name] = value
			}
		}
		rules := d.rulesBySide()[side]
		if strings.TrimSpace(rules) == "" {
			rules = ""
		}
		*side.Of(&e) = experiment.Config{
			Set: set, Base: s.baseTexts[s.baseDigests()[side]], Rules: rules, Pipeline: d.pipelinesBySide()[side],
		}
	}
	return e
}

// TargetSwitches returns the settings that choose a side's target, with what they are when they are not set.
func (s *State) TargetSwitches(side protocol.Side) []experiment.Switch {
	usual, err := s.Platforms().Choose(s.Chip(side), nil)
	if err != nil {
		return nil
	}
	list := s.Platforms().TargetSwitches(usual)
	list[0].Default = s.Open.Platform
	return list
}

// Option is a switch as one side has it.
type Option struct {
	experiment.Switch
	Value string
}

// Options returns one side's settings and switches, by name.
func (s *State) Options(side protocol.Side) map[string]Option {
	target := s.Target(side)
	options := map[string]Option{}
	for _, sw := range s.TargetSwitches(side) {
		options[sw.Name] = Option{sw, target.Settings()[sw.Name]}
	}
	for _, sw := range target.Switches() {
		options[sw.Name] = Option{sw, cmp.Or(s.Open.Settings[side][sw.Name], sw.Default)}
	}
	return options
}

func (s *State) set(side protocol.Side, name, value string) {
	// A case study spells its switch out, and is no edited one when that is back as it was.
	isSpelledOut := s.Open.Example != nil && side.Of(&s.Open.Example.Experiment).Set[name] == value
	if value == s.Options(side)[name].Default && !isSpelledOut {
		value = ""
	}
	setEntry(&s.Open.Settings[side], name, value)
	s.touched[name] = true
}

// Touched reports whether the user has changed a switch since the document was opened.
func (s *State) Touched(name string) bool { return s.touched[name] }

// setPlatform puts both sides on one chip.
func (s *State) setPlatform(chip string) {
	if chip == "" {
		return // the menu's entry for two chips
	}
	s.Open.Platform = chip
	if s.Corpus.Shown {
		s.Open.Platforms = nil
	}
	for _, side := range protocol.Sides {
		delete(s.Open.Settings[side], experiment.PlatformSetting)
	}
}

// setRelease gives both sides one release.
func (s *State) setRelease(release string) {
	if release == "" {
		return // the menu's entry for two releases
	}
	for _, side := range protocol.Sides {
		s.set(side, experiment.ReleaseSetting, release)
	}
}

// Releases lists those that are modelled for the chips of both sides.
func (s *State) Releases() []string {
	of := func(side protocol.Side) []string { return s.Options(side)[experiment.ReleaseSetting].Values }
	before := of(protocol.Before)
	return slices.DeleteFunc(of(protocol.After), func(release string) bool { return !slices.Contains(before, release) })
}

// pipelineText returns the order of one side's passes.
func (s *State) pipelineText(side protocol.Side) string {
	if edited := s.Open.Pipelines[side]; edited != nil {
		return *edited
	}
	return s.Target(side).Pipeline
}

func (s *State) editPipeline(side protocol.Side, text string) {
	s.Open.Pipelines[side] = &text
	if text == s.Target(side).Pipeline {
		s.Open.Pipelines[side] = nil
	}
}

// resetPipeline gives the chosen side its target's order again.
func (s *State) resetPipeline() {
	side := s.chosen.Side
	if s.Open.Pipelines[side] == nil {
		return
	}
	notice := "The side " + side.String() + " has the usual order again."
	s.revise(notice, "before its order of passes was reset", true, func(d *Document) {
		d.Pipelines[side] = nil
	})
}
