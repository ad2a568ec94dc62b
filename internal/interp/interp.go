// Package interp runs IR: as a front end emits it, or after any pass.
//
// Many invocations run in lockstep, so the cost of decoding an instruction is
// shared and quads can take derivatives. A whole workgroup is one such batch,
// which leaves nothing for a barrier to wait for. With a Watch, the interpreter
// also works out how far each result can be trusted, and with a Trace which
// instructions it hangs on.
package interp

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

const (
	// batchLanes is how many vertices or pixels run together.
	batchLanes = 64
	// batchWords bounds the registers and private memory of a batch, unless one quad needs more.
	batchWords = 1 << 22

	slotBytes = ir.MaxComps * machine.WordBytes
)

// Interpreter runs one shader, which must not change while the interpreter is in use.
type Interpreter struct {
	// Watch, if set, follows the run.
	Watch *Watch
	// SubgroupLanes, if set, says that every form of the shader has subgroups of
	// that many consecutive lanes. Otherwise a watch takes their results as undefined.
	SubgroupLanes int32

	s *ir.Shader
	// A value's components are consecutive rows of regs, with a cell per lane.
	firstRow []int32
	rows     int
	// Private variables are laid end to end, after scratch memory.
	privateAt    []uint32 // by ir.VarID
	privateBytes uint32
	sharedAt     []uint32 // by ir.VarID; in the task payload for its variables
	sharedBytes  uint32
	payloadBytes uint32
	vertexSlots  uint32       // how far apart a patch's vertices are
	locals       [][]ir.VarID // by ir.FuncID
	writesMemory bool
	traced       *StageTrace // nil unless a trace follows the run

	batch
}

// batch is the state of the invocations that are running.
type batch struct {
	bindings       *machine.Bindings
	vertices       []machine.Vertex
	primitive      *machine.Primitive
	quads          []machine.Quad
	coveredAtStart [batchLanes / machine.QuadLanes]uint8
	group          machine.Workgroup
	primitives

	lanes  int
	regs   []uint64
	slacks []Slack // parallel to regs, under a Watch
	// strays is, per lane, the slack of the decisions that brought it where it is.
	strays    []Slack
	discarded []bool
	running   []bool     // scratch for derivatives
	subgroups []subgroup // scratch for ops across lanes

	private, outputs, shared memory
	borrowed                 memory // stands for a buffer that is not watched
	outputBytes              uint32

	active []int32
	frames []frame
	copies []phiCopy
	steps  int
}

// New returns an interpreter for a valid shader. One that is too large to run ends limits.Within.
func New(s *ir.Shader) *Interpreter {
	in := &Interpreter{s: s, firstRow: make([]int32, s.NumValues()), locals: make([][]ir.VarID, len(s.Funcs))}
	for v := range s.All() {
		in.firstRow[v] = int32(in.rows)
		in.rows += s.Comps(v)
		in.writesMemory = in.writesMemory || writesMemory(s, v)
	}
	in.checkFootprint()
	in.privateAt = make([]uint32, len(s.Vars))
	in.sharedAt = make([]uint32, len(s.Vars))
	in.privateBytes = wholeWords(s.ScratchSize)
	in.sharedBytes = wholeWords(max(s.SharedSize, s.AliasedSize()))
	for id, v := range s.Vars {
		size := wholeWords(s.Type(v.Type).Size)
		switch {
		case v.Mode.IsPrivate():
			in.privateAt[id] = in.privateBytes
			in.privateBytes += size
			owner := v.Func
			if v.Mode == ir.ModeGlobal {
				owner = ir.Main
			}
			in.locals[owner] = append(in.locals[owner], ir.VarID(id))
		case v.Mode == ir.ModeShared && !v.Aliased:
			in.sharedAt[id] = in.sharedBytes
			in.sharedBytes += size
		case v.Mode == ir.ModeTaskPayload:
			in.sharedAt[id] = in.payloadBytes
			in.payloadBytes += size
		}
	}
	in.payloadBytes = max(in.payloadBytes, wholeWords(s.PayloadSize))
	if s.Stage.HasTessellation() {
		in.vertexSlots = uint32(s.Entries().PatchVertex(s.Stage).Len())
	}
	in.outputBytes = uint32(ir.SlotsOfStage(s.Stage, ir.ModeOut)) * slotBytes
	return in
}

// Program returns interpreters for all of a program's stages. watch may be nil.
func Program(p *ir.Program, watch *Watch) (program machine.Program) {
	for _, s := range p.Shaders {
		in := New(s)
		in.Watch = watch
		program[s.Stage] = machine.Stage{Executor: in, Layout: machine.NewLayout(s)}
	}
	return program
}

func wholeWords(bytes int32) uint32 {
	return (uint32(bytes) + machine.WordBytes - 1) &^ (machine.WordBytes - 1)
}

// WritesMemory reports whether the shader may write memory that other invocations see.
func (in *Interpreter) WritesMemory() bool { return in.writesMemory }

func writesMemory(s *ir.Shader, v ir.Value) bool {
	switch s.Op(v) {
	case ir.OpStoreDeref:
		id, known := s.DerefVar(s.Arg(v, 0))
		return s.IsPhysical(s.Arg(v, 0)) || known && (s.Var(id).Mode == ir.ModeSSBO || s.Var(id).Mode == ir.ModeShared)
	case ir.OpStoreSsbo, ir.OpStoreShared, ir.OpImageStore, ir.OpStoreGlobal:
		return true
	}
	return s.Op(v).IsAtomic()
}

// batchQuads returns how many times four lanes run together.
func (in *Interpreter) batchQuads() int {
	perLane := 1 + in.rows + int(in.privateBytes/machine.WordBytes)
	return max(min(batchLanes, batchWords/perLane)/machine.QuadLanes, 1)
}

// ShadeVertices implements machine.Executor.
func (in *Interpreter) ShadeVertices(b *machine.Bindings, vertices []machine.Vertex) error {
	for in.vertices = range slices.Chunk(vertices, in.batchQuads()*machine.QuadLanes) {
		if err := in.run(b, len(in.vertices)); err != nil {
			return err
		}
		for lane := range in.vertices {
			in.collect(lane, in.vertices[lane].Out[:])
		}
	}
	return nil
}

// ShadeQuads implements machine.Executor.
func (in *Interpreter) ShadeQuads(b *machine.Bindings, p *machine.Primitive, quads []machine.Quad) error {
	in.primitive = p
	for in.quads = range slices.Chunk(quads, in.batchQuads()) {
		for i := range in.quads {
			in.coveredAtStart[i] = in.quads[i].Covered
		}
		if err := in.run(b, len(in.quads)*machine.QuadLanes); err != nil {
			return err
		}
		for lane := range in.lanes {
			quad, pixel := in.pixel(int32(lane))
			in.collect(lane, quad.Out[pixel][:])
		}
	}
	return nil
}

// RunWorkgroup implements machine.Executor.
func (in *Interpreter) RunWorkgroup(b *machine.Bindings, group machine.Workgroup) error {
	in.group = group
	size := in.s.WorkgroupSize
	return in.run(b, int(size[0]*size[1]*size[2]))
}

// run takes a batch of invocations from start to end.
func (in *Interpreter) run(b *machine.Bindings, lanes int) error {
	in.bindings = b
	in.lanes = lanes
	in.steps = 0
	in.regs = zeroed(in.regs, in.rows*lanes)
	in.discarded = zeroed(in.discarded, lanes)
	watched := in.Watch != nil
	in.private.reset(lanes*int(in.privateBytes), watched)
	in.outputs.reset(in.outputBlocks(lanes)*int(in.outputBytes), watched)
	in.shared.reset(int(in.sharedBytes), watched)
	if watched {
		in.slacks = zeroed(in.slacks, len(in.regs))
		in.strays = zeroed(in.strays, lanes)
		in.Watch.batch++
	}
	in.share(&in.shared)
	if in.s.Stage.SharesOutputs() {
		in.share(&in.outputs)
	}
	in.active = in.active[:0]
	for lane := range lanes {
		in.active = append(in.active, int32(lane))
	}
	if in.traced != nil {
		in.traced.startBatch()
	}
	err := in.execute()
	steps := in.steps * ((lanes + batchLanes - 1) / batchLanes)
	if watched {
		in.Watch.Steps += steps
	}
	if in.traced != nil {
		in.traced.trace.Steps += steps
	}
	return err
}

// pixel returns a lane's quad, and its place there.
func (in *Interpreter) pixel(lane int32) (*machine.Quad, int) {
	return &in.quads[lane/machine.QuadLanes], int(lane % machine.QuadLanes)
}

// isHelper reports whether a lane runs only for its quad's derivatives.
func (in *Interpreter) isHelper(lane int32) bool {
	if in.s.Stage != ir.Fragment {
		return false
	}
	quad, pixel := in.pixel(lane)
	return quad.Covered>>pixel&1 == 0
}

// row returns where a component of a value starts in regs and slacks.
func (in *Interpreter) row(v ir.Value, c int) int { return (int(in.firstRow[v]) + c) * in.lanes }

// get returns a component of a value in a lane.
func (in *Interpreter) get(v ir.Value, c int, lane int32) (bits uint64, slack Slack) {
	cell := in.row(v, c) + int(lane)
	if in.Watch != nil {
		slack = in.slacks[cell]
	}
	return in.regs[cell], slack
}

// word is get for a 32-bit scalar.
func (in *Interpreter) word(v ir.Value, lane int32) (uint32, Slack) {
	bits, slack := in.get(v, 0, lane)
	return uint32(bits), slack
}

func (in *Interpreter) set(v ir.Value, c int, lane int32, bits uint64, slack Slack) {
	cell := in.row(v, c) + int(lane)
	in.regs[cell] = bits
	if in.Watch != nil {
		in.slacks[cell] = slack
	}
}

// setWords sets each component of a value in a lane, from words that share a slack.
func (in *Interpreter) setWords(v ir.Value, lane int32, words [ir.MaxComps]uint32, slack Slack) {
	for c := range min(in.s.Comps(v), len(words)) {
		in.set(v, c, lane, uint64(words[c])&ir.Mask(in.s.Bits(v)), slack)
	}
}

// zeroed returns n zeros, in the storage of old if they fit.
func zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	clear(old[:n])
	return old[:n]
}
