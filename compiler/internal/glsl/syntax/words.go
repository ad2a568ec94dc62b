package syntax

import (
	"slices"
	"strings"
	"sync"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
)

// word is a name that means something in some dialects. In the others it is
// either reserved or free for users.
type word struct {
	kind     token.Kind
	feature  lang.Feature
	reserved lang.Feature
}

type wordTable map[string]word

//go:noinline
func (table wordTable) add(kind token.Kind, feature, reserved lang.Feature, names string) {
	for _, name := range strings.Fields(names) {
		table[name] = word{kind, feature, reserved}
	}
}

var words = sync.OnceValue(func() wordTable {
	const never = lang.Never
	always, nowhere := lang.Always, lang.Nowhere
	table := wordTable{}
	table.add(token.Keyword, always, always, "if else for while do break continue return discard struct true false")
	table.add(token.Keyword, lang.GLSL130, always, "switch default")
	table.add(token.Keyword, lang.GLSL130, nowhere, "case")
	table.add(token.Keyword, lang.After110, nowhere, "precision")
	table.add(token.Keyword, lang.Demote, nowhere, "demote")
	table.add(token.Keyword, lang.Only("EXT_terminate_invocation"), nowhere, "terminateInvocation")

	table.add(token.Qualifier, always, always, "const in out inout uniform")
	table.add(token.Qualifier, lang.Legacy, always, "attribute varying")
	table.add(token.Qualifier, lang.After110, nowhere, "invariant lowp mediump highp")
	table.add(token.Qualifier, lang.Since(120, 300, "EXT_gpu_shader4"), nowhere, "centroid")
	table.add(token.Qualifier, lang.Integers, lang.Since(never, 100), "flat")
	table.add(token.Qualifier, lang.GLSL130, nowhere, "smooth")
	table.add(token.Qualifier, lang.Since(130, never, "EXT_gpu_shader4", "NV_shader_noperspective_interpolation"),
		lang.Since(never, 300), "noperspective")
	table.add(token.Qualifier, lang.UniformBlocks.Or("ARB_explicit_attrib_location", "ARB_explicit_uniform_location",
		"ARB_fragment_coord_conventions", "ARB_conservative_depth", "AMD_conservative_depth", "ARB_compute_shader",
		"ARB_separate_shader_objects", "EXT_separate_shader_objects", "ARB_shading_language_420pack",
		"ARB_shader_image_load_store", "ARB_shader_atomic_counters", "ARB_shader_storage_buffer_object",
		"KHR_blend_equation_advanced", "EXT_shader_framebuffer_fetch_non_coherent"), nowhere, "layout")
	table.add(token.Qualifier, lang.GPUShader5, nowhere, "precise")
	table.add(token.Qualifier, lang.SampleInterpolated, lang.Since(never, 300), "sample")
	table.add(token.Qualifier, lang.StorageBlocks, nowhere, "buffer")
	table.add(token.Qualifier, lang.Compute, nowhere, "shared")
	memory := lang.Images.Or("ARB_shader_storage_buffer_object")
	table.add(token.Qualifier, memory, lang.Since(never, 300), "coherent restrict readonly writeonly")
	table.add(token.Qualifier, memory, always, "volatile")
	table.add(token.Qualifier, lang.Tessellation, lang.Since(never, 300), "patch")
	table.add(token.Qualifier, lang.Mesh, nowhere, "perprimitiveEXT taskPayloadSharedEXT")
	table.add(token.Qualifier, lang.Since(400, never, "ARB_shader_subroutine"), lang.Since(never, 300), "subroutine")

	table.add(token.Keyword, nowhere, always, `asm class union enum typedef template this goto inline noinline
		public static extern external interface long short half fixed input output
		hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using`)
	table.add(token.Keyword, nowhere, lang.GLSL130, `common partition active filter
		image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow`)
	table.add(token.Keyword, nowhere, lang.Since(130, 100), "superp")
	table.add(token.Keyword, nowhere, lang.Since(420, 300), "resource")
	table.add(token.Qualifier, lang.Shader4, always, "unsigned")

	for name, b := range types.Builtins() {
		table.add(token.TypeName, b.Feature, b.Reserved, name)
	}
	return table
})

// classify settles which words are keywords in the dialect, and drops the
// characters that GLSL does not use.
func classify(log *token.Log, tokens []token.Token, dialect *lang.Dialect) []token.Token {
	table := words()
	nonUniform := dialect.Has(lang.NonUniform)
	prints := dialect.Has(debugPrintf)
	kept := 0
	for i := 0; i < len(tokens); i++ {
		t := &tokens[i]
		switch {
		case nonUniform && t.Text == "nonuniformEXT": // it marks the whole stage: see check.Source
			continue
		case prints && t.Text == "debugPrintfEXT": // nothing prints
			i += statementLength(tokens[i:]) - 1
			continue
		case t.Kind == token.Invalid:
			log.Errorf(t.Pos, "%s", token.ExplainInvalid(*t))
			continue
		case t.Kind == token.Ident:
			if w, known := table[t.Text]; known {
				t.Kind = w.kindIn(log, dialect, t, &tokens[i+1])
			}
		}
		if kept != i {
			tokens[kept] = *t
		}
		kept++
	}
	return tokens[:kept]
}

// kindIn returns what a use of the word is in a dialect, and reports one that the dialect reserves.
func (w word) kindIn(log *token.Log, dialect *lang.Dialect, t, next *token.Token) token.Kind {
	switch {
	case dialect.Lenient:
		return w.lenientKind(dialect, t, next)
	case dialect.Has(w.feature):
		return w.kind
	case !dialect.Has(w.reserved):
		return token.Ident
	case w.feature == lang.Nowhere || t.Text == "unsigned":
		log.Errorf(t.Pos, "'%s' is a reserved word", t.Text)
		return token.Ident
	}
	log.Errorf(t.Pos, "'%s' %s", t.Text, dialect.Explain(w.feature))
	return w.kind
}

// lenientKind lets a source use a word in either way:
// "sample in vec2 uv" has a qualifier, and "vec4 sample = x" a name.
func (w word) lenientKind(dialect *lang.Dialect, t, next *token.Token) token.Kind {
	startsDeclaration := w.kind == token.Qualifier || t.Text == "precision"
	takesList := t.Text == "layout" || t.Text == "subroutine"
	isFollowed := next.Kind == token.Ident || takesList && next.Kind == token.LeftParen
	switch {
	case !dialect.Has(w.feature):
		return token.Ident
	case startsDeclaration && w.feature != lang.Always && !isFollowed:
		return token.Ident
	}
	return w.kind
}

var debugPrintf = lang.Only("EXT_debug_printf")

// statementLength counts the tokens before the next semicolon, or the end.
func statementLength(tokens []token.Token) int {
	ends := func(t token.Token) bool { return t.Kind == token.Semicolon || t.Kind == token.EOF }
	return slices.IndexFunc(tokens, ends)
}

// Hint explains a name that would be a keyword in another dialect. It is empty
// for other names.
func Hint(name string, dialect *lang.Dialect) string {
	if w, known := words()[name]; known && w.feature != lang.Nowhere && !dialect.Has(w.feature) {
		return "'" + name + "' " + dialect.Explain(w.feature)
	}
	return ""
}
