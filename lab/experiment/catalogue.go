package experiment

import "nirlab/internal/switches"

// Catalogue describes the compiler to a program that does not link it.
type Catalogue struct {
	Platforms []Platform `json:"platforms"`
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

// Platform is a target, with its switches in the pipeline's order and at its defaults.
type Platform struct {
	Name            string   `json:"name"`
	Title           string   `json:"title"`
	IRSwitches      []Switch `json:"irSwitches"`
	BackEndSwitches []Switch `json:"backEndSwitches,omitempty"`
}

// Switch is a pass, named PASS, or an option of one, named PASS.OPTION.
type Switch = switches.Switch
