package link

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
)

// builtinNamed returns a unit's instance of a built-in variable, or nil if it does not name it.
func builtinNamed(unit *tree.Unit, name string) *tree.Variable {
	if i := slices.IndexFunc(unit.Globals, func(v *tree.Variable) bool { return v.Name == name }); i >= 0 {
		return unit.Globals[i]
	}
	return nil
}

// checkRedeclarations reports the built-ins that the sources of a stage do not redeclare alike.
func checkRedeclarations(log *token.Log, sources []*tree.Unit) {
	if len(sources) == 1 {
		return
	}
	alike := func(what string, concerns func(*tree.Variable) bool, same func(a, b *tree.Unit) bool) {
		var first *tree.Unit
		for _, source := range sources {
			i := slices.IndexFunc(source.Globals, concerns)
			if i < 0 {
				continue
			}
			if first = cmp.Or(first, source); !same(first, source) {
				log.Errorf(source.Globals[i].Pos, "%s must be redeclared in the same way here and in the source on line %d", what, first.Pos.Line)
			}
		}
	}
	const coord, depth = "gl_FragCoord", "gl_FragDepth"
	alike(coord, func(v *tree.Variable) bool { return v.Name == coord }, func(a, b *tree.Unit) bool {
		return builtinNamed(a, coord).Redeclared == builtinNamed(b, coord).Redeclared &&
			a.OriginUpperLeft == b.OriginUpperLeft && a.PixelCenterInteger == b.PixelCenterInteger
	})
	alike(depth, func(v *tree.Variable) bool { return v.Name == depth && (v.Written || v.Redeclared) },
		func(a, b *tree.Unit) bool { return a.DepthLayout == b.DepthLayout })
	alike("gl_PerVertex", (*tree.Variable).IsPerVertex, func(a, b *tree.Unit) bool { return slices.Equal(a.PerVertex, b.PerVertex) })
}

// checkInvariantBuiltins applies GLSL ES 1.00's rule that an invariant built-in input comes from an invariant output.
func checkInvariantBuiltins(log *token.Log, vertex, fragment *tree.Unit) {
	isInvariant := func(v *tree.Variable) bool { return v != nil && v.Flags&tree.Invariant != 0 }
	for _, names := range [][2]string{{"gl_FragCoord", "gl_Position"}, {"gl_PointCoord", "gl_PointSize"}} {
		if in := builtinNamed(fragment, names[0]); isInvariant(in) && !isInvariant(builtinNamed(vertex, names[1])) {
			log.Errorf(in.Pos, "%s can be invariant only if %s is", names[0], names[1])
		}
	}
}

// checkColors applies the rules for varyings to the built-in colours, whose names differ between the stages.
func checkColors(log *token.Log, vertex, fragment *tree.Unit) {
	for _, out := range vertex.Globals {
		if name, isColor := colorInputs[out.Name]; isColor && out.Written {
			if in := builtinNamed(fragment, name); in != nil && in.Used {
				checkInterpolation(log, out, in, fragment, tree.Interpolation)
			}
		}
	}
}

// colorInputs names the input that each built-in colour feeds.
var colorInputs = map[string]string{
	"gl_FrontColor": "gl_Color", "gl_BackColor": "gl_Color",
	"gl_FrontSecondaryColor": "gl_SecondaryColor", "gl_BackSecondaryColor": "gl_SecondaryColor",
}
