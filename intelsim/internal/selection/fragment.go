package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// fragmentState holds what the prologue works out from the payload. Like Mesa's
// statistics, the back end assumes a framebuffer with one sample per pixel, and shades each pixel.
type fragmentState struct {
	coord        [ir.MaxComps]eu.Reg
	pixel        [2]eu.Reg // x and y as words
	barycentrics [eu.BarycentricModes]eu.Reg

	discarded        eu.Reg // a boolean
	mayHaveDiscarded bool   // at the current instruction
}

// positionOps read parts of gl_FragCoord. As in Mesa, the payload has its z and w if any is used.
var positionOps = []ir.Op{ir.OpLoadFragCoord, ir.OpLoadPixelCoord, ir.OpLoadFragCoordZ, ir.OpLoadFragCoordW}

// fieldGroups returns how many sets of payload fields the thread has.
func (s *selector) fieldGroups() int { return max(s.program.Width/eu.FieldWidth, 1) }

// fieldBuilder returns the builder for the channels of one set of fields.
func (s *selector) fieldBuilder(group int) eu.Builder {
	return s.b.Slice(s.program.Width/s.fieldGroups(), group)
}

func (s *selector) layOutFragment() (inputRegs int) {
	s.numberInputs()
	s.program.Discards = s.uses.any(discardOps...)
	s.layOutQuads()
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		regs := s.program.RegsFor(b.ExecSize * eu.DwordSize)
		for mode, used := range s.uses.barycentrics {
			if used {
				s.addField(eu.Barycentric, eu.BarycentricMode(mode), b.Group, 2*regs)
			}
		}
		if s.uses.any(positionOps...) {
			s.addField(eu.SourceDepth, 0, b.Group, regs)
			s.addField(eu.SourceW, 0, b.Group, regs)
		}
		if s.uses.ops[ir.OpLoadSampleMaskIn] {
			s.addField(eu.CoverageMask, 0, b.Group, regs)
		}
	}
	s.layOutPositionPlanes()
	return s.program.RegsFor(len(s.program.Inputs) * fragmentSlotSize)
}

// field returns a delivered value as one operand over all the channels.
func (s *selector) field(kind eu.FieldKind, t eu.Type) eu.Reg {
	first := s.program.Field(kind, 0, 0, t)
	if s.fieldGroups() == 1 {
		return first
	}
	joined := s.b.Temp(t)
	s.b.Unmasked(eu.FieldWidth).LoadPayload(joined, 0, first, s.program.Field(kind, 0, eu.FieldWidth, t))
	return joined
}

func (s *selector) fragmentPrologue() {
	coord := &s.fragment.coord
	fetchesTarget := s.uses.ops[ir.OpLoadOutput] && !s.Driver.CoherentFetch
	inWords := s.Release.Selection.Sequences.FetchAsksSize
	if s.uses.ops[ir.OpLoadFragCoord] || fetchesTarget && !inWords || s.evaluatesPlanes() {
		coord[0], coord[1] = s.pixelPosition(eu.F)
	}
	if s.uses.ops[ir.OpLoadPixelCoord] || fetchesTarget && inWords {
		s.fragment.pixel[0], s.fragment.pixel[1] = s.pixelPosition(eu.UW)
	}
	if s.uses.any(positionOps...) {
		coord[2] = s.field(eu.SourceDepth, eu.F)
		coord[3] = s.b.Value(eu.Rcp, eu.F, s.field(eu.SourceW, eu.F))
	}
	s.fetchBarycentrics()
	if s.program.Discards {
		s.fragment.discarded = s.b.Value(eu.Mov, eu.D, eu.ImmD(0))
	}
	if !s.program.HasLiveFlag() || !s.program.Discards && !s.uses.any(liveFlagOps...) {
		return
	}
	for g := range s.fieldGroups() {
		covered := message.CoveredPixels(s.program, g*eu.FieldWidth)
		s.b.Unmasked(1).Mov(eu.Flag(s.program.SampleMaskFlag()+g), covered)
	}
}

func (s *selector) fragmentIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpStoreOutput:
		s.storeOutput(v)
	case ir.OpLoadOutput:
		s.loadOutput(v)
	case ir.OpDiscard, ir.OpDiscardIf, ir.OpDemote, ir.OpDemoteIf, ir.OpTerminate, ir.OpTerminateIf:
		s.discard(v)
	case ir.OpLoadFragCoord:
		s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.fragment.coord[c] })
	case ir.OpLoadPixelCoord:
		s.gatherComponents(v, ir.Uint, func(c int) eu.Reg { return s.fragment.pixel[c] })
	case ir.OpLoadFragCoordZ:
		s.b.Mov(s.dest(v, ir.Float), s.fragment.coord[2])
	case ir.OpLoadFragCoordW:
		s.b.Mov(s.dest(v, ir.Float), s.fragment.coord[3])
	case ir.OpLoadFrontFace:
		s.frontFace(s.dest(v, ir.Int))
	case ir.OpLoadLayerID:
		s.loadLayer(s.dest(v, ir.Uint))
	case ir.OpLoadHelperInvocation:
		s.isHelper(s.dest(v, ir.Int))
	case ir.OpIsHelperInvocation:
		s.b.Mov(s.dest(v, ir.Uint), s.helpersNow())
	case ir.OpLoadSampleID, ir.OpLoadFragShadingRate:
		s.b.Mov(s.dest(v, ir.Int), eu.ImmD(0))
	case ir.OpLoadSamplePos:
		const centre = 0.5
		s.moveComponents(v, ir.Float, func(int) eu.Reg { return eu.ImmF(centre) })
	case ir.OpLoadSampleMaskIn:
		s.b.Mov(s.dest(v, ir.Int), s.field(eu.CoverageMask, eu.D))
	default:
		return s.interpolationIntrinsic(v)
	}
	return true
}

// facingWord returns the word whose sign bit is set for a back face.
func (s *selector) facingWord() eu.Reg {
	if s.Hardware.Pixels.PolygonInG1 {
		return s.program.GRF(1, eu.D).Component(1).As(eu.W)
	}
	return eu.G0(eu.W).Component(0)
}

func (s *selector) frontFace(dst eu.Reg) {
	const signShift = 15
	if s.Hardware.Pixels.QuadsInHeader {
		s.frontFaceOfHalves(dst)
		return
	}
	if !s.Hardware.Pixels.PolygonInG1 {
		// The word also holds the topology, which is never 0, so negating flips its sign.
		s.b.Emit(eu.Asr, dst, s.facingWord().Neg(), eu.ImmD(signShift))
		return
	}
	back := s.b.Temp(eu.W)
	s.b.Undef(back)
	s.b.Emit(eu.Asr, back, s.facingWord(), eu.ImmD(signShift))
	s.b.Emit(eu.Not, dst, back)
}
