package verifier

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// site is where a program leaves one scalar of its results.
type site struct {
	area       area
	stage      ir.Stage // of a group
	invocation int      // a group or a pixel
	element    int      // a block of the group
	slot, comp int      // comp alone is a byte of a buffer, or a word of a shape
	size       uint8    // in bits, or 0 for a word
	name       string
	position   [3]int32 // in an image
}

func (at site) bits() uint8 { return cmp.Or(at.size, 32) }

type area uint8

const (
	blockOutput area = iota
	shapeWord
	coverage // 1 if the pixel is kept
	pixelOutput
	bufferScalar
	imageTexel
)

// sites walks all that the outside can see of either outcome. A third, which is watched
// or traced, tells what scalars the buffers hold.
func sites(a, b, watched *outcome) iter.Seq[site] {
	return func(yield func(site) bool) {
		if groupSites(a, b, yield) && pixelSites(a, b, yield) && bufferSites(a, b, watched, yield) {
			imageSites(a, b, yield)
		}
	}
}

func pixelSites(a, b *outcome, yield func(site) bool) bool {
	for pixel := range len(a.quads) * machine.QuadLanes {
		kept := site{area: coverage, invocation: pixel}
		if !yield(kept) {
			return false
		}
		if a.bits(kept)&b.bits(kept) == 0 {
			continue
		}
		for i := range ir.ResultCount * ir.MaxComps {
			if !yield(site{area: pixelOutput, invocation: pixel, slot: i / ir.MaxComps, comp: i % ir.MaxComps}) {
				return false
			}
		}
	}
	return true
}

func bufferSites(a, b, watched *outcome, yield func(site) bool) bool {
	for _, name := range slices.Sorted(maps.Keys(watched.resources.SeededBuffers)) {
		buffer := watched.resources.SeededBuffers[name]
		matters := wordsThatMatter(a, b, watched, name)
		for at := uint32(0); at < buffer.Size(); {
			if at%machine.WordBytes == 0 && !matters(at/machine.WordBytes) {
				at += machine.WordBytes
				continue
			}
			size := uint8(32)
			if watched.watch != nil {
				size = watched.watch.SizeAt(buffer, at)
			}
			if !yield(site{area: bufferScalar, name: name, comp: int(at), size: size}) {
				return false
			}
			at += uint32(size / 8)
		}
	}
	return true
}

// wordsThatMatter leaves out most of the device memory, which is large: what is the same and was never reached.
func wordsThatMatter(a, b, watched *outcome, name string) func(word uint32) bool {
	if name != machine.DeviceMemory {
		return func(uint32) bool { return true }
	}
	buffer := watched.buffer(name)
	touched := func(word uint32) bool { return watched.trace.Word(buffer, int(word)) != 0 }
	if watched.watch != nil {
		touched = watched.watch.Touched(buffer)
	}
	before, after := a.buffer(name).Words, b.buffer(name).Words
	return func(word uint32) bool { return before[word] != after[word] || touched(word) }
}

func imageSites(a, b *outcome, yield func(site) bool) bool {
	for _, name := range slices.Sorted(maps.Keys(a.resources.SeededImages)) {
		positions := slices.Collect(maps.Keys(a.image(name).Written))
		positions = slices.AppendSeq(positions, maps.Keys(b.image(name).Written))
		slices.SortFunc(positions, func(p, q [3]int32) int { return slices.Compare(p[:], q[:]) })
		for _, position := range slices.Compact(positions) {
			for c := range ir.MaxComps {
				if !yield(site{area: imageTexel, name: name, position: position, comp: c}) {
					return false
				}
			}
		}
	}
	return true
}

// bindAll seeds the buffers and images of a program, which another form of it may have dropped.
func bindAll(p *ir.Program, resources *machine.Resources) {
	for _, s := range p.Shaders {
		machine.NewLayout(s).Bind(resources)
	}
}

func (o *outcome) buffer(name string) *machine.Buffer {
	if o.resources.SeededBuffers[name] == nil {
		bindAll(o.source, o.resources)
	}
	return o.resources.SeededBuffers[name]
}

func (o *outcome) image(name string) *machine.Texture {
	if o.resources.SeededImages[name] == nil {
		bindAll(o.source, o.resources)
	}
	return cmp.Or(o.resources.SeededImages[name], &machine.Texture{})
}

// bits returns the scalar at a site.
func (o *outcome) bits(at site) uint64 {
	switch {
	case at.area == bufferScalar:
		return o.buffer(at.name).LoadBits(uint32(at.comp), at.size)
	case at.size == 64:
		return joinWords(o.blockAt(at).Slots[at.slot][at.comp:])
	}
	return uint64(o.word(at))
}

// joinWords returns the 64-bit scalar that some words start with.
func joinWords(words []uint32) uint64 { return uint64(words[0]) | uint64(words[1])<<32 }

func (o *outcome) word(at site) uint32 {
	quad, lane := at.invocation/machine.QuadLanes, at.invocation%machine.QuadLanes
	switch at.area {
	case blockOutput:
		return o.blockAt(at).Slots[at.slot][at.comp]
	case shapeWord:
		if shape := o.groupAt(at).shape; at.comp < len(shape) {
			return shape[at.comp]
		}
		return 0
	case coverage:
		return uint32(o.quads[quad].Covered >> lane & 1)
	case pixelOutput:
		return o.quads[quad].Out[lane][at.slot][at.comp]
	}
	return o.image(at.name).Fetch(at.position, 0)[at.comp]
}

// slack returns the slack of the scalar at a site, or Exact if the run was not watched.
func (o *outcome) slack(at site) (slack interp.Slack) {
	w := o.watch
	if w == nil {
		return interp.Exact
	}
	switch at.area {
	case blockOutput:
		slack = o.slackOf(at.stage, o.blockAt(at).record, at.slot, at.comp)
		if at.size == 64 {
			slack = slack.Worse(o.slackOf(at.stage, o.blockAt(at).record, at.slot, at.comp+1))
		}
	case shapeWord:
		slack = o.doubtOf(at.stage, o.groupAt(at))
	case coverage:
		slack = w.Invocations[ir.Fragment][at.invocation].Path
	case pixelOutput:
		slack = w.Invocations[ir.Fragment][at.invocation].Outputs[at.slot][at.comp]
	case bufferScalar:
		slack = w.Scalar(o.buffer(at.name), uint32(at.comp), at.size)
	default:
		slack = w.Texel(o.image(at.name), at.position)[at.comp]
	}
	return slack.Join(w.Everything)
}

// origin returns what the scalar at a site hangs on, in a traced run.
func (o *outcome) origin(at site) interp.Origin {
	t := o.trace
	switch at.area {
	case blockOutput:
		return o.originOf(at.stage, o.blockAt(at).record, at.slot, at.comp)
	case shapeWord:
		return t.Invocations[at.stage][o.groupAt(at).path].Path
	case coverage:
		return t.Invocations[ir.Fragment][at.invocation].Path
	case pixelOutput:
		return t.Invocations[ir.Fragment][at.invocation].Outputs[at.slot][at.comp]
	case bufferScalar:
		return t.Word(o.buffer(at.name), at.comp/machine.WordBytes)
	}
	return t.Texel(o.image(at.name), at.position)
}

// hazard returns an undefined slack if the watched run proves nothing: a result
// hangs on a race, on something uninitialized or on an index out of range, or
// no result is defined. A result that is undefined for a milder cause is merely left out.
func (o *outcome) hazard() interp.Slack {
	worst, anyDefined := o.watch.Everything, false
	for at := range sites(o, o, o) {
		slack := o.slack(at)
		worst = min(worst, slack)
		anyDefined = anyDefined || slack >= 0 && at.area != coverage
	}
	if worst.Cause() >= interp.Uninitialized || !anyDefined && worst.Cause() > interp.Unwritten {
		return worst
	}
	return interp.Exact
}
