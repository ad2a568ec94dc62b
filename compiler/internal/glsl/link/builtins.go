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

// redeclaration is a built-in that all the sources of a stage must redeclare in the same way, if they use it.
type redeclaration struct {
	name  string
	isUse func(*tree.Variable) bool
	same  func(a, b *tree.Unit) bool
}

var redeclarations = []redeclaration{
	{
		name:  "gl_FragCoord",
		isUse: func(v *tree.Variable) bool { return v.Name == "gl_FragCoord" },
		same:  sameFragCoord,
	},
	{
		name:  "gl_FragDepth",
		isUse: func(v *tree.Variable) bool { return v.Name == "gl_FragDepth" && (v.Written || v.Redeclared) },
		same:  func(a, b *tree.Unit) bool { return a.DepthLayout == b.DepthLayout },
	},
	{
		name:  "gl_PerVertex",
		isUse: (*tree.Variable).IsPerVertex,
		same:  func(a, b *tree.Unit) bool { return slices.Equal(a.PerVertex, b.PerVertex) },
	},
}

func sameFragCoord(a, b *tree.Unit) bool {
	sameLayout := a.OriginUpperLeft == b.OriginUpperLeft && a.PixelCenterInteger == b.PixelCenterInteger
	return sameLayout && builtinNamed(a, "gl_FragCoord").Redeclared == builtinNamed(b, "gl_FragCoord").Redeclared
}

// checkRedeclarations reports the built-ins that the sources of a stage do not redeclare alike.
func checkRedeclarations(log *token.Log, sources []*tree.Unit) {
	if len(sources) == 1 {
		return
	}
	for _, r := range redeclarations {
		var first *tree.Unit
		for _, source := range sources {
			i := slices.IndexFunc(source.Globals, r.isUse)
			if i < 0 {
				continue
			}
			first = cmp.Or(first, source)
			if !r.same(first, source) {
				log.Errorf(source.Globals[i].Pos,
					"%s must be redeclared in the same way here and in the source on line %d", r.name, first.Pos.Line)
			}
		}
	}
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
