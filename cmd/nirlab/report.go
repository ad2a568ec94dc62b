package main

import (
	"errors"
	"fmt"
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
	flags.StringSliceVarP(&f.options.Measures, "measurements", "m", nil, "report on this `LIST` of measures, in its order")
	flags.BoolVarP(&f.options.SummaryOnly, "summary-only", "s", false, "leave out the lines for single shaders")
	flags.BoolVarP(&f.options.ChangesOnly, "changes-only", "c", false, "leave out the measures that did not change")
	flags.StringVarP(&f.options.Stage, "stage", "S", "", "take only the programs of this `STAGE`, such as \"FS SIMD8\"")
	flags.BoolVar(&f.options.IgnoreLoops, "ignore-loops", false, "keep the programs whose number of loops changed in every measure")
	flags.StringVar(&f.format, "format", "full", "the `LAYOUT`: "+strings.Join(report.Formats(), ", "))
	addJSONFlag(cmd, &f.asJSON)
}

// check finds a wrong layout before any long work.
func (f *reportFlags) check() error {
	_, err := report.Format(f.format)
	return err
}

func (f *reportFlags) print(cmd *cobra.Command, reports ...*report.Report) error {
	if f.asJSON {
		f.format = "json"
	}
	text, err := report.Format(f.format, reports...)
	if err != nil {
		return err
	}
	return printText(cmd, text)
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [flags] BEFORE AFTER",
		Short: "Compare two shader-db logs, as report.py does",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			before, beforeErr := readLog(cmd, paths[0])
			after, afterErr := readLog(cmd, paths[1])
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return failure{err}
			}
			r, err := report.Compare(before, after, flags.options)
			if err != nil {
				return err
			}
			return flags.print(cmd, r)
		},
	}
	flags.add(cmd)
	return cmd
}

func readLog(cmd *cobra.Command, path string) (report.Log, error) {
	text, err := readWhole(cmd, path)
	if err != nil {
		return report.Log{}, err
	}
	log := report.ParseLog(text)
	if len(log.Records) == 0 {
		return log, fmt.Errorf("%s has no line of the form \"NAME - STAGE shader: 12 inst, ...\"", path)
	}
	return log, nil
}
