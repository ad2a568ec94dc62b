package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

type accuracyFlags struct {
	target  targetFlags
	options report.AccuracyOptions
	workers int
	asJSON  bool
}

func accuracyCommand() *cobra.Command {
	var f accuracyFlags
	cmd := &cobra.Command{
		Use:   "accuracy [flags] MESA_LOG PATH...",
		Short: "Compare a log of real Mesa with nirlab's figures for the same shaders",
		Long: `Compare a log of real Mesa with nirlab's figures for the same shaders, and list the worst.
A log does not name its chip or its release, so give them with -p and --set mesa=RELEASE.`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	f.target.add(cmd)
	cmd.Flags().StringSliceVarP(&f.options.Measures, "measurements", "m", nil,
		"take only this `LIST` of measures, and list the worst in each")
	cmd.Flags().IntVar(&f.options.Worst, "worst", 10, "list at most `N` variants under each heading")
	addWorkersFlag(cmd, &f.workers)
	addJSONFlag(cmd, &f.asJSON)
	return cmd
}

func (f *accuracyFlags) run(cmd *cobra.Command, logPath string, paths []string) error {
	if f.options.Worst < 0 {
		return errors.New("--worst takes a number from 0 up")
	}
	if logPath == "-" && slices.Contains(paths, "-") {
		return errors.New("the log and a shader cannot both come from standard input")
	}
	if err := checkWorkers(f.workers); err != nil {
		return err
	}
	compiler, err := f.target.compiler(cmd)
	if err != nil {
		return err
	}
	mesa, err := readLog(cmd, logPath)
	if err != nil {
		return failure{err}
	}
	rulesErr := f.target.reportRules(cmd, compiler)
	ours, compileErr := measureAll(cmd, compiler, paths, f.workers)
	result, err := report.CompareWithMesa(mesa, &ours.log, ours.files, f.options)
	if err != nil {
		return err
	}
	result.Target = new(compiler.Platform().Target())
	result.Coverage = &ours.coverage
	out := newPrinter(cmd, f.asJSON)
	out.printf("%s", result.Text(f.options))
	if err := out.finish(result); err != nil {
		return err
	}
	if result.NoVerdict != "" {
		return errFailed
	}
	return errors.Join(rulesErr, compileErr)
}

// measured is what became of some files on one target.
type measured struct {
	files    []string // those that failed too
	log      report.Table
	coverage experiment.Coverage
}

func measureAll(cmd *cobra.Command, compiler *lab.Compiler, paths []string, workers int) (*measured, error) {
	m := &measured{}
	unread, err := forEachSource(cmd, paths, workers, compiler.Measure, func(result lab.Statistics) bool {
		m.files = append(m.files, result.Name)
		m.log.Add(result.Records...)
		m.coverage.Add(result.Coverage)
		return printDiagnostics(cmd, result.Diagnostics)
	})
	m.coverage.Add(unread)
	for _, file := range unread.Failed {
		m.files = append(m.files, file.Name)
	}
	return m, err
}
