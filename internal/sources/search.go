package sources

import (
	"path"
	"slices"
	"strings"

	"nirlab/internal/include"
	"nirlab/internal/spirv"
)

// bundle reads a program with the files that it includes, and lists those.
func (f *finder) bundle(shader given) (text string, parts []place, err error) {
	data, err := shader.at.read()
	if err != nil {
		return "", nil, err
	}
	text, err = textOf(data)
	if err != nil || spirv.IsBinary(data) || kindOf(shader.name) == complete {
		return text, nil, err
	}
	s := f.searchFor(shader)
	bundle := include.NewBundler(s, shader.at, text).Bundle()
	tab, hasTab := s.commonTab(bundle)
	if !hasTab {
		return bundle, s.parts, nil
	}
	s.parts = nil
	bundler := include.NewBundler(s, shader.at, text)
	bundler.AddCommon(tab, path.Base(tab.path))
	bundle = bundler.Bundle()
	return bundle, s.parts, nil
}

// search finds the files that one shader includes.
type search struct {
	*finder
	shader given
	// reach has the folders in which any file may be included. Outside them, only one with the
	// extension of GLSL may be, so that a stranger's shader cannot read the rest of the disk.
	reach []place
	// roots are the folders that a name such as "/lib/a.glsl" may start from, the likeliest first.
	roots []place
	parts []place // what has been read
}

func (f *finder) searchFor(shader given) *search {
	roots := slices.Concat(packsAround(shader.at), []place{shader.root}, f.includeFolders, shader.at.ancestors())
	return &search{finder: f, shader: shader, reach: f.reachOf(shader), roots: slices.DeleteFunc(roots, isWorldFolder)}
}

func (f *finder) reachOf(shader given) []place {
	reach := append([]place{shader.root, shader.at.folder()}, f.includeFolders...)
	if packs := packsAround(shader.at); len(packs) > 0 {
		reach = append(reach, packs[0])
	}
	return reach
}

func anyHolds(folders []place, file place) bool {
	return slices.ContainsFunc(folders, func(folder place) bool { return folder.holds(file) })
}

// packsAround returns the folders named "shaders" that a file is in. A Minecraft pack's includes start from there.
func packsAround(file place) []place {
	return slices.DeleteFunc(file.ancestors(), func(folder place) bool {
		return !strings.EqualFold(path.Base(folder.path), "shaders")
	})
}

// isWorldFolder knows a pack's world0, world-1 and so on. They have files of the same names as the pack's root.
func isWorldFolder(folder place) bool {
	number, isWorld := strings.CutPrefix(path.Base(folder.path), "world")
	return isWorld && number != "" && strings.Trim(number, "-0123456789") == ""
}

// Locate is include.Store's.
func (s *search) Locate(from place, name string) (place, bool) {
	folders := s.roots
	if !path.IsAbs(name) {
		folders = slices.Concat([]place{from.folder(), s.shader.at.folder()}, s.includeFolders, []place{s.shader.root})
	}
	includesItself := false
	for _, folder := range folders {
		at, found := folder.find(name)
		if !found || !s.mayInclude(at) {
			continue
		}
		// A file that names itself more likely means its namesake in a later folder.
		if at != from {
			return at, true
		}
		includesItself = true
	}
	return from, includesItself
}

func (s *search) mayInclude(file place) bool {
	if file.tree.isAllGiven() || s.named[file] {
		return true
	}
	file = file.target()
	return anyHolds(s.reach, file) || kindOf(file.path).isGLSL()
}

// Read is include.Store's.
func (s *search) Read(at place) (string, error) {
	s.parts = append(s.parts, at)
	return at.decode()
}
