package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"nirlab/build/internal/project"
	"nirlab/build/internal/site"
)

// browserTests drive a site that other programs build, so Go cannot tell when their results are stale.
const browserTests = "nirlab/build/internal/browsertest"

func testCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:                "test [flags of go test]",
		Short:              "Run every test, natively and in Chromium",
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, flags []string) error {
			list, err := p.Output("go", "list", "./...")
			if err != nil {
				return err
			}
			native := slices.DeleteFunc(strings.Fields(list), func(name string) bool { return name == browserTests })
			flags = append([]string{"-timeout=20m"}, flags...) // on two cores, a package can pass go test's ten minutes
			browserFlags := append([]string{"-count=1"}, flags...)
			// The browser's tests wait much of the time, so the others run beside them.
			var tests errgroup.Group
			for _, args := range [][]string{slices.Concat(flags, native), append(browserFlags, browserTests)} {
				tests.Go(func() error { return p.Run("go", append([]string{"test"}, args...)...) })
			}
			return tests.Wait()
		},
	}
}

func lintCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:   "lint",
		Short: "Run golangci-lint and go vet, natively and for the browser, and type-check the JavaScript",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := errors.Join(p.InstallPackages("ui"), p.InstallPackages(site.EdgeHost)); err != nil {
				return err
			}
			// With GOOS=js, "go tool" would build the linter itself for the browser.
			linter, err := p.Output("go", "-C", filepath.Join("build", "lint"), "tool", "-n", "golangci-lint")
			if err != nil {
				return err
			}
			compiler := filepath.Join("ui", "node_modules", "typescript", "bin", "tsc")
			return errors.Join(
				p.Run("go", "vet", "./..."),
				p.ForWasm().Run("go", "vet", "./wasm/...", "./ui/wasm/...", "./internal/bridge"),
				p.Run(linter, "run", "./..."),
				p.ForWasm().Run(linter, "run", "./wasm/...", "./ui/wasm/...", "./internal/bridge"),
				p.Run("node", compiler, "--checkJs", "--project", "ui"),
				p.Run("node", compiler, "--checkJs", "--project", site.EdgeHost),
			)
		},
	}
}
