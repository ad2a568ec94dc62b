package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// LocalInvocations gives each lane of each thread a place in the workgroup. The lanes are numbered through, and
// that number is a count of steps on a walk over the grid, one layer of z after another. The walk keeps a
// thread's accesses close together: buffers lie in rows, and images in tiles. For a layer of 3 × 8:
//
//	by rows       by bands       by columns
//	0  1  2       0  4  8        0  8  16
//	3  4  5       1  5  9        1  9  17
//	6  7  8       2  6  10       2  10 18
//	9  10 11      3  7  11       3  11 19
//	12 ...        12 ...         4  ...
//
// Which walk is taken when was observed in Mesa's output.
var LocalInvocations = pass.Lowering("lower_cs_intrinsics",
	"Derives an invocation's place in its workgroup from its thread and its lane.", lowerLocalInvocations)

const bandHeight = 4

func lowerLocalInvocations(c *pass.Context) bool {
	s := c.S
	return s.Stage.HasWorkgroups() && rewriteEach(s, func(v ir.Value) bool {
		op := s.Op(v)
		if s.Stage != ir.Compute {
			return deriveFromIndex(s, v)
		}
		if op != ir.OpLoadLocalInvocationID && op != ir.OpLoadLocalInvocationIndex {
			return false
		}
		b := s.Before(v)
		id, index := placeInWorkgroup(&b)
		if op == ir.OpLoadLocalInvocationID {
			s.Replace(v, id)
		} else {
			s.Replace(v, index)
		}
		return true
	})
}

// deriveFromIndex is for task and mesh shaders, whose threads are told the indices of invocation and workgroup.
func deriveFromIndex(s *ir.Shader, v ir.Value) bool {
	b := s.Before(v)
	var x, y, z ir.Value
	switch s.Op(v) {
	case ir.OpLoadLocalInvocationID:
		size := s.WorkgroupSize
		index := b.Intrinsic(ir.OpLoadLocalInvocationIndex, 32, 1)
		x, y = walkLines(&b, index, size[0], size[1])
		z = b.ALU(ir.OpUDiv, index, b.Int(size[0]*size[1]))
		if size[1]*size[2] == 1 {
			x, y, z = index, b.Int(0), b.Int(0)
		}
	case ir.OpLoadWorkgroupID:
		count := b.Intrinsic(ir.OpLoadNumWorkgroups, 32, 3)
		index := b.Intrinsic(ir.OpLoadWorkgroupIndex, 32, 1)
		row := b.Channel(count, 0)
		layer := b.ALU(ir.OpIMul, row, b.Channel(count, 1))
		z = b.ALU(ir.OpUDiv, index, layer)
		inLayer := b.ALU(ir.OpISub, index, b.ALU(ir.OpIMul, z, layer))
		y = b.ALU(ir.OpUDiv, inLayer, row)
		x = b.ALU(ir.OpISub, inLayer, b.ALU(ir.OpIMul, y, row))
	default:
		return false
	}
	s.Replace(v, b.Vec(ir.Whole(x), ir.Whole(y), ir.Whole(z)))
	return true
}

func placeInWorkgroup(b *ir.Builder) (id, index ir.Value) {
	size := b.S.WorkgroupSize
	width, height := size[0], size[1]
	thread := b.Intrinsic(ir.OpLoadSubgroupID, 32, 1)
	firstStep := b.ALU(ir.OpIMul, thread, b.Intrinsic(ir.OpLoadSimdWidthIntel, 32, 1))
	step := b.ALU(ir.OpIAdd, b.Intrinsic(ir.OpLoadSubgroupInvocation, 32, 1), firstStep)

	var x, y ir.Value
	byRows := !hasTiledSurface(b.S)
	switch {
	case byRows:
		x, y = walkLines(b, step, width, height)
	case height%bandHeight == 0:
		x, y = walkBands(b, step, width, height)
	default:
		y, x = walkLines(b, step, height, width)
	}
	z := b.ALU(ir.OpUDiv, step, b.Int(width*height))

	index = step
	if !byRows {
		inLayer := b.ALU(ir.OpIAdd, x, b.ALU(ir.OpIMul, y, b.Int(width)))
		index = b.ALU(ir.OpIAdd, inLayer, b.ALU(ir.OpIMul, z, b.Int(width*height)))
	}
	if size[2] == 1 {
		z = b.Int(0) // the lanes that would reach a second layer are off
	}
	return b.Vec(ir.Whole(x), ir.Whole(y), ir.Whole(z)), index
}

// walkLines goes along each of a layer's lines in turn, be they rows or columns.
func walkLines(b *ir.Builder, step ir.Value, length, lines int32) (along, line ir.Value) {
	linesDone, along := split(b, step, length)
	_, line = split(b, linesDone, lines)
	return along, line
}

// walkBands cuts a layer into bands of bandHeight rows, and goes through each by columns.
func walkBands(b *ir.Builder, step ir.Value, width, height int32) (x, y ir.Value) {
	columnsDone, down := split(b, step, bandHeight)
	bandsDone, x := split(b, columnsDone, width)
	top := b.ALU(ir.OpIMul, bandsDone, b.Int(bandHeight))
	_, y = split(b, b.ALU(ir.OpIAdd, down, top), height)
	return x, y
}

// split returns how many whole groups of a size there are in a count, and what is left over.
func split(b *ir.Builder, count ir.Value, size int32) (groups, rest ir.Value) {
	divisor := b.Int(size)
	return b.ALU(ir.OpUDiv, count, divisor), b.ALU(ir.OpUMod, count, divisor)
}

func hasTiledSurface(s *ir.Shader) bool {
	return slices.ContainsFunc(s.Vars, func(v ir.Variable) bool {
		return v.Mode == ir.ModeImage || (v.Mode == ir.ModeUniform && s.Type(v.Type).Units > 0)
	})
}
