package interp

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// Lanes take different paths through one list of instructions. The interpreter walks the list
// once for all of them, and parks the lanes that a part is not for until their turn comes.
//
//	if %c {     active: 0 2    waiting: 1 3
//	} else {    active: 1 3    finished: 0 2
//	}           active: 1 3 0 2

// frame is an if, a loop or a call that is under way. Each lane that has not
// ended is either active or in exactly one list of one frame.
type frame struct {
	opener ir.Value // the if, loop or call; None for main
	closer ir.Value // the marker to go to once no lane is active
	// waiting lanes have yet to run the else branch, or the loop's next trip.
	// Finished lanes go on after the frame.
	waiting, finished []int32
	trips             int
	loop, call        int // the innermost frame of each kind, this one included
}

func (in *Interpreter) push(opener, closer ir.Value) *frame {
	depth := len(in.frames)
	in.frames = slices.Grow(in.frames, 1)[:depth+1]
	f := &in.frames[depth]
	*f = frame{opener: opener, closer: closer, waiting: f.waiting[:0], finished: f.finished[:0]}
	if depth > 0 {
		f.loop, f.call = in.frames[depth-1].loop, in.frames[depth-1].call
	}
	return f
}

func (in *Interpreter) top() *frame { return &in.frames[len(in.frames)-1] }

// pop ends the top frame, and lets its finished lanes join the active ones.
func (in *Interpreter) pop() {
	in.active = append(in.active, in.top().finished...)
	in.frames = in.frames[:len(in.frames)-1]
}

// park moves the active lanes to a list.
func (in *Interpreter) park(list *[]int32) {
	*list = append(*list, in.active...)
	in.active = in.active[:0]
}

func (in *Interpreter) execute() error {
	s := in.s
	in.frames = in.frames[:0]
	for v := in.enter(ir.None, ir.Main); len(in.frames) > 0; {
		v = s.Next(v)
		if len(in.active) == 0 {
			v = in.top().closer
		}
		in.steps++
		if in.traced != nil {
			in.traced.step(v)
		}
		switch s.Op(v).Class() {
		case ir.ClassMarker, ir.ClassJump, ir.ClassCall:
			if s.Op(v) == ir.OpEndLoop && in.steps > in.bindings.Budget {
				return in.overBudget()
			}
			if in.Watch != nil && in.Watch.Everything < 0 {
				return nil // no result can be trusted any more
			}
			v = in.control(v)
		case ir.ClassALU:
			in.alu(v)
		case ir.ClassConst, ir.ClassUndef:
			in.constant(v)
		case ir.ClassDeref:
			in.deref(v)
		case ir.ClassTex:
			in.texture(v)
		case ir.ClassIntrinsic:
			in.intrinsic(v)
		}
	}
	return nil
}

// control runs a marker, a jump or a call, and returns the instruction to go on after.
func (in *Interpreter) control(v ir.Value) ir.Value {
	s, f := in.s, in.top()
	switch s.Op(v) {
	case ir.OpIf:
		in.branch(v)
	case ir.OpElse:
		f.closer = s.End(v)
		in.takeEdge(v, f.closer)
		in.park(&f.finished)
		in.active = append(in.active, f.waiting...)
	case ir.OpEndIf:
		in.takeEdge(v, v)
		in.pop()
	case ir.OpLoop:
		in.takeEdge(v, v)
		opened := in.push(v, s.End(v))
		opened.loop = len(in.frames) - 1
	case ir.OpEndLoop:
		return in.repeat(v)
	case ir.OpBreak:
		loop := &in.frames[f.loop]
		in.takeEdge(v, loop.closer)
		in.park(&loop.finished)
	case ir.OpContinue:
		loop := &in.frames[f.loop]
		in.takeEdge(v, loop.opener)
		in.park(&loop.waiting)
	case ir.OpCall:
		return in.enter(v, ir.FuncID(s.At(v).Get(ir.Callee)))
	case ir.OpReturn:
		in.park(&in.frames[f.call].finished)
	case ir.OpEndFunc:
		in.pop()
		return f.opener
	}
	return v
}

func (in *Interpreter) branch(v ir.Value) {
	f := in.push(v, in.s.Else(v))
	condition := in.s.Arg(v, 0)
	in.active = slices.DeleteFunc(in.active, func(lane int32) bool {
		taken, slack := in.get(condition, 0, lane)
		in.decide(lane, slack)
		if taken == 0 {
			f.waiting = append(f.waiting, lane)
		}
		return taken == 0
	})
}

// repeat runs the end of a loop. A discarded pixel ends here, since the loop
// may have counted on that.
func (in *Interpreter) repeat(end ir.Value) ir.Value {
	f := in.top()
	in.takeEdge(end, f.opener)
	in.active = append(in.active, f.waiting...)
	f.waiting = f.waiting[:0]
	if in.s.Stage == ir.Fragment {
		in.active = slices.DeleteFunc(in.active, func(lane int32) bool {
			return in.discarded[lane] || in.quadIsDead(lane)
		})
	}
	if len(in.active) == 0 {
		in.pop()
		return end
	}
	f.trips++
	return f.opener
}

func (in *Interpreter) enter(call ir.Value, callee ir.FuncID) ir.Value {
	begin := in.s.Funcs[callee].Begin
	f := in.push(call, in.s.End(begin))
	f.call = len(in.frames) - 1
	for _, id := range in.locals[callee] {
		in.initialize(id)
	}
	return begin
}

// overBudget blames the running loop that has made the most trips.
func (in *Interpreter) overBudget() error {
	worst := in.top()
	for i := range in.frames {
		if in.frames[i].trips > worst.trips {
			worst = &in.frames[i]
		}
	}
	return &machine.BudgetError{Line: int(in.s.At(worst.opener).Line)}
}

// phiCopy is one component of a phi, on its way along an edge.
type phiCopy struct {
	from, to int // rows
	bits     uint64
	slack    Slack
}

// takeEdge gives the phis after a marker their values for the active lanes,
// which arrive by edge. All are read before any is written.
func (in *Interpreter) takeEdge(edge, marker ir.Value) {
	if len(in.active) == 0 {
		return
	}
	if in.traced != nil {
		in.traced.takeEdge(edge, marker)
	}
	copies := in.copies[:0]
	for phi := range in.s.Phis(marker) {
		for c := range in.s.Comps(phi) {
			copies = append(copies, phiCopy{from: in.row(in.s.PhiArg(phi, edge), c), to: in.row(phi, c)})
		}
	}
	in.copies = copies
	for _, lane := range in.active {
		for i := range copies {
			copies[i].bits = in.regs[copies[i].from+int(lane)]
			if in.Watch != nil {
				copies[i].slack = in.slacks[copies[i].from+int(lane)]
			}
		}
		for _, c := range copies {
			in.regs[c.to+int(lane)] = c.bits
			if in.Watch != nil {
				in.slacks[c.to+int(lane)] = c.slack
			}
		}
	}
}

// drop runs a discard, a demote or a terminate. A quad stops with its last pixel.
func (in *Interpreter) drop(v ir.Value) {
	op := in.s.Op(v)
	kind := op.Unconditional()
	in.active = slices.DeleteFunc(in.active, func(lane int32) (stops bool) {
		if op.HasCondition() {
			holds, slack := in.get(in.s.Arg(v, 0), 0, lane)
			in.decide(lane, slack)
			if holds == 0 {
				return false
			}
		}
		quad, pixel := in.pixel(lane)
		quad.Covered &^= 1 << pixel
		if kind == ir.OpDiscard {
			in.discarded[lane] = true
		}
		return kind == ir.OpTerminate
	})
	in.active = slices.DeleteFunc(in.active, in.quadIsDead)
}

func (in *Interpreter) quadIsDead(lane int32) bool {
	quad, _ := in.pixel(lane)
	return quad.Covered == 0
}

// decide notes that what a lane does next hangs on a value with some slack.
func (in *Interpreter) decide(lane int32, slack Slack) {
	if slack == Exact {
		return
	}
	slack = slack.discrete()
	in.strays[lane] = in.strays[lane].Join(slack)
	in.Watch.Paths = in.Watch.Paths.Join(slack)
	if in.writesMemory && !in.isHelper(lane) {
		in.Watch.Everything = in.Watch.Everything.Join(slack)
	}
}
