// Package agx estimates how many threads of a shader an Apple GPU core can
// hold. It is an occupancy model over the final IR, with no back end behind it.
package agx

import (
	"fmt"
	"slices"

	"nirlab/internal/ir"
)

// Name and Title identify the platform.
const (
	Name  = "agx"
	Title = "Apple AGX (occupancy estimate)"
)

// Options returns the compiler options.
func Options() ir.Options {
	return ir.Options{
		LowerFDiv: true, LowerFMod: true, LowerFPow: true, LowerFLrp32: true, LowerLdexp: true, LowerISign: true,
		LowerRotate: true, LowerBitfieldExtract: true, LowerBitfieldInsert: true, LowerUAddCarry: true, LowerUSubBorrow: true,
		SkipsBeforeFfma: true, SinksCode: true,
	}
}

// Estimate is the model's figures for a shader.
type Estimate struct {
	Instructions, Bytes int
	HalfRegs            int // the peak of live values in 16-bit halves, constants excluded
	Threads             int
	Loops               int
}

// occupancy gives the threads that fit when each takes up to so many halves.
var occupancy = []struct{ halfRegs, threads int }{
	{104, 1024}, {112, 896}, {128, 832}, {136, 768}, {144, 704}, {160, 640}, {184, 576}, {208, 512}, {232, 448}, {256, 384},
}

// FullOccupancy returns the most halves that a thread may take before fewer threads fit.
func FullOccupancy() int { return occupancy[0].halfRegs }

// The usual lengths of an encoding, in bytes.
const (
	aluBytes     = 6
	memoryBytes  = 8
	textureBytes = 12
)

// Measure runs the model.
func Measure(s *ir.Shader) Estimate {
	e := Estimate{HalfRegs: slices.Max(LiveHalves(s))}
	for _, step := range occupancy {
		// Past the last step a real compiler spills, and stays at that step.
		if e.Threads = step.threads; e.HalfRegs <= step.halfRegs {
			break
		}
	}
	for v := range s.All() {
		if size := encodedSize(s, v); size > 0 {
			e.Instructions++
			e.Bytes += size
		}
		if s.Op(v) == ir.OpLoop {
			e.Loops++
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

// Record returns the estimate as it stands in a shader-db log, after the file's name.
func (e Estimate) Record(stage ir.Stage) string {
	return fmt.Sprintf("%s shader: %d inst, %d bytes, %d halfregs, %d threads, %d loops, estimated from the IR.",
		stage.Abbrev(), e.Instructions, e.Bytes, e.HalfRegs, e.Threads, e.Loops)
}
