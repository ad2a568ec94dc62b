package scoreboard

import "nirlab/intelsim/internal/eu"

// Control flow is structured, so one walk from top to bottom can follow every path:
// a jump leaves a copy of the board with its construct, and the place where the jump
// lands merges it in. A jump backwards lands in code that was already walked, so a nest
// of loops is walked again until no such jump brings news. That ends, since a merge only
// adds users or brings them nearer.
//
// The paths are the thread's, which may run both arms of an if, and runs on past a break.
// A halt is no path, as in package flow: nothing uses what its channels compute afterwards.

// paths is the boards that are on their way to a later instruction.
type paths struct {
	board *board

	skipping []*board // for each open if: the board of the jump over the current arm
	nest     []loop   // the outermost loop and all that it holds, in order
	open     []loop   // those around the current instruction
	entered  int      // how many of the nest this walk has come to
	news     bool     // a loop's top has gained users since it was walked
	spare    []*board
}

// loop is the boards at the two places where a loop's jumps land.
type loop struct {
	start    int
	top, end *board
}

// walk calls visit for each instruction, with b as it is before that instruction on any path.
func (w *paths) walk(insts []eu.Inst, b *board, visit func(at int)) {
	w.board = b
	for at := 0; at < len(insts); at++ {
		in := &insts[at]
		if in.Op == eu.EndIf {
			w.endIf()
		}
		visit(at)
		switch in.Op {
		case eu.If:
			w.skipping = append(w.skipping, w.saved())
		case eu.Else:
			w.startElse()
		case eu.Do:
			w.startLoop(at)
		case eu.Break:
			w.leaveLoop()
		case eu.Continue:
			w.repeatLoop()
		case eu.While:
			at = w.endLoop(at, in)
		}
	}
}

// saved returns a copy of the current board.
func (w *paths) saved() *board {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, new(board))
	}
	b := pop(&w.spare)
	b.copyFrom(w.board)
	return b
}

func (w *paths) startElse() {
	afterThen := w.saved()
	w.endIf()
	w.skipping = append(w.skipping, afterThen)
}

func (w *paths) endIf() {
	skipped := pop(&w.skipping)
	w.board.merge(skipped)
	w.spare = append(w.spare, skipped)
}

func (w *paths) startLoop(at int) {
	if w.entered == len(w.nest) {
		w.nest = append(w.nest, loop{start: at, top: w.saved(), end: w.saved()})
	}
	l := w.nest[w.entered]
	w.entered++
	w.open = append(w.open, l)
	l.top.merge(w.board)
	// The code after a loop waits as if the loop could run no times. [observed]
	l.end.merge(w.board)
	w.board.copyFrom(l.top)
}

func (w *paths) repeatLoop() {
	if w.open[len(w.open)-1].top.merge(w.board) {
		w.news = true
	}
}

// leaveLoop is for channels that leave. The thread may have others that go round again.
func (w *paths) leaveLoop() {
	w.open[len(w.open)-1].end.merge(w.board)
	w.repeatLoop()
}

// endLoop returns the instruction after which the walk goes on.
func (w *paths) endLoop(at int, while *eu.Inst) int {
	if while.Pred == eu.PredNone {
		w.repeatLoop()
	} else {
		w.leaveLoop()
	}
	l := pop(&w.open)
	if len(w.open) == 0 && w.news {
		w.news = false
		w.entered = 1
		w.open = append(w.open, l)
		w.board.copyFrom(l.top)
		return l.start
	}
	w.board.copyFrom(l.end)
	if len(w.open) == 0 {
		w.forgetNest()
	}
	return at
}

func (w *paths) forgetNest() {
	for _, l := range w.nest {
		w.spare = append(w.spare, l.top, l.end)
	}
	w.nest = w.nest[:0]
	w.entered = 0
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
