// Package pipeline joins the passes and a back end, for one platform and configuration.
package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/intelsim"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/agx"
	"nirlab/passes"
)

// Platform is something to compile for.
type Platform struct {
	Name, Title string
	Options     ir.Options
	// HasBackEnd is false for a platform whose figures are estimated from the IR.
	HasBackEnd bool
}

// Platforms lists the Intel generations, oldest first, and then the others.
func Platforms() []Platform {
	var list []Platform
	for _, p := range intelsim.Platforms() {
		options, _ := intelsim.Options(p.Name) // the name is intelsim's own
		list = append(list, Platform{p.Name, p.Title, options, true})
	}
	return append(list, Platform{agx.Name, agx.Title, agx.Options(), false})
}

// PlatformNamed finds a platform.
func PlatformNamed(name string) (Platform, error) {
	var names []string
	for _, p := range Platforms() {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Platform{}, fmt.Errorf("the platform must be one of %s, not %q", strings.Join(names, ", "), name)
}

// Target is a platform with a configuration. Compiles may share it, at the same time too.
type Target struct {
	Platform
	Settings switches.Settings
	Rules    *passes.Rules
	// RuleDiagnostics name the user's rules that are skipped.
	RuleDiagnostics []diag.Diagnostic

	config experiment.Config
}

// NewTarget checks a configuration. The back end's switches are accepted on
// every platform, so that one configuration can be tried on all.
func NewTarget(platform string, config experiment.Config) (*Target, error) {
	p, err := PlatformNamed(platform)
	if err != nil {
		return nil, err
	}
	t := &Target{Platform: p, Settings: config.Set, config: config}
	if err := t.Settings.Check(slices.Concat(passes.Switches(p.Options), intelsim.Switches())); err != nil {
		return nil, err
	}
	if config.Rules != "" {
		t.Rules, t.RuleDiagnostics = passes.ParseRules(config.Rules)
	}
	return t, nil
}

// Optimize runs the passes. Of config, the target fills in the options, settings and rules.
func (t *Target) Optimize(program *ir.Program, config passes.Config) error {
	return passes.Optimize(program, t.configure(config))
}

func (t *Target) configure(config passes.Config) passes.Config {
	config.Options, config.Settings, config.Rules = t.Options, t.Settings, t.Rules
	return config
}

// Generate runs the back end on an optimized stage. Of config, the target fills in the platform and settings.
func (t *Target) Generate(shader *ir.Shader, config intelsim.Config) ([]*intelsim.Variant, error) {
	config.Platform, config.Settings = t.Name, t.Settings
	return intelsim.Compile(shader, config)
}
