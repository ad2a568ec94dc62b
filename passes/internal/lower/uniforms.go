package lower

import (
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
	live := make([]bool, len(s.Vars))
	for v := range s.All() {
		if s.Op(v) == ir.OpDerefVar {
			live[s.At(v).Get(ir.Var)] = true
		}
	}
	rank := func(id int) int {
		switch variable := &s.Vars[id]; {
		case !live[id] && (variable.Init == nil || !c.Options.GLSL.KeepsIdleUniforms):
			return dead
		case variable.Name == windowTransform && c.Options.Interface.PackedState:
			return ofWindow
		case strings.HasPrefix(variable.Name, "gl_"):
			return builtIn
		}
		return ofUser
	}
	var ids []int
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == ir.ModeUniform && s.Type(variable.Type).Size != 0 {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int) int {
		if rank(a) == builtIn && rank(b) == builtIn && c.Options.Interface.PackedState {
			return stateRank(s.Vars[a].Name) - stateRank(s.Vars[b].Name)
		}
		return rank(a) - rank(b)
	})
	size := int32(0)
	for _, id := range ids {
		variable, room := &s.Vars[id], s.Type(s.Vars[id].Type).Size
		size = alignUp(size, max(s.Alignment(variable.Type), ir.WordBytes))
		if rank(id) == ofWindow || rank(id) == builtIn && !c.Options.Interface.PackedState || c.Options.PaddedUniforms {
			size = alignUp(size, bufferAlignment)
		}
		if c.Options.Interface.PackedState && slices.Contains(paddedState, variable.Name) {
			room = alignUp(room, bufferAlignment)
		}
		limits.Enforce(int(size)+int(room), limits.BlockBytes, "bytes of uniforms")
		variable.Offset = size
		size += room
	}
	s.UniformSize = size
	return size != 0
}

// stateOrder is that of packed built-in uniforms, less their "gl_". Read from Mesa's source.
var stateOrder = strings.Fields(`Fog ObjectPlaneQ ObjectPlaneR ObjectPlaneT ObjectPlaneS EyePlaneQ EyePlaneR EyePlaneT
	EyePlaneS TextureEnvColor BackLightProduct FrontLightProduct BackLightModelProduct FrontLightModelProduct
	LightSource BackMaterial FrontMaterial Point ClipPlane TextureMatrixInverseTranspose TextureMatrixTranspose
	TextureMatrixInverse TextureMatrix LightModel NormalScale ModelViewProjectionMatrixInverseTranspose
	ProjectionMatrixInverseTranspose ModelViewMatrixInverseTranspose ModelViewProjectionMatrixTranspose
	ProjectionMatrixTranspose ModelViewMatrixTranspose ModelViewProjectionMatrixInverse ProjectionMatrixInverse
	ModelViewMatrixInverse NormalMatrix ModelViewProjectionMatrix ProjectionMatrix ModelViewMatrix DepthRange NumSamples`)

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
