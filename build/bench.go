package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"nirlab/build/internal/browser"
	"nirlab/build/internal/project"
	"nirlab/lab/experiment"
)

// The timings that ratios are taken of.
const (
	oneThread  = "native, one thread"
	twoThreads = "native, two threads"
	overBase   = "native, one thread, with the base"
	oneWorker  = "Chromium, one worker"
	twoWorkers = "Chromium, two workers"
	ruleEdit   = "rule edit to report"
	peer       = "the peer"

	secondVisit = ", second visit"
)

var ratios = [][2]string{
	{oneThread, peer}, {oneWorker, peer}, {ruleEdit, peer}, {oneThread, overBase},
	{twoThreads, oneThread}, {twoWorkers, oneWorker}, {twoWorkers + secondVisit, oneWorker + secondVisit},
}

// reading is a figure of which less is better.
type reading struct {
	name  string
	value float64
	unit  string
}

type benchmark struct {
	project.Project
	corpus, platform  string
	base              string
	sources           []experiment.Source
	peer              []string
	rounds, editCount int
	tableShaders      int

	chromium string
	dir      string // holds the site and the command
	readings []reading
}

func benchCommand(p project.Project) *cobra.Command {
	b := benchmark{Project: p}
	cmd := &cobra.Command{
		Use:   "bench CORPUS [-- PEER...]",
		Short: "Measure speed, memory and download size, natively and in Chromium",
		Long: `Measure speed, memory and download size, natively and in Chromium. CORPUS is a
folder of .shader_test files. PEER is another compiler's command. It is timed in
the same run, with the folder as its last argument.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			b.corpus, b.peer = args[0], args[1:]
			b.sources, err = readCorpus(b.corpus)
			if err != nil {
				return err
			}
			return b.run(cmd.Context())
		},
	}
	cmd.Flags().StringVarP(&b.platform, "platform", "p", "tgl", "the platform to compile for")
	cmd.Flags().StringVar(&b.base, "base", "", "also time this nir_opt_algebraic.py as the base")
	cmd.Flags().IntVar(&b.rounds, "rounds", 3, "how often to run each; the shortest time and the largest size count")
	cmd.Flags().IntVar(&b.editCount, "edits", 500, "how many edits to make in the page")
	cmd.Flags().IntVar(&b.tableShaders, "table", 10000, "how many shaders to make for the page's table, or 0")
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
	b.chromium, err = browser.Find()
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "nirlab-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := buildCompressed(b.Project, b.dir); err != nil {
		return err
	}
	if err := b.Run("go", "build", "-o", b.dir, "./cmd/nirlab"); err != nil {
		return err
	}
	// The trials take turns, so that a machine's drift touches all alike. One that fails does not hide the others.
	for round := 0; round < max(b.rounds, 1) && err == nil; round++ {
		err = errors.Join(
			b.native(1, oneThread), b.native(2, twoThreads), b.runPeer(),
			b.workers(ctx, 1, oneWorker), b.workers(ctx, 2, twoWorkers),
			b.withBase(ctx), b.rule(ctx), b.edits(ctx), b.download(ctx),
		)
	}
	// Its shaders take minutes to compile, and it is a longest time that counts, so it runs once.
	err = errors.Join(err, b.table(ctx))
	return errors.Join(b.report(), err)
}

func (b *benchmark) find(name string) int {
	return slices.IndexFunc(b.readings, func(r reading) bool { return r.name == name })
}

// keep shows a reading as progress, and chooses between it and that of an earlier round.
func (b *benchmark) keep(r reading, choose func(x, y float64) float64) {
	fmt.Fprintf(os.Stderr, "%s: %.2f %s\n", r.name, r.value, r.unit)
	if i := b.find(r.name); i >= 0 {
		b.readings[i].value = choose(b.readings[i].value, r.value)
	} else {
		b.readings = append(b.readings, r)
	}
}

// note keeps the shortest time, as noise only ever adds to one.
func (b *benchmark) note(name string, value float64, unit string) {
	b.keep(reading{name, value, unit}, math.Min)
}

func (b *benchmark) noteBytes(name string, bytes int) {
	b.keep(reading{name, float64(bytes) / 1e6, "MB"}, math.Max)
}

func (b *benchmark) report() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%d programs on %s\n", len(b.sources), b.platform)
	for _, r := range b.readings {
		fmt.Fprintf(table, "%s\t%7.2f %s\n", r.name, r.value, r.unit)
	}
	for _, pair := range ratios {
		if fast, slow := b.find(pair[0]), b.find(pair[1]); fast >= 0 && slow >= 0 {
			speedUp := b.readings[slow].value / b.readings[fast].value
			fmt.Fprintf(table, "%s, against %s\t%7.2f times the speed\n", pair[0], pair[1], speedUp)
		}
	}
	return table.Flush()
}
