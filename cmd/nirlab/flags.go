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

// sideFlags configure one side.
type sideFlags struct {
	set                               []string
	basePath, rulesPath, pipelinePath string
}

// configure adds the flags to a configuration. Its NAME=VALUE assignments go behind those that both sides get.
func (f *sideFlags) configure(cmd *cobra.Command, config *experiment.Config, common []string) error {
	given, err := switches.Parse(slices.Concat(common, f.set))
	if err != nil {
		return err
	}
	set := map[string]string{}
	maps.Copy(set, config.Set)
	maps.Copy(set, given)
	config.Set = set
	err = errors.Join(
		readInto(cmd, &config.Base, f.basePath, "rule"),
		readInto(cmd, &config.Rules, f.rulesPath, "rule"),
		readInto(cmd, &config.Pipeline, f.pipelinePath, "pass"),
	)
	unpatch(cmd, config)
	return err
}

// unpatch lets the base be the very file that git diff describes.
func unpatch(cmd *cobra.Command, config *experiment.Config) {
	if config.Base == "" {
		return
	}
	if original, wasPatched := lab.Unpatched(config.Base, config.Rules); wasPatched {
		cmd.PrintErrln("The base has this patch already, so it is taken as it was before the patch.")
		config.Base = original
	}
}

// readInto reads a file of items, if one is named.
func readInto(cmd *cobra.Command, text *string, path, item string) (err error) {
	if path == "" {
		return nil
	}
	*text, err = singleFile(cmd, path).Text()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if strings.TrimSpace(*text) == "" {
		cmd.PrintErrln(fileError(path, fmt.Errorf("there is no %s: the file is empty", item)))
		return errFailed
	}
	return nil
}

// targetFlags choose the platform and the configuration, for a command with one side.
type targetFlags struct {
	platform string
	sideFlags
}

func addPlatformFlag(cmd *cobra.Command, platform *string) {
	cmd.Flags().StringVarP(platform, "platform", "p", experiment.DefaultPlatform,
		"one of "+strings.Join(lab.Platforms().Names(), ", "))
}

func (f *targetFlags) addTarget(cmd *cobra.Command) {
	addPlatformFlag(cmd, &f.platform)
	cmd.Flags().StringArrayVar(&f.set, "set", nil,
		"set the target or a switch, as `NAME=VALUE`; \"nirlab passes\" lists them")
}

func (f *targetFlags) add(cmd *cobra.Command) {
	f.addTarget(cmd)
	f.addRuleFlags(cmd)
	cmd.Flags().StringVar(&f.pipelinePath, "pipeline", "", "run the passes in the order that `FILE` gives")
}

func (f *sideFlags) addBaseFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.basePath, "base", "",
		"replace the built-in rules with those of `FILE`, a whole nir_opt_algebraic.py")
}

func (f *sideFlags) addRuleFlags(cmd *cobra.Command) {
	f.addBaseFlag(cmd)
	cmd.Flags().StringVar(&f.rulesPath, "rules", "", "apply the rewrite rules, or the patch to the base, in `FILE`")
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVarP(workers, "jobs", "j", runtime.GOMAXPROCS(0), "work on `N` shaders at once")
}

func (f *targetFlags) compiler(cmd *cobra.Command) (*lab.Compiler, error) {
	var config experiment.Config
	if err := f.configure(cmd, &config, nil); err != nil {
		return nil, err
	}
	compiler, err := lab.NewCompiler(f.platform, config)
	if err != nil {
		return nil, f.placeFault(cmd, err)
	}
	for _, name := range compiler.IdleSwitches() {
		cmd.PrintErrf("nirlab: warning: %s does nothing, since Mesa %s does not run that pass\n",
			name, compiler.Platform().Release)
	}
	return compiler, nil
}

// nameTarget says on standard error what was modelled, for a command whose output has no place for it.
func nameTarget(cmd *cobra.Command, compiler *lab.Compiler) {
	cmd.PrintErrf("Target: %s.\n", compiler.Platform().Target())
}

// pipelineFault is a place in a pipeline that keeps it from running. It is wrong usage, but needs no advice on flags.
type pipelineFault struct{ experiment.Diagnostic }

// placeFault names the file, if the error from making a compiler is about a place in the base or in the pipeline.
func (f *sideFlags) placeFault(cmd *cobra.Command, err error) error {
	fault, hasPlace := errors.AsType[experiment.Diagnostic](err)
	switch {
	case !hasPlace:
		return err
	case fault.File == experiment.InBase:
		printDiagnostics(cmd, f.placeRules([]experiment.Diagnostic{fault}))
		return errFailed
	}
	fault.File = cmp.Or(f.pipelinePath, "pipeline")
	return pipelineFault{fault}
}

func (f *sideFlags) placeRules(diagnostics []experiment.Diagnostic) []experiment.Diagnostic {
	return experiment.PlaceRules(diagnostics, cmp.Or(f.basePath, "base"), cmp.Or(f.rulesPath, "rules"))
}

// reportRules returns errFailed if a rule is skipped. The others still apply.
func (f *sideFlags) reportRules(cmd *cobra.Command, compiler *lab.Compiler) error {
	if !printDiagnostics(cmd, f.placeRules(compiler.RuleDiagnostics())) {
		return errFailed
	}
	return nil
}
