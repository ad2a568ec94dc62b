package lab

import (
	"maps"
	"slices"
	"sync"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// Catalogue lists the platforms with their switches, the opcodes and the built-in rules.
func Catalogue() experiment.Catalogue {
	catalogue := experiment.Catalogue{
		Platforms:  Platforms(),
		IROps:      map[string]string{},
		MachineOps: map[string]string{},
	}
	for op := range ir.OpCount {
		if info := op.Info(); info.Help != "" {
			catalogue.IROps[info.Name] = info.Help
		}
	}
	for _, target := range targets {
		maps.Copy(catalogue.MachineOps, target.Backend.Opcodes())
	}
	for _, rule := range passes.BuiltinRules() {
		catalogue.Rules = append(catalogue.Rules, experiment.Rule{Text: rule.Text, Stage: rule.Stage})
	}
	return catalogue
}

// Platforms describes the targets that are modelled. Do not change what it returns.
func Platforms() experiment.Platforms { return platforms() }

// platforms has the order of targets.
var platforms = sync.OnceValue(func() (list experiment.Platforms) {
	for _, target := range targets {
		list = append(list, describe(target))
	}
	return list
})

// Platform describes a chip's default target.
func Platform(name string) (experiment.Platform, error) { return platforms().Choose(name, nil) }

func describe(target backend.Target) experiment.Platform {
	platform := experiment.Platform{
		Name:            target.Platform,
		Title:           target.Title,
		Driver:          target.Driver,
		Release:         target.Release,
		About:           target.About,
		Estimated:       target.Estimated,
		IRSwitches:      target.WithDefaults(passes.Switches()),
		BackEndSwitches: target.WithDefaults(target.Backend.Switches()),
		Options:         target.OptionSwitches(ir.ListedOptions()),
		Pipeline:        target.PipelineSource(),
		MeasureHelp:     map[string]string{},
	}
	for _, measure := range target.Backend.Measures() {
		platform.Measures = append(platform.Measures, measure.Name)
		platform.MeasureHelp[measure.Name] = measure.Help
		if measure.Minor {
			platform.MinorMeasures = append(platform.MinorMeasures, measure.Name)
		}
	}
	return platform
}

// targetOf returns the target that a platform describes.
func targetOf(p experiment.Platform) backend.Target {
	return targets[slices.IndexFunc(targets, func(t backend.Target) bool {
		return t.Platform == p.Name && t.Driver == p.Driver && t.Release == p.Release
	})]
}

// acceptedSwitches lists a platform's own, and then those of the other back ends.
// Those do nothing there, and are accepted so that one configuration can be tried on all.
func acceptedSwitches(p experiment.Platform) []experiment.Switch {
	accepted := p.Switches()
	for _, other := range platforms() {
		accepted = append(accepted, other.BackEndSwitches...)
	}
	return accepted
}
