// Package project runs tools in a checkout of nirlab.
package project

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Project is a checkout, with the environment that its tools get.
type Project struct {
	Root string
	env  []string
}

// Find returns the checkout around the working directory.
func Find() (Project, error) {
	module, err := Project{}.Output("go", "env", "GOMOD")
	return Project{Root: filepath.Dir(module)}, err
}

// With returns the project with more NAME=VALUE pairs in its environment.
func (p Project) With(env ...string) Project {
	p.env = slices.Concat(p.env, env)
	return p
}

// ForWasm returns the project with Go's tools aimed at the browser.
func (p Project) ForWasm() Project {
	return p.With("GOOS=js", "GOARCH=wasm")
}

// Command prepares a program to run at the root, with its messages going to standard error.
func (p Project) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = p.Root
	cmd.Env = append(cmd.Environ(), p.env...)
	cmd.Stderr = os.Stderr
	return cmd
}

// Run runs a program, and shows its output.
func (p Project) Run(name string, args ...string) error {
	cmd := p.Command(name, args...)
	cmd.Stdout = os.Stdout
	return named(cmd, cmd.Run())
}

// Output runs a program, and returns its output without the last line's end.
func (p Project) Output(name string, args ...string) (string, error) {
	cmd := p.Command(name, args...)
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), named(cmd, err)
}

func named(cmd *exec.Cmd, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}

// WasmSupport returns the path of one of the Go toolchain's WebAssembly support files.
func (p Project) WasmSupport(name string) (string, error) {
	root, err := p.Output("go", "env", "GOROOT")
	return filepath.Join(root, "lib", "wasm", name), err
}

// InstallPackages fetches a folder's npm packages, unless those of its lock file are there already.
func (p Project) InstallPackages(folder string) error {
	inner := Project{Root: filepath.Join(p.Root, folder), env: p.env}
	wanted, err := os.ReadFile(filepath.Join(inner.Root, "package-lock.json"))
	if err != nil {
		return err
	}
	stamp := filepath.Join(inner.Root, "node_modules", ".installed-lock.json")
	if installed, err := os.ReadFile(stamp); err == nil && bytes.Equal(installed, wanted) {
		return nil
	}
	if _, err := inner.Output("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return fmt.Errorf("%w (the page is built with Node.js 20 or later)", err)
	}
	return os.WriteFile(stamp, wanted, 0o644)
}
