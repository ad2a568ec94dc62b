package backend

import (
	"cmp"
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// PipelineSource returns the text of the target's own pipeline.
func (t *Target) PipelineSource() string { return cmp.Or(t.Pipeline, defaultPipeline) }

var defaultPipeline = pipeline.Builtin(pipeline.DefaultIR)

// WithDefaults gives switches the target's defaults, and marks those that its pipeline has no use for.
func (t *Target) WithDefaults(list []switches.Switch) []switches.Switch {
	list = slices.Clone(list)
	order := pipeline.MustParse(t.PipelineSource())
	for i, sw := range list {
		list[i].Default = t.Defaults.Value(sw)
		list[i].Unused = order.Lacks(sw.Name)
	}
	return list
}

// OptionSwitches describes compiler options as switches. One that the target demands has a single value.
func (t *Target) OptionSwitches(options []ir.Option) []switches.Switch {
	var list []switches.Switch
	for _, option := range options {
		sw := switches.Toggle(option.Setting(), t.Options.Get(option), option.Help)
		if reason, isDemanded := t.Demands[option.Name]; isDemanded {
			sw.Values = []string{sw.Default}
			sw.Help += fmt.Sprintf(" It stays %s, since %s.", sw.Default, reason)
		}
		list = append(list, sw)
	}
	return list
}

// OptionsUnder applies the settings options.NAME, or says why the target cannot have one of them.
// Values other than on and off are left for the check of the switches.
func (t *Target) OptionsUnder(settings switches.Settings) (ir.Options, error) {
	options := t.Options
	for _, option := range ir.AllOptions() {
		value := settings[option.Setting()]
		on := value == switches.On
		if !on && value != switches.Off || on == options.Get(option) {
			continue
		}
		if reason, isDemanded := t.Demands[option.Name]; isDemanded {
			return options, fmt.Errorf("%s has to keep its value on %s, since %s", option.Setting(), t.Platform, reason)
		}
		options.Set(option, on)
	}
	return options, nil
}
