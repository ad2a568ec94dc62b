package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nirlab/internal/diag"
	"nirlab/internal/sources"
	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

const (
	defineFlag  = "define"
	includeFlag = "include"

	// builtInPrefix names a built-in shader, even where a file has its name.
	builtInPrefix = "builtin:"
)

// withSourceFlags gives -D and -I to a command that compiles.
func withSourceFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringArrayP(defineFlag, "D", nil, "define a macro before each GLSL shader, as `NAME[=VALUE]`")
	cmd.Flags().StringArrayP(includeFlag, "I", nil, "look for included files in `DIR` too")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return checkSourceFlags(cmd) }
	return cmd
}

func checkSourceFlags(cmd *cobra.Command) error {
	for _, define := range defines(cmd) {
		if strings.TrimSpace(define) == "" || strings.ContainsAny(define, "\r\n") {
			return fmt.Errorf("-D takes NAME or NAME=VALUE on one line, not %q", define)
		}
	}
	if err := lab.CheckDefines(strings.Join(defines(cmd), "\n")); err != nil {
		return err
	}
	for _, folder := range includeFolders(cmd) {
		info, err := os.Stat(folder)
		if err != nil {
			return fmt.Errorf("-I %s: %w", folder, errors.Unwrap(err))
		}
		if !info.IsDir() {
			return fmt.Errorf("-I %s: it is not a folder", folder)
		}
	}
	return nil
}

func defines(cmd *cobra.Command) []string { return valuesOf(cmd, defineFlag) }

func includeFolders(cmd *cobra.Command) []string { return valuesOf(cmd, includeFlag) }

// valuesOf returns the values of a flag that repeats, exactly as they were given.
func valuesOf(cmd *cobra.Command, name string) []string {
	return cmd.Flag(name).Value.(pflag.SliceValue).GetSlice()
}

// withDefines adds the macros of -D to a source's own. The later of two definitions counts.
func withDefines(cmd *cobra.Command, source experiment.Source) experiment.Source {
	lines := defines(cmd)
	if source.Defines != "" {
		lines = slices.Insert(lines, 0, source.Defines)
	}
	source.Defines = strings.Join(lines, "\n")
	return source
}

// singleFile is a text that includes nothing, such as a file of rules.
func singleFile(cmd *cobra.Command, path string) sources.File {
	if path == "-" {
		return sources.Stream(path, cmd.InOrStdin())
	}
	return sources.Single(path)
}

func finder(cmd *cobra.Command) sources.Finder {
	absent := func(path string) []sources.File { return builtIn(cmd, path) }
	return sources.Finder{IncludeFolders: includeFolders(cmd), Input: cmd.InOrStdin(), Absent: absent}
}

// builtIn returns the built-in shaders of a name. Without the prefix, that may be a mistyped path. So it is then
// never a folder, since users have their own of such names as "blur", and a shader comes with a remark.
func builtIn(cmd *cobra.Command, path string) (files []sources.File) {
	name, hasPrefix := strings.CutPrefix(path, builtInPrefix)
	named := examples.Named(name)
	if !hasPrefix {
		if len(named) != 1 {
			return nil
		}
		cmd.PrintErrf("%s: there is no such file, so this is the built-in %s\n", path, named[0].Name)
	}
	for _, source := range named {
		files = append(files, sources.Stream(source.Name, strings.NewReader(source.Text)))
	}
	return files
}

// listFiles lists the programs at some paths, and prints the warnings about their archives.
// A path that cannot be listed is given as a program that cannot be read.
func listFiles(cmd *cobra.Command, paths []string) []sources.File {
	files := finder(cmd).List(paths)
	for _, file := range files {
		if file.Warning != "" {
			cmd.PrintErrln(diag.Diagnostic{File: path.Dir(file.Name), Severity: diag.Warning, Text: file.Warning})
		}
	}
	return files
}

func fileError(name string, err error) diag.Diagnostic {
	return diag.Diagnostic{File: name, Severity: diag.Error, Text: err.Error()}
}

// readSource reads a file as the command's flags ask.
func readSource(cmd *cobra.Command, file sources.File) (experiment.Source, error) {
	text, err := file.Text()
	return withDefines(cmd, experiment.Source{Name: file.Name, Text: text}), err
}

// readShared reads a source for a link, and names the other files that go with it.
func readShared(cmd *cobra.Command, path string) (experiment.Source, error) {
	file, included, err := finder(cmd).Shared(path)
	if errors.Is(err, fs.ErrNotExist) {
		switch files := builtIn(cmd, path); {
		case len(files) == 1:
			file, err = files[0], nil
		case len(files) > 1:
			err = fmt.Errorf("a link has one shader, and these are %d, such as %s", len(files), files[0].Name)
		}
	}
	if err != nil {
		return experiment.Source{}, failure{fmt.Errorf("%s: %w", path, err)}
	}
	if len(included) > 0 {
		cmd.PrintErrf("%s: these files go with it: %s\n", file.Name, strings.Join(included, ", "))
	}
	source, err := readSource(cmd, file)
	// The folders on the way to the file are nobody else's business.
	source.Name = filepath.Base(source.Name)
	return source, err
}
