package state

import (
	"slices"

	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// A run over several platforms is one experiment, as with nirlab compare -p a,b,c: every chip gets the
// same release and the switches that the user has set, and has its own defaults for the rest.

// The actions that choose the platforms of a corpus.
const (
	TogglePlatform  Action = "toggle-platform" // platform
	UseAllPlatforms Action = "all-platforms"
)

// CorpusSides returns the open experiment without its source, in the form that goes to each platform.
func (s *State) CorpusSides() experiment.Experiment {
	e := s.Experiment()
	e.Sources = nil
	for _, side := range protocol.Sides {
		config, target := side.Of(&e), s.Target(side)
		*config = s.Platforms().WithoutDefaults(e.Platform, *config)
		config.Set[experiment.ReleaseSetting] = target.Release
		config.Set[experiment.DriverSetting] = target.Driver
	}
	e.Platform = ""
	return e
}

// PossiblePlatforms lists the chips that can run the experiment, the newest first, as commit messages have them.
// Sides that are on chips of their own go nowhere else.
func (s *State) PossiblePlatforms() (chips experiment.Platforms) {
	if s.Chip(protocol.Before) != s.Open.Platform || s.Chip(protocol.After) != s.Open.Platform {
		return nil
	}
	sides := s.CorpusSides()
	for _, chip := range slices.Backward(s.ComparablePlatforms()) {
		if s.fits(chip.Name, sides.Before) && s.fits(chip.Name, sides.After) {
			chips = append(chips, chip)
		}
	}
	return chips
}

// fits reports whether a side is modelled on a chip, with every switch that it sets.
func (s *State) fits(chip string, config experiment.Config) bool {
	target, err := s.Platforms().Choose(chip, config.Set)
	if err != nil {
		return false
	}
	for name, value := range config.Set {
		isOfTarget := slices.Contains(experiment.TargetSettings, name)
		if !isOfTarget && (switches.Settings{name: value}).Check(target.Switches()) != nil {
			return false
		}
	}
	return true
}

// CorpusPlatforms lists the chips of the run. One that was chosen and is not possible now waits until it is.
func (s *State) CorpusPlatforms() (names []string) {
	if len(s.Open.Platforms) > 0 {
		for _, chip := range s.PossiblePlatforms() {
			if slices.Contains(s.Open.Platforms, chip.Name) {
				names = append(names, chip.Name)
			}
		}
	}
	if names == nil {
		return []string{s.Open.Platform}
	}
	return names
}

// SpansPlatforms reports whether the run is on any chip but the experiment's own.
func (s *State) SpansPlatforms() bool {
	return !slices.Equal(s.CorpusPlatforms(), []string{s.Open.Platform})
}

func (s *State) togglePlatform(chip string) {
	chosen := s.CorpusPlatforms()
	if i := slices.Index(chosen, chip); i >= 0 {
		chosen = slices.Delete(chosen, i, i+1)
	} else {
		chosen = append(chosen, chip)
	}
	s.usePlatforms(chosen)
}

func (s *State) usePlatforms(chips []string) {
	switch len(chips) {
	case 0:
	case 1:
		s.moveTo(s.Open, chips[0])
		s.Open.Platforms = nil
	default:
		s.Open.Platforms = chips
	}
}

// moveTo gives a document the open experiment as the run has it on a chip.
func (s *State) moveTo(d *Document, chip string) {
	if chip == d.Platform {
		return
	}
	e := s.Experiment()
	for _, side := range protocol.Sides {
		d.Settings[side] = s.Platforms().Portable(e.Platform, *side.Of(&e), []string{chip}).Set
	}
	d.Platform = chip
}
