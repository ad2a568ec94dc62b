package selection

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// fragmentState holds what the prologue works out from the payload. Like Mesa's
// statistics, the back end assumes a framebuffer with one sample per pixel.
type fragmentState struct {
	coord        [ir.MaxComps]eu.Reg
	barycentrics [eu.BarycentricModes]eu.Reg

	discarded        eu.Reg // a boolean
	mayHaveDiscarded bool   // at the current instruction
}

// fieldGroups returns how many sets of payload fields the thread has.
func (s *selector) fieldGroups() int { return max(s.program.Width/eu.FieldWidth, 1) }

// fieldBuilder returns the builder for the channels of one set of fields.
func (s *selector) fieldBuilder(group int) eu.Builder {
	return s.b.Slice(s.program.Width/s.fieldGroups(), group)
}

func (s *selector) layOutFragment() {
	s.program.Discards = s.uses.any(ir.OpDiscard, ir.OpDiscardIf, ir.OpDemote, ir.OpDemoteIf, ir.OpTerminate, ir.OpTerminateIf)
	for g := range s.fieldGroups() {
		s.addField(eu.PixelQuads, 0, g*eu.FieldWidth, 1)
	}
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		regs := s.program.RegsFor(b.ExecSize * eu.DwordSize)
		for mode, used := range s.uses.barycentrics {
			if used {
				s.addField(eu.Barycentric, eu.BarycentricMode(mode), b.Group, 2*regs)
			}
		}
		if s.uses.ops[ir.OpLoadFragCoord] {
			s.addField(eu.SourceDepth, 0, b.Group, regs)
			s.addField(eu.SourceW, 0, b.Group, regs)
		}
		if s.uses.ops[ir.OpLoadSampleMaskIn] {
			s.addField(eu.CoverageMask, 0, b.Group, regs)
		}
	}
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
	if s.uses.ops[ir.OpLoadFragCoord] || s.uses.ops[ir.OpLoadOutput] && !s.Driver.CoherentFetch {
		coord[0], coord[1] = s.pixelPosition()
	}
	if s.uses.ops[ir.OpLoadFragCoord] {
		coord[2] = s.field(eu.SourceDepth, eu.F)
		coord[3] = s.b.Value(eu.Rcp, eu.F, s.field(eu.SourceW, eu.F))
	}
	s.fetchBarycentrics()
	if !s.program.Discards {
		return
	}
	s.fragment.discarded = s.b.Value(eu.Mov, eu.D, eu.ImmD(0))
	for g := range s.fieldGroups() {
		s.b.Unmasked(1).Mov(eu.Flag(s.program.SampleMaskFlag()+g), message.CoveredPixels(s.program, g*eu.FieldWidth))
	}
}

// Vector immediates that step from a quad's corner to its four pixels.
const (
	stepsX        = 0x10101010
	stepsY        = 0x11001100
	stepsXThenY   = 0x11001010
	spacedStepsX  = 0x01000100 // in every other element
	spacedStepsY  = 0x01010000
	quadCornerX   = 4 // word of the first quad's x; its y follows
	pixelsPerQuad = 4
)

func (s *selector) pixelPosition() (x, y eu.Reg) {
	way := s.Release.Selection.PixelCoordinates
	x, y = s.b.Temp(eu.F), s.b.Temp(eu.F)
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		twice := b.Unmasked(2 * b.ExecSize)
		cornerX := s.program.Field(eu.PixelQuads, 0, b.Group, eu.UW).FromChannel(quadCornerX)
		cornerY := cornerX.FromChannel(1)
		// Each corner is repeated over its quad, and the next lies two words on.
		spread := func(b eu.Builder, corner eu.Reg, repeats int, steps uint64) eu.Reg {
			return b.Value(eu.Add, eu.UW, corner.Region(2, repeats, 0), eu.ImmOf(eu.V, steps))
		}
		var wordsX, wordsY eu.Reg
		switch {
		case way == platform.SpacedAdds:
			wordsX = spread(twice, cornerX, 2*pixelsPerQuad, spacedStepsX).Strided(2)
			wordsY = spread(twice, cornerY, 2*pixelsPerQuad, spacedStepsY).Strided(2)
		case way == platform.AddForBoth || b.ExecSize == 8:
			both := twice.Value(eu.Add, eu.UW, cornerX.Region(1, pixelsPerQuad, 0), eu.ImmOf(eu.V, stepsXThenY))
			b.Emit(eu.PixelX, b.Nth(x, g), both)
			b.Emit(eu.PixelY, b.Nth(y, g), both)
			continue
		default:
			wordsX = spread(b, cornerX, pixelsPerQuad, stepsX)
			wordsY = spread(b, cornerY, pixelsPerQuad, stepsY)
		}
		b.Mov(b.Nth(x, g), wordsX)
		b.Mov(b.Nth(y, g), wordsY)
	}
	return x, y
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
	case ir.OpLoadFrontFace:
		s.frontFace(s.dest(v, ir.Int))
	case ir.OpLoadHelperInvocation:
		s.isHelper(s.dest(v, ir.Int))
	case ir.OpIsHelperInvocation:
		s.b.Mov(s.dest(v, ir.Uint), s.helpersNow())
	case ir.OpLoadSampleID:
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

// isHelper spreads the bits of the covered pixels over the channels.
func (s *selector) isHelper(dst eu.Reg) {
	covered := s.b.Temp(eu.UW)
	s.b.Undef(covered)
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		bytes := message.CoveredPixels(s.program, b.Group).As(eu.UB).Region(1, 8, 0)
		b.Emit(eu.Shr, b.Nth(covered, g), bytes, eu.ImmOf(eu.V, eu.CountToSeven))
	}
	uncovered := covered.Neg()
	if !s.Hardware.ALU.LogicalNegate {
		uncovered = s.b.Value(eu.Not, eu.UD, covered)
	}
	s.b.Mov(dst, s.b.Value(eu.And, eu.UD, uncovered, eu.ImmUW(1)).As(eu.D).Neg())
}

// helpersNow returns a boolean that holds in the channels whose pixels are not, or no longer, live.
func (s *selector) helpersNow() eu.Reg {
	flag := s.program.SampleMaskFlag()
	helper := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(0))
	for g := s.fieldGroups() - 1; g >= 0; g-- {
		group := s.fieldBuilder(g)
		if !s.program.Discards {
			s.b.Unmasked(1).Mov(eu.Flag(flag+g), message.CoveredPixels(s.program, group.Group))
		}
		group.Mov(group.Nth(helper, g), eu.ImmUD(math.MaxUint32)).Predicate(true).FlagSub = uint8(flag)
	}
	return helper
}

// withoutHelpers runs what emit adds only for the pixels that are live, and leaves
// its result in dst. The other stages have no helpers.
func (s *selector) withoutHelpers(dst eu.Reg, emit func(result eu.Reg)) {
	if s.ir.Stage != ir.Fragment {
		emit(dst)
		return
	}
	b := s.b
	helper := s.helpersNow()
	result := b.Temp(dst.Type)
	b.Undef(result)
	b.Mov(eu.Null(eu.D), helper.As(eu.D)).Cond = eu.CondNZ
	b.Emit(eu.If, eu.Reg{}).Predicate(true)
	emit(result)
	b.Emit(eu.EndIf, eu.Reg{})
	b.Mov(dst, result)
}
