package sources

// Shadertoy puts its Common tab ahead of every other tab. People save the tabs side by side, as
// Common.glsl and Image.glsl, or as lake_common.glsl and lake_image.glsl. But a folder of
// separate shaders may have a common.glsl too, which must not be forced on all of them.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"nirlab/internal/entry"
	"nirlab/internal/include"
)

// tabNames are those of the other tabs, as stem writes them.
const tabNames = " image sound buffera bufferb bufferc bufferd bufa bufb bufc bufd cubea cubemapa "

// stem returns the letters and digits of a file's name, in lower case and less the extensions of GLSL.
func stem(name string) string {
	for kindOf(name).isGLSL() {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// namedTab is a file whose name ends in "common", and the stem before that word.
type namedTab struct {
	at     place
	prefix string
}

func (f *finder) commonTabsIn(folder place) []namedTab {
	f.tabsMutex.Lock()
	defer f.tabsMutex.Unlock()
	if tabs, known := f.commonTabs[folder]; known {
		return tabs
	}
	var tabs []namedTab
	for _, name := range folder.tree.namesIn(folder.path) {
		prefix, isCommon := strings.CutSuffix(stem(name), "common")
		if !isCommon || !kindOf(name).isGLSL() {
			continue
		}
		if at, found := folder.find(name); found {
			tabs = append(tabs, namedTab{at, prefix})
		}
	}
	f.commonTabs[folder] = tabs
	return tabs
}

// nearestCommonTab returns the tab beside a shader whose name shares most with the shader's.
func (f *finder) nearestCommonTab(shader place) (nearest namedTab, found bool) {
	name := stem(path.Base(shader.path))
	for _, tab := range f.commonTabsIn(shader.folder()) {
		if strings.HasPrefix(name, tab.prefix) && (!found || len(tab.prefix) > len(nearest.prefix)) {
			nearest = tab
			found = true
		}
	}
	return nearest, found && nearest.at != shader
}

// commonTab returns the common tab of a Shadertoy shader that is named as a tab, or that needs it.
func (s *search) commonTab(bundle string) (place, bool) {
	if start := entry.Find(bundle); start == "" || start == entry.Main {
		return place{}, false
	}
	tab, found := s.nearestCommonTab(s.shader.at)
	if !found || slices.Contains(s.parts, tab.at) || !s.mayInclude(tab.at) || include.HasCommon(bundle) {
		return place{}, false
	}
	common, err := tab.at.decode()
	if err == nil && entry.Find(common) == entry.Main {
		return place{}, false
	}
	tabName := strings.TrimPrefix(stem(path.Base(s.shader.at.path)), tab.prefix)
	return tab.at, strings.Contains(tabNames, " "+tabName+" ") || needs(bundle, common)
}

// needs reports whether a shader uses a name that it does not declare, and that a library does.
func needs(shader, library string) bool {
	offered := declaredIn(library, true)
	own := declaredIn(shader, false)
	last := ""
	for word := range entry.Words(shader) {
		if offered[word] && !own[word] && last != "." {
			return true
		}
		last = word
	}
	return false
}

// declaredIn returns the names that follow a built-in type, struct or #define.
func declaredIn(text string, onlyGlobal bool) map[string]bool {
	names := map[string]bool{}
	last, depth := "", 0
	for word := range entry.Words(text) {
		switch {
		case word == "{" || word == "(":
			depth++
		case word == "}" || word == ")":
			depth--
		case (depth <= 0 || !onlyGlobal) && introducesName(last) && (word[0] == '_' || unicode.IsLetter(rune(word[0]))):
			names[word] = true
		}
		last = word
	}
	return names
}

func introducesName(word string) bool {
	const words = " define struct void float int uint bool vec ivec uvec bvec mat "
	return strings.Contains(words, " "+strings.TrimRight(word, "234x")+" ")
}
