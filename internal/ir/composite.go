package ir

import (
	"slices"
	"sync"

	"nirlab/internal/fp"
)

// A composite op is defined as a few steps of simpler ops. Those steps are its meaning, for folding
// and the interpreter, and also its lowering, so a rule may name or make it and no back end need know it.
//
//	bitz a, b   =>  ieq (iand (ushr a, b), 1), 0

// Step is one scalar of a composite op's definition. The last is the result.
type Step struct {
	// Op is an ALU op, OpConst, or OpLoadParam for a source of the composite op.
	Op   Op
	Bits uint8
	// Size is that of the unsized operands, and Args are the earlier steps that an ALU op reads.
	Size uint8
	Args []int
	// Const is the value of an OpConst.
	Const uint64
	// Source and Channel say what an OpLoadParam reads.
	Source, Channel int
}

// definition returns the result of a composite op, given the first three sources in the result's channel.
type definition func(r *recipe, a, b, c part) part

// part is the position of a step.
type part = int

// recipe collects the steps for one component of a result.
type recipe struct {
	steps []Step
	info  *OpInfo
	size  uint8
	comp  int
}

type stepsKey struct {
	op   Op
	size uint8
	comp int
}

var knownSteps sync.Map // stepsKey to []Step

// Steps returns the definition of one component of a composite op. Do not change it.
func (op Op) Steps(size uint8, comp int) []Step {
	key := stepsKey{op, size, comp}
	if steps, found := knownSteps.Load(key); found {
		return steps.([]Step)
	}
	r := recipe{info: op.Info(), size: size, comp: comp}
	var sources [3]part
	for i, width := range r.info.InComps {
		if width == 0 {
			sources[i] = r.read(i, comp)
		}
	}
	result := r.info.define(&r, sources[0], sources[1], sources[2])
	knownSteps.Store(key, r.steps[:result+1])
	return r.steps[:result+1]
}

func (r *recipe) add(step Step) part {
	r.steps = append(r.steps, step)
	return len(r.steps) - 1
}

func (r *recipe) read(source, channel int) part {
	size := r.info.In[source].Bits
	if size == 0 {
		size = r.size
	}
	return r.add(Step{Op: OpLoadParam, Bits: size, Source: source, Channel: channel})
}

func (r *recipe) do(op Op, args ...part) part {
	size := uint8(32)
	for i, in := range op.Info().In {
		if in.Bits == 0 {
			size = r.steps[args[i]].Bits
		}
	}
	return r.add(Step{Op: op, Bits: op.Info().ResultBits(size), Size: size, Args: args})
}

func (r *recipe) constant(size uint8, value uint64) part {
	return r.add(Step{Op: OpConst, Bits: size, Const: value & Mask(size)})
}

// word, integer and float make constants: of 32 bits, or of the size of another part.
func (r *recipe) word(n int) part { return r.constant(32, uint64(n)) }

func (r *recipe) integer(like part, n int) part { return r.constant(r.steps[like].Bits, uint64(n)) }

func (r *recipe) float(like part, x float64) part {
	size := r.steps[like].Bits
	return r.constant(size, fp.Encode(size, x))
}

// asWord truncates or zero-extends an integer to 32 bits.
func (r *recipe) asWord(a part) part {
	if r.steps[a].Bits == 32 {
		return a
	}
	return r.do(OpU2U32, a)
}

// join folds count terms with an op, from the first.
func (r *recipe) join(op Op, count int, term func(i int) part) part {
	total := term(0)
	for i := 1; i < count; i++ {
		total = r.do(op, total, term(i))
	}
	return total
}

// evalSteps computes a component of a composite op.
func (c FloatControls) evalSteps(op Op, size uint8, comp int, read func(i, channel int) uint64) uint64 {
	var room [64]uint64
	values := room[:0]
	for _, step := range op.Steps(size, comp) {
		value := step.Const
		switch step.Op {
		case OpConst:
		case OpLoadParam:
			value = read(step.Source, step.Channel)
		default:
			var args Args
			for i, arg := range step.Args {
				args[i] = values[arg]
			}
			value = c.EvalScalar(step.Op, step.Size, args)
		}
		values = append(values, value)
	}
	return values[len(values)-1]
}

// Expand replaces a composite instruction with the scalar steps that define it.
func (s *Shader) Expand(v Value) {
	b := s.Before(v)
	b.Flags = s.At(v).Flags & Restraints
	channels := make([]Src, s.Comps(v))
	for comp := range channels {
		var values []Src
		for _, step := range s.Op(v).Steps(s.OperandBits(v), comp) {
			values = append(values, b.emitStep(v, step, values))
		}
		channels[comp] = values[len(values)-1]
	}
	s.Replace(v, b.Vec(channels...))
}

func (b *Builder) emitStep(composite Value, step Step, earlier []Src) Src {
	switch step.Op {
	case OpConst:
		return Chan(b.Const(step.Bits, step.Const), 0)
	case OpLoadParam:
		return b.S.Chase(b.S.Srcs(composite)[step.Source].Chan(step.Channel))
	}
	srcs := make([]Src, len(step.Args))
	for i, arg := range step.Args {
		srcs[i] = earlier[arg]
	}
	return b.scalar(step.Op, srcs...)
}

// HasFixedWidth reports whether an ALU op reads its sources as vectors of set widths, not channel by channel.
func (info *OpInfo) HasFixedWidth() bool { return len(info.InComps) > 0 && info.InComps[0] != 0 }

// Every back end takes these two composite ops, which some chips do in one instruction.
var OpFCselGt, OpBitfieldSelect Op

// IsFusedSelect reports whether op is one of them.
func (op Op) IsFusedSelect() bool { return op == OpFCselGt || op == OpBitfieldSelect }

// IsComposite reports whether other ops define the op.
func (op Op) IsComposite() bool { return op >= firstComposite }

// ContainsComposite reports whether any instruction has a composite op.
func (s *Shader) ContainsComposite() bool {
	for _, count := range s.census.byOp[firstComposite:] {
		if count > 0 {
			return true
		}
	}
	return false
}

// compositeOps numbers the rows in order, from firstComposite.
func compositeOps() (rows []OpInfo) {
	rows = slices.Concat(floatComposites(), integerComposites(), conversionComposites(), packComposites())
	for i := range rows {
		rows[i].Op = firstComposite + Op(i)
	}
	return rows
}

func composite(name string, traits Traits, out Scalar, in []Scalar, help string, define definition) OpInfo {
	row := aluOp(OpRemoved, name, traits|Composite, out, in, help, nil)
	row.define = define
	return row
}

// withWidths gives a row a result and sources of fixed widths.
func (info OpInfo) withWidths(out uint8, in ...uint8) OpInfo {
	info.OutComps = out
	info.InComps = in
	return info
}

// sameAs defines an op as another, for one that differs only in what it lets a compiler assume.
func sameAs(op Op) definition {
	return func(r *recipe, a, b, c part) part { return r.do(op, []part{a, b, c}[:len(op.Info().In)]...) }
}

// then applies one more op to the result.
func (define definition) then(op Op) definition {
	return func(r *recipe, a, b, c part) part { return r.do(op, define(r, a, b, c)) }
}
