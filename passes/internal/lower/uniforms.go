package lower

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// PackUniforms comes before Buffers.
var PackUniforms = pass.Lowering("assign_uniform_locations",
	"Packs the uniforms that the stage reads at the start of its default block.", packUniforms)

// TrimUniforms cuts arrays for all stages at once. Without it, PackUniforms may do so for each.
var TrimUniforms = &pass.Pass{
	Switch: switches.Toggle("trim_uniform_arrays", true,
		"Cuts each array of uniforms after the last element that any stage reads."),
	Linked: []ir.Stage{ir.Vertex, ir.TessControl, ir.TessEval, ir.Geometry, ir.Task, ir.Mesh, ir.Fragment},
	Run:    func(c *pass.Context) bool { return trimUniformArrays(c.Program.Shaders...) },
}

// The groups of uniforms, in their order. A program may still set the dead ones.
const (
	ofUser = iota
	ofWindow
	builtIn
	dead
)

// packUniforms starts each built-in uniform on a boundary of its own, unless the state is packed.
func packUniforms(c *pass.Context) bool {
	s := c.S
	if s.UniformSize != 0 {
		return false
	}
	if s.Separate || !c.Options.Interface.TrimsWhenLinked {
		trimUniformArrays(s)
	}
	if c.Options.PaddedUniforms {
		padUniforms(s)
	}
	isPacked, size := c.Options.Interface.PackedState, int32(0)
	for _, u := range sortedUniforms(c) {
		room := s.Type(u.Type).Size
		size = alignUp(size, max(s.Alignment(u.Type), ir.WordBytes))
		if u.group == ofWindow || u.group == builtIn && !isPacked || c.Options.PaddedUniforms {
			size = alignUp(size, bufferAlignment)
		}
		if isPacked && slices.Contains(paddedState, u.Name) {
			room = alignUp(room, bufferAlignment)
		}
		limits.Enforce(int(size)+int(room), limits.BlockBytes, "bytes of uniforms")
		u.Offset = size
		size += room
	}
	s.UniformSize = size
	return size != 0
}

// uniform is a variable of the default block, with what decides its place.
type uniform struct {
	*ir.Variable
	group, rank int
}

func sortedUniforms(c *pass.Context) (list []uniform) {
	s := c.S
	live := make([]bool, len(s.Vars))
	for v := range s.All() {
		if s.Op(v) == ir.OpDerefVar {
			live[s.At(v).Get(ir.Var)] = true
		}
	}
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == ir.ModeUniform && s.Type(variable.Type).Size != 0 {
			list = append(list, classifyUniform(variable, live[id], &c.Options))
		}
	}
	slices.SortStableFunc(list, func(a, b uniform) int { return cmp.Or(a.group-b.group, a.rank-b.rank) })
	return list
}

func classifyUniform(variable *ir.Variable, isLive bool, options *ir.Options) uniform {
	switch {
	case !isLive && (variable.Init == nil || !options.GLSL.KeepsIdleUniforms):
		return uniform{variable, dead, 0}
	case !strings.HasPrefix(variable.Name, "gl_"):
		return uniform{variable, ofUser, 0}
	case !options.Interface.PackedState:
		return uniform{variable, builtIn, 0}
	case variable.Name == windowTransform:
		return uniform{variable, ofWindow, 0}
	}
	return uniform{variable, builtIn, stateRank(variable.Name)}
}

// stateOrder is that of packed built-in uniforms, less their "gl_". [Mesa]
var stateOrder = strings.Fields(`Fog ObjectPlaneQ ObjectPlaneR ObjectPlaneT ObjectPlaneS EyePlaneQ EyePlaneR EyePlaneT
	EyePlaneS TextureEnvColor BackLightProduct FrontLightProduct BackLightModelProduct FrontLightModelProduct
	LightSource BackMaterial FrontMaterial Point ClipPlane TextureMatrixInverseTranspose TextureMatrixTranspose
	TextureMatrixInverse TextureMatrix LightModel NormalScale ModelViewProjectionMatrixInverseTranspose
	ProjectionMatrixInverseTranspose ModelViewMatrixInverseTranspose ModelViewProjectionMatrixTranspose
	ProjectionMatrixTranspose ModelViewMatrixTranspose ModelViewProjectionMatrixInverse ProjectionMatrixInverse
	ModelViewMatrixInverse NormalMatrix ModelViewProjectionMatrix ProjectionMatrix ModelViewMatrix
	DepthRange NumSamples`)

// paddedState is those whose room is rounded up to whole vectors.
var paddedState = []string{"gl_Point", "gl_FrontMaterial", "gl_BackMaterial", "gl_DepthRange"}

// stateRank puts last the uniforms that a lowering has added.
func stateRank(name string) int {
	if i := slices.Index(stateOrder, strings.TrimPrefix(name, "gl_")); i >= 0 {
		return i
	}
	return len(stateOrder)
}

// trimUniformArrays cuts each array after the last element that some stages read.
func trimUniformArrays(stages ...*ir.Shader) (changed bool) {
	needed := map[string]int32{}
	for _, s := range stages {
		noteUniformElements(s, needed)
	}
	for _, s := range stages {
		for id := range s.Vars {
			variable := &s.Vars[id]
			t := *s.Type(variable.Type)
			isPlainUniform := variable.Mode == ir.ModeUniform && variable.Init == nil && !t.Matrix && t.Units == 0
			if length := needed[variable.Name]; isPlainUniform && 0 < length && length < t.Len && s.UniformSize == 0 {
				t.Len = length
				variable.Type = s.AddType(t)
				changed = true
			}
		}
		for v := range s.All() {
			if in := s.At(v); in.Op == ir.OpDerefVar {
				in.Set(ir.DerefType, int32(s.Vars[in.Get(ir.Var)].Type))
			}
		}
	}
	return changed
}

func noteUniformElements(s *ir.Shader, needed map[string]int32) {
	var path deref.Path
	for v := range s.All() {
		if s.Op(v) != ir.OpDerefArray || s.Op(s.Arg(v, 0)) != ir.OpDerefVar {
			continue
		}
		path.Trace(s, v)
		length := path.Steps[0].Len
		if index, ok := s.ConstScalar(s.Arg(v, 1)); ok && !path.OutOfRange {
			length = int32(index) + 1
		}
		if variable := s.Var(path.Var); variable.Mode == ir.ModeUniform {
			needed[variable.Name] = max(needed[variable.Name], length)
		}
	}
}
