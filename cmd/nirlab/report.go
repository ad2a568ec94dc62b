package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/lab/report"
)

// reportFlags are report.py's, and the layout.
type reportFlags struct {
	options report.Options
	format  string
	asJSON  bool
	failOn  []string
}

func (f *reportFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.options.Measures, "measurements", "m", nil,
		"report on this `LIST` of measures, in its order")
	flags.BoolVarP(&f.options.SummaryOnly, "summary-only", "s", false, "leave out the lines for single shaders")
	flags.BoolVarP(&f.options.ChangesOnly, "changes-only", "c", false, "leave out the measures that did not change")
	flags.StringVarP(&f.options.Stage, "stage", "S", "", "take only the programs of this `STAGE`, such as \"FS SIMD8\"")
	flags.BoolVar(&f.options.IgnoreLoops, "ignore-loops", false,
		"keep the programs whose number of loops changed in every measure")
	flags.StringVar(&f.format, "format", "full", "the `LAYOUT`: "+strings.Join(report.Formats(), ", "))
	flags.StringSliceVar(&f.failOn, "fail-on", nil,
		"exit with status 1 if the report has any of this `LIST`: "+strings.Join(slices.Sorted(maps.Keys(gates)), ", "))
	addJSONFlag(cmd, &f.asJSON)
}

// gates count the programs of a report that --fail-on can object to. One counts once for each measure.
var gates = map[string]func(*report.Report) int{
	"hurt":   func(r *report.Report) int { _, hurt := r.Counts(); return hurt },
	"helped": func(r *report.Report) int { helped, _ := r.Counts(); return helped },
	"lost":   func(r *report.Report) int { return len(r.Lost) },
	"gained": func(r *report.Report) int { return len(r.Gained) },
}

// check finds a wrong flag before any long work.
func (f *reportFlags) check() error {
	for i, name := range f.failOn {
		f.failOn[i] = strings.ToLower(name)
		if gates[f.failOn[i]] == nil {
			return fmt.Errorf("--fail-on takes %s, not %q", strings.Join(slices.Sorted(maps.Keys(gates)), ", "), name)
		}
	}
	_, err := report.Format(f.format)
	return err
}

// print returns errFailed if a report has no verdict, or has what --fail-on names.
func (f *reportFlags) print(cmd *cobra.Command, reports ...*report.Report) error {
	if f.asJSON {
		f.format = "json"
	}
	if err := report.Write(cmd.OutOrStdout(), f.format, reports...); err != nil {
		return failure{fmt.Errorf("writing the result: %w", err)}
	}
	var verdict error
	for _, r := range reports {
		if r.NoVerdict != "" {
			verdict = errFailed
		}
		for _, name := range f.failOn {
			if count := gates[name](r); count > 0 {
				cmd.PrintErrf("nirlab: --fail-on %s: %d in %s\n", name, count, cmp.Or(r.Target, "the report"))
				verdict = errFailed
			}
		}
	}
	return verdict
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [flags] BEFORE AFTER",
		Short: "Compare two logs of shader-db or fossil-db, as report.py does",
		Args:  cobra.ExactArgs(2),
		RunE:  flags.report,
	}
	flags.add(cmd)
	return cmd
}

func (f *reportFlags) report(cmd *cobra.Command, paths []string) error {
	if err := f.check(); err != nil {
		return err
	}
	if paths[0] == "-" && paths[1] == "-" {
		return errors.New("only one of the logs can come from standard input")
	}
	// Tables hold next to no pointers, so it is cheap to collect often, and the heap stays near their size.
	debug.SetGCPercent(10)
	before, beforeErr := readLog(cmd, paths[0])
	after, afterErr := readLog(cmd, paths[1])
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return failure{err}
	}
	if !cmd.Flags().Changed("format") {
		f.format = before.Layout()
	}
	r, err := report.CompareTables(before, after, f.options)
	if err != nil {
		return err
	}
	err = f.print(cmd, r)
	// Standard output is report.py's, which has no such line.
	cmd.PrintErrf("Programs: %d compared, %d lost, %d gained.\n", r.Compared, len(r.Lost), len(r.Gained))
	return err
}

func readLog(cmd *cobra.Command, path string) (*report.Table, error) {
	stream := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // it was only read
		stream = file
	}
	table, err := report.Read(stream)
	switch {
	case errors.Is(err, report.ErrNoRecords):
		return nil, fmt.Errorf("%s %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}
