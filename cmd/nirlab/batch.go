package main

import (
	"errors"
	"os"
	"path"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"nirlab/internal/diag"
	"nirlab/internal/sources"
	"nirlab/lab/experiment"
)

// forEachSource works on the shaders at some paths in parallel, and reports the
// results in order. It returns the files that it could not read or passed over, having named
// them on standard error. Its error is errFailed, after the rest are done, if a file
// could not be read or report returned false.
func forEachSource[T any](
	cmd *cobra.Command, paths []string, workers int, work func(experiment.Source) T, report func(T) bool,
) (unread experiment.Coverage, err error) {
	type result struct {
		file  sources.File
		value T
		err   error
	}
	files := listFiles(cmd, paths)
	err = inOrder(len(files), workers, func(i int) result {
		if files[i].Skipped != "" {
			return result{file: files[i]}
		}
		source, err := readSource(cmd, files[i])
		if err != nil {
			return result{file: files[i], err: err}
		}
		return result{file: files[i], value: work(source)}
	}, func(r result) bool {
		if r.file.Warning != "" {
			unread.Add(experiment.SkippedFile(path.Dir(r.file.Name), r.file.Warning))
		}
		switch {
		case r.file.Skipped != "":
			cmd.PrintErrln(diag.Diagnostic{File: r.file.Name, Severity: diag.Warning, Text: r.file.Skipped})
			unread.Add(experiment.SkippedFile(r.file.Name, r.file.Skipped))
			return true
		case r.err != nil:
			cmd.PrintErrln(fileError(r.file.Name, r.err))
			unread.Add(experiment.FailedFile(r.file.Name, r.err.Error()))
			return false
		}
		return report(r.value)
	})
	return unread, err
}

// inOrder is forEachSource for any n jobs. A terminal shows their progress.
func inOrder[T any](n, workers int, work func(int) T, report func(T) bool) error {
	if err := checkWorkers(workers); err != nil {
		return err
	}
	limitMemory(min(n, workers))
	// The channel's size bounds how far the workers run ahead of a slow job.
	pending := make(chan chan T, 16*workers)
	go func() {
		defer close(pending)
		var group errgroup.Group
		group.SetLimit(workers)
		for i := range n {
			done := make(chan T, 1)
			pending <- done
			group.Go(func() error {
				done <- work(i)
				return nil
			})
		}
	}()
	bar := progressbar.NewOptions(n, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(n > 1 && isTerminal(os.Stderr) && !isTerminal(os.Stdout)))
	var err error
	for done := range pending {
		if !report(<-done) {
			err = errFailed
		}
		_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
	}
	return err
}

func checkWorkers(workers int) error {
	if workers < 1 {
		return errors.New("-j takes a number from 1 up")
	}
	return nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
