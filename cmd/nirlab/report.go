package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/lab/report"
)

// reportFlags are report.py's, and the layout.
type reportFlags struct {
	options report.Options
	format  string
	asJSON  bool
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
	addJSONFlag(cmd, &f.asJSON)
}

// check finds a wrong layout before any long work.
func (f *reportFlags) check() error {
	_, err := report.Format(f.format)
	return err
}

// print returns errFailed if a report has no verdict.
func (f *reportFlags) print(cmd *cobra.Command, reports ...*report.Report) error {
	if f.asJSON {
		f.format = "json"
	}
	if err := report.Write(cmd.OutOrStdout(), f.format, reports...); err != nil {
		return failure{fmt.Errorf("writing the result: %w", err)}
	}
	for _, r := range reports {
		if r.NoVerdict != "" {
			return errFailed
		}
	}
	return nil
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
