// Package site builds the static site: the page shell, the scripts and styles,
// and the two WebAssembly programs.
package site

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"nirlab/build/internal/project"
	"nirlab/internal/limits"
)

// facts is what the scripts know of the build, as BUILD in ui/web/globals.d.ts.
type facts struct {
	PageBytes   int64    `json:"pageBytes"`
	SourceBytes int      `json:"sourceBytes"`
	CorpusBytes int      `json:"corpusBytes"`
	Files       []string `json:"files"`
	Digest      string   `json:"digest"`
}

// Embedded returns the folder that the native command embeds.
func Embedded(p project.Project) string {
	return filepath.Join(p.Root, "cmd", "nirlab", "site", "files")
}

// Build writes the site into a folder, which it creates if need be.
func Build(p project.Project, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := p.InstallPackages("ui"); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	known := facts{SourceBytes: limits.SourceBytes, CorpusBytes: limits.CorpusBytes}
	if known.PageBytes, err = buildModule(p, "page", dir); err != nil {
		return err
	}
	if _, err := buildModule(p, "engine", dir); err != nil {
		return err
	}
	runtime, err := p.WasmSupport("wasm_exec.js")
	if err != nil {
		return err
	}
	if err := bundle(p, dir, known, []string{runtime}, "index.html", "ui/web/embed.html", "ui/web/icon.svg", "ui/web/style.css", "ui/web/boot.js", "ui/web/worker.js"); err != nil {
		return err
	}
	known.Files = []string{"index.html", "icon.svg", "style.css", "boot.js", "worker.js", "page.wasm", "engine.wasm"}
	if known.Digest, err = digest(dir, known.Files); err != nil {
		return err
	}
	return bundle(p, dir, known, nil, "ui/web/offline.js", "ui/web/embed.js")
}

// buildModule compiles a program of wasm/, and returns its size. Go stamps it with the commit, as it does the command.
func buildModule(p project.Project, program, dir string) (int64, error) {
	module := filepath.Join(dir, program+".wasm")
	if err := p.ForWasm().Run("go", "build", "-trimpath", "-ldflags=-s -w", "-o", module, "./wasm/"+program); err != nil {
		return 0, err
	}
	info, err := os.Stat(module)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// bundle writes each entry point into dir under its own name. Every script starts with the preludes.
func bundle(p project.Project, dir string, known facts, preludes []string, entries ...string) error {
	define, err := json.Marshal(known)
	if err != nil {
		return err
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir:     p.Root,
		EntryPoints:       entries,
		EntryNames:        "[name]",
		Outdir:            dir,
		Inject:            preludes,
		Define:            map[string]string{"BUILD": string(define)},
		Loader:            map[string]api.Loader{".html": api.LoaderCopy, ".svg": api.LoaderCopy},
		Bundle:            true,
		Write:             true,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LogLevel:          api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return errors.New("the scripts could not be bundled")
	}
	return nil
}

func digest(dir string, files []string) (string, error) {
	hash := sha256.New()
	for _, name := range files {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(content))
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
