package relink

import (
	"cmp"
	"slices"
	"strings"
)

// Go can suspend a function at any call, and resume it there. So it cuts each
// function into segments, and enters them through one table, by a program counter:
//
//	block $unwind                      ;; if there is a call
//	  loop $dispatch                   ;; if there is a jump
//	    block ... block
//	      local.get $pc  br_table
//	    end  segment 0
//	    end  segment 1 ...
//
// Every jump goes through that table too: it sets $pc, and branches to $dispatch.

// The locals that every such function has.
const (
	pcLocal = 0
	spLocal = 1
)

// pcMask takes the program counter from a return address.
const pcMask = 1<<16 - 1

// jump stands for a branch to the segment whose number is its operand. It is no opcode of WebAssembly.
const jump = 0xff

type function struct {
	prologue []instruction
	segments []segment
	// segmentAt is the table: by program counter, the segment that holds it.
	segmentAt []int64
}

type segment struct {
	code []instruction
	// pc is the first program counter in the segment.
	pc int64
	// resumes is whether the runtime may enter the function here.
	resumes bool
}

func (s *segment) replaceFrom(at int, with ...instruction) { s.code = append(s.code[:at], with...) }

type cutter struct {
	function
	names   map[int64]string // of all functions, by index
	current *segment
	// nilCheck is the return address that all of the function's failed nil checks give.
	nilCheck int64
}

// cut takes a function apart, if it has the table. A few, written in assembly, do not.
func cut(code []instruction, names map[int64]string) (f function, hasTable bool) {
	table := slices.IndexFunc(code, func(i instruction) bool { return i.op == brTable })
	if table < 0 {
		return f, false
	}
	first := slices.IndexFunc(code, instruction.opens)
	f.prologue = code[:first]
	f.segmentAt = code[table].depths
	f.segments = make([]segment, slices.Max(f.segmentAt)+1)
	for pc, s := range slices.Backward(f.segmentAt) {
		f.segments[s].pc = int64(pc)
	}

	c := cutter{function: f, names: names}
	labels, rest := code[first:table-1], code[table+2:]
	for s := range f.segments {
		c.current = &f.segments[s]
		labels = labels[:len(labels)-1]
		rest = c.takeSegment(rest, labels)
	}
	return f, true
}

// takeSegment reads up to the end of the innermost label, and returns what follows.
func (c *cutter) takeSegment(code, labels []instruction) (rest []instruction) {
	depth := 0
	for at, i := range code {
		switch {
		case i.op == end && depth == 0:
			return code[at+1:]
		case i.op == nop:
			continue
		case (i.op == br || i.op == brIf) && int(i.n) >= depth:
			if labels[len(labels)-1-(int(i.n)-depth)].op == loop {
				c.takeJump(i)
			} else {
				c.takeUnwinding(i)
			}
			continue
		case i.opens():
			depth++
		case i.op == end:
			depth--
		case i.op == call && c.names[i.n] == "runtime.deferreturn": // where a function goes on once it has recovered
			c.current.resumes = true
		}
		c.current.code = append(c.current.code, i)
	}
	panic("it has a function with no end")
}

// takeJump stands for a branch to $dispatch, and for the setting of $pc before it.
func (c *cutter) takeJump(branch instruction) {
	code := c.current.code
	setting := len(code) - 2
	if branch.op != br || code[setting].op != i32Const || !code[setting+1].is(localSet, pcLocal) {
		panic("it has a jump with no constant target")
	}
	c.current.replaceFrom(setting, instruction{op: jump, n: c.segmentAt[code[setting].n]})
}

// takeUnwinding stands for the branch to $unwind that follows a call, and the reloading of $sp between the two.
// A return is the same bytes everywhere, and so compresses better than a branch.
func (c *cutter) takeUnwinding(branch instruction) {
	code := c.current.code
	reloading := len(code) - 2
	callee := code[reloading-1]
	if branch.op != brIf || callee.op != call && callee.op != callIndirect {
		panic("it unwinds where there is no call")
	}
	address := returnAddress(code)
	if callee.op == call && neverReturns(c.names[callee.n]) {
		if c.names[callee.n] == "runtime.sigpanic" { // its caller's address would give only the line
			c.nilCheck = cmp.Or(c.nilCheck, address.n)
			address.n = c.nilCheck
		}
		c.current.replaceFrom(reloading, instruction{op: ret})
		return
	}
	c.segments[c.segmentAt[address.n&pcMask]].resumes = true
	const unwinding = 1
	c.current.replaceFrom(
		len(code),
		instruction{op: ifThen, n: noResult},
		instruction{op: i32Const, n: unwinding},
		instruction{op: ret},
		instruction{op: end},
	)
}

// returnAddress finds the last constant that is stored before a call.
func returnAddress(code []instruction) *instruction {
	for at, i := range slices.Backward(code) {
		if i.stores() && code[at-1].op == i64Const {
			return &code[at-1]
		}
	}
	panic("it has a call with no return address")
}

// neverReturns knows the panics that the compiler puts in most often.
func neverReturns(name string) bool {
	return name == "runtime.sigpanic" || name == "runtime.gopanic" || strings.HasPrefix(name, "runtime.goPanic")
}
