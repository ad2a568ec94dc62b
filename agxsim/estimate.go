package agxsim

import (
	"fmt"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// estimate is the model's figures for a shader. It is a backend.Program with no code.
type estimate struct {
	shader              *ir.Shader
	instructions, bytes int
	halfRegs            int // the peak of live values in 16-bit halves, constants excluded
	threads             int
	loops               int
}

// occupancy gives the threads that fit when each takes up to so many halves.
var occupancy = []struct{ halfRegs, threads int }{
	{104, 1024}, {112, 896}, {128, 832}, {136, 768}, {144, 704},
	{160, 640}, {184, 576}, {208, 512}, {232, 448}, {256, 384},
}

// The usual lengths of an encoding, in bytes.
const (
	aluBytes     = 6
	memoryBytes  = 8
	textureBytes = 12
)

func measure(s *ir.Shader) estimate {
	e := estimate{shader: s, halfRegs: slices.Max(liveHalves(s))}
	for _, step := range occupancy {
		// Past the last step a real compiler spills, and stays at that step.
		e.threads = step.threads
		if e.halfRegs <= step.halfRegs {
			break
		}
	}
	for v := range s.All() {
		if size := encodedSize(s, v); size > 0 {
			e.instructions++
			e.bytes += size
		}
		if s.Op(v) == ir.OpLoop {
			e.loops++
		}
	}
	return e
}

// freeOps become an operand, a modifier or a choice of register.
var freeOps = []ir.Op{ir.OpConst, ir.OpUndef, ir.OpPhi, ir.OpFunc, ir.OpMov, ir.OpB2B1, ir.OpFNeg, ir.OpFAbs}

// encodedSize is 0 for what takes no instruction.
func encodedSize(s *ir.Shader, v ir.Value) int {
	switch op := s.Op(v); {
	case op.Class() == ir.ClassTex:
		return textureBytes
	case op.Class() == ir.ClassIntrinsic:
		return memoryBytes
	case op.IsVec(), slices.Contains(freeOps, op):
		return 0
	case op == ir.OpElse && s.Op(s.Next(v)) == ir.OpEndIf:
		return 0
	}
	return aluBytes
}

func (e estimate) Statistics() []int {
	return []int{e.instructions, e.bytes, e.halfRegs, e.threads, e.loops}
}

func (e estimate) Record() string {
	return fmt.Sprintf("%s shader: %d inst, %d bytes, %d halfregs, %d threads, %d loops, estimated from the IR.",
		e.shader.Stage.Abbrev(), e.instructions, e.bytes, e.halfRegs, e.threads, e.loops)
}

// Profile follows the final IR. Its registers are the halves that leave room for every thread.
func (e estimate) Profile() backend.Profile {
	return backend.Profile{Live: liveHalves(e.shader), Registers: occupancy[0].halfRegs}
}

// simdGroup is the threads that run in step.
const simdGroup = 32

func (estimate) Lanes() int                 { return simdGroup }
func (estimate) Variant() string            { return "" }
func (estimate) ScratchBytes() int          { return 0 }
func (estimate) Footprint() int             { return 0 }
func (estimate) Fingerprint() uint64        { return 0 }
func (estimate) Listing() []backend.Line    { return nil }
func (estimate) Values() [][]int32          { return nil }
func (estimate) Executor() machine.Executor { return nil }
