package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"nirlab/internal/switches"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

type verifyFlags struct {
	target  targetFlags
	options lab.VerifyOptions
	random  int
	saveIn  string
	workers int
	asJSON  bool
}

func verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [flags] PATH...",
		Short: "Look for a miscompile, and name the pass that caused it",
		RunE:  f.run,
	}
	f.target.add(cmd)
	cmd.Flags().IntVar(&f.options.Inputs, "inputs", 0,
		"try each program on `N` conclusive inputs (default 8 to 64, by their cost)")
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 0, "draw other inputs; with --random, start at this program")
	cmd.Flags().IntVar(&f.options.Width, "width", 0, "run this SIMD width, rather than those that the back end keeps")
	cmd.Flags().BoolVarP(&f.options.MiscompilesOnly, "quiet", "q", false,
		"leave out what inexact transformations may change")
	cmd.Flags().IntVar(&f.random, "random", 0,
		"verify `N` random programs, under random switches and widths, on random targets unless -p or --set is given")
	cmd.Flags().StringVar(&f.saveIn, "save", "", "write each random program that fails into `DIR`")
	for _, chosenAtRandom := range []string{"rules", "width"} {
		cmd.MarkFlagsMutuallyExclusive("random", chosenAtRandom)
	}
	addWorkersFlag(cmd, &f.workers)
	addJSONFlag(cmd, &f.asJSON)
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, paths []string) error {
	report := &verifyReport{out: newPrinter(cmd, f.asJSON), faultsOnly: f.random > 0, all: []experiment.Verification{}}
	report.tally.MiscompilesOnly = f.options.MiscompilesOnly || f.random > 0
	switch {
	case f.options.Inputs < 0:
		return errors.New("--inputs takes a number from 1 up")
	case !slices.Contains([]int{0, 8, 16, 32}, f.options.Width):
		return errors.New("--width takes 8, 16 or 32")
	case f.random < 0 || (f.random > 0) == (len(paths) > 0):
		return errors.New("give either the shaders to verify or --random N")
	case f.random == 0 && f.saveIn != "":
		return errors.New("--save is for the programs of --random")
	case f.random > 0:
		return f.runRandom(cmd, report)
	}
	compiler, err := f.target.compiler(cmd)
	if err != nil {
		return err
	}
	compiler.Validate = true
	work := func(source experiment.Source) experiment.Verification { return compiler.Verify(source, f.options) }
	rulesErr := f.target.reportRules(cmd, compiler)
	unread, err := forEachSource(cmd, paths, f.workers, work, report.add)
	nameTarget(cmd, compiler)
	report.addUnread(unread)
	return errors.Join(rulesErr, err, report.finish())
}

func (f *verifyFlags) runRandom(cmd *cobra.Command, report *verifyReport) error {
	targets := lab.Platforms()
	fixed, err := switches.Parse(f.target.set)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("platform") || len(fixed) > 0 {
		compiler, err := lab.NewCompiler(f.target.platform, experiment.Config{Set: fixed})
		if err != nil {
			return err
		}
		nameTarget(cmd, compiler)
		targets = experiment.Platforms{compiler.Platform()}
	}
	type result struct {
		trial *lab.Trial
		found experiment.Verification
	}
	err = inOrder(f.random, f.workers, func(i int) result {
		trial := lab.RandomTrialAmong(f.options.Seed+uint64(i), targets)
		maps.Copy(trial.Set, fixed)
		return result{trial, trial.Verify(f.options.Inputs)}
	}, func(r result) bool {
		if report.add(r.found) {
			return true
		}
		command := f.commandFor(r.trial)
		report.out.printf("  repeat  %s\n", command)
		if err := f.save(r.trial, command); err != nil {
			report.out.cmd.PrintErrln(err)
		}
		return false
	})
	return errors.Join(err, report.finish())
}

// save writes a trial's program, with the command that repeats it, if the user has named a folder.
func (f *verifyFlags) save(trial *lab.Trial, command string) error {
	if f.saveIn == "" {
		return nil
	}
	path := filepath.Join(f.saveIn, trial.Source.Name)
	text := trial.Source.Text + "// " + command + "\n"
	return errors.Join(os.MkdirAll(f.saveIn, 0o750), os.WriteFile(path, []byte(text), 0o600))
}

// commandFor returns the command that verifies a trial's program, once it is saved.
func (f *verifyFlags) commandFor(trial *lab.Trial) string {
	command := fmt.Sprintf("nirlab verify -q -p %s --width %d --inputs %d",
		trial.Platform, trial.Width, f.options.Inputs)
	for _, name := range slices.Sorted(maps.Keys(trial.Set)) {
		command += fmt.Sprintf(" --set %s=%s", name, trial.Set[name])
	}
	return command + " " + filepath.Join(f.saveIn, trial.Source.Name)
}
