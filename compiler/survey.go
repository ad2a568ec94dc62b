package compiler

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/diag"
	"nirlab/internal/entry"
)

// survey is what a source's words show before it is preprocessed, comments aside.
type survey struct {
	order     []string         // the words, as they first appear
	lines     map[string]int32 // where each first appears
	declared  map[string]bool  // those that follow a type or #define
	inLayouts map[string]bool  // those that appear in a layout qualifier
	directives

	version     string // the rest of the #version line
	vulkanOnly  bool   // it has something that only Vulkan has
	looseValues bool   // it has a uniform outside blocks that is not opaque, which only OpenGL allows
	unplaced    bool   // it has an input or an output without a layout, likewise
	foreign     diag.Diagnostic

	mains         int  // how often it says "void main"
	imageFunction bool // it says "void mainImage"
}

var (
	vulkanWords = []string{
		"push_constant", "constant_id", "input_attachment_index",
		"local_size_x_id", "local_size_y_id", "local_size_z_id",
		"gl_VertexIndex", "gl_InstanceIndex", "gl_ViewIndex", "GL_EXT_nonuniform_qualifier", "GL_EXT_debug_printf",
		"GL_EXT_mesh_shader",
		"buffer_reference",
	}
	openGLWords = []string{
		"gl_VertexID", "gl_InstanceID", "gl_FragColor", "gl_FragData", "gl_Vertex", "gl_DepthRange",
		"attribute", "varying", "atomic_uint", "subroutine", "texture2D", "origin_upper_left", "pixel_center_integer",
	}
)

func surveyOf(text string) *survey {
	s := &survey{
		lines:      map[string]int32{},
		declared:   map[string]bool{},
		inLayouts:  map[string]bool{},
		directives: directives{tested: map[string]bool{}, defined: map[string]bool{}},
	}
	var last, beforeLast token.Token
	var versionLine int32
	inLayout := false
	scanner := token.NewScanner(&token.Log{Text: text}, text, token.Pos{Line: 1})
	for t := scanner.Next(); t.Kind != token.EOF; t = scanner.Next() {
		inLayout = last.Text == "layout" || inLayout && t.Kind != token.RightParen
		if last.Text == "version" && beforeLast.Kind == token.Hash {
			s.version = t.Text
			versionLine = t.Pos.Line
		} else if t.Pos.Line == versionLine && last.Kind == token.Number && beforeLast.Text == "version" {
			s.version += " " + t.Text
		}
		s.follow(t, last)
		if t.Kind == token.Ident {
			s.noteEntry(t, last)
			if inLayout {
				s.inLayouts[t.Text] = true
			}
			s.add(t, last)
		}
		beforeLast, last = last, t
	}
	return s
}

func (s *survey) noteEntry(t, last token.Token) {
	switch {
	case last.Text == "void" && t.Text == entry.Main:
		s.mains++
	case last.Text == "void" && t.Text == entry.Image:
		s.imageFunction = true
	}
}

func (s *survey) add(t, last token.Token) {
	if s.lines[t.Text] == 0 {
		s.lines[t.Text] = t.Pos.Line
		s.order = append(s.order, t.Text)
	}
	var typ *types.Type
	if last.Text == "uniform" {
		typ = types.Named(t.Text)
	}
	switch {
	case last.Text == "define" || last.Kind == token.Ident && types.Named(last.Text) != nil:
		s.declared[t.Text] = true
	case typ != nil:
		s.looseValues = s.looseValues || !typ.IsOpaque()
		s.vulkanOnly = s.vulkanOnly || typ.Form != types.Combined
	case t.Text == "in" || t.Text == "out":
		s.unplaced = s.unplaced || last.Kind == token.Semicolon || last.Text == s.version
	case last.Text == "@" && slices.Contains(wgslAttributes, t.Text) && s.foreign.Text == "":
		s.foreign = diag.Errorf(int(t.Pos.Line), 0, wgslAdvice)
	}
}

func (s *survey) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s.lines[word] != 0 })
}

// usesVulkan reports whether the source cannot be for OpenGL.
func (s *survey) usesVulkan() bool {
	return s.vulkanOnly || s.inLayouts["set"] || s.has(vulkanWords...)
}

// isVulkan also holds for a source that would do for both and is written as Vulkan's are, without a profile.
func (s *survey) isVulkan() bool {
	namesModelView := slices.ContainsFunc(s.order, func(word string) bool {
		return strings.HasPrefix(word, "gl_ModelView")
	})
	needsLayouts := s.unplaced && !s.has("gl_PerVertex")
	onlyOpenGL := s.looseValues || needsLayouts || namesModelView || s.has(openGLWords...)
	return s.usesVulkan() || !onlyOpenGL && (s.version == "450" || s.version == "460")
}
