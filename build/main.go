// Command build builds, serves, tests and measures nirlab. It fetches what it
// needs, given Go and Node.js. Run "go run ./build help" for its commands.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"nirlab/build/internal/project"
	"nirlab/build/internal/site"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func run() error {
	p, err := project.Find()
	if err != nil {
		return err
	}
	root := &cobra.Command{
		Use:               "build",
		Short:             "Build, serve, test and measure nirlab",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(
		serveCommand(p), siteCommand(p), edgeCommand(p), testCommand(p), lintCommand(p), benchCommand(p),
		memoryCommand(p), screenshotCommand(p), releaseCommand(p), installCommand(p),
	)
	return root.Execute()
}

// buildCompressed makes the site for a real network. On loopback, compressing it would cost more time than it saves.
func buildCompressed(p project.Project, dir string) error {
	if err := site.Build(p, dir); err != nil {
		return err
	}
	return site.Compress(dir)
}

func serveCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:                "serve [flags of nirlab serve]",
		Short:              "Build the site and serve it",
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			fmt.Fprintln(os.Stderr, "Building the site. The first build takes a minute or two.")
			if err := site.Build(p, site.Embedded(p)); err != nil {
				return err
			}
			return p.Run("go", append([]string{"run", "./cmd/nirlab", "serve"}, args...)...)
		},
	}
}

func siteCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:   "site [FOLDER]",
		Short: "Build the static site into a folder, or else for ./cmd/nirlab to embed",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := site.Embedded(p)
			if len(args) > 0 {
				dir = args[0]
			}
			if err := buildCompressed(p, dir); err != nil {
				return err
			}
			fmt.Println(dir)
			return nil
		},
	}
}

func edgeCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:   "edge",
		Short: "Build the Cloudflare Worker, with the site, into " + site.EdgeHost + "/dist, and fetch wrangler",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir := filepath.Join(p.Root, site.EdgeHost, "dist")
			if err := site.Build(p, filepath.Join(dir, "site")); err != nil {
				return err
			}
			if err := site.BuildEdge(p, dir); err != nil {
				return err
			}
			return p.InstallPackages(site.EdgeHost)
		},
	}
}
