package site

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"nirlab/build/internal/project"
)

// EdgeHost is the folder of the Worker's scripts, configuration and npm packages.
const EdgeHost = "wasm/edge/host"

// BuildEdge writes the Cloudflare Worker into a folder, with its wrangler.jsonc. The site must be in its site/ already.
func BuildEdge(p project.Project, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if _, err := buildModule(p, "edge", dir); err != nil {
		return err
	}
	runtime, err := p.WasmSupport("wasm_exec.js")
	if err != nil {
		return err
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: p.Root,
		EntryPoints:   []string{EdgeHost + "/worker.js"},
		Outdir:        dir,
		Inject:        []string{runtime},
		External:      []string{"*.wasm"},
		Format:        api.FormatESModule,
		Bundle:        true,
		Write:         true,
		LogLevel:      api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return errors.New("the Worker could not be bundled")
	}
	host := filepath.Join(p.Root, EdgeHost)
	return errors.Join(copyInto(dir, host, "wrangler.jsonc"), copyInto(filepath.Join(dir, "site"), host, "_headers"))
}

func copyInto(to, from, name string) error {
	content, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, name), content, 0o644)
}
