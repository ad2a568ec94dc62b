package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"nirlab/build/internal/project"
	"nirlab/build/internal/relink"
)

// goRunners are the scripts that start a Go program.
var goRunners = []string{"boot.js", "worker.js"}

// compileModule builds the program in a folder. Go stamps it with the commit, as it does the command.
func compileModule(p project.Project, program string, flags ...string) (module []byte, err error) {
	dir, err := os.MkdirTemp("", "nirlab-module")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	linked := filepath.Join(dir, "module")
	args := slices.Concat([]string{"build", "-trimpath", "-o", linked}, flags, []string{"./" + program})
	if err := p.ForWasm().Run("go", args...); err != nil {
		return nil, err
	}
	module, err = os.ReadFile(linked)
	if err != nil {
		return nil, err
	}
	if release := version.Lang(runtime.Version()); release != relink.KnownRelease {
		fmt.Fprintf(os.Stderr, "warning: built with %s and not %s, the %s is slower and larger\n",
			release, relink.KnownRelease, program)
		return module, nil
	}
	return relink.Module(module)
}

// bundle returns a file of ui/web with all that it imports, minified.
func (b *builder) bundle(name string) ([]byte, error) {
	known, err := json.Marshal(b.facts)
	support, supportErr := b.WasmSupport("wasm_exec.js")
	if err := errors.Join(err, supportErr); err != nil {
		return nil, err
	}
	options := api.BuildOptions{
		EntryPoints:      []string{"ui/web/" + name},
		Define:           map[string]string{"BUILD": string(known)},
		Loader:           map[string]api.Loader{".svg": api.LoaderDataURL},
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	}
	if filepath.Ext(name) == ".svg" {
		options.Loader[".svg"] = api.LoaderCopy
	}
	if slices.Contains(goRunners, name) {
		options.Inject = []string{support}
	}
	return runBundler(b.Project, options)
}

func runBundler(p project.Project, options api.BuildOptions) ([]byte, error) {
	// Nothing is written, but the bundler wants a folder to name its output by.
	options.AbsWorkingDir = p.Root
	options.Outdir = "out"
	options.Bundle = true
	options.LogLevel = api.LogLevelWarning
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%s could not be bundled", options.EntryPoints[0])
	}
	return result.OutputFiles[0].Contents, nil
}
