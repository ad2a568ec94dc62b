package eu

import (
	"math"
	"slices"

	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// Program is one shader at one SIMD width. Control flow is structured: If, Else,
// EndIf, Do and While nest properly in Insts.
type Program struct {
	*platform.Target
	Stage    ir.Stage
	Width    int // channels of a thread: 8, 16 or 32
	Insts    []Inst
	VGRFSize []int32 // registers in each virtual register
	Layout

	// MaxWidth is the widest dispatch that the shader's features allow.
	MaxWidth int
	// Discards says that flag SampleMaskFlag holds the pixels that are still alive.
	Discards bool
	// Annotated says that the instructions have their scoreboard annotations.
	Annotated bool
	// UsedRegs is one more than the highest register that the allocator has given out.
	UsedRegs int
	// ScratchSize is the thread's bytes of scratch memory; spills add to it.
	ScratchSize int
	// PrivateSize is the part of it that holds private arrays.
	PrivateSize int
	// ConstantData is the shader's constant tables.
	ConstantData []uint32
	// Spills and Fills count scratch accesses, of private arrays and of the allocator.
	Spills, Fills int
	// Promoted counts the constants that were moved into registers.
	Promoted int

	operands       []Reg  // sources of variadic instructions
	spare, emitted []Inst // storage for the next Rewrite
}

// NewVGRF returns a new virtual register of the given number of registers.
func (p *Program) NewVGRF(regs int, t Type) Reg {
	p.VGRFSize = append(p.VGRFSize, int32(regs))
	return VirtualReg(int32(len(p.VGRFSize)-1), t)
}

// Copy returns a program that shares no instruction or register with p.
func (p *Program) Copy() *Program {
	c := *p
	c.spare, c.emitted = nil, nil
	c.Insts = slices.Clone(p.Insts)
	c.VGRFSize = slices.Clone(p.VGRFSize)
	c.operands = slices.Clone(p.operands)
	return &c
}

// HasLiveFlag reports whether flag SampleMaskFlag has the live pixels of a fragment program from its start.
func (p *Program) HasLiveFlag() bool { return p.Discards || p.Hardware.Pixels.MaskInFlag }

// SampleMaskFlag returns the flag subregister whose bits, from there on, are the
// live pixels of a fragment shader that discards: f1.0, or failing that f0.1. [Mesa]
func (p *Program) SampleMaskFlag() int {
	if p.Hardware.Registers.Flags > 1 {
		return 2
	}
	return 1
}

// Iterations returns how often code in so many loops is taken to run.
func (p *Program) Iterations(depth int) float64 {
	if depth == 0 {
		return 1
	}
	return math.Pow(p.Release.Estimate.Iterations, float64(depth))
}

// RegsNeeded returns the registers that an allocated program asks for. Mesa
// also makes room for the payload, whose units it counts as registers. [Mesa]
func (p *Program) RegsNeeded() int {
	payload := int(p.UnitsIn(int32(p.PayloadRegs)))
	if p.Stage == ir.Vertex {
		const unitsPerPair = 8 // of slots, whatever the width
		payload = int(p.UnitsIn(int32(p.InputStart))) + (len(p.Inputs)+1)/2*unitsPerPair
	}
	return max(p.UsedRegs, payload)
}
