package main

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"nirlab/internal/sources"
	"nirlab/internal/switches"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

// targetFlags choose the platform and the configuration.
type targetFlags struct {
	platform  string
	set       []string
	rulesPath string
}

func addPlatformFlag(cmd *cobra.Command, platform *string) {
	cmd.Flags().StringVarP(platform, "platform", "p", "tgl", "snb, ivb, hsw, bdw, skl, icl, tgl, dg2 or agx")
}

func (f *targetFlags) add(cmd *cobra.Command) {
	addPlatformFlag(cmd, &f.platform)
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "set a switch, as `NAME=VALUE`; \"nirlab passes\" lists them")
	cmd.Flags().StringVar(&f.rulesPath, "rules", "", "apply the rewrite rules in `FILE` ahead of the built-in ones")
}

func (f *targetFlags) config(cmd *cobra.Command) (config experiment.Config, err error) {
	if config.Set, err = switches.Parse(f.set); err != nil || f.rulesPath == "" {
		return config, err
	}
	if config.Rules, err = singleFile(cmd, f.rulesPath).Text(); err != nil {
		err = fmt.Errorf("%s: %w", f.rulesPath, err)
	}
	return config, err
}

func singleFile(cmd *cobra.Command, path string) sources.File {
	if path == "-" {
		return sources.Stream(path, cmd.InOrStdin())
	}
	return sources.Single(path)
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVarP(workers, "jobs", "j", runtime.GOMAXPROCS(0), "work on `N` shaders at once")
}

func (f *targetFlags) compiler(cmd *cobra.Command) (*lab.Compiler, error) {
	config, err := f.config(cmd)
	if err != nil {
		return nil, err
	}
	return lab.NewCompiler(f.platform, config)
}

// reportRules returns errFailed if a rule is skipped. The others still apply.
func (f *targetFlags) reportRules(cmd *cobra.Command, compiler *lab.Compiler) error {
	diagnostics := slices.Clone(compiler.RuleDiagnostics())
	for i := range diagnostics {
		diagnostics[i].File = f.rulesPath
	}
	if !printDiagnostics(cmd, diagnostics) {
		return errFailed
	}
	return nil
}
