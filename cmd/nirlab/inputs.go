package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/internal/sources"
	"nirlab/lab/experiment"
)

func singleFile(cmd *cobra.Command, path string) sources.File {
	if path == "-" {
		return sources.Stream(path, cmd.InOrStdin())
	}
	return sources.Single(path)
}

func findFiles(cmd *cobra.Command, paths []string) (files []sources.File, ok bool) {
	ok = true
	for _, path := range paths {
		if path == "-" {
			files = append(files, singleFile(cmd, path))
			continue
		}
		found, err := sources.Find(path, paths...)
		if err != nil {
			cmd.PrintErrln(fileError(path, err))
			ok = false
		}
		for _, file := range found {
			if file.Warning != "" {
				cmd.PrintErrln(diag.Diagnostic{File: filepath.Dir(file.Name), Severity: diag.Warning, Text: file.Warning})
			}
		}
		files = append(files, found...)
	}
	return files, ok
}

func fileError(name string, err error) diag.Diagnostic {
	return diag.Diagnostic{File: name, Severity: diag.Error, Text: err.Error()}
}

// readSource reads a file as the command's flags ask.
func readSource(_ *cobra.Command, file sources.File) (experiment.Source, error) {
	text, err := file.Text()
	return experiment.Source{Name: file.Name, Text: text}, err
}
