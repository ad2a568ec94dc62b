package lower

import (
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// PackUniforms comes before Buffers.
var PackUniforms = pass.Lowering("assign_uniform_locations",
	"Packs the uniforms that the stage reads at the start of its default block.", packUniforms)

// packUniforms puts the user's live uniforms first, then the live built-in ones, each on a
// boundary of its own, and last the dead ones, which a program may still set.
func packUniforms(c *pass.Context) bool {
	const user, builtIn, dead = 0, 1, 2
	s := c.S
	if s.UniformSize != 0 {
		return false
	}
	trimUniformArrays(s)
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
		switch {
		case !live[id]:
			return dead
		case strings.HasPrefix(s.Vars[id].Name, "gl_"):
			return builtIn
		}
		return user
	}
	size := int32(0)
	for wanted := range dead + 1 {
		for id := range s.Vars {
			variable := &s.Vars[id]
			if variable.Mode != ir.ModeUniform || s.Type(variable.Type).Size == 0 || rank(id) != wanted {
				continue
			}
			size = alignUp(size, max(s.Alignment(variable.Type), ir.WordBytes))
			if wanted == builtIn || c.Options.PaddedUniforms {
				size = alignUp(size, bufferAlignment)
			}
			limits.Enforce(int(size)+int(s.Type(variable.Type).Size), limits.BlockBytes, "bytes of uniforms")
			variable.Offset = size
			size += s.Type(variable.Type).Size
		}
	}
	s.UniformSize = size
	return size != 0
}

// trimUniformArrays cuts each array after the last element that the stage reads.
func trimUniformArrays(s *ir.Shader) {
	var path deref.Path
	needed := make([]int32, len(s.Vars))
	for v := range s.All() {
		if s.Op(v) != ir.OpDerefArray || s.Op(s.Arg(v, 0)) != ir.OpDerefVar {
			continue
		}
		path.Trace(s, v)
		length := path.Steps[0].Len
		if index, ok := s.ConstScalar(s.Arg(v, 1)); ok && !path.OutOfRange {
			length = int32(index) + 1
		}
		needed[path.Var] = max(needed[path.Var], length)
	}
	for id, length := range needed {
		variable := &s.Vars[id]
		t := *s.Type(variable.Type)
		isPlainUniform := variable.Mode == ir.ModeUniform && variable.Init == nil && !t.Matrix && t.Units == 0
		if isPlainUniform && 0 < length && length < t.Len {
			t.Len = length
			variable.Type = s.AddType(t)
		}
	}
	for v := range s.All() {
		if in := s.At(v); in.Op == ir.OpDerefVar {
			in.Set(ir.DerefType, int32(s.Vars[in.Get(ir.Var)].Type))
		}
	}
}
