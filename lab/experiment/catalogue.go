package experiment

import (
	"slices"

	"nirlab/internal/switches"
)

// Catalogue describes the compiler to a program that does not link it.
type Catalogue struct {
	Platforms Platforms `json:"platforms"`
	// IROps and MachineOps hold a line of help for each opcode.
	IROps      map[string]string `json:"irOps"`
	MachineOps map[string]string `json:"machineOps"`
	// Rules lists the built-in rewrite rules, in the order in which they are tried.
	Rules []Rule `json:"rules"`
}

// Rule is a rewrite rule.
type Rule struct {
	Text string `json:"text"` // normalized, on one line
	// Stage is when the rule is tried: early, before_ffma, late or distribute_src_mods.
	Stage string `json:"stage"`
}

// Platform is a target: a chip, as one driver of one Mesa release compiles for it.
// Its switches are in the pipeline's order, and have its defaults.
type Platform struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Driver  string `json:"driver"`
	Release string `json:"mesa"`
	// About says where the figures come from, and how far to trust them.
	About string `json:"about"`
	// Estimated says that the figures are not counted from a machine program, and that there is no assembly.
	Estimated bool `json:"estimated,omitempty"`
	// Measures names the statistics.
	Measures []string `json:"measures"`
	// MeasureHelp says what each counts.
	MeasureHelp map[string]string `json:"measureHelp,omitempty"`
	// MinorMeasures are those that decide a verdict only if no other changes.
	MinorMeasures []string `json:"minorMeasures,omitempty"`

	// Pipeline is the order of the passes, as Config.Pipeline takes it.
	Pipeline string `json:"pipeline,omitempty"`
	// Options are the compiler options that rules and lowerings read, each named options.NAME.
	Options         []Switch `json:"options,omitempty"`
	IRSwitches      []Switch `json:"irSwitches"`
	BackEndSwitches []Switch `json:"backEndSwitches,omitempty"`
}

// Switch is a pass, named PASS, or an option of one, named PASS.OPTION.
type Switch = switches.Switch

// Switches returns all the platform's switches.
func (p Platform) Switches() []Switch {
	return slices.Concat(p.IRSwitches, p.BackEndSwitches, p.Options)
}
