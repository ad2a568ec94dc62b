package flow

import (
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
	func(c *pass.Context) bool { return flattenIfs(c.S, c.Settings.Int(selectLimit)) }, selectLimit)

// LatePeepholeSelect flattens the ifs that late passes have left all but empty.
var LatePeepholeSelect = &pass.Pass{Switch: PeepholeSelect.Switch,
	Run: func(c *pass.Context) bool { return flattenIfs(c.S, min(1, c.Settings.Int(selectLimit))) }}

// flattenIfs works at each endif, and so from the inside out.
func flattenIfs(s *ir.Shader, limit int) (changed bool) {
	if !s.Contains(ir.OpIf) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) == ir.OpEndIf && (fuseWithParent(s, s.Start(v), limit) || flatten(s, s.Start(v), limit)) {
			changed = true
		}
	}
	return changed
}

func flatten(s *ir.Shader, ifMarker ir.Value, limit int) bool {
	middle, end := s.Else(ifMarker), s.End(ifMarker)
	if left := speculate(s, ifMarker, middle, limit); left < 0 || speculate(s, middle, end, left) < 0 {
		return false
	}
	condition := ir.Chan(s.Arg(ifMarker, 0), 0)
	for phi := range s.Phis(end) {
		s.Rewrite(phi, ir.OpBcsel, condition, ir.Whole(s.PhiArg(phi, middle)), ir.Whole(s.PhiArg(phi, end)))
	}
	dissolve(s, ifMarker)
	return true
}

// speculate returns what is left of a budget after running the code between
// two markers unconditionally. It is negative if the code may not run so.
func speculate(s *ir.Shader, start, end ir.Value, budget int) int {
	for v := s.Next(start); v != end && budget >= 0; v = s.Next(v) {
		switch op := s.Op(v); op.Class() {
		case ir.ClassConst, ir.ClassUndef, ir.ClassDeref:
		case ir.ClassALU:
			if !isFree(op) {
				budget--
			}
		case ir.ClassIntrinsic:
			if !isInRegisters(s, v) {
				return -1
			}
		default:
			return -1
		}
	}
	return budget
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
	case ir.OpLoadInput, ir.OpLoadPerVertexInput, ir.OpLoadInterpolatedInput, ir.OpLoadBarycentricPixel:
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
func fuseWithParent(s *ir.Shader, inner ir.Value, limit int) bool {
	innerEnd := s.End(inner)
	outerElse := s.AfterPhis(innerEnd)
	if s.Op(outerElse) != ir.OpElse || !s.FallsThrough(s.Else(inner)) ||
		branchOf(s, inner, true).empty(s) || !branchOf(s, inner, false).empty(s) {
		return false
	}
	outer := s.Start(outerElse)
	outerEnd := s.End(outer)
	if !branchOf(s, outer, false).empty(s) || speculate(s, outer, inner, limit) < 0 {
		return false
	}
	// Failing either test must give the same values.
	for phi := range s.Phis(outerEnd) {
		taken, skipped := s.PhiArg(phi, outerElse), s.PhiArg(phi, outerEnd)
		if taken != skipped && (!isPhiAt(s, taken, innerEnd) || s.PhiArg(taken, innerEnd) != skipped) {
			return false
		}
	}
	b := s.Before(inner)
	s.SetArg(inner, 0, b.ALU(ir.OpIAnd, s.Arg(inner, 0), s.Arg(outer, 0)))
	foldIf(s, outer, true)
	return true
}

// isPhiAt reports whether v is one of the phis after an endif or a loop marker, which is an edge of each.
func isPhiAt(s *ir.Shader, v, marker ir.Value) bool {
	return s.Op(v) == ir.OpPhi && s.TaggedSrc(v, int32(marker)) >= 0
}
