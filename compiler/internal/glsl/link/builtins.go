package link

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// builtinNamed returns a unit's instance of a built-in variable, or nil if it does not name it.
// The members of gl_in and gl_out do not count.
func builtinNamed(unit *tree.Unit, name string) *tree.Variable {
	if i := slices.IndexFunc(unit.Globals, func(v *tree.Variable) bool { return v.LinkName() == name }); i >= 0 {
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
	{
		name:  "gl_in",
		isUse: func(v *tree.Variable) bool { return v.Block == "gl_in" },
		same:  func(a, b *tree.Unit) bool { return slices.Equal(a.PerVertexIn, b.PerVertexIn) },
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

// linkBuiltins applies the rules for the built-in variables that cross a boundary.
func (b boundary) linkBuiltins() {
	if b.producer == nil || b.consumer == nil {
		return
	}
	if b.producer.Stage == ir.Mesh {
		markPerPrimitive(b.consumer)
	}
	switch {
	case !b.strict:
	case b.consumer.Stage != ir.Fragment:
		b.checkPerVertex()
	case b.consumer.Version.ES && b.producer.Stage == ir.Vertex:
		checkInvariantBuiltins(b.log, b.producer, b.consumer)
	default:
		b.checkColors()
	}
}

// markPerPrimitive marks the built-in inputs that a mesh has for each primitive.
func markPerPrimitive(fragment *tree.Unit) {
	for _, name := range []string{"gl_PrimitiveID", "gl_Layer", "gl_ViewportIndex"} {
		if v := builtinNamed(fragment, name); v != nil {
			v.Flags |= tree.PerPrimitive
		}
	}
}

// checkPerVertex reports two stages that redeclare gl_PerVertex with different members.
func (b boundary) checkPerVertex() {
	written, read := b.producer.PerVertex, b.consumer.PerVertexIn
	if written == nil || read == nil || slices.Equal(written, read) {
		return
	}
	isInput := func(v *tree.Variable) bool { return v.Block == "gl_in" }
	first := b.consumer.Globals[slices.IndexFunc(b.consumer.Globals, isInput)]
	b.log.Errorf(first.Pos, "gl_in must have the members that the %s shader gives gl_PerVertex: %s",
		b.producer.Stage.Prose(), strings.Join(written, ", "))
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
func (b boundary) checkColors() {
	for _, out := range b.producer.Globals {
		if name, isColor := colorInputs[out.Name]; isColor && out.Written {
			if in := builtinNamed(b.consumer, name); in != nil && in.Used {
				b.checkInterpolation(out, in, tree.Interpolation)
			}
		}
	}
}

// colorInputs names the input that each built-in colour feeds.
var colorInputs = map[string]string{
	"gl_FrontColor": "gl_Color", "gl_BackColor": "gl_Color",
	"gl_FrontSecondaryColor": "gl_SecondaryColor", "gl_BackSecondaryColor": "gl_SecondaryColor",
}
