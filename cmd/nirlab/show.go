package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
)

type viewer struct {
	cmd                     *cobra.Command
	target                  targetFlags
	after                   stepOrSettings
	stage                   string
	width, workers          int
	assembly, rules, asJSON bool
	asNIR                   bool

	// These are for --diff.
	asDiff, ignoreNumbering bool
	before                  stepOrSettings
	caseStudy               string
}

// shown is what show prints of one source.
type shown struct {
	Name     string                  `json:"name"`
	Target   experiment.Target       `json:"target"`
	Listings []listing               `json:"listings,omitempty"`
	Rules    []experiment.RuleReport `json:"rules,omitempty"`

	diagnostics []experiment.Diagnostic
}

type listing struct {
	Stage   string `json:"stage"`
	Variant string `json:"variant,omitempty"`
	Pass    string `json:"pass"`
	experiment.Listing

	remark string // for the heading
}

func showCommand() *cobra.Command {
	var v viewer
	v.cmd = &cobra.Command{
		Use:   "show [--ir | --after PASS | --asm | --trace] [--nir | --diff] [flags] FILE...",
		Short: "Print a shader's IR, its assembly, a difference, or the rules that fired",
		Example: `  nirlab show --diff --asm --after peephole_ffma=off blur.frag   # between the sides
  nirlab show --diff --before front_end --after cse:1 blur.frag  # between two steps
  nirlab show --diff --after loop_unroll blur.frag               # what a pass did`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error { return v.run(paths) },
	}
	flags := v.cmd.Flags()
	flags.Bool("ir", false, "print the final IR (the default)")
	flags.Var(&v.after, "after",
		"print the program after the last run of `PASS`; PASS:N takes run N, and front_end the input")
	flags.BoolVar(&v.assembly, "asm", false, "print the assembly")
	flags.BoolVar(&v.rules, "trace", false, "print the rules that fired, and why yours did not")
	v.cmd.MarkFlagsMutuallyExclusive("ir", "asm", "trace")
	flags.BoolVar(&v.asNIR, "nir", false, "print the IR as today's Mesa prints NIR")
	v.cmd.MarkFlagsMutuallyExclusive("nir", "asm", "trace")
	flags.BoolVar(&v.asDiff, "diff", false,
		"print a unified diff; --after then takes settings too, and --rules and --pipeline are for the side after")
	v.cmd.MarkFlagsMutuallyExclusive("diff", "nir", "trace")
	flags.Var(&v.before, "before",
		"with --diff, the `PASS` to start from, or a setting for the side before, as NAME=VALUE")
	flags.StringVar(&v.caseStudy, "case", "", "with --diff, take the sides from the case study `NAME`")
	flags.BoolVar(&v.ignoreNumbering, "ignore-numbering", false,
		"with --diff, let values, registers and labels have other numbers")
	flags.StringVar(&v.stage, "stage", "", "print only this `STAGE`: VS, FS or CS")
	flags.IntVar(&v.width, "simd", 0, "print only the variant of this `WIDTH`")
	v.target.add(v.cmd)
	addWorkersFlag(v.cmd, &v.workers)
	addJSONFlag(v.cmd, &v.asJSON)
	return v.cmd
}

func (v *viewer) checkFlags() error {
	isGiven := v.cmd.Flags().Changed
	hasSides := v.after.settings != nil || slices.ContainsFunc([]string{"before", "case", "ignore-numbering"}, isGiven)
	switch {
	case hasSides && !v.asDiff:
		return errors.New("two sides need --diff; for one, give its settings with --set")
	case v.after.step != "" && slices.ContainsFunc([]string{"ir", "asm", "trace"}, isGiven):
		return errors.New("--after PASS cannot go with --ir, --asm or --trace")
	}
	return nil
}

func (v *viewer) run(paths []string) error {
	if err := v.checkFlags(); err != nil {
		return err
	}
	if v.asDiff {
		return v.runDiff(paths)
	}
	compiler, err := v.target.compiler(v.cmd)
	if err != nil {
		return err
	}
	rulesErr := v.target.reportRules(v.cmd, compiler)
	all := []shown{}
	triedAny := false
	work := func(source experiment.Source) shown {
		result := v.view(source.Name, compiler.Trace(source))
		result.Target = compiler.Platform().Target()
		return result
	}
	_, err = forEachSource(v.cmd, paths, v.workers, work, func(result shown) bool {
		triedAny = true
		if v.asJSON {
			all = append(all, result)
		} else if err := printText(v.cmd, result.text()); err != nil {
			result.addError(err)
		}
		return printDiagnostics(v.cmd, result.diagnostics)
	})
	if err == nil && !triedAny { // every file was skipped, each with its warning
		err = errFailed
	}
	if v.asJSON {
		err = errors.Join(err, printJSON(v.cmd, all))
	}
	return errors.Join(rulesErr, err)
}

func (v *viewer) view(name string, trace *lab.Trace) shown {
	result := shown{Name: name, diagnostics: trace.Outcome.Diagnostics}
	if v.rules {
		result.Rules = trace.Outcome.Rules
		return result
	}
	irSteps := map[string]int{}
	for _, stage := range trace.Outcome.Stages {
		if !v.wants(stage) {
			continue
		}
		if step := pick(stage.Steps, v.after.step); step >= 0 && !v.assembly {
			irSteps[stage.Name] = step
			continue
		}
		v.addVariants(&result, trace, stage)
	}
	program := trace.Program
	if v.asNIR {
		program = trace.NIR
	}
	for _, printed := range program(irSteps) {
		if printed.Err != nil {
			result.addError(printed.Err)
		}
		if v.wants(experiment.Stage{Name: printed.Stage}) {
			result.Listings = append(result.Listings, v.listingOf(printed))
		}
	}
	if result.Listings == nil && trace.Outcome.Stages != nil {
		result.addError(v.nothingToShow(trace.Outcome.Stages))
	}
	return result
}

// addVariants adds the back end's listing of each variant that the flags ask for.
func (v *viewer) addVariants(result *shown, trace *lab.Trace, stage experiment.Stage) {
	for _, variant := range stage.Variants {
		step := pick(variant.Steps, v.after.step)
		if step < 0 || v.width != 0 && variant.Lanes != v.width {
			continue
		}
		text, err := trace.Listing(stage.Name, variant.Name, len(stage.Steps)+step)
		if err != nil {
			result.addError(err)
		}
		found := listing{Stage: stage.Name, Variant: variant.Name, Pass: variant.Steps[step].Pass, Listing: text}
		result.Listings = append(result.Listings, found)
	}
}

func (s *shown) addError(err error) {
	s.diagnostics = append(s.diagnostics, fileError(s.Name, err))
}

func (v *viewer) listingOf(printed lab.StageListing) listing {
	l := listing{Stage: printed.Stage, Pass: printed.Pass, Listing: printed.Listing}
	if asked, _, _ := strings.Cut(v.after.step, ":"); asked != "" && asked != printed.Pass {
		l.remark = fmt.Sprintf(", after %s, where it fits the other stage", printed.Pass)
	}
	return l
}

func (v *viewer) nothingToShow(stages []experiment.Stage) error {
	if v.after.step != "" {
		return fmt.Errorf("%s did not run here: a pass may be off, or have fewer runs; "+
			"\"nirlab passes\" lists the passes", v.after.step)
	}
	for _, stage := range stages {
		if stage.Note != "" && v.wants(stage) {
			return fmt.Errorf("the %s stage has no assembly: %s", stage.Name, stage.Note)
		}
	}
	return errors.New("no stage or variant has such a listing; \"nirlab run\" lists them; an estimate has none")
}

func (v *viewer) wants(stage experiment.Stage) bool {
	return v.stage == "" || strings.EqualFold(v.stage, stage.Name)
}

// pick returns the step that a flag names, or -1. The empty name is the last step's.
func pick(steps []experiment.Step, name string) int {
	if name == "" {
		return len(steps) - 1
	}
	pass, wanted, numbered := strings.Cut(name, ":")
	found, run := -1, 0
	for i, step := range steps {
		if step.Pass == pass {
			run++
			if !numbered || strconv.Itoa(run) == wanted {
				found = i
			}
		}
	}
	return found
}

// text puts headings in comments, so that the IR reads back.
func (s shown) text() string {
	var text strings.Builder
	for _, l := range s.Listings {
		fmt.Fprintf(&text, "// %q: %s%s\n", s.Name, strings.TrimSpace(l.Stage+" "+l.Variant), l.remark)
		fmt.Fprintf(&text, "// %s\n", s.Target)
		for _, line := range l.Lines {
			text.WriteString(line.Text + "\n")
		}
		text.WriteByte('\n')
	}
	for _, rule := range s.Rules {
		fmt.Fprintf(&text, "%s: %d x %s\n", s.Name, rule.Fired, rule.Text)
		var places []string
		for _, firing := range rule.Firings {
			places = append(places, fmt.Sprint(firing.Stage, " line ", firing.Line))
		}
		if rule.Fired == 0 {
			fmt.Fprintf(&text, "    did not fire: %s\n", rule.Miss)
		} else {
			fmt.Fprintf(&text, "    at %s\n", strings.Join(slices.Compact(places), ", "))
		}
	}
	return text.String()
}
