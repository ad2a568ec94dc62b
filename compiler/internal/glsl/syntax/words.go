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

var words = sync.OnceValue(func() map[string]word {
	const never = lang.Never
	var always, nowhere = lang.Feature{}, lang.Only()
	table := map[string]word{}
	add := func(kind token.Kind, feature, reserved lang.Feature, names string) {
		for name := range strings.FieldsSeq(names) {
			table[name] = word{kind, feature, reserved}
		}
	}
	add(token.Keyword, always, always, "if else for while do break continue return discard struct true false")
	add(token.Keyword, lang.GLSL130, always, "switch default")
	add(token.Keyword, lang.GLSL130, nowhere, "case")
	add(token.Keyword, lang.Since(120, 100), nowhere, "precision")

	add(token.Qualifier, always, always, "const in out inout uniform")
	add(token.Qualifier, lang.Legacy, always, "attribute varying")
	add(token.Qualifier, lang.Since(120, 100), nowhere, "invariant lowp mediump highp")
	add(token.Qualifier, lang.Since(120, 300, "EXT_gpu_shader4"), nowhere, "centroid")
	add(token.Qualifier, lang.Integers, lang.Since(never, 100), "flat")
	add(token.Qualifier, lang.GLSL130, nowhere, "smooth")
	add(token.Qualifier, lang.Since(130, never, "EXT_gpu_shader4", "NV_shader_noperspective_interpolation"),
		lang.Since(never, 300), "noperspective")
	add(token.Qualifier, lang.UniformBlocks.Or("ARB_explicit_attrib_location", "ARB_explicit_uniform_location",
		"ARB_fragment_coord_conventions", "ARB_conservative_depth", "AMD_conservative_depth", "ARB_compute_shader",
		"ARB_separate_shader_objects", "EXT_separate_shader_objects", "ARB_shading_language_420pack",
		"ARB_shader_image_load_store", "ARB_shader_atomic_counters", "ARB_shader_storage_buffer_object",
		"KHR_blend_equation_advanced"), nowhere, "layout")
	add(token.Qualifier, lang.GPUShader5, nowhere, "precise")
	add(token.Qualifier, lang.SampleInterpolated, lang.Since(never, 300), "sample")
	add(token.Qualifier, lang.StorageBlocks, nowhere, "buffer")
	add(token.Qualifier, lang.Compute, nowhere, "shared")
	memory := lang.Images.Or("ARB_shader_storage_buffer_object")
	add(token.Qualifier, memory, lang.Since(never, 300), "coherent restrict readonly writeonly")
	add(token.Qualifier, memory, always, "volatile")
	add(token.Qualifier, lang.Since(400, 320, "ARB_tessellation_shader"), lang.Since(never, 300), "patch")
	add(token.Qualifier, lang.Since(400, never), lang.Since(never, 300), "subroutine")

	add(token.Keyword, nowhere, always, `asm class union enum typedef template this goto inline noinline public static
		extern external interface long short half fixed input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4
		sampler3DRect sizeof cast namespace using`)
	add(token.Keyword, nowhere, lang.GLSL130, `common partition active filter
		image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow`)
	add(token.Keyword, nowhere, lang.Since(130, 100), "superp")
	add(token.Keyword, nowhere, lang.Since(420, 300), "resource")
	add(token.Qualifier, lang.Only("EXT_gpu_shader4"), always, "unsigned")

	for name, b := range types.Builtins() {
		add(token.TypeName, b.Feature, b.Reserved, name)
	}
	return table
})

// classify settles which words are keywords in the dialect, and drops the
// characters that GLSL does not use.
func classify(log *token.Log, tokens []token.Token, dialect *lang.Dialect) []token.Token {
	table := words()
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		// The first marks the whole stage (see check.Source), and nothing prints.
		if t.Text == "nonuniformEXT" && dialect.Has(lang.NonUniform) {
			continue
		} else if t.Text == "debugPrintfEXT" && dialect.Has(debugPrintf) {
			i += statementLength(tokens[i:]) - 1
			continue
		}
		if t.Kind == token.Invalid {
			log.Errorf(t.Pos, "%s", token.ExplainInvalid(t))
			continue
		}
		if t.Kind == token.Ident {
			switch w, known := table[t.Text]; {
			case !known:
			case dialect.Has(w.feature):
				t.Kind = w.kind
			case !dialect.Has(w.reserved):
			case w.feature == lang.Only() || t.Text == "unsigned":
				log.Errorf(t.Pos, "'%s' is a reserved word", t.Text)
			default:
				log.Errorf(t.Pos, "'%s' %s", t.Text, dialect.Explain(w.feature))
				t.Kind = w.kind
			}
		}
		kept = append(kept, t)
	}
	return kept
}

var debugPrintf = lang.Only("EXT_debug_printf")

// statementLength counts the tokens before the next semicolon, or the end.
func statementLength(tokens []token.Token) int {
	return slices.IndexFunc(tokens, func(t token.Token) bool { return t.Kind == token.Semicolon || t.Kind == token.EOF })
}

// Hint explains a name that would be a keyword in another dialect. It is empty
// for other names.
func Hint(name string, dialect *lang.Dialect) string {
	if w, known := words()[name]; known && w.feature != lang.Only() && !dialect.Has(w.feature) {
		return "'" + name + "' " + dialect.Explain(w.feature)
	}
	return ""
}
