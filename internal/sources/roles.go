package sources

// A GLSL file is a program, or a part of one, or neither. Its name seldom says which:
//
//	world0/final.fsh     #version 120, #include "/program/final.glsl"    a program with no main of its own
//	program/final.glsl   #include "/lib/tone.glsl", void main() { ... }  a part, although it has a main
//	lib/tone.glsl        vec3 tone(vec3 c) { ... }                       a part
//	lib/old.glsl         vec3 old(vec3 c) { ... }                        skipped: nothing includes it
//
// So each file is read once, and the roles follow from what includes what.

import (
	"slices"

	"nirlab/internal/entry"
	"nirlab/internal/include"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

// candidate is a GLSL file that may be a program.
type candidate struct {
	given
	kind  kind
	named bool
	own   *survey
	// hasMain and hasVersion count what it includes.
	hasMain, hasVersion bool

	isProgram bool
	skipped   string
}

// survey is what a file's text shows, and what is known of the files that include it.
type survey struct {
	at                  place
	isRead, unreadable  bool
	hasMain, hasVersion bool
	size                int
	includes            []*survey
	missesInclude       bool

	// The first says that some candidate includes it. That one may have a #version, or the extension of a stage.
	included, underVersion, underStage bool
	// inProgram says that a program includes it.
	inProgram, isCommonTab bool
	lastWalk               int
}

type surveyor struct {
	*finder
	surveys map[place]*survey
	walks   int
}

func (f *finder) assignRoles() {
	s := surveyor{finder: f, surveys: map[place]*survey{}}
	for _, c := range f.candidates {
		s.examine(c)
	}
	for _, c := range f.candidates {
		c.isProgram = c.standsAlone()
		if c.isProgram {
			s.markParts(c)
		}
	}
	for _, c := range f.candidates {
		c.isProgram = c.isProgram && !c.own.isCommonTab
		if !c.isProgram {
			c.skipped = c.whySkipped()
		}
	}
	f.candidates = nil
}

func (s *surveyor) surveyOf(at place) *survey {
	if s.surveys[at] == nil {
		s.surveys[at] = &survey{at: at}
	}
	return s.surveys[at]
}

func (s *surveyor) examine(c *candidate) {
	c.own = s.surveyOf(c.at)
	reached := s.walk(c)
	for _, file := range reached {
		c.hasMain = c.hasMain || file.hasMain
		c.hasVersion = c.hasVersion || file.hasVersion
	}
	for _, part := range reached[1:] {
		part.included = true
		part.underVersion = part.underVersion || c.hasVersion
		part.underStage = part.underStage || c.kind.namesStage()
	}
}

// walk returns a candidate's own survey, and then those of the files that it includes.
// Like a bundle, it stops once they are larger than a source may be.
func (s *surveyor) walk(c *candidate) []*survey {
	s.walks++
	c.own.lastWalk = s.walks
	reached := []*survey{c.own}
	for i, size := 0, 0; i < len(reached) && size <= limits.SourceBytes; i++ {
		file := reached[i]
		if !file.isRead {
			s.read(file, c.given)
		}
		size += file.size
		for _, part := range file.includes {
			if part.lastWalk != s.walks {
				part.lastWalk = s.walks
				reached = append(reached, part)
			}
		}
	}
	return reached
}

// read looks for a file's includes as the first shader that reaches it does.
func (s *surveyor) read(file *survey, shader given) {
	file.isRead = true
	data, err := file.at.read()
	if err != nil {
		file.unreadable = true
		return
	}
	text, err := textOf(data)
	if err != nil {
		file.unreadable = true
		return
	}
	file.size = len(text)
	file.hasMain = entry.Find(text) != "" || spirv.IsListing(text) || spirv.IsAssembly(text)
	file.hasVersion = include.HasVersion(text)
	search := s.searchFor(shader)
	seen := map[string]bool{}
	for name := range include.Targets(text) {
		if seen[name] {
			continue
		}
		seen[name] = true
		at, found := search.Locate(file.at, name)
		if !found {
			file.missesInclude = true
			continue
		}
		file.includes = append(file.includes, s.surveyOf(at))
	}
}

func (s *surveyor) markParts(program *candidate) {
	for _, part := range s.walk(program)[1:] {
		part.inProgram = true
	}
	tab, found := s.nearestCommonTab(program.at)
	if !found {
		return
	}
	text, parts, _ := s.bundle(program.given) // whoever reads the program gets the error
	if include.HasCommon(text) && slices.Contains(parts, tab.at) {
		s.surveyOf(tab.at).isCommonTab = true
	}
	for _, part := range parts {
		s.surveyOf(part).inProgram = true
	}
}

// needsIncluder reports whether a file is written to be included, and is.
func (c *candidate) needsIncluder() bool {
	lacksVersion := c.own.underVersion && !c.hasVersion
	servesStages := c.own.underStage && !c.kind.namesStage() && !c.named
	return c.own.included && (!c.hasMain || lacksVersion || servesStages)
}

func (c *candidate) standsAlone() bool {
	switch {
	case c.needsIncluder():
		return false
	case c.named || c.kind == stage:
		return true
	case c.kind == possibleStage:
		return c.hasMain && c.hasVersion
	case c.own.missesInclude && !c.own.included && (c.kind.namesStage() || c.hasVersion):
		return true // its main may be in the file that is missing, which the compiler will name
	case c.kind == slang:
		return c.hasVersion || c.own.unreadable
	}
	return c.hasMain || c.own.unreadable
}

func (c *candidate) isPart() bool { return c.own.inProgram }

// whySkipped returns "" for a file that needs no mention.
func (c *candidate) whySkipped() string {
	switch {
	case c.isPart() && c.named:
		return "it is compiled only as a part of the shaders that include it"
	case c.isPart():
		return ""
	case c.kind == possibleStage && !c.named && (!c.hasMain || !c.hasVersion):
		return ""
	case c.kind == slang && !c.hasVersion:
		return "it has no #version, so it is taken for the Slang language: compile that to SPIR-V"
	case c.hasMain:
		return "it needs a shader that includes it, and none is here"
	}
	return "it has no main, and no shader here includes it"
}
