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
			return runTests(p, native, flags)
		},
	}
}

// lateBrowserTests matches about a third of the browser's tests.
const lateBrowserTests = "^Test[S-Z]"

// runTests keeps two cores busy. The browser's tests run one at a time, so the others run beside them.
// When those are done, a second browser takes a share, unless flags may have chosen the tests.
func runTests(p project.Project, native, flags []string) error {
	goTest := func(words ...string) error {
		// On two cores, a package can take longer than go test's usual ten minutes.
		return p.Run("go", slices.Concat([]string{"test", "-timeout=20m"}, flags, words)...)
	}
	var lanes errgroup.Group
	if len(flags) > 0 {
		lanes.Go(func() error { return goTest("-count=1", browserTests) })
		lanes.Go(func() error { return goTest(native...) })
		return lanes.Wait()
	}
	lanes.Go(func() error { return goTest("-count=1", "-skip", lateBrowserTests, browserTests) })
	lanes.Go(func() error {
		return errors.Join(goTest(native...), goTest("-count=1", "-run", lateBrowserTests, browserTests))
	})
	return lanes.Wait()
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
