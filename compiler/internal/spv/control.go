package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// SPIR-V has blocks and branches, but each header names the block where its paths merge, and that is
// enough to rebuild ifs and loops. The walk follows the branches, and arrive decides what each one
// becomes: the end of an arm, a break, a continue, or the code of its target.
//
//	head: SelectionMerge end; BranchConditional c yes end        if c {
//	yes:  A; Branch end                                     =>       A
//	end:  B                                                      }
//	                                                             B
//
// It keeps a stack of steps in place of recursion, since selections can nest thousands deep.

// construct is an open selection, loop or switch. The last two are loops in the
// IR, which break can leave; a switch is one that runs once.
type construct struct {
	merge   *block
	reached bool     // something branches to merge
	marker  ir.Value // of the IR's loop; None for a selection
	after   ir.Value // where the code after it goes
	// breakable is the innermost construct that is a loop in the IR, this one included.
	breakable *construct
	depth     int // in those

	header, next *block // of a loop; next is its continue target

	cases   map[*block]*switchCase // of a switch
	running *switchCase            // the one being translated

	// escapes are the exits that go further, and so are taken again after this construct.
	escapes []escape
	// hidden are the blocks that it is the exitOf, with the constructs that had them before.
	hidden []hiddenExit
}

type escape struct {
	to   *block
	flag ir.VarID
}

type hiddenExit struct {
	block *block
	outer *construct
}

// then schedules steps, to run in order and before those that were scheduled earlier.
func (t *translator) then(steps ...func()) {
	for _, step := range slices.Backward(steps) {
		t.todo = append(t.todo, step)
	}
}

func (t *translator) innermost() *construct {
	if len(t.open) == 0 {
		return &construct{}
	}
	return t.open[len(t.open)-1]
}

// begin opens a construct, and schedules its end. Whatever is scheduled next comes before that.
func (t *translator) begin(merge *block, breakable bool) *construct {
	outer := t.innermost()
	c := &construct{merge: merge, after: t.B.Cursor, breakable: outer.breakable, depth: outer.depth}
	t.open = append(t.open, c)
	if breakable {
		c.marker = t.B.Loop()
		c.breakable = c
		c.depth++
		t.within(c.depth, limits.Nesting, "nested loops and switches")
		c.claim(merge)
	}
	t.then(func() { t.finish(c) })
	return c
}

// claim makes c the exitOf a block, until c is finished.
func (c *construct) claim(b *block) {
	c.hidden = append(c.hidden, hiddenExit{b, b.exitOf})
	b.exitOf = c
}

func (t *translator) finish(c *construct) {
	if c.header != nil {
		t.dropLast(t.s.End(c.marker), ir.OpContinue)
	}
	for _, exit := range slices.Backward(c.hidden) {
		exit.block.exitOf = exit.outer
	}
	t.open = t.open[:len(t.open)-1]
	t.B.Cursor = c.after
	if c.reached {
		t.then(func() { t.arrive(c.merge) })
	} else {
		t.then(t.abandon)
	}
	for _, e := range c.escapes {
		t.then(func() {
			escaped := t.B.Load(t.B.DerefVar(e.flag))
			t.when(t.Result(escaped), func() { t.arrive(e.to) })
		})
	}
}

// when schedules an if without a second branch.
func (t *translator) when(condition emit.Vec, body func()) {
	after := t.B.Cursor
	t.B.If(t.Def(condition))
	t.then(body, func() { t.B.Cursor = after })
}

// abandon ends a path that no live invocation takes. A discarded one does, so it must not go round a loop for ever.
func (t *translator) abandon() {
	if t.innermost().marker != ir.None {
		t.B.Jump(ir.OpBreak)
	}
}

func (t *translator) visit(b *block) {
	t.in = b.end
	if b.visited {
		t.damaged("the control flow that reaches block %%%d is not structured", b.label)
	}
	b.visited = true
	t.latest = loaded{}
	if b.merge != nil && b.merge.Op == "LoopMerge" {
		t.beginLoop(b)
	}
	for i := range b.code {
		t.read(&b.code[i])
		t.instruction()
	}
	t.read(b.end)
	t.terminate(b)
}

// isRepeatable reports whether a continue target is one block that only goes back to the header.
func isRepeatable(next, header *block) bool {
	return next.merge == nil && next.end.Op == "Branch" && next.end.Operands[0] == header.label
}

// beginLoop opens a loop. Its continue construct is translated wherever it is
// branched to, as the step of a GLSL loop is. If that is in several places and
// it cannot be repeated, the body goes in a loop that runs once, ahead of it.
func (t *translator) beginLoop(header *block) {
	t.read(header.merge)
	next := t.block(1)
	loop := t.begin(t.block(0), true)
	loop.header = header
	loop.next = next
	loop.claim(header)
	if next == header {
		return
	}
	loop.claim(next)
	if next.edges > 1 && !isRepeatable(next, header) {
		t.begin(next, true)
	}
}

func (t *translator) terminate(b *block) {
	switch t.in.Op {
	case "Branch":
		t.then(t.edge(b, t.block(0)))
	case "BranchConditional":
		t.branch(b)
	case "Switch":
		t.switchOn(b)
	case "ReturnValue":
		t.expect(t.result != nil, "a function that has a result")
		t.store(t.result, t.value(0))
		fallthrough
	case "Return":
		t.B.Jump(ir.OpReturn)
	case "EmitMeshTasksEXT":
		t.launchMeshes()
	case "Kill":
		t.drop(ir.OpDiscard)
		t.abandon()
	case "TerminateInvocation":
		t.drop(ir.OpTerminate)
		t.abandon()
	default:
		t.abandon()
	}
}

// edge returns the step that goes from one block to another.
func (t *translator) edge(from, to *block) func() {
	line := t.B.Line
	return func() {
		t.B.Line = line
		t.storePhis(from, to)
		t.arrive(to)
	}
}

func (t *translator) branch(b *block) {
	condition := t.vec(0)
	yes, no := t.block(1), t.block(2)
	t.expect(fits(types.BoolType, t.Value(condition)), "a boolean condition")
	if b.merge != nil && b.merge.Op == "SelectionMerge" {
		t.in = b.merge
		t.begin(t.block(0), false)
	} else if jumps(no) || jumps(yes) { // the other way can follow the if
		if !jumps(yes) || no == no.exitOf.mergeBlock() {
			condition = t.Op(ir.OpINot, condition)
			yes, no = no, yes
		}
		t.then(t.edge(b, no))
		t.when(condition, t.edge(b, yes))
		return
	}
	if yes == no {
		t.then(t.edge(b, yes))
		return
	}
	after := t.B.Cursor
	marker := t.B.If(t.Def(condition))
	t.then(
		t.edge(b, yes),
		func() { t.B.Else(marker) },
		t.edge(b, no),
		func() { t.B.Cursor = after },
	)
}

func (c *construct) mergeBlock() *block {
	if c == nil {
		return nil
	}
	return c.merge
}

// jumps reports whether a branch to a block ends in a break or a continue.
func jumps(to *block) bool {
	return to.exitOf != nil && (to.exitOf.header != nil || to == to.exitOf.merge)
}

// arrive goes on at a block whose phis have their values.
func (t *translator) arrive(to *block) {
	inner, target := t.innermost(), to.exitOf
	switch {
	case to == inner.merge && inner.marker == ir.None:
		inner.reached = true
	case target == nil:
		t.visit(to)
	case !jumps(to):
		t.fallThrough(target, to)
	case target != inner.breakable:
		t.escape(inner.breakable, to)
	case to == target.merge:
		target.reached = true
		t.B.Jump(ir.OpBreak)
	case to == target.header:
		t.B.Jump(ir.OpContinue)
	default: // the continue target
		if isRepeatable(to, target.header) {
			to.visited = false
		}
		t.visit(to)
	}
}

// escape leaves a construct on the way to an exit of one around it.
func (t *translator) escape(c *construct, to *block) {
	i := slices.IndexFunc(c.escapes, func(e escape) bool { return e.to == to })
	if i < 0 {
		boolean := t.s.VectorType(ir.Bool1, 1)
		flag := t.s.AddVar(ir.Variable{Name: "escaped", Mode: ir.ModeFunction, Func: t.current.id, Type: boolean})
		before := t.s.Before(c.marker)
		before.Store(before.DerefVar(flag), before.Bool(false))
		i = len(c.escapes)
		c.escapes = append(c.escapes, escape{to, flag})
	}
	t.B.Store(t.B.DerefVar(c.escapes[i].flag), t.B.Bool(true))
	t.B.Jump(ir.OpBreak)
}
