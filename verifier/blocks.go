package verifier

import (
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The stages before the rasterizer all leave blocks of slots, in groups:
//
//	                     a group is       its blocks are                  its shape is
//	vertex, evaluation   a vertex         that
//	control              a patch          the vertices, then its own
//	geometry             an invocation    the vertices that it emitted    their number, and where strips end
//	task                 a workgroup                                      the size of its launch
//	mesh                 a workgroup      the vertices, then primitives   the number of primitives
//
// The next stage reads some of the blocks, if the two are linked. Otherwise it gets seeded ones.

// group is what an invocation, a patch or a workgroup has left.
type group struct {
	inputs []block
	blocks []block
	shape  []uint32
	path   int // the record that tells of its decisions, if it has a shape
}

// block is the slots of a vertex, a patch or a primitive.
type block struct {
	*machine.Slots
	// record is its place among the Invocations of a watch or a trace, if a stage wrote it.
	record int
}

func slotsOf(blocks []block) (slots []*machine.Slots) {
	for _, b := range blocks {
		slots = append(slots, b.Slots)
	}
	return slots
}

// newGroup numbers a stage's next blocks as the interpreter does.
func (o *outcome) newGroup(stage ir.Stage, inputs []block, outputs ...*machine.Slots) group {
	g := group{inputs: inputs}
	for _, slots := range outputs {
		g.blocks = append(g.blocks, block{slots, o.newRecord(stage)})
	}
	return g
}

func (o *outcome) newRecord(stage ir.Stage) int {
	o.records[stage]++
	return o.records[stage] - 1
}

// feed is the blocks that a stage offers to the next.
type feed struct {
	vertices []block
	// own is a patch's slots, or those of a mesh's primitive.
	own block
	// doubt is the slack of the decisions that chose them.
	doubt interp.Slack
}

// consumerOf returns the stage that reads a shader's varyings and that alone, or nil.
func consumerOf(p *ir.Program, s *ir.Shader) *ir.Shader {
	if next := p.Next(s); next != nil && !s.Separate && !next.Separate {
		return next
	}
	return nil
}

// producerOf returns the stage that a shader is the consumer of, or nil.
func producerOf(p *ir.Program, s *ir.Shader) *ir.Shader {
	if previous := p.Previous(s); previous != nil && consumerOf(p, previous) == s {
		return previous
	}
	return nil
}

// isCompared reports whether an output stays in its slot, and matters whatever the next stage reads.
func isCompared(p *ir.Program, s *ir.Shader, slot int) bool {
	switch {
	case s.Separate:
		return true
	case p.Next(s) == nil:
		// A stage that comes with its slots reserved has been linked, to a stage that is not here.
		return slot < ir.SlotVar0 || s.Vulkan || s.Reserved.Outputs.Has(int32(slot))
	case p.Next(s).Stage != ir.Fragment: // only that stage reads them, so linking may put others in their place
		return slot == ir.SlotTessLevelOuter || slot == ir.SlotTessLevelInner
	}
	return slot == ir.SlotPosition || slot == ir.SlotPointSize || slot >= ir.SlotClipDist0 && slot < ir.SlotVar0
}

// hasRoom reports whether the hardware keeps a component. It has only the levels that its domain uses.
func hasRoom(s *ir.Shader, slot, comp int) bool {
	outer, inner := 3, 1
	switch s.Input {
	case ir.Quads:
		outer, inner = 4, 2
	case ir.Isolines:
		outer, inner = 2, 0
	}
	isDropped := slot == ir.SlotTessLevelOuter && comp >= outer || slot == ir.SlotTessLevelInner && comp >= inner
	return !isDropped
}

// verticesFor returns some input vertices of a stage, and tells the watch and the trace of them.
func (o *outcome) verticesFor(stage ir.Stage, count int) []block {
	s := o.source.Stage(stage)
	o.forgetVaryings()
	vertices := make([]block, count)
	producer := producerOf(o.source, s)
	for i := range vertices {
		if producer == nil {
			vertices[i] = o.seededBlock(s, false, i)
			continue
		}
		vertices[i] = o.feed.vertices[i%len(o.feed.vertices)]
		for slot := 0; slot < ir.SlotCount && i < len(o.feed.vertices); slot++ {
			o.handOn(producer.Stage, vertices[i], slot, false)
		}
	}
	return vertices
}

func (o *outcome) seededBlock(s *ir.Shader, ofPatch bool, vertex int) block {
	b := block{Slots: &machine.Slots{}}
	o.seedInputs(s, ofPatch, b.Slots[:], o.seed.Named(s.Stage.String()), vertex)
	return b
}

func (o *outcome) forgetVaryings() {
	if o.watch != nil {
		clear(o.watch.Varyings[:])
	}
	if o.trace != nil {
		clear(o.trace.Varyings[:])
	}
}

// handOn tells the watch and the trace that an input hangs on a slot of a block.
func (o *outcome) handOn(from ir.Stage, b block, slot int, ofPatch bool) {
	for c := range ir.MaxComps {
		if w := o.watch; w != nil {
			input := &w.Varyings[slot][c]
			if ofPatch {
				input = &w.PatchVaryings[slot][c]
			}
			*input = input.Join(o.slackOf(from, b.record, slot, c)).Join(o.feed.doubt)
		}
		if t := o.trace; t != nil {
			input := &t.Varyings[slot][c]
			if ofPatch {
				input = &t.PatchVaryings[slot][c]
			}
			*input = t.Join(*input, o.originOf(from, b.record, slot, c))
		}
	}
}

// noRecord is the record of a block that stands in for one that a stage did not make.
const noRecord = -1

// slackOf returns the slack of a component of a record, in a watched run.
func (o *outcome) slackOf(stage ir.Stage, record, slot, comp int) interp.Slack {
	if record == noRecord || o.watch.Invocations[stage][record].Outputs == nil {
		return interp.NeverWritten
	}
	return o.watch.Invocations[stage][record].Outputs[slot][comp]
}

// originOf is slackOf for a traced run.
func (o *outcome) originOf(stage ir.Stage, record, slot, comp int) interp.Origin {
	if record == noRecord || o.trace.Invocations[stage][record].Outputs == nil {
		return 0
	}
	return o.trace.Invocations[stage][record].Outputs[slot][comp]
}

// doubtOf returns the slack of a group's shape.
func (o *outcome) doubtOf(stage ir.Stage, g *group) interp.Slack {
	if o.watch == nil {
		return interp.Exact
	}
	return o.watch.Invocations[stage][g.path].Path
}

// groupAt returns the group of a site. An outcome that has ended early lacks some.
func (o *outcome) groupAt(at site) *group {
	if groups := o.groups[at.stage]; at.invocation < len(groups) {
		return &groups[at.invocation]
	}
	return &group{}
}

// blockAt returns the block of a site. A run that took other decisions may lack it.
func (o *outcome) blockAt(at site) block {
	if blocks := o.groupAt(at).blocks; at.element < len(blocks) {
		return blocks[at.element]
	}
	return missingBlock
}

var missingBlock = block{&machine.Slots{}, noRecord}

// groupSites walks the shapes and the blocks that both outcomes have.
func groupSites(a, b *outcome, yield func(site) bool) bool {
	for _, s := range a.source.Shaders {
		ofVertex, ofWhole := comparedOutputs(a.source, s, false), comparedOutputs(a.source, s, true)
		compared := func(element int) []site {
			if isWhole(s, element) {
				return ofWhole
			}
			return ofVertex
		}
		for i := range min(len(a.groups[s.Stage]), len(b.groups[s.Stage])) {
			at := site{stage: s.Stage, invocation: i}
			if !sitesOfGroup(a.groupAt(at), b.groupAt(at), at, compared, yield) {
				return false
			}
		}
	}
	return true
}

func sitesOfGroup(a, b *group, at site, compared func(element int) []site, yield func(site) bool) bool {
	at.area = shapeWord
	for at.comp = range min(len(a.shape), len(b.shape)) {
		if !yield(at) {
			return false
		}
	}
	at.area = blockOutput
	for at.element = range min(len(a.blocks), len(b.blocks)) {
		for _, output := range compared(at.element) {
			at.slot, at.comp = output.slot, output.comp
			at.size = output.size
			if !yield(at) {
				return false
			}
		}
	}
	return true
}

// isWhole reports whether a block of a group belongs to a patch or a primitive as a whole, and not to a vertex.
func isWhole(s *ir.Shader, element int) bool {
	return s.Stage.SharesOutputs() && element >= int(s.VerticesOut)
}

// comparedOutputs lists the scalars of one kind of block by their slot, component and size.
func comparedOutputs(p *ir.Program, s *ir.Shader, ofWhole bool) (outputs []site) {
	var declared ir.SlotSet
	for i := range s.Vars {
		if v := &s.Vars[i]; v.Mode == ir.ModeOut {
			declared.Add(v.Location, v.Location+s.SlotsOf(v))
		}
	}
	reached := s.Entries() // of a source that came as lowered IR
	starts := doubleOutputs(s, ofWhole)
	for slot := range declared.Union(reached.Outputs).Union(reached.Patch).All() {
		for c := 0; c < ir.MaxComps; c++ {
			at := site{slot: int(slot), comp: c}
			if slices.Contains(starts, at.slot*ir.MaxComps+c) {
				at.size = 64
				c++
			}
			if isCompared(p, s, at.slot) && hasRoom(s, at.slot, at.comp) {
				outputs = append(outputs, at)
			}
		}
	}
	return outputs
}

// doubleOutputs lists the components, counted from slot 0, at which a double starts.
func doubleOutputs(s *ir.Shader, ofWhole bool) (starts []int) {
	for _, c := range components(s, ir.ModeOut) {
		if c.Kind == ir.Float && c.Bits == 64 && (c.variable.Patch || c.variable.PerPrimitive) == ofWhole {
			starts = append(starts, c.position())
		}
	}
	return starts
}
