package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A trace tells which instructions each result hangs on. That an instruction ran
// says little, since its value may go no further:
//
//	%3 = fmul %1, %2
//	%5 = bcsel %4, %3, %1    // hangs on %3 only in the lanes where %4 is true
//
// So each word carries an origin, which is a node of a graph that grows as the
// shader runs. Walking back from a result finds the instructions behind it.

// Origin stands for the wanted instructions that a word hangs on. The zero Origin has none.
type Origin int32

// node joins two origins, or adds an instruction to one.
type node struct {
	first, second Origin
	value         ir.Value
	stage         ir.Stage
	walked        bool
}

// mostNodes bounds a trace's memory. Past it origins lose instructions, and never gain one.
const mostNodes = 1 << 20

// Trace follows the stages of one program through one input. The program has been lowered.
type Trace struct {
	// Wanted says which instructions to follow.
	Wanted func(ir.Stage, ir.Value) bool
	// Varyings, PatchVaryings, Payload and Invocations have origins where a Watch has slacks.
	Varyings, PatchVaryings [ir.SlotCount][ir.MaxComps]Origin
	Payload                 []Origin

	Invocations [ir.Compute][]InvocationOrigins
	// Stages has what each stage did, or nil if it did not run.
	Stages [ir.StageCount]*StageTrace
	// Steps counts as Watch.Steps does.
	Steps int

	nodes  []node
	words  map[*uint32]Origin
	bytes  map[*uint32]*[machine.WordBytes]Origin // of the words that were stored in parts
	texels map[imageTexel]Origin
}

// InvocationOrigins is what one vertex or pixel hangs on.
type InvocationOrigins struct {
	Outputs [][ir.MaxComps]Origin // by slot
	Path    Origin                // of its jumps, and of whether it discards
}

// NewTrace returns a trace that has seen nothing.
func NewTrace(wanted func(ir.Stage, ir.Value) bool) *Trace {
	return &Trace{
		Wanted: wanted, nodes: make([]node, 1), texels: map[imageTexel]Origin{},
		words: map[*uint32]Origin{}, bytes: map[*uint32]*[machine.WordBytes]Origin{},
	}
}

// Word returns the origin of a word of a storage buffer.
func (t *Trace) Word(buffer *machine.Buffer, index int) Origin {
	if buffer == nil || index >= len(buffer.Words) {
		return 0
	}
	return t.words[&buffer.Words[index]]
}

// Texel returns the origin of an image's texel.
func (t *Trace) Texel(image *machine.Texture, position [3]int32) Origin {
	return t.texels[imageTexel{image, image.Trim(position)}]
}

// Join returns the origin of a word that hangs on both.
func (t *Trace) Join(a, b Origin) Origin {
	if a == 0 || b == 0 || a == b || len(t.nodes) == mostNodes {
		return max(a, b)
	}
	return t.add(node{first: a, second: b})
}

func (t *Trace) add(n node) Origin {
	t.nodes = append(t.nodes, n)
	return Origin(len(t.nodes) - 1)
}

// Walk visits the instructions of an origin, but for the runs of them that an earlier walk has met.
func (t *Trace) Walk(origin Origin, visit func(ir.Stage, ir.Value)) {
	if origin == 0 {
		return
	}
	for pending := []Origin{origin}; len(pending) > 0; {
		last := len(pending) - 1
		n := &t.nodes[pending[last]]
		pending = pending[:last]
		if n.walked {
			continue
		}
		n.walked = true
		pending = append(pending, n.first, n.second)
		if n.value != ir.None {
			visit(n.stage, n.value)
		}
	}
}

// Sightings is what an instruction did in invocations that are no helpers.
type Sightings uint8

// The sightings. Only a comparison is ever true or false.
const (
	Ran Sightings = 1 << iota
	WasFalse
	WasTrue
)

// StageTrace is what one stage did.
type StageTrace struct {
	// Seen covers the whole run, by ir.Value. The methods tell of the last batch alone.
	Seen []Sightings

	trace  *Trace
	in     *Interpreter
	guards []ir.Value
	place  []int32 // by ir.Value: its position among the instructions
	count  int

	origins   []Origin // parallel to the registers
	paths     []Origin // by lane
	ran       []bool   // by place and lane
	decisions []Origin // by place and lane, for an if
	copies    []Origin
}

// Follow makes a trace follow the interpreter's runs.
func (in *Interpreter) Follow(trace *Trace) {
	s := in.s
	t := &StageTrace{trace: trace, in: in, guards: Guards(s)}
	t.Seen = make([]Sightings, s.NumValues())
	t.place = make([]int32, s.NumValues())
	for v := range s.All() {
		t.place[v] = int32(t.count)
		t.count++
	}
	in.traced = t
}

// Guards gives, by ir.Value, the if or the else that opens the innermost branch around
// an instruction, or None. An else and an endif belong to the branch that they close.
func Guards(s *ir.Shader) []ir.Value {
	guards := make([]ir.Value, s.NumValues())
	open := ir.None
	for v := range s.All() {
		guards[v] = open
		switch s.Op(v) {
		case ir.OpIf, ir.OpElse:
			open = v
		case ir.OpEndIf:
			open = guards[s.Start(v)]
		}
	}
	return guards
}

// IfOf returns the if of a guard.
func IfOf(s *ir.Shader, guard ir.Value) ir.Value {
	if s.Op(guard) == ir.OpElse {
		return s.Start(guard)
	}
	return guard
}

// Guard returns an instruction's entry in Guards.
func (t *StageTrace) Guard(v ir.Value) ir.Value { return t.guards[v] }

// Lanes returns the number of invocations.
func (t *StageTrace) Lanes() int { return t.in.lanes }

// RanIn reports whether an instruction ran in a lane.
func (t *StageTrace) RanIn(v ir.Value, lane int32) bool { return t.ran[t.cell(v, lane)] }

// Value returns what a scalar last was in a lane.
func (t *StageTrace) Value(scalar ir.Src, lane int32) uint64 {
	bits, _ := t.in.get(scalar.Value, scalar.Comp(), lane)
	return bits
}

// Bindings returns the resources that the stage ran with.
func (t *StageTrace) Bindings() *machine.Bindings { return t.in.bindings }

func (t *StageTrace) cell(v ir.Value, lane int32) int { return int(t.place[v])*t.in.lanes + int(lane) }

func (t *StageTrace) startBatch() {
	in := t.in
	t.trace.Stages[in.s.Stage] = t
	t.origins = zeroed(t.origins, len(in.regs))
	t.paths = zeroed(t.paths, in.lanes)
	t.ran = zeroed(t.ran, t.count*in.lanes)
	t.decisions = zeroed(t.decisions, t.count*in.lanes)
}
