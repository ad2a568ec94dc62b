package ir

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Validate checks the IR's invariants. The error shows each violation beside its instruction.
func (s *Shader) Validate() error {
	const mostShown = 10
	violations := s.violations()
	if violations == nil {
		return nil
	}
	texts := make([]string, s.NumValues())
	for _, line := range s.Lines() {
		texts[line.Value] = strings.TrimSpace(line.Text)
	}
	var list []error
	for _, v := range violations[:min(len(violations), mostShown)] {
		list = append(list, fmt.Errorf("%s shader, line %d: %s: %s", s.Stage, s.At(v.at).Line, texts[v.at], v.text))
	}
	return errors.Join(list...)
}

type violation struct {
	at   Value
	text string
}

type validator struct {
	s       *Shader
	g       CFG
	at      Value
	found   []violation
	seen    []Value // by block: the latest phi with a source from it
	unusual []Value // those that need the full checks
}

func (c *validator) failf(format string, args ...any) {
	c.found = append(c.found, violation{c.at, fmt.Sprintf(format, args...)})
}

// validators keeps their buffers, since the shader in the editor is validated after every change.
var validators = sync.Pool{New: func() any { return new(validator) }}

func (s *Shader) violations() []violation {
	c := validators.Get().(*validator)
	c.s = s
	c.check()
	found := c.found
	c.s, c.found = nil, nil
	validators.Put(c)
	return found
}

// check stops after the first phase that finds anything, since each relies on those before it.
func (c *validator) check() {
	s := c.s
	c.nesting()
	if c.found != nil {
		return
	}
	c.g.Compute(s)
	c.seen = append(c.seen[:0], make([]Value, len(c.g.Blocks))...)
	c.unusual = c.unusual[:0]
	for v := s.Next(None); v != None; v = s.Next(v) {
		if !c.isPlainScalar(v) {
			c.unusual = append(c.unusual, v)
		}
	}
	for _, c.at = range c.unusual {
		before := len(c.found)
		if s.Op(c.at) == OpPhi {
			c.edges()
		}
		if len(c.found) == before {
			c.sources()
		}
	}
	if c.found != nil {
		return
	}
	for _, c.at = range c.unusual {
		c.types()
	}
	if c.found == nil && s.Contains(OpCall, OpLoadParam) {
		c.calls()
	}
}

// isPlainScalar passes, at a glance, the sound scalar constants and arithmetic
// that make up most of a shader. Whatever it does not pass gets the full checks.
func (c *validator) isPlainScalar(v Value) bool {
	s, g := c.s, &c.g
	in := s.At(v)
	if in.Comps != 1 || in.Bits != 32 && in.Bits != 1 {
		return false
	}
	info, srcs := in.Op.Info(), s.Srcs(v)
	if info.Class != ClassALU || info.OutComps != 0 || len(srcs) != len(info.In) {
		return in.Op == OpConst && len(srcs) == 0
	}
	size := s.operandBits(in.Op, srcs)
	for i := range srcs {
		arg, want := srcs[i].Value, info.In[i]
		if want.Bits == 0 {
			want.Bits = size
		}
		def := s.At(arg)
		fits := def.Bits == want.Bits && srcs[i].Comp() < int(def.Comps)
		isTooSmall := want.Kind == Float && want.Bits < leastFloatBits
		isNumber := def.Op.Is(HasResult) && !def.Op.Has(DerefType)
		if !fits || isTooSmall || !isNumber || g.Position[arg] >= g.Position[v] {
			return false
		}
		if home, block := g.BlockOf[arg], g.BlockOf[v]; home != block && !g.Dominates(home, block) {
			return false
		}
	}
	return in.Bits == info.ResultBits(size)
}

// nesting checks what CFG.Compute relies on.
func (c *validator) nesting() {
	s := c.s
	awaited := []Value(nil)
	loops := 0
	for v, op := s.Next(None), OpEndFunc; v != None; v = s.Next(v) {
		previous := op
		op = s.Op(v)
		if !op.isControl() && !previous.isControl() && op != OpPhi {
			continue // in the middle of a block
		}
		c.at = v
		closes := op == OpElse || op == OpEndIf || op == OpEndLoop || op == OpEndFunc
		allowsPhi := previous == OpPhi || previous == OpLoop || previous == OpEndIf || previous == OpEndLoop
		switch {
		case (len(awaited) == 0) != (op == OpFunc):
			c.failf("code belongs inside one function")
		case closes && awaited[len(awaited)-1] != c.at:
			c.failf("%s does not close the innermost construct", op)
		case previous.Class() == ClassJump && !closes:
			c.failf("nothing can follow %s in its block", previous)
		case (op == OpBreak || op == OpContinue) && loops == 0:
			c.failf("%s is outside any loop", op)
		case op == OpPhi && !allowsPhi:
			c.failf("a phi must come first in a loop, or right after an if or a loop")
		}
		if c.found != nil {
			return
		}
		if closes {
			awaited = awaited[:len(awaited)-1]
		}
		switch op {
		case OpLoop:
			loops++
			fallthrough
		case OpFunc, OpIf, OpElse:
			awaited = append(awaited, s.At(c.at).link)
		case OpEndLoop:
			loops--
		}
	}
}

func (c *validator) edges() {
	s, g := c.s, &c.g
	block := g.BlockOf[c.at]
	if want := len(g.Preds(block)); len(s.Srcs(c.at)) != want {
		c.failf("%d edges lead here, and the phi has %d sources", want, len(s.Srcs(c.at)))
	}
	for _, src := range s.Srcs(c.at) {
		edge := src.Edge()
		if s.Op(edge) == OpRemoved {
			c.failf("the edge of %%%d is removed", src.Value)
			continue
		}
		from := g.BlockOf[edge]
		if g.Blocks[from].Exit != edge || g.Blocks[from].Succs[0] != block || c.seen[from] == c.at {
			c.failf("%%%d does not come by an edge of its own that leads here", src.Value)
		}
		c.seen[from] = c.at
	}
}

// sources checks that each source is defined on every path to its use.
func (c *validator) sources() {
	s, g := c.s, &c.g
	in := s.At(c.at)
	if !in.Op.takesSources(int(in.numSrcs)) {
		c.failf("%s takes %d sources, not %d", in.Op, len(in.Op.Info().InComps), in.numSrcs)
		return
	}
	for i, src := range s.Srcs(c.at) {
		if !s.Op(src.Value).Is(HasResult) {
			c.failf("%%%d is not defined", src.Value)
			continue
		}
		home, block := g.BlockOf[src.Value], g.UseBlock(s, in.firstSrc+Use(i))
		late := in.Op != OpPhi && g.Position[src.Value] >= g.Position[c.at]
		if late || (g.Blocks[block].Reachable && !g.Dominates(home, block)) {
			c.failf("%%%d is not defined on every path to here", src.Value)
		}
	}
}

// calls checks that arguments fit the parameters that are loaded, and that no function calls itself.
func (c *validator) calls() {
	s := c.s
	params, calls := make([][]Value, len(s.Funcs)), make([][]Value, len(s.Funcs))
	callers := make([]int, len(s.Funcs))
	current := int32(0)
	for v := range s.All() {
		switch in := s.At(v); in.Op {
		case OpFunc:
			current = in.Get(Callee)
		case OpLoadParam:
			params[current] = append(params[current], v)
		case OpCall:
			calls[current] = append(calls[current], v)
			callers[in.Get(Callee)]++
		}
	}
	for _, c.at = range params[Main] {
		c.failf("main has no parameters")
	}
	var ready []int
	for id, n := range callers {
		if n == 0 {
			ready = append(ready, id)
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, c.at = range calls[ready[i]] {
			callee := s.At(c.at).Get(Callee)
			c.arguments(params[callee])
			callers[callee]--
			if callers[callee] == 0 {
				ready = append(ready, int(callee))
			}
		}
	}
	if id := slices.IndexFunc(callers, func(n int) bool { return n > 0 }); id >= 0 {
		c.at = s.Funcs[id].Begin
		c.failf("functions cannot be recursive")
	}
}

func (c *validator) arguments(params []Value) {
	s := c.s
	for _, param := range params {
		i := int(s.At(param).Get(Param))
		if i < 0 || i >= len(s.Srcs(c.at)) {
			c.failf("argument %d is missing", i)
		} else if arg := s.Arg(c.at, i); !c.sameSize(arg, param) || s.DerefType(arg) != s.DerefType(param) {
			c.failf("argument %d does not have the type of %%%d", i, param)
		}
	}
}
