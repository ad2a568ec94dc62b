// Package lang says which parts of GLSL a version and its extensions offer.
package lang

import (
	"fmt"
	"slices"
	"strings"
)

// Version is what a #version directive selects.
type Version struct {
	Number int // 110 to 460, or 100 to 320 for ES
	ES     bool
}

var (
	desktopVersions = []int{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460}
	esVersions      = []int{100, 300, 310, 320}
)

// Exists reports whether Khronos has published the version.
func (v Version) Exists() bool {
	if v.ES {
		return slices.Contains(esVersions, v.Number)
	}
	return slices.Contains(desktopVersions, v.Number)
}

// AtLeast compares with a desktop or an ES version, whichever applies.
func (v Version) AtLeast(desktop, es int) bool {
	if v.ES {
		return v.Number >= es
	}
	return v.Number >= desktop
}

func (v Version) String() string {
	family := "GLSL"
	if v.ES {
		family = "GLSL ES"
	}
	return fmt.Sprintf("%s %d.%02d", family, v.Number/100, v.Number%100)
}

// Dialect is the language of one source: a version and the extensions it enables.
type Dialect struct {
	Version
	enabled extensionSet
	// Lenient says that it also takes what only some drivers do. See lenient.go.
	Lenient bool
}

// Never stands for the version of a family that does not have a feature.
const Never = 9999

// Feature is a part of the language that only some dialects have. It is one
// word, since the tables of built-ins pass thousands of them around.
type Feature = *availability

type availability struct {
	desktop, es int
	esRemoved   int // the ES version that drops it again, or 0
	extensions  extensionSet
}

// Always, the zero Feature, is in every dialect, and Nowhere in none.
var (
	Always  Feature
	Nowhere = Only()
)

// Since describes a feature by the first desktop and ES versions that have it,
// and the extensions, named without GL_, that add it to earlier ones.
//
//go:noinline
func Since(desktop, es int, extensions ...string) Feature {
	return (&availability{desktop: desktop, es: es}).Or(extensions...)
}

// Only describes a feature that takes one of the extensions in any version.
func Only(extensions ...string) Feature { return Since(Never, Never, extensions...) }

// Or returns the feature with more extensions that add it.
//
//go:noinline
func (f *availability) Or(extensions ...string) Feature {
	wider := *f
	for _, name := range extensions {
		index, ok := extensionIndex[name]
		if !ok {
			panic("lang: no extension " + name)
		}
		wider.extensions.set(index, true)
	}
	return &wider
}

// UntilES returns the feature as one that an ES version has dropped.
func (f *availability) UntilES(version int) Feature {
	narrower := *f
	narrower.esRemoved = version
	return &narrower
}

// Has reports whether the dialect offers the feature.
func (d *Dialect) Has(f Feature) bool {
	if f == nil || d.Lenient && f.tolerated() {
		return true
	}
	return !d.dropped(f) && (d.AtLeast(f.desktop, f.es) || d.enabled.intersects(&f.extensions))
}

func (d *Dialect) dropped(f Feature) bool {
	return d.ES && f.esRemoved != 0 && d.Number >= f.esRemoved
}

// Explain finishes a sentence whose subject is a feature that the dialect
// lacks, with the way to get it.
func (d *Dialect) Explain(f Feature) string {
	var ways []string
	first := Version{Number: f.desktop}
	if d.ES {
		first = Version{Number: f.es, ES: true}
	}
	if first.Number != Never {
		ways = append(ways, first.String())
	}
	for i, e := range extensions {
		if f.extensions.has(i) && e.offeredIn(d.Version) {
			ways = append(ways, "#extension GL_"+e.name)
			break
		}
	}
	if len(ways) == 0 || d.dropped(f) {
		return "is not in " + d.String()
	}
	return fmt.Sprintf("needs %s (this is %s)", strings.Join(ways, " or "), d.Version)
}
