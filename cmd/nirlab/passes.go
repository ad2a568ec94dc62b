package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
)

func passesCommand() *cobra.Command {
	var (
		name   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "passes",
		Short: "List the passes and switches, with their defaults",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			platform, err := lab.Platform(name)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, platform)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			rows := switchRows("IR PASSES", platform.IRSwitches) + switchRows("BACK END", platform.BackEndSwitches)
			if _, err := table.Write([]byte(rows)); err != nil {
				return failure{err}
			}
			return table.Flush()
		},
	}
	addPlatformFlag(cmd, &name)
	addJSONFlag(cmd, &asJSON)
	return cmd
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
		case sw.Required:
			value = "always"
		case sw.Values == nil:
			help += fmt.Sprintf(" (0 to %d)", sw.Max)
		case sw.Values[0] != "on":
			help += " (" + strings.Join(sw.Values, ", ") + ")"
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\n", sw.Name, value, help)
	}
	return rows.String()
}
