package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/build/internal/browser"
	"nirlab/build/internal/project"
	"nirlab/build/internal/site"
	"nirlab/build/internal/worst"
	"nirlab/internal/excerpt"
)

// The most memory that any input may take, in bytes.
const (
	compilerTarget = 1 << 30
	edgeTarget     = 96_000_000
)

// otherSide makes the two sides of a comparison differ, so that both are compiled and kept.
const otherSide = "schedule_post"

// memoryBenchmark runs the worst inputs, one at a time.
type memoryBenchmark struct {
	benchmark
	only   *regexp.Regexp
	missed []string
}

func memoryCommand(p project.Project) *cobra.Command {
	var only string
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Measure the memory that the worst inputs take: natively, in Chromium and in the Worker",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			b := memoryBenchmark{benchmark: benchmark{Project: p}}
			b.only, err = regexp.Compile(only)
			if err != nil {
				return err
			}
			return b.run(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&only, "only", "",
		"run the trials whose names match `REGEXP`, such as ^native, ^engine or ^worker")
	return cmd
}

func (b *memoryBenchmark) run(ctx context.Context) (err error) {
	b.chromium, err = browser.Find()
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "nirlab-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := errors.Join(site.Build(b.Project, b.dir), b.Run("go", "build", "-o", b.dir, "./cmd/nirlab")); err != nil {
		return err
	}
	shaders := worst.Shaders()
	for _, shader := range shaders {
		err = errors.Join(err, b.natively(shader))
	}
	for _, shader := range shaders {
		err = errors.Join(err, b.inEngine(ctx, shader))
	}
	err = errors.Join(err, b.inWorker(ctx))
	if b.missed != nil {
		err = errors.Join(err, fmt.Errorf("over the target: %s", strings.Join(b.missed, "; ")))
	}
	return err
}

func (b *memoryBenchmark) show(trial string, peak, target int, outcome string) {
	fmt.Printf("%-58s %5.0f MB   %s\n", trial, float64(peak)/1e6, outcome)
	if peak > target {
		b.missed = append(b.missed, trial)
	}
}

// signs find, in the command's messages or the engine's replies, what has cut the work short.
var signs = []*regexp.Regexp{
	regexp.MustCompile(`nirlab has a bug.*`),
	regexp.MustCompile(`limit of \d+( \w+){0,3}`),
	regexp.MustCompile(`(error: |"Error":|"severity":"error").*`),
}

// outcomeOf is empty for work that was done in full.
func outcomeOf(messages string) string {
	for _, sign := range signs {
		if found := sign.FindString(messages); found != "" {
			return excerpt.Of(found, 80)
		}
	}
	return ""
}

// commands gives the command lines of each use, without the file.
var commands = map[worst.Use][][]string{
	worst.Compile: {{"run"}},
	worst.Inspect: {
		{"compare", "--after", otherSide + "=off"},
		{"show", "--asm"},
		{"show", "--json", "--after", "inline_functions"},
	},
	worst.Execute: {{"verify", "--inputs", "2"}},
	worst.Test:    {{"test"}},
}

func (b *memoryBenchmark) natively(shader worst.Shader) error {
	file, rules := filepath.Join(b.dir, shader.Name), filepath.Join(b.dir, "rules.py")
	if err := os.WriteFile(file, []byte(shader.Text), 0o644); err != nil {
		return err
	}
	if err := os.WriteFile(rules, []byte(shader.Rules), 0o644); err != nil {
		return err
	}
	for _, args := range commands[shader.Use] {
		trial := fmt.Sprint("native ", strings.Join(args[:min(len(args), 2)], " "), " ", shader.Name)
		if !b.only.MatchString(trial) {
			continue
		}
		if shader.Rules != "" {
			args = slices.Concat(args, []string{"--rules", rules})
		}
		var messages bytes.Buffer
		cmd := exec.Command(filepath.Join(b.dir, "nirlab"), slices.Concat(args, []string{file})...)
		cmd.Env = append(cmd.Environ(), "GOMEMLIMIT=") // as a user has it
		cmd.Stderr = &messages
		peak, err := runWatched(cmd)
		if refused := cmd.ProcessState.ExitCode() == 1; err != nil && !refused {
			return fmt.Errorf("%s: %w\n%.500s", trial, err, &messages)
		}
		b.show(trial, peak, compilerTarget, outcomeOf(messages.String()))
	}
	return nil
}

// queries gives what the page asks the engine for each use. See measureQueries in browser/measure.js.
var queries = map[worst.Use][]string{
	worst.Compile: {"run"},
	worst.Inspect: {"run", "listing", "profile"},
	worst.Execute: {"run", "verify", "draw"},
}

func (b *memoryBenchmark) inEngine(ctx context.Context, shader worst.Shader) error {
	trial := "engine " + shader.Name
	if queries[shader.Use] == nil || !b.only.MatchString(trial) {
		return nil
	}
	_, err := b.inChromium(ctx, func(tab context.Context, address string) error {
		answered, err := browser.MeasureQueries(tab, b.dir, address, shader.Experiment(otherSide), queries[shader.Use])
		if err != nil {
			return fmt.Errorf("%s: %w", trial, err)
		}
		b.show(trial, answered.WorkerBytes, compilerTarget, outcomeOf(answered.Replies))
		return nil
	})
	return err
}
