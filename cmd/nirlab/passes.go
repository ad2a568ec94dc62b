package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"nirlab/internal/switches"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

type passLister struct {
	platform           string
	set                []string
	asJSON, asPipeline bool
}

func passesCommand() *cobra.Command {
	var l passLister
	cmd := &cobra.Command{
		Use:   "passes",
		Short: "List a target's passes and switches, or print their order",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return l.run(cmd) },
	}
	addPlatformFlag(cmd, &l.platform)
	cmd.Flags().StringArrayVar(&l.set, "set", nil, "choose the target, as `NAME=VALUE`")
	cmd.Flags().BoolVar(&l.asPipeline, "pipeline", false,
		"print the order of the passes, as a file that --pipeline takes")
	addJSONFlag(cmd, &l.asJSON)
	cmd.MarkFlagsMutuallyExclusive("pipeline", "json")
	return cmd
}

func (l *passLister) run(cmd *cobra.Command) error {
	set, err := switches.Parse(l.set)
	if err != nil {
		return err
	}
	compiler, err := lab.NewCompiler(l.platform, experiment.Config{Set: set})
	if err != nil {
		return err
	}
	platform := compiler.Platform()
	switch {
	case l.asJSON:
		return printJSON(cmd, platform)
	case l.asPipeline:
		return printText(cmd, platform.Pipeline)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	rows := switchRows("IR PASSES", platform.IRSwitches) +
		switchRows("BACK END", platform.BackEndSwitches) +
		switchRows("COMPILER OPTIONS", platform.Options) +
		switchRows("TARGET", lab.Platforms().TargetSwitches(platform))
	if _, err := table.Write([]byte(rows)); err != nil {
		return failure{err}
	}
	return table.Flush()
}

func switchRows(heading string, list []experiment.Switch) string {
	if list == nil {
		return ""
	}
	var rows strings.Builder
	rows.WriteString(heading + "\tDEFAULT\tWHAT IT DOES\n")
	for _, sw := range list {
		value, help := sw.Default, sw.Help
		switch {
		case sw.Unused:
			value = "unused"
		case sw.Required:
			value = "always"
		case sw.Values == nil:
			help += fmt.Sprintf(" (0 to %d)", sw.Max)
		case len(sw.Values) > 1 && sw.Values[0] != "on":
			help += " (" + strings.Join(sw.Values, ", ") + ")"
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\n", sw.Name, value, help)
	}
	return rows.String()
}
