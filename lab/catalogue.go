package lab

import (
	"nirlab/intelsim"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/passes"
)

// Catalogue lists the platforms with their switches, the opcodes and the built-in rules.
func Catalogue() experiment.Catalogue {
	catalogue := experiment.Catalogue{IROps: map[string]string{}, MachineOps: map[string]string{}}
	for _, p := range pipeline.Platforms() {
		catalogue.Platforms = append(catalogue.Platforms, describe(p))
	}
	for op := range ir.OpCount {
		if info := op.Info(); info.Help != "" {
			catalogue.IROps[info.Name] = info.Help
		}
	}
	for _, op := range intelsim.Opcodes() {
		catalogue.MachineOps[op.Name] = op.Help
	}
	for _, rule := range passes.BuiltinRules() {
		catalogue.Rules = append(catalogue.Rules, experiment.Rule{Text: rule.Text, Stage: rule.Stage})
	}
	return catalogue
}

// Platform describes one platform of the catalogue.
func Platform(name string) (experiment.Platform, error) {
	p, err := pipeline.PlatformNamed(name)
	if err != nil {
		return experiment.Platform{}, err
	}
	return describe(p), nil
}

func describe(p pipeline.Platform) experiment.Platform {
	platform := experiment.Platform{Name: p.Name, Title: p.Title, IRSwitches: passes.Switches(p.Options)}
	if p.HasBackEnd {
		platform.BackEndSwitches = intelsim.Switches()
	}
	return platform
}
