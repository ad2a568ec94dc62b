// Package pass defines what an IR pass is, and what it is given to work with.
package pass

import (
	"fmt"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// Pass is a pass with its switch. Several may share one, when a pass runs with different parameters
// at different points. passes/table.go says what each needs and gives.
type Pass struct {
	Switch  switches.Switch
	Options []switches.Switch
	// Parent, if set, is a pass that switches this one off along with itself.
	Parent *Pass
	// Linked, for a pass over all of Context.Program at once, lists the stages that it changes.
	Linked []ir.Stage
	// Run reports whether it changed anything. After it has changed nothing, it
	// is skipped until another pass does, so unless it is Linked it must depend on the shader alone.
	Run func(*Context) bool
}

// Optional declares a pass that is on by default.
func Optional(name, help string, run func(*Context) bool, options ...switches.Switch) *Pass {
	return &Pass{Switch: switches.Toggle(name, true, help), Options: options, Run: run}
}

// Lowering declares a pass that the back end needs.
func Lowering(name, help string, run func(*Context) bool, options ...switches.Switch) *Pass {
	return &Pass{Switch: switches.Lowering(name, help), Options: options, Run: run}
}

// Context is what a pass works on. Contexts are reused between programs.
type Context struct {
	S        *ir.Shader
	Program  *ir.Program // S is one of its stages
	Options  ir.Options
	Settings switches.Settings
	Exact    bool // every instruction counts as exact
	// Err, once a pass sets it, ends the compile. The shader must still be valid.
	Err error
	// Finished, if a pass sets it, says that another run straight away would find nothing.
	Finished bool

	cfg      ir.CFG
	cfgFresh bool
	scratch  map[any]any
}

// IsExact reports whether inexact transformations must leave an instruction alone.
func (c *Context) IsExact(v ir.Value) bool {
	if c.S.HasDefaultFlags(&c.Options) {
		return !c.MayFuse(v)
	}
	return c.Exact || c.S.RestraintsOf(v) != 0
}

// MayFuse reports whether an instruction may be contracted with another, which float controls allow.
func (c *Context) MayFuse(v ir.Value) bool { return !c.Exact && c.S.At(v).Flags&ir.Exact == 0 }

// CFG returns the analysis of S as the pass found it, or as it was at the first call after Changed.
func (c *Context) CFG() *ir.CFG {
	if !c.cfgFresh {
		c.cfg.Compute(c.S)
		c.cfgFresh = true
	}
	return &c.cfg
}

// Dominates reports whether every path to an instruction goes through an earlier one.
// Both must be as old as the analysis that CFG returns.
func (c *Context) Dominates(earlier, later ir.Value) bool {
	if c.S.IsStraight() {
		return true
	}
	g := c.CFG()
	return g.Dominates(g.BlockOf[earlier], g.BlockOf[later])
}

// Changed drops the analyses. The runner calls it after each pass that reports a change.
func (c *Context) Changed() { c.cfgFresh = false }

// Scratch returns the context's one value of type T, as its last user left it.
// A pass keeps its buffers there, in a type of its own.
func Scratch[T any](c *Context) *T {
	key := (*T)(nil)
	if kept, ok := c.scratch[key]; ok {
		return kept.(*T)
	}
	if c.scratch == nil {
		c.scratch = map[any]any{}
	}
	fresh := new(T)
	c.scratch[key] = fresh
	return fresh
}

// Zeroed returns n zero elements, in the storage of buffer if that has room.
func Zeroed[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		const mostSlack = 1 << 14 // each pass keeps such buffers
		return make([]T, n, n+min(n/2, n/16+mostSlack))
	}
	clear(buffer[:n])
	return buffer[:n]
}

// TooLarge returns the error for a pass that takes a shader past the limit on instructions.
func TooLarge(s *ir.Shader, pass string) error {
	return fmt.Errorf("%s takes the %s shader past the limit of %d IR instructions", pass, s.Stage, limits.Instructions)
}
