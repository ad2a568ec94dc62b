package emit

import "nirlab/internal/ir"

// EndAtLaunches makes a task shader stop once it has launched its meshes. The IR's
// launch only records, and there is no jump out of all functions, so a flag carries the news upwards.
//
//	f() { launch; A }  main() { f(); B }   =>   f() { launch; done = true; if (done) return; A }
//	                                            main() { f(); if (done) return; B }
func EndAtLaunches(s *ir.Shader) {
	if s.Stage != ir.Task || launchesLast(s) {
		return
	}
	boolean := s.AddType(ir.Type{Shape: ir.ShapeVector, Scalar: ir.Bool1, Comps: 1})
	launched := s.AddVar(ir.Variable{Name: "launched", Mode: ir.ModeGlobal, Type: boolean, Init: []uint32{0}})
	for v := range s.All() {
		op := s.Op(v)
		if op != ir.OpLaunchMeshWorkgroups && op != ir.OpCall {
			continue
		}
		b := s.Before(s.Next(v))
		if op == ir.OpLaunchMeshWorkgroups {
			b.Store(b.DerefVar(launched), b.Bool(true))
		}
		b.If(b.Load(b.DerefVar(launched)))
		b.Jump(ir.OpReturn)
	}
}

// launchesLast reports whether every launch is in main, and ends it.
func launchesLast(s *ir.Shader) bool {
	main := s.Funcs[ir.Main].Begin
	last := map[ir.Value]bool{s.Prev(s.End(main)): true}
	for v := main; v != s.End(main); v = s.Next(v) {
		if s.Op(v) == ir.OpReturn {
			last[s.Prev(v)] = true
		}
	}
	for v := range s.All() {
		if s.Op(v) == ir.OpLaunchMeshWorkgroups && !last[v] {
			return false
		}
	}
	return true
}
