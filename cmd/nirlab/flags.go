package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/switches"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

const defaultPlatform = "tgl"

// targetFlags choose the platform and the configuration.
type targetFlags struct {
	platform  string
	set       []string
	rulesPath string
}

func addPlatformFlag(cmd *cobra.Command, platform *string) {
	cmd.Flags().StringVarP(platform, "platform", "p", defaultPlatform, "snb, ivb, hsw, bdw, skl, icl, tgl, dg2 or agx")
}

func (f *targetFlags) add(cmd *cobra.Command) {
	addPlatformFlag(cmd, &f.platform)
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "set a switch, as `NAME=VALUE`; \"nirlab passes\" lists them")
	cmd.Flags().StringVar(&f.rulesPath, "rules", "", "apply the rewrite rules in `FILE` ahead of the built-in ones")
}

// configure adds NAME=VALUE assignments to a configuration, and the rules in a file if one is named.
func configure(cmd *cobra.Command, config *experiment.Config, assignments []string, rulesPath string) error {
	given, err := switches.Parse(assignments)
	if err != nil {
		return err
	}
	set := map[string]string{}
	maps.Copy(set, config.Set)
	maps.Copy(set, given)
	if config.Set = set; rulesPath == "" {
		return nil
	}
	if config.Rules, err = singleFile(cmd, rulesPath).Text(); err != nil {
		return fmt.Errorf("%s: %w", rulesPath, err)
	}
	if strings.TrimSpace(config.Rules) == "" {
		cmd.PrintErrln(fileError(rulesPath, errors.New("there is no rule: the file is empty")))
		return errFailed
	}
	return nil
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVarP(workers, "jobs", "j", runtime.GOMAXPROCS(0), "work on `N` shaders at once")
}

func (f *targetFlags) compiler(cmd *cobra.Command) (*lab.Compiler, error) {
	var config experiment.Config
	if err := configure(cmd, &config, f.set, f.rulesPath); err != nil {
		return nil, err
	}
	return lab.NewCompiler(f.platform, config)
}

// reportRules returns errFailed if a rule is skipped. The others still apply.
func reportRules(cmd *cobra.Command, path string, compiler *lab.Compiler) error {
	diagnostics := slices.Clone(compiler.RuleDiagnostics())
	for i := range diagnostics {
		diagnostics[i].File = cmp.Or(path, "rules")
	}
	if !printDiagnostics(cmd, diagnostics) {
		return errFailed
	}
	return nil
}
