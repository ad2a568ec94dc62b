// Nirlab shows what a compiler change does to shaders. Run "nirlab help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"nirlab/internal/version"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// errFailed ends a command whose failures have been reported already.
var errFailed = errors.New("failed")

// failure is an error that is not the user's way of calling the command. Any other is wrong usage.
type failure struct{ error }

func main() {
	limitMemory(1)
	root := &cobra.Command{
		Use:           "nirlab",
		Short:         "A NIR-style optimizer and a model of Mesa's Intel back end",
		Version:       version.Engine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commands()...)
	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	if errors.Is(err, errFailed) {
		os.Exit(exitFailed)
	}
	if fault, found := errors.AsType[pipelineFault](err); found {
		fmt.Fprintln(os.Stderr, fault)
		os.Exit(exitUsage)
	}
	fmt.Fprintln(os.Stderr, "nirlab:", err)
	if _, ok := errors.AsType[failure](err); ok {
		os.Exit(exitFailed)
	}
	fmt.Fprintf(os.Stderr, "Run \"%s --help\" for usage.\n", cmd.CommandPath())
	os.Exit(exitUsage)
}

func commands() []*cobra.Command {
	return []*cobra.Command{
		withSourceFlags(runCommand()),
		withSourceFlags(showCommand()),
		withSourceFlags(linkCommand()),
		passesCommand(),
		rulesCommand(),
		reportCommand(),
		withSourceFlags(compareCommand()),
		withSourceFlags(accuracyCommand()),
		serveCommand(),
		withSourceFlags(testCommand()),
		withSourceFlags(verifyCommand()),
		checkCommand(),
	}
}
