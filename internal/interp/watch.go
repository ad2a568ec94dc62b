package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/machine"
)

// Watch follows the stages of one program through one input, and gathers the
// slack of all that they leave behind.
type Watch struct {
	// Varyings is the slack of the inputs of any vertex, and PatchVaryings that of a patch's own.
	// The caller sets them before each stage but the first.
	Varyings, PatchVaryings [ir.SlotCount][ir.MaxComps]Slack
	// Mediump says that the compiler computes with halves where an instruction allows it.
	Mediump bool
	// ExactOffsets says that the target does not round the offset of an interpolation, as the interpreter does.
	ExactOffsets bool

	// Invocations has the vertices and the pixels, in the order they were given or emitted. After a patch's
	// vertices come its own outputs, and after those of a mesh its primitives. A geometry invocation,
	// a task and a mesh each end with an entry that has only a Path.
	Invocations [ir.Compute][]Invocation
	// Paths joins the slack of every decision that any invocation took.
	Paths Slack
	// Everything applies to every result: invocations that share memory raced, or strayed.
	Everything Slack
	// Steps counts the instructions that ran, once for each 64 lanes or fewer.
	Steps int

	payload memory // has the slacks that the last task left, for a mesh shader to read
	buffers map[*machine.Buffer]*memory
	images  map[imageTexel]*texelState
	// Two accesses are ordered if they are in one batch, with a barrier between them.
	batch, barriers int32
}

// Invocation is the slack of one vertex or pixel.
type Invocation struct {
	Outputs [][ir.MaxComps]Slack // by slot
	Path    Slack                // of its decisions, and so of whether it discards
}

type imageTexel struct {
	image    *machine.Texture
	position [3]int32
}

type texelState struct {
	slacks [ir.MaxComps]Slack
	access access
}

// NewWatch returns a watch that has seen nothing.
func NewWatch() *Watch {
	return &Watch{buffers: map[*machine.Buffer]*memory{}, images: map[imageTexel]*texelState{}}
}

// Scalar returns the slack of a scalar at a byte of a storage buffer.
func (w *Watch) Scalar(buffer *machine.Buffer, at uint32, size uint8) Slack {
	if m := w.buffers[buffer]; m != nil {
		return m.slackAt(at, size)
	}
	return Exact
}

// Texel returns the slack of each channel of an image's texel.
func (w *Watch) Texel(image *machine.Texture, position [3]int32) [ir.MaxComps]Slack {
	return w.texel(image, position).slacks
}

func (w *Watch) buffer(b *machine.Buffer) *memory {
	if w.buffers[b] == nil {
		count := len(b.Words)
		w.buffers[b] = &memory{words: b.Words, slacks: make([]Slack, count), accesses: make([]access, count)}
	}
	return w.buffers[b]
}

func (w *Watch) texel(image *machine.Texture, position [3]int32) *texelState {
	key := imageTexel{image, image.Trim(position)}
	if w.images[key] == nil {
		limits.Enforce(len(w.images), limits.SeededTexels, "texels of images")
		w.images[key] = &texelState{}
	}
	return w.images[key]
}

// accessKinds is a set of ways to touch a word. Two invocations may touch it in
// no particular order only in one and the same way, and not as exclusive.
type accessKinds uint16

const (
	reading accessKinds = 1 << iota
	writing             // of the value that is already there, if anything was written
	exclusive
	firstAtomic // then one for each ir.Atomic whose result is not used
)

// access is who has touched a word.
type access struct {
	batch, barriers int32
	lane            int32       // or several
	recent          accessKinds // since the last barrier
	inBatch, before accessKinds
}

const several = -1

// touch notes an access to a word, and any race that it makes. A write that changes the word says so.
func (in *Interpreter) touch(v ir.Value, lane int32, a *access, kind accessKinds, changes bool) {
	w := in.Watch
	if in.isHelper(lane) {
		return
	}
	if a.batch != w.batch {
		*a = access{batch: w.batch, before: a.before | a.inBatch}
	}
	if a.barriers != w.barriers || a.recent == 0 {
		a.barriers = w.barriers
		a.lane = lane
		a.recent = 0
	}
	others := a.before
	if a.lane != lane {
		others |= a.recent
		a.lane = several
	}
	if others&^kind != 0 || others != 0 && (kind == exclusive || changes) {
		w.Everything = w.Everything.Join(in.undefined(Race, v))
	}
	if kind == writing && changes && a.recent&writing != 0 {
		kind = exclusive // one lane has written two values, so no other can agree with it
	}
	a.recent |= kind
	a.inBatch |= kind
}

// atomicKind returns the kind of access that an atomic instruction makes.
func (in *Interpreter) atomicKind(v ir.Value) accessKinds {
	atomic := in.s.At(v).Get(ir.Atomic)
	// The order of float additions decides how they round.
	if in.s.Op(v).IsSwap() || atomic == ir.AtomicExchange || atomic == ir.AtomicFAdd || !in.s.Unused(v) {
		return exclusive
	}
	return firstAtomic << atomic
}

// barrier orders the accesses of a workgroup, if all of it is there.
func (in *Interpreter) barrier(v ir.Value) {
	if w := in.Watch; w != nil {
		w.barriers++
		if len(in.active) < in.lanes {
			w.Everything = w.Everything.Join(in.undefined(Race, v))
		}
	}
}
