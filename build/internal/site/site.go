// Package site builds the static site: the pages, the scripts and styles, and the two WebAssembly programs.
package site

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"nirlab/build/internal/project"
	"nirlab/internal/limits"
	"nirlab/lab/experiment"
)

// assetFolder holds the files whose names carry a hash of their content, and which browsers may keep for ever.
// The few outside it have addresses that others rely on.
const assetFolder = "assets"

// hashedNames matches our assets alone, as the folder may be part of a larger site.
var hashedNames = "*." + strings.Repeat("[0-9a-f]", len(hashOf(nil))) + ".*"

// facts is what the scripts know of the build, as BUILD in ui/web/globals.d.ts.
type facts struct {
	Assets          map[string]string `json:"assets"`
	PageBytes       int               `json:"pageBytes"`
	SourceBytes     int               `json:"sourceBytes"`
	CorpusBytes     int               `json:"corpusBytes"`
	DefaultPlatform string            `json:"defaultPlatform"`
	Digest          string            `json:"digest"`
}

// builder writes each file after those that it names.
type builder struct {
	project.Project
	facts
	dir string
}

// Embedded returns the folder that the native command embeds.
func Embedded(p project.Project) string {
	return filepath.Join(p.Root, "cmd", "nirlab", "site", "files")
}

// Build writes the site into a folder, in place of any earlier build's.
func Build(p project.Project, dir string) error {
	known := facts{
		Assets:          map[string]string{},
		SourceBytes:     limits.SourceBytes,
		CorpusBytes:     limits.CorpusBytes,
		DefaultPlatform: experiment.DefaultPlatform,
	}
	b := builder{p, known, dir}
	for _, step := range []func() error{
		func() error { return p.InstallPackages("ui") },
		b.clean, b.addModules, b.addScripts, b.addPages, b.addNotices,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Asset returns the path, from a built site's root, of the asset that has a name such as engine.wasm.
func Asset(dir, name string) (string, error) {
	found, _ := filepath.Glob(filepath.Join(dir, assetPath(name, "*"))) // the pattern is well formed
	if len(found) != 1 {
		return "", fmt.Errorf("%s has %d files for %s", dir, len(found), name)
	}
	return path.Join(assetFolder, filepath.Base(found[0])), nil
}

func assetPath(name, hash string) string {
	stem, extension, _ := strings.Cut(name, ".")
	return path.Join(assetFolder, stem+"."+hash+"."+extension)
}

func hashOf(content []byte) string {
	const hashBytes = 6
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%x", sum[:hashBytes])
}

func (b *builder) clean() error {
	stale, err := filepath.Glob(filepath.Join(b.dir, assetFolder, hashedNames))
	for _, file := range stale {
		err = errors.Join(err, os.Remove(file))
	}
	return errors.Join(err, os.MkdirAll(filepath.Join(b.dir, assetFolder), 0o755))
}

func (b *builder) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(b.dir, name), content, 0o644)
}

func (b *builder) addAsset(name string, content []byte) error {
	b.Assets[name] = assetPath(name, hashOf(content))
	return b.write(b.Assets[name], content)
}

func (b *builder) addModules() error {
	// The page is short of bytes and not of time, so only its runtime is inlined.
	inlineOnlyRuntime := []string{"-gcflags=all=-l", "-gcflags=runtime=", "-gcflags=internal/...="}
	page, pageErr := compileModule(b.Project, "ui/wasm/page", inlineOnlyRuntime...)
	engine, engineErr := compileModule(b.Project, "ui/wasm/engine")
	b.PageBytes = len(page)
	return errors.Join(pageErr, engineErr, b.addAsset("page.wasm", page), b.addAsset("engine.wasm", engine))
}

func (b *builder) addScripts() error {
	for _, name := range []string{"icon.svg", "style.css", "worker.js", "boot.js"} {
		content, err := b.bundle(name)
		err = errors.Join(err, b.addAsset(name, content))
		if err != nil {
			return err
		}
	}
	return nil
}

// addPages writes the files with fixed names.
func (b *builder) addPages() error {
	index, indexErr := b.page("index.html")
	frame, frameErr := b.page("ui/web/embed.html")
	b.Digest = hashOf(index) // it names every asset, or one that does
	offline, offlineErr := b.bundle("offline.js")
	element, elementErr := b.bundle("embed.js")
	return errors.Join(indexErr, frameErr, offlineErr, elementErr,
		b.write("index.html", index),
		b.write("embed.html", frame),
		b.write("offline.js", offline),
		b.write("embed.js", element),
	)
}

func (b *builder) page(source string) ([]byte, error) {
	html, err := os.ReadFile(filepath.Join(b.Root, source))
	for name, hashed := range b.Assets {
		html = bytes.ReplaceAll(html, []byte(`"`+name+`"`), []byte(`"`+hashed+`"`))
	}
	return html, err
}
