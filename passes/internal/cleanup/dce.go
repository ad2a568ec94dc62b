package cleanup

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// DCE removes what no effect and no branch depends on, cycles of phis too.
var DCE = pass.Optional("dce", "Removes instructions whose results nothing needs.", removeDeadCode)

type liveSet struct {
	live []bool
	work []ir.Value
}

func removeDeadCode(c *pass.Context) bool {
	c.Finished = true
	if c.S.Contains(ir.OpLoop) {
		return removeUnmarked(c)
	}
	return removeUnused(c.S)
}

func hasEffect(in *ir.Instr) bool {
	return !in.Op.Is(ir.Removable) || in.Get(ir.Access)&ir.AccessVolatile != 0
}

// removeUnused needs one walk, since without a loop every use comes after its value.
func removeUnused(s *ir.Shader) (changed bool) {
	for v := range s.Backward() {
		if s.Unused(v) && !hasEffect(s.At(v)) {
			s.Remove(v)
			changed = true
		}
	}
	return changed
}

// removeUnmarked marks what the effects need, and removes the rest.
func removeUnmarked(c *pass.Context) bool {
	s, set := c.S, pass.Scratch[liveSet](c)
	live := pass.Zeroed(set.live, s.NumValues())
	work := set.work[:0]
	for v := range s.All() {
		if hasEffect(s.At(v)) {
			live[v] = true
			work = append(work, v)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, src := range s.Srcs(work[i]) {
			if !live[src.Value] {
				live[src.Value] = true
				work = append(work, src.Value)
			}
		}
	}
	set.live, set.work = live, work
	if len(work) == s.Len() {
		return false
	}
	for v := range s.All() {
		if !live[v] {
			s.Remove(v)
		}
	}
	return true
}
