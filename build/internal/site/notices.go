package site

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nirlab/build/internal/project"
)

// Notices names the file with the licences of all that the site, the command and the Worker link.
const Notices = "third-party-licenses.txt"

func (b *builder) addNotices() error {
	// Go has the same licence as this module, and not every installation of Go has the file.
	goLicense, err := b.Output("go", "list", "-f", "{{.Module.Dir}}", "golang.org/x/text/transform")
	modules := func(p project.Project, programs string) string {
		const pathAndFolder = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
		list, listErr := p.Output("go", "list", "-deps", "-f", pathAndFolder, programs)
		err = errors.Join(err, listErr)
		return list + "\n"
	}
	lines := "Go " + goLicense + "\n"
	lines += modules(b.ForWasm(), "./wasm/...")
	lines += modules(b.ForWasm(), "./ui/wasm/...")
	lines += modules(b.Project, "./cmd/nirlab")
	lines += modules(b.With("GOOS=windows"), "./cmd/nirlab")
	fonts, fontsErr := b.Output("go", "list", "-f", "{{.Module.Dir}}", "golang.org/x/image/font/gofont/gomono")
	fontLicense, readErr := os.ReadFile(filepath.Join(fonts, "font", "gofont", "ttfs", "README"))
	err = errors.Join(err, fontsErr, readErr)
	packages, packagesErr := b.Output("npm", "--prefix", "ui", "ls", "--omit=dev", "--all", "--parseable")
	for _, dir := range strings.Split(packages, "\n")[1:] { // the first is our own
		_, name, _ := strings.Cut(filepath.ToSlash(dir), "/node_modules/")
		lines += name + " " + dir + "\n"
	}

	var notices bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(lines))) {
		if name, dir, found := strings.Cut(strings.TrimSpace(line), " "); found {
			text, readErr := licenseIn(dir)
			err = errors.Join(err, readErr)
			fmt.Fprintf(&notices, "==== %s\n\n%s\n", name, text)
		}
	}
	fmt.Fprintf(&notices, "==== The Go fonts\n\n%s\n", fontLicense)
	return errors.Join(err, packagesErr, b.write(Notices, notices.Bytes()))
}

func licenseIn(dir string) ([]byte, error) {
	found, err := filepath.Glob(filepath.Join(dir, "LICENSE*"))
	if len(found) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s has no licence file", dir))
	}
	return os.ReadFile(found[0])
}
