package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/linediff"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

// show --diff has compare's two sides. A value of --before or --after with an equals sign is a setting, and any
// other is a step, so one command sets side against side, step against step, or both at once.

// differ prints the differences.
type differ struct {
	*viewer
	sides *lab.Comparison
	// steps are those before and after. An empty one is the last.
	steps [2]string
	// ofOnePass says that the sides are one, and that each run of a pass is set against the step before it.
	ofOnePass bool
}

// difference is between two listings of one program.
type difference struct {
	Name    string `json:"name"`
	Program string `json:"program"`
	// Before and After name the two listings.
	Before string `json:"before"`
	After  string `json:"after"`
	// Diff is the hunks of a unified diff.
	Diff string `json:"diff"`
}

// stepOrSettings is the value of --before or --after.
type stepOrSettings struct {
	step     string // the last one given
	settings []string
}

func (f *stepOrSettings) String() string { return f.step }
func (f *stepOrSettings) Type() string   { return "string" }

func (f *stepOrSettings) Set(value string) error {
	if strings.Contains(value, "=") {
		f.settings = append(f.settings, value)
	} else {
		f.step = value
	}
	return nil
}

func (v *viewer) runDiff(paths []string) error {
	flags := experimentFlags{both: v.target.set, basePath: v.target.basePath, caseStudy: v.caseStudy}
	flags.after.rulesPath = v.target.rulesPath
	flags.after.pipelinePath = v.target.pipelinePath
	flags.before.set = v.before.settings
	flags.after.set = v.after.settings
	d := differ{viewer: v, steps: [2]string{v.before.step, v.after.step}}
	e, err := flags.experiment(v.cmd, experiment.Experiment{Platform: v.target.platform})
	if err != nil {
		return err
	}
	if v.cmd.Flags().Changed("platform") {
		e.Platform = v.target.platform
	}
	if err := d.settleSteps(e); err != nil {
		return err
	}
	d.sides, err = flags.comparison(v.cmd, flags.on(e.Platform, e), nil)
	if err != nil {
		return err
	}
	return errors.Join(flags.reportRules(v.cmd, d.sides), d.print(v.cmd, paths))
}

// settleSteps gives a meaning to a command that names one step only.
func (d *differ) settleSteps(e experiment.Experiment) error {
	hasSameFiles := e.Before.Rules == e.After.Rules && e.Before.Pipeline == e.After.Pipeline
	isOneSide := hasSameFiles && maps.Equal(e.Before.Set, e.After.Set)
	switch {
	case isOneSide && d.steps == [2]string{}:
		return errors.New("--diff needs two sides or a step, as in --after cse=off, --rules FILE or --after cse")
	case d.steps[0] != "":
	case isOneSide:
		d.ofOnePass = true
	default:
		d.steps[0] = d.steps[1]
	}
	return nil
}

func (d *differ) print(cmd *cobra.Command, paths []string) error {
	type result struct {
		differences []difference
		diagnostics []experiment.Diagnostic
	}
	work := func(source experiment.Source) (r result) {
		traces := [2]*lab.Trace{d.sides.Before.Trace(source), d.sides.After.Trace(source)}
		r.diagnostics = lab.Diagnostics(traces[0].Statistics(), traces[1].Statistics())
		var err error
		r.differences, err = d.compare(source.Name, traces)
		if err != nil {
			r.diagnostics = append(r.diagnostics, fileError(source.Name, err))
		}
		return r
	}
	out := newPrinter(cmd, d.asJSON)
	all := []difference{}
	compared := 0
	_, err := forEachSource(cmd, paths, d.workers, work, func(r result) bool {
		compared += len(r.differences)
		for _, found := range r.differences {
			if found.Diff != "" {
				out.printf("--- %q: %s, %s\n+++ %[1]q: %[2]s, %[4]s\n%s",
					found.Name, found.Program, found.Before, found.After, found.Diff)
				all = append(all, found)
			}
		}
		return printDiagnostics(cmd, r.diagnostics)
	})
	cmd.PrintErrf("Target: %s.\nListings that differ: %d of %d.\n", d.sides.Title, len(all), compared)
	if compared == 0 {
		err = errFailed
	}
	return errors.Join(out.finish(all), err)
}

// spot is a step of a trace, as Trace.Listing takes it. A side that lacks the program has the zero one.
type spot struct {
	stage, variant string
	step           int
	label          string
}

// compare has an entry for each pair of listings, those that are the same too.
func (d *differ) compare(name string, traces [2]*lab.Trace) (found []difference, err error) {
	pairs := d.pairs(traces)
	if pairs == nil && traces[0].Outcome.Stages != nil && traces[1].Outcome.Stages != nil {
		return nil, errors.New(`no program has such steps on both sides; "nirlab passes" lists the passes`)
	}
	for _, pair := range pairs {
		var listings [2]experiment.Listing
		for side, at := range pair {
			if at.stage == "" {
				continue
			}
			listings[side], err = traces[side].Listing(at.stage, at.variant, at.step)
			if err != nil {
				return nil, err
			}
		}
		program := pair[1]
		if program.stage == "" {
			program = pair[0]
		}
		found = append(found, difference{
			Name:    name,
			Program: strings.TrimSpace(program.stage + " " + program.variant),
			Before:  pair[0].label,
			After:   pair[1].label,
			Diff:    linediff.Unified(listings[0], listings[1], d.ignoreNumbering),
		})
	}
	return found, nil
}

func (d *differ) pairs(traces [2]*lab.Trace) (pairs [][2]spot) {
	later := d.spots(traces[1], d.steps[1], experiment.SideAfter)
	if d.ofOnePass {
		for _, at := range later {
			earlier := at
			earlier.step = max(0, at.step-1)
			earlier.label = "before " + strings.TrimPrefix(at.label, "after ")
			pairs = append(pairs, [2]spot{earlier, at})
		}
		return pairs
	}
	earlier := d.spots(traces[0], d.steps[0], experiment.SideBefore)
	if earlier == nil || later == nil || (earlier[0].variant == "") != (later[0].variant == "") {
		return nil // the IR and a back end have no lines in common
	}
	for _, at := range later {
		i := slices.IndexFunc(earlier, func(s spot) bool { return s.stage == at.stage && s.variant == at.variant })
		if i < 0 {
			pairs = append(pairs, [2]spot{{label: "not compiled"}, at})
			continue
		}
		pairs = append(pairs, [2]spot{earlier[i], at})
		earlier = slices.Delete(earlier, i, i+1)
	}
	for _, at := range earlier {
		pairs = append(pairs, [2]spot{at, {label: "not compiled"}})
	}
	return pairs
}

// spots lists where a step lies in each program that the flags ask for.
func (d *differ) spots(trace *lab.Trace, step, side string) (spots []spot) {
	add := func(at spot, steps []experiment.Step) (added bool) {
		for _, i := range d.runsOf(steps, step) {
			found := at
			found.step += i
			found.label = side
			if step != "" {
				found.label = fmt.Sprintf("after %s:%d", steps[i].Pass, runNumber(steps, i))
			}
			spots = append(spots, found)
			added = true
		}
		return added
	}
	for _, stage := range trace.Outcome.Stages {
		if !d.wants(stage) || !d.wantsMachine(stage) && add(spot{stage: stage.Name}, stage.Steps) {
			continue
		}
		for _, variant := range stage.Variants {
			if d.width == 0 || variant.Lanes == d.width {
				add(spot{stage: stage.Name, variant: variant.Name, step: len(stage.Steps)}, variant.Steps)
			}
		}
	}
	return spots
}

// wantsMachine reports whether the last step is the assembly, and not the final IR.
func (d *differ) wantsMachine(stage experiment.Stage) bool {
	isOfBackEnd := func(step string) bool { return step != "" && pick(stage.Steps, step) < 0 }
	return d.assembly || slices.ContainsFunc(d.steps[:], isOfBackEnd)
}

// runsOf returns the one step that a flag names. For the effect of a pass, it returns all its runs that did something.
func (d *differ) runsOf(steps []experiment.Step, step string) (runs []int) {
	for i, run := range steps {
		if d.ofOnePass && run.Pass == step && run.Changed {
			runs = append(runs, i)
		}
	}
	if last := pick(steps, step); runs == nil && last >= 0 {
		return []int{last}
	}
	return runs
}

// runNumber counts a pass's runs up to a step, from 1.
func runNumber(steps []experiment.Step, step int) (number int) {
	for _, earlier := range steps[:step+1] {
		if earlier.Pass == steps[step].Pass {
			number++
		}
	}
	return number
}
