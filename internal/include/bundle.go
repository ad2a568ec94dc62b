package include

import (
	"fmt"
	"path"
	"strings"

	"nirlab/internal/limits"
)

// Store is where the files are kept. A place is its name for one of them, and a file has only one.
type Store[Place comparable] interface {
	// Locate returns the file that an #include means, in the file at a place.
	Locate(from Place, name string) (Place, bool)
	Read(at Place) (string, error)
}

// Bundler makes a bundle.
type Bundler[Place comparable] struct {
	store  Store[Place]
	shader string
	given  Files // what the shader's text holds already
	// parts are the shader, the files that it holds already, and from firstAdded on the others.
	parts      []*part[Place]
	firstAdded int
	byPlace    map[Place]*part[Place]
	paths      Files // those that are taken, with no text
	size       int
}

type part[Place comparable] struct {
	heading
	place Place
	text  string
	// meantBy has every reference to the file.
	meantBy []reference
}

// NewBundler starts with the text of the shader at a place.
func NewBundler[Place comparable](store Store[Place], at Place, text string) *Bundler[Place] {
	b := &Bundler[Place]{store: store, shader: text, byPlace: map[Place]*part[Place]{}, paths: Files{}, size: len(text)}
	text, b.given = Split(text)
	b.parts = append(b.parts, &part[Place]{place: at, text: text})
	for _, file := range b.given.inOrder() {
		b.parts = append(b.parts, &part[Place]{heading: heading{path: file.Path}, place: at, text: file.Text})
		b.paths[file.Path] = File{Path: file.Path}
	}
	b.firstAdded = len(b.parts)
	return b
}

// AddCommon adds Shadertoy's common tab, under a name.
func (b *Bundler[Place]) AddCommon(at Place, name string) {
	b.partAt(at, name).common = true
}

// Bundle appends every file that the shader may include and that the store has. One
// that is missing may be under #if 0, so it is for the preprocessor to report.
// The work stops once the result is larger than a source may be.
func (b *Bundler[Place]) Bundle() string {
	for i := 0; i < len(b.parts); i++ { //nolint:intrange // the list grows on the way
		b.addIncluded(b.parts[i])
	}
	var bundle strings.Builder
	bundle.WriteString(b.shader)
	for _, p := range b.parts[b.firstAdded:] {
		for _, r := range p.meantBy {
			if file, _ := b.paths.Find(r.includer, r.name); file.Path != p.path && b.size <= limits.SourceBytes {
				p.references = append(p.references, r)
				b.size += len(r.includer) + len(r.name)
			}
		}
		bundle.WriteString(separator + p.String() + "\n")
		bundle.WriteString(p.text)
	}
	return bundle.String()
}

func (b *Bundler[Place]) addIncluded(includer *part[Place]) {
	seen := map[string]bool{}
	for name := range Targets(includer.text) {
		if b.size > limits.SourceBytes {
			return
		}
		if _, given := b.given.Find(includer.path, name); given || seen[name] {
			continue
		}
		seen[name] = true
		place, found := b.store.Locate(includer.place, name)
		if !found {
			continue
		}
		wanted := path.Join(path.Dir(includer.path), name)
		if path.IsAbs(name) {
			wanted = path.Clean(name)
		}
		included := b.partAt(place, wanted)
		included.meantBy = append(included.meantBy, reference{includer.path, name})
	}
}

// partAt returns the file at a place. One that is new gets the path that is wanted, or else one like it.
func (b *Bundler[Place]) partAt(place Place, wanted string) *part[Place] {
	if known := b.byPlace[place]; known != nil {
		return known
	}
	text, err := b.store.Read(place)
	if err != nil { // it is an error only if the preprocessor gets there
		text = fmt.Sprint("#error this file is left out: ", err, "\n")
	}
	p := &part[Place]{heading: heading{path: wanted}, place: place, text: text}
	for number := len(b.parts); b.paths[p.path].Path != ""; number++ {
		p.path = fmt.Sprintf("%s (%d)", wanted, number)
	}
	b.parts = append(b.parts, p)
	b.byPlace[place] = p
	b.paths[p.path] = File{Path: p.path}
	b.size += len(separator) + len(p.path) + len(text)
	return p
}

// Bundle bundles a shader with the files that read finds, by their paths from the shader's folder.
func Bundle(text string, read func(path string) (string, bool)) string {
	return NewBundler(byPath(read), "", text).Bundle()
}

type byPath func(path string) (string, bool)

func (read byPath) Locate(from, name string) (string, bool) {
	for _, candidate := range Candidates(from, name) {
		if _, found := read(candidate); found {
			return candidate, true
		}
	}
	return "", false
}

func (read byPath) Read(at string) (string, error) {
	text, _ := read(at)
	return text, nil
}
