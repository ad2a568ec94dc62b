// Package selection translates lowered IR into an EU program on virtual
// registers. It is literal on purpose: constants, uniforms and source modifiers
// become moves, and the back end's passes fold them into their readers.
package selection

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/diag"
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

const widestDispatch = 32

// selector makes the program of one width.
type selector struct {
	*Shader
	stage   *stage
	program *eu.Program
	b       eu.Builder
	err     error

	copies  []phiweb.Copy // still to be emitted
	shared  []webState    // by phiweb.Web
	current ir.Value

	inputSlots    [ir.SlotCount]int // by location
	outputs       [ir.SlotCount]eu.Reg
	deferred      *deferredOutputs       // in place of outputs, or nil
	vertexHandles map[ir.Value]reusable  // by the vertex's number; nil if each access finds its own
	urbGroups     map[ir.Value]*urbGroup // nil if each access has a message of its own
	lanes         eu.Reg                 // each channel's number
	tableStart    reusable               // the address of the constant tables
	laneBytes     reusable               // where each channel starts in scratch memory
	atomics       atomicState
	controls      controlState
	fragment      fragmentState
	geometry      geometryState
	outputVertex  eu.Reg // of each channel, in a control shader
}

// Shader is a shader with what selection knows of it at any SIMD width.
type Shader struct {
	*platform.Target
	ir    *ir.Shader
	exact bool

	cfg  ir.CFG
	uses usage
	webs *phiweb.Plan
	// divergent is nil until it is asked for.
	divergent *divergence.Analysis

	vgrfs []int32 // by ir.Value: one more than its virtual register, once it has one
	// convergent says, by ir.Value, that it is kept once for all channels.
	convergent []bool
}

// Load readies s for a shader, and keeps the buffers of the last. With exact,
// nothing is chosen that treats a NaN otherwise than the IR.
func (s *Shader) Load(shader *ir.Shader, target *platform.Target, exact bool) {
	s.Target = target
	s.ir = shader
	s.exact = exact
	s.uses = usage{}
	s.cfg.Compute(shader)
	if target.Release.Selection.Phis.RepeatCompares && !shader.IsStraight() {
		s.ir = phiweb.Rematerialized(shader, &s.cfg)
		s.cfg.Compute(s.ir)
	}
	s.webs = phiweb.New(s.ir, &s.cfg, target)
	s.divergent = nil
	s.survey()
	s.findConvergent()
}

func (s *Shader) divergence() *divergence.Analysis {
	if s.divergent == nil {
		s.divergent = divergence.Find(s.ir, &s.cfg, s.Divergence(s.ir.Stage))
	}
	return s.divergent
}

// Select returns the program for one SIMD width. Its MaxWidth may be less than
// that width. An error is a diag.Diagnostic that names what the platform lacks.
func (s *Shader) Select(width int) (*eu.Program, error) {
	const instsPerValue = 2
	p := eu.NewProgram(instsPerValue * s.ir.Len())
	p.Target = s.Target
	p.Stage = s.ir.Stage
	p.Width = width
	p.MaxWidth = widestDispatch
	s.vgrfs = buffer.Zeroed(s.vgrfs, s.ir.NumValues())
	run := selector{
		Shader:  s,
		stage:   &stages[s.ir.Stage],
		program: p,
		b:       p.Builder(),
		copies:  s.webs.Copies,
		shared:  make([]webState, s.webs.Webs()),
	}
	run.translate()
	if run.err != nil {
		return nil, run.err
	}
	return p, nil
}

func (s *selector) translate() {
	s.layOutPayload()
	if s.err != nil {
		return
	}
	if s.defersOutputs() {
		s.deferred = new(deferredOutputs)
	}
	s.groupAccesses()
	s.startControls()
	s.prologue()
	s.numberWebs()
	for v := range s.ir.All() {
		s.current = v
		if line := s.ir.At(v).Line; line != 0 {
			s.b.Line = line
		}
		s.emitCopies(v, false)
		s.instruction(v)
		s.emitCopies(v, true)
	}
	s.stage.epilogue(s)
}

// fail records the first error. Selection goes on, and its result is dropped.
func (s *selector) fail(format string, args ...any) {
	if s.err == nil {
		d := diag.Errorf(int(s.b.Line), 0, format, args...)
		d.Unsupported = true
		s.err = d
	}
}

// require fails unless the platform has a feature.
func (s *selector) require(has bool, feature string) {
	if !has {
		s.fail("%s does not support %s", s.Hardware.Title, feature)
	}
}

// isExact reports whether an instruction's special values must be kept.
func (s *selector) isExact(v ir.Value) bool { return s.exact || s.ir.RestraintsOf(v) != 0 }

func (s *selector) limitWidth(width int) { s.program.MaxWidth = min(s.program.MaxWidth, width) }

// laneOps need the number of each channel.
var laneOps = []ir.Op{
	ir.OpLoadSubgroupInvocation, ir.OpExclusiveScan, ir.OpLoadScratch, ir.OpStoreScratch, ir.OpLoadPerVertexInput,
	ir.OpQuadSwapHorizontal, ir.OpQuadSwapVertical, ir.OpQuadSwapDiagonal,
}

func (s *selector) prologue() {
	if s.stage.prologue != nil {
		s.stage.prologue(s)
	}
	mergesAtomics := s.prepareAtomics()
	needsLanes := mergesAtomics || s.uses.sparse || s.uses.any(laneOps...)
	if needsLanes && !s.Release.Selection.Sequences.LanesAtUse {
		s.lanes = s.b.Temp(eu.UW)
		s.b.CountLanes(s.lanes)
	}
}

func (s *selector) instruction(v ir.Value) {
	in := s.ir.At(v)
	if in.Op.Is(ir.Removable) && s.ir.Unused(v) {
		return
	}
	first := len(s.program.Insts)
	usual := s.b
	if !findsAddress(in.Op) {
		s.narrowTo(v)
	}
	switch in.Op.Class() {
	case ir.ClassMarker, ir.ClassJump:
		s.setControls(s.controls.usual)
		s.controlFlow(v)
	case ir.ClassPhi, ir.ClassUndef:
	case ir.ClassConst:
		s.constant(v)
	case ir.ClassALU:
		s.alu(v)
	case ir.ClassTex:
		s.texture(v)
	default:
		s.intrinsic(v)
	}
	s.b = usual
	if s.uses.otherSizes && first < len(s.program.Insts) {
		s.checkTypes(v, s.program.Insts[first:])
	}
}

func (s *selector) intrinsic(v ir.Value) {
	if !s.stage.intrinsic(s, v) && !s.memoryIntrinsic(v) && !s.subgroupIntrinsic(v) {
		s.unlowered(v)
	}
}

func (s *selector) unlowered(v ir.Value) {
	s.fail("the %s back end has no instruction for %s in a %s shader", s.Hardware.Title, s.ir.Op(v), s.ir.Stage)
}
