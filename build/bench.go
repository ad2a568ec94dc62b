package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"nirlab/build/internal/browser"
	"nirlab/build/internal/project"
	"nirlab/build/internal/site"
	"nirlab/lab/experiment"
)

// timing is how long a contestant took over the corpus. In the browser, only the wall time is known.
type timing struct{ wall, cpu time.Duration }

type contestant struct {
	name string
	run  func() (timing, error)
}

type benchmark struct {
	project.Project
	corpus, platform string
	sources          []experiment.Source
	peer             []string
	rounds           int
}

func benchCommand(p project.Project) *cobra.Command {
	b := benchmark{Project: p}
	cmd := &cobra.Command{
		Use:   "bench CORPUS [-- PEER...]",
		Short: "Measure programs a second, natively on one thread and in Chromium on one worker",
		Long: `Measure programs a second over a folder of .shader_test files, natively on one
thread and in Chromium on one worker. PEER is another compiler's command. It is
timed in the same run, with the folder as its last argument.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			b.corpus, b.peer = args[0], args[1:]
			if b.sources, err = readCorpus(b.corpus); err != nil {
				return err
			}
			return b.run(cmd.Context())
		},
	}
	cmd.Flags().StringVarP(&b.platform, "platform", "p", "tgl", "the platform to compile for")
	cmd.Flags().IntVar(&b.rounds, "rounds", 3, "how often to run each; the quickest run counts")
	return cmd
}

func readCorpus(dir string) (sources []experiment.Source, err error) {
	err = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".shader_test" {
			return err
		}
		text, err := os.ReadFile(name)
		sources = append(sources, experiment.Source{Name: name, Text: string(text)})
		return err
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s holds no .shader_test file", dir)
	}
	return sources, err
}

func (b *benchmark) run(ctx context.Context) (err error) {
	chromium, err := browser.Find()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "nirlab-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := errors.Join(site.Build(b.Project, dir), b.Run("go", "build", "-o", dir, "./cmd/nirlab")); err != nil {
		return err
	}
	contestants := []contestant{
		{"nirlab, native, one thread", func() (timing, error) {
			cmd := exec.Command(filepath.Join(dir, "nirlab"), "run", "-j", "1", "-p", b.platform, b.corpus)
			cmd.Env = append(cmd.Environ(), "GOMAXPROCS=1") // the collector shares the thread
			return timeCommand(cmd)
		}},
		{"nirlab, Chromium, one worker", func() (timing, error) { return b.timeBrowser(ctx, chromium, dir) }},
	}
	if len(b.peer) > 0 {
		contestants = append(contestants, contestant{filepath.Base(b.peer[0]), func() (timing, error) {
			return timeCommand(exec.Command(b.peer[0], slices.Concat(b.peer[1:], []string{b.corpus})...))
		}})
	}

	// Contestants take turns, so that a machine's drift touches all alike.
	best := make([]timing, len(contestants))
	for round := range max(b.rounds, 1) {
		for i, c := range contestants {
			took, err := c.run()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if round == 0 || took.wall < best[i].wall {
				best[i] = took
			}
		}
	}
	return b.report(contestants, best)
}

func timeCommand(cmd *exec.Cmd) (timing, error) {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return timing{}, fmt.Errorf("%w\n%s", err, &messages)
	}
	return timing{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

func (b *benchmark) timeBrowser(ctx context.Context, chromium, dir string) (timing, error) {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	tab, stop, err := browser.Start(ctx, chromium)
	if err != nil {
		return timing{}, err
	}
	defer stop()
	measured, err := browser.Measure(tab, server.URL+"/", b.sources, b.platform)
	return timing{wall: time.Duration(measured.Seconds * float64(time.Second))}, err
}

func (b *benchmark) report(contestants []contestant, best []timing) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%d programs on %s\tseconds\tCPU seconds\tprograms a second\ttimes the peer's speed\n", len(b.sources), b.platform)
	for i, c := range contestants {
		cpu, ratio := "-", "-"
		if best[i].cpu > 0 {
			cpu = fmt.Sprintf("%.2f", best[i].cpu.Seconds())
		}
		seconds := best[i].wall.Seconds()
		if len(b.peer) > 0 {
			ratio = fmt.Sprintf("%.2f", best[len(best)-1].wall.Seconds()/seconds)
		}
		fmt.Fprintf(table, "%s\t%.2f\t%s\t%.0f\t%s\n", c.name, seconds, cpu, float64(len(b.sources))/seconds, ratio)
	}
	return table.Flush()
}
