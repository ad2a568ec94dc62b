// Package experiment holds what goes into nirlab and what comes out of it. It
// is plain data and links no compiler, so that the page can use it too.
package experiment

// Experiment asks what a change to the compiler does to some shaders.
type Experiment struct {
	Sources []Source `json:"sources"`
	// Platform is the chip of each side that does not set its own.
	Platform string `json:"platform"`
	Before   Config `json:"before"`
	After    Config `json:"after"`
}

// Source is a program. Its name's extension says what the text is.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Defines has a line for each macro that is defined before the text, as NAME or NAME=VALUE.
	Defines string `json:"defines,omitempty"`
}

// Config is one side of an experiment.
type Config struct {
	// Set gives values to the TargetSettings and to switches, by name. The others have the target's defaults.
	Set map[string]string `json:"set,omitempty"`
	// Base, if not empty, is a whole nir_opt_algebraic.py, whose rules take the place of the built-in ones.
	Base string `json:"base,omitempty"`
	// Rules is the user's rewrite rules, which go ahead of the others; or a patch to the base; or a whole file.
	Rules string `json:"rules,omitempty"`
	// Pipeline, if not empty, is the order of the passes, in place of the target's.
	Pipeline string `json:"pipeline,omitempty"`
}
