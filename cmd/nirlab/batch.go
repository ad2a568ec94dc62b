package main

import (
	"errors"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"nirlab/lab/experiment"
)

// forEachSource works on the shaders at some paths in parallel, and reports the
// results in order. It returns errFailed, after the rest are done, if a file
// could not be read or report returned false.
func forEachSource[T any](cmd *cobra.Command, paths []string, workers int, work func(experiment.Source) T, report func(T) bool) error {
	type result struct {
		value T
		err   error
	}
	files, found := findFiles(cmd, paths)
	err := inOrder(len(files), workers, func(i int) result {
		source, err := readSource(cmd, files[i])
		if err != nil {
			return result{err: fileError(files[i].Name, err)}
		}
		return result{value: work(source)}
	}, func(r result) bool {
		if r.err != nil {
			cmd.PrintErrln(r.err)
			return false
		}
		return report(r.value)
	})
	if err == nil && !found {
		return errFailed
	}
	return err
}

// inOrder is forEachSource for any n jobs. A terminal shows their progress.
func inOrder[T any](n, workers int, work func(int) T, report func(T) bool) error {
	if workers < 1 {
		return errors.New("-j takes a number from 1 up")
	}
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

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
