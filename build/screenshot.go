package main

import (
	"github.com/spf13/cobra"

	"nirlab/build/internal/project"
)

func screenshotCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:   "screenshot",
		Short: "Take the README's picture of the page anew",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return p.With("CI=true").Run("go", "test", browserTests, "-count=1", "-run", "TestTheScreenshot", "-retake")
		},
	}
}
