package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/internal/textfile"
)

// readWhole reads a log or a snapshot, which may be larger than any source.
func readWhole(cmd *cobra.Command, path string) (string, error) {
	read := os.ReadFile
	if path == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(cmd.InOrStdin()) }
	}
	data, err := read(path)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

func printText(cmd *cobra.Command, text string) error {
	if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
		return failure{fmt.Errorf("writing the result: %w", err)}
	}
	return nil
}

// printDiagnostics reports whether there was no error among them.
func printDiagnostics(cmd *cobra.Command, list []diag.Diagnostic) bool {
	for _, d := range list {
		cmd.PrintErrln(d.Error())
	}
	return !diag.HasErrors(list)
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return failure{fmt.Errorf("writing the result: %w", err)}
	}
	return nil
}
