package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// The passes for task and mesh shaders.
var (
	TaskPayload = pass.Lowering("lower_task_payload",
		"Turns the task payload into words at byte offsets, by way of shared memory where words will not do.",
		lowerTaskPayload)
	GuardCounts = pass.Lowering("lower_mesh_counts",
		"Lets only a workgroup's first invocation launch mesh workgroups, or say how large its mesh is.", guardCounts)
)

// payloadPiece is the bytes that one invocation copies at a time.
const payloadPiece = ir.MaxComps * ir.WordBytes

func isPayload(m ir.Mode) bool { return m == ir.ModeTaskPayload }

func lowerTaskPayload(c *pass.Context) bool {
	s := c.S
	if !deref.Declares(s, isPayload) {
		return false
	}
	placed := s.PayloadSize == 0 && layOut(s, isPayload, &s.PayloadSize)
	if s.Stage == ir.Task && !takesOnlyWords(s) {
		keepPayloadInShared(s)
		return true
	}
	lowered := lowerExplicit(s, isPayload)
	return rewriteEach(s, func(v ir.Value) bool { return loadAsWords(s, v) }) || lowered || placed
}

// takesOnlyWords reports whether all that a task does to its payload is to load and store 32-bit values.
func takesOnlyWords(s *ir.Shader) bool {
	return !rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		return isPayload(mode) && (s.Op(v).IsAtomic() || s.Type(s.DerefType(s.Arg(v, 0))).Scalar.Bits != 32)
	})
}

// keepPayloadInShared moves the payload behind the shared variables, and copies it out at each launch.
func keepPayloadInShared(s *ir.Shader) {
	start := alignUp(s.SharedSize, payloadPiece)
	s.PayloadSize = alignUp(s.PayloadSize, payloadPiece)
	s.SharedSize = start + s.PayloadSize
	for id := range s.Vars {
		if v := &s.Vars[id]; isPayload(v.Mode) {
			v.Mode = ir.ModeShared
			v.Offset += start
		}
	}
	lowerExplicit(s, isShared)
	for v := range s.All() {
		if s.Op(v) == ir.OpLaunchMeshWorkgroups {
			b := s.Before(v)
			b.Intrinsic(ir.OpControlBarrier, 0, 0)
			copyPayload(&b, start)
		}
	}
}

// copyPayload goes in rounds, in each of which every invocation copies a piece, as far as there are any.
func copyPayload(b *ir.Builder, from int32) {
	s := b.S
	invocations := s.WorkgroupSize[0] * s.WorkgroupSize[1] * s.WorkgroupSize[2]
	index := b.Intrinsic(ir.OpLoadLocalInvocationIndex, 32, 1)
	offset := b.ALU(ir.OpIMul, index, b.Int(payloadPiece))
	for done := int32(0); done < s.PayloadSize && !overLimit(s); done += invocations * payloadPiece {
		if left := (s.PayloadSize - done) / payloadPiece; left < invocations {
			b.If(b.ALU(ir.OpULt, index, b.Int(left)))
		}
		piece := b.Intrinsic(ir.OpLoadShared, 32, ir.MaxComps, offset)
		s.At(piece).Set(ir.Base, from+done)
		s.At(piece).Set(ir.AlignMul, payloadPiece)
		store := s.At(b.Intrinsic(ir.OpStoreTaskPayload, 0, 0, piece, offset))
		store.Set(ir.Base, done)
		store.Set(ir.WriteMask, 1<<ir.MaxComps-1)
		store.Set(ir.AlignMul, payloadPiece)
	}
}

// loadAsWords takes each component of a load of another size from the words that it lies in.
func loadAsWords(s *ir.Shader, v ir.Value) bool {
	size := s.Bits(v)
	if s.Op(v) != ir.OpLoadTaskPayload || size == 32 {
		return false
	}
	b := s.Before(v)
	wordsAt := func(offset ir.Value, count int) ir.Value {
		words := b.Intrinsic(ir.OpLoadTaskPayload, 32, count, b.ALU(ir.OpIAnd, offset, b.Int(-ir.WordBytes)))
		s.At(words).Set(ir.AlignMul, ir.WordBytes)
		return words
	}
	channels := make([]ir.Src, s.Comps(v))
	for c := range channels {
		offset := b.ALU(ir.OpIAdd, s.Arg(v, 0), b.Int(s.At(v).Get(ir.Base)+int32(c*int(size)/8)))
		if size == 64 {
			words := wordsAt(offset, 2)
			channels[c].Value = b.ALU(ir.OpPack64From2x32Split, b.Channel(words, 0), b.Channel(words, 1))
			continue
		}
		shift := b.ALU(ir.OpIMul, offset, b.Int(8)) // a shift count is taken modulo 32
		channels[c].Value = b.Resize(b.ALU(ir.OpUShr, wordsAt(offset, 1), shift), ir.Uint, size)
	}
	becomeVec(s, v, channels)
	return true
}

func guardCounts(c *pass.Context) bool {
	s := c.S
	if s.Stage != ir.Task && s.Stage != ir.Mesh || s.CountsGuarded {
		return false
	}
	s.CountsGuarded = true
	op := ir.OpSetVertexAndPrimitiveCount
	if s.Stage == ir.Task {
		op = ir.OpLaunchMeshWorkgroups
	}
	if !alwaysRuns(s, op) {
		b := atStart(s, ir.Main)
		if s.Stage == ir.Task {
			b.Intrinsic(op, 0, 0, b.Const(32, 0, 0, 0))
		} else {
			b.Intrinsic(op, 0, 0, b.Int(0), b.Int(0))
		}
	}
	for _, v := range slices.Collect(s.All()) {
		if s.Op(v) == op {
			b := s.Before(v)
			b.If(b.ALU(ir.OpIEq, b.Intrinsic(ir.OpLoadLocalInvocationIndex, 32, 1), b.Int(0)))
			s.Move(v, b.Cursor)
		}
	}
	return true
}

// alwaysRuns reports whether an instruction with an op stands outside all ifs and loops.
func alwaysRuns(s *ir.Shader, op ir.Op) bool {
	for v := s.Funcs[ir.Main].Begin; v != ir.None; v = s.Next(v) {
		switch s.Op(v) {
		case op:
			return true
		case ir.OpIf, ir.OpLoop:
			v = s.End(v)
		}
	}
	return false
}
