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

// Offline is the environment that switches off the calls that wrangler and Miniflare make to Cloudflare.
var Offline = []string{
	"CLOUDFLARE_CF_FETCH_ENABLED=false",
	"WRANGLER_SEND_METRICS=false",
	"WRANGLER_SEND_ERROR_REPORTS=false",
	"WRANGLER_HIDE_BANNER=true",
}

// BuildEdge writes the Cloudflare Worker into a folder, with its wrangler.jsonc. The site must be in its site/ already.
func BuildEdge(p project.Project, dir string) error {
	runtime, err := p.WasmSupport("wasm_exec.js")
	if err != nil {
		return err
	}
	module, moduleErr := compileModule(p, "wasm/edge")
	script, scriptErr := runBundler(p, api.BuildOptions{
		EntryPoints: []string{EdgeHost + "/worker.js"},
		Inject:      []string{runtime},
		External:    []string{"*.wasm"},
		Format:      api.FormatESModule,
	})
	b := builder{dir: dir}
	host := filepath.Join(p.Root, EdgeHost)
	return errors.Join(moduleErr, scriptErr, b.write("edge.wasm", module), b.write("worker.js", script),
		CopyInto(dir, host, "wrangler.jsonc"), CopyInto(filepath.Join(dir, "site"), host, "_headers"))
}

// CopyInto copies a file from one folder to another.
func CopyInto(to, from, name string) error {
	content, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, name), content, 0o644)
}
