package flow

import (
	"math"
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A branch costs more than a few instructions. If both sides are short and safe to run anywhere,
// the markers go, and each phi becomes a select.
//
//	if %1 { %2 = a } else { %3 = b }; %4 = phi %2, %3   =>  %2 = a; %3 = b; %4 = bcsel %1, %2, %3

var selectLimit = switches.Number("peephole_select.limit", 8, 1000,
	"The most ALU instructions, in both branches together, that are worth running without the branch.")

// PeepholeSelect flattens short ifs into bcsel.
var PeepholeSelect = pass.Optional("peephole_select",
	"Runs both branches of a short if, and picks the results with bcsel.",
	speculation{most: anyLimit}.run, selectLimit)

// The same pass at other points of a pipeline.
var (
	// LatePeepholeSelect flattens the ifs that late passes have left all but empty.
	LatePeepholeSelect = selectWith(speculation{most: 1})
	// SelectLoneDiscards flattens the ifs that hold only discards and copies.
	SelectLoneDiscards = selectWith(speculation{discards: true, copiesOnly: true})
	SelectDiscards     = selectWith(speculation{most: anyLimit, discards: true})
	// SelectBuffers takes loads from uniform buffers too, once it is known which of them are pushed.
	SelectBuffers = selectWith(speculation{most: anyLimit, discards: true, buffers: true})
)

const anyLimit = math.MaxInt

func selectWith(allowed speculation) *pass.Pass {
	return &pass.Pass{Switch: PeepholeSelect.Switch, Run: allowed.run}
}

// speculation says what may run without its branch.
type speculation struct {
	most       int  // ALU instructions, unless peephole_select.limit is lower
	discards   bool // each then takes the condition
	buffers    bool // loads from a uniform buffer whose unit is constant
	copiesOnly bool // no arithmetic but what a select does for free, and no system value

	s *ir.Shader
	// intrinsics is options.derivative_intrinsics. The releases that have it also draw the line elsewhere for inputs.
	intrinsics bool
}

// run works at each endif, and so from the inside out.
func (sp speculation) run(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpIf) {
		return false
	}
	sp.s = s
	sp.most = min(sp.most, c.Settings.Int(selectLimit))
	sp.intrinsics = c.Options.DerivativeIntrinsics
	for v := range s.All() {
		if s.Op(v) == ir.OpEndIf && (sp.fuseWithParent(s.Start(v)) || sp.flatten(s.Start(v))) {
			changed = true
		}
	}
	return changed
}

func (sp *speculation) flatten(ifMarker ir.Value) bool {
	s := sp.s
	middle, end := s.Else(ifMarker), s.End(ifMarker)
	if left := sp.spend(ifMarker, middle, sp.most); left < 0 || sp.spend(middle, end, left) < 0 {
		return false
	}
	predicateDiscards(s, ifMarker, middle, s.Arg(ifMarker, 0))
	predicateDiscards(s, middle, end, s.Arg(ifMarker, 0))
	condition := ir.Chan(s.Arg(ifMarker, 0), 0)
	for phi := range s.Phis(end) {
		s.Rewrite(phi, ir.OpBcsel, condition, ir.Whole(s.PhiArg(phi, middle)), ir.Whole(s.PhiArg(phi, end)))
	}
	dissolve(s, ifMarker)
	return true
}

// predicateDiscards gives the discards between an if or an else and another marker the test that led there.
func predicateDiscards(s *ir.Shader, open, end, condition ir.Value) {
	for v := range s.Between(open, end) {
		op := s.Op(v)
		if !op.Is(ir.Drops) {
			continue
		}
		b, test := s.Before(v), condition
		if s.Op(open) == ir.OpElse {
			test = b.ALU(ir.OpINot, test)
		}
		if op.HasCondition() {
			test = b.ALU(ir.OpIAnd, s.Arg(v, 0), test)
		}
		s.Rewrite(v, op.Conditional(), ir.Whole(test))
	}
}

// spend returns what is left of a budget after running the code between
// two markers unconditionally. It is negative if the code may not run so.
func (sp *speculation) spend(start, end ir.Value, budget int) int {
	s := sp.s
	for v := s.Next(start); v != end && budget >= 0; v = s.Next(v) {
		switch op := s.Op(v); op.Class() {
		case ir.ClassConst, ir.ClassUndef, ir.ClassDeref:
		case ir.ClassALU:
			if !sp.isFreeHere(v) {
				budget--
			}
		case ir.ClassIntrinsic:
			if !sp.allows(v) {
				return -1
			}
			if op == ir.OpLoadFragCoord && sp.buffers { // x and y are converted from integers by then
				budget -= bits.OnesCount16(s.ReadMask(v) & 0b11)
			}
		default:
			return -1
		}
	}
	return budget
}

func (sp *speculation) isFreeHere(v ir.Value) bool {
	s, op := sp.s, sp.s.Op(v)
	if !sp.copiesOnly {
		return isFree(op) || sp.intrinsics && op.Is(ir.Derivative)
	}
	for use := range s.Uses(v) {
		if s.Op(s.User(use)) != ir.OpPhi {
			return false
		}
	}
	return isFree(op) && op != ir.OpFSat
}

func (sp *speculation) allows(intrinsic ir.Value) bool {
	s := sp.s
	switch op := s.Op(intrinsic); {
	case op.Is(ir.Drops):
		return sp.discards
	case op == ir.OpLoadUbo:
		return sp.buffers && s.Op(s.Arg(intrinsic, 0)) == ir.OpConst
	case op.Is(ir.SystemValue) && sp.copiesOnly:
		return false
	case sp.intrinsics && op == ir.OpLoadBarycentricPixel:
		return false
	case sp.intrinsics && op == ir.OpLoadFragCoord: // while stages are linked, it is a variable of its own kind
		return s.OriginApplied || s.Vulkan
	}
	return isInRegisters(s, intrinsic)
}

// isFree reports whether an op usually ends as a copy or a modifier.
func isFree(op ir.Op) bool {
	switch op {
	case ir.OpMov, ir.OpB2B1, ir.OpFNeg, ir.OpINeg, ir.OpFAbs, ir.OpIAbs, ir.OpFSat:
		return true
	}
	return op.IsVec()
}

// isInRegisters reports whether an intrinsic reads what a thread is expected to start with.
func isInRegisters(s *ir.Shader, v ir.Value) bool {
	switch op := s.Op(v); op {
	case ir.OpLoadDeref:
		id, ok := s.DerefVar(s.Arg(v, 0))
		return ok && (s.Var(id).Mode == ir.ModeIn && !readsCopy(s, v) || s.Var(id).Mode == ir.ModeUniform)
	case ir.OpLoadPushDataIntel, ir.OpLoadInput, ir.OpLoadPerVertexInput, ir.OpLoadInterpolatedInput,
		ir.OpLoadBarycentricPixel:
		return true
	case ir.OpLoadFragCoord: // until it is lowered, it stands for a load from a buffer too
		return s.PixelCenterInteger
	case ir.OpLoadInvocationID, ir.OpLoadPrimitiveID, ir.OpLoadTessCoord, ir.OpLoadPatchVerticesIn:
		return false // they are, but Mesa's output keeps the branches around them
	default:
		return op.Is(ir.SystemValue)
	}
}

// readsCopy reports whether a load of an input will index a private array, as OpenGL's linker makes of these stages'.
func readsCopy(s *ir.Shader, load ir.Value) bool {
	if s.Vulkan || s.Stage != ir.Vertex && s.Stage != ir.Geometry {
		return false
	}
	var path deref.Path
	path.Trace(s, s.Arg(load, 0))
	return path.FirstIndirect() >= 0
}

// fuseWithParent turns "if a { cheap; if b { work } }" into "cheap; if a && b { work }".
func (sp *speculation) fuseWithParent(inner ir.Value) bool {
	s := sp.s
	innerEnd := s.End(inner)
	outerElse := s.AfterPhis(innerEnd)
	if s.Op(outerElse) != ir.OpElse || !s.FallsThrough(s.Else(inner)) ||
		branchOf(s, inner, true).empty(s) || !branchOf(s, inner, false).empty(s) {
		return false
	}
	outer := s.Start(outerElse)
	outerEnd := s.End(outer)
	if !branchOf(s, outer, false).empty(s) || sp.spend(outer, inner, sp.most) < 0 {
		return false
	}
	// Failing either test must give the same values.
	for phi := range s.Phis(outerEnd) {
		taken, skipped := s.PhiArg(phi, outerElse), s.PhiArg(phi, outerEnd)
		if taken != skipped && (!isPhiAt(s, taken, innerEnd) || s.PhiArg(taken, innerEnd) != skipped) {
			return false
		}
	}
	predicateDiscards(s, outer, inner, s.Arg(outer, 0))
	b := s.Before(inner)
	s.SetArg(inner, 0, b.ALU(ir.OpIAnd, s.Arg(inner, 0), s.Arg(outer, 0)))
	foldIf(s, outer, true)
	return true
}

// isPhiAt reports whether v is one of the phis after an endif or a loop marker, which is an edge of each.
func isPhiAt(s *ir.Shader, v, marker ir.Value) bool {
	return s.Op(v) == ir.OpPhi && s.TaggedSrc(v, int32(marker)) >= 0
}
