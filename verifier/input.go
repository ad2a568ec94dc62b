package verifier

import (
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// An input has enough invocations to fill the widest thread and start another.
const (
	inputVertices = 11
	inputQuads    = 10
	windowSize    = 256
	corners       = 3 // of the triangle
)

// budgetMargin is how many times the source's budget a later form gets:
// lowering and spilling add instructions.
const budgetMargin = 16

// input is everything that a program is run on: a function of a seed and of the source's declarations.
type input struct {
	source *ir.Program
	seed   machine.Seed
	spread machine.Spread
	// solo runs one vertex, one pixel or one workgroup, which have fewer ways to race.
	solo   bool
	budget int
	// subgroupLanes is the width of a workgroup's threads in all forms, or 0 if they may differ.
	subgroupLanes int
	// mediump says that the compiler lowers it to 16 bits.
	mediump bool
	// exactOffsets says that the target interpolates at an offset otherwise than the interpreter.
	exactOffsets bool
	// pins has the words that steering has set. uniforms lists the members that it may set.
	pins     pins
	uniforms []*machine.Member
}

// outcome is what one form of a program left behind on an input.
type outcome struct {
	*input
	resources *machine.Resources
	vertices  []machine.Vertex
	groups    [ir.StageCount][]group // of the stages before the rasterizer
	records   [ir.StageCount]int     // see block.record
	feed      feed                   // of the stage that ran last
	payload   []uint32
	primitive machine.Primitive
	quads     []machine.Quad
	watch     *interp.Watch // nil unless the run was watched
	trace     *interp.Trace // nil unless it was traced
	err       error
}

// interpret runs IR on the input, under a watch or not.
func (in *input) interpret(p *ir.Program, watched bool) *outcome {
	var watch *interp.Watch
	if watched {
		watch = interp.NewWatch()
		watch.Mediump = in.mediump
		watch.ExactOffsets = in.exactOffsets
	}
	if p == in.source {
		return in.runWithin(&outcome{watch: watch}, in.budget, in.interpreters(p, watch))
	}
	return in.runWithin(&outcome{watch: watch}, in.budget*budgetMargin, in.interpreters(p, watch))
}

func (in *input) interpreters(p *ir.Program, watch *interp.Watch) machine.Program {
	program := interp.Program(p, watch)
	for stage := range ir.Stage(ir.StageCount) {
		if interpreter, isThere := program[stage].Executor.(*interp.Interpreter); isThere && stage.HasWorkgroups() {
			interpreter.SubgroupLanes = int32(in.subgroupLanes)
		}
	}
	return program
}

// execute runs IR on the input, with one stage replaced by its EU program.
func (in *input) execute(p *ir.Program, stage ir.Stage, executor machine.Executor) *outcome {
	program := interp.Program(p, nil)
	program[stage].Executor = executor
	return in.runWithin(&outcome{}, in.budget*budgetMargin, program)
}

// runWithin takes the input through all the stages, since passes move and remove varyings.
func (in *input) runWithin(o *outcome, budget int, program machine.Program) *outcome {
	o.input = in
	o.resources = in.newResources()
	o.resources.Budget = budget
	runners := [...]func(machine.Stage){
		ir.Vertex:      o.runVertices,
		ir.TessControl: o.runPatches,
		ir.TessEval:    o.runDomains,
		ir.Geometry:    o.runGeometry,
		ir.Task:        o.runTasks,
		ir.Mesh:        o.runMeshes,
		ir.Fragment:    o.runQuads,
		ir.Compute:     o.runWorkgroups,
	}
	for stage, run := range runners {
		if program[stage].Executor != nil && o.err == nil {
			run(program[stage])
		}
	}
	return o
}

func (in *input) newResources() *machine.Resources {
	resources := machine.NewResources(in.seed.Named("resources"), in.spread, windowSize)
	in.setData(resources)
	return resources
}

// seedInputs gives each component of a stage's inputs a value of its kind, at
// one vertex or of a patch. Some slots are the same all over the triangle, since
// interpolation would wash out their special values.
func (in *input) seedInputs(s *ir.Shader, ofPatch bool, slots [][ir.MaxComps]uint32, seed machine.Seed, vertex int) {
	for _, c := range components(s, ir.ModeIn) {
		if c.variable.Patch != ofPatch {
			continue
		}
		own, slot := vertex, seed.At(uint64(c.slot))
		if in.spread != machine.Tame && vertex < corners && slot.Below(2) == 0 {
			own = 0
		}
		seeded := slot.At(uint64(own*ir.MaxComps)+uint64(c.comp)).Scalar(c.Scalar, in.spread)
		if c.stored() != c.Scalar {
			seeded = fp.Encode(32, fp.Decode(c.Bits, seeded))
		}
		for i := range c.Words() {
			which := inputPin(s.Stage, ofPatch, c.position()+int(i))
			slots[c.slot][c.comp+i] = in.pins.word(which, uint32(seeded>>(32*i)))
		}
	}
}

func (o *outcome) runQuads(stage machine.Stage) {
	seed := o.seed.Named("quads")
	o.setUpTriangle(seed)
	o.quads = make([]machine.Quad, inputQuads)
	for i := range o.quads {
		seedQuad(&o.quads[i], i, seed.At(uint64(i)))
	}
	const even = ^uint32(1)
	first := &o.quads[0]
	first.X = int32(o.pins.or(uint32(first.X), pixelPin, 0) & even)
	first.Y = int32(o.pins.or(uint32(first.Y), pixelPin, 1) & even)
	if o.solo {
		o.quads = o.quads[:1]
		first.Covered = 1 << o.soloPixel()
	}
	o.err = stage.ShadeQuads(stage.Bind(o.resources), &o.primitive, o.quads)
}

// soloPixel returns the lane of the one pixel that a solo input covers.
func (in *input) soloPixel() int { return in.seed.Named("quads").Below(machine.QuadLanes) }

// isRasterized reports whether the rasterizer makes a varying.
func isRasterized(slot int) bool { return slot == ir.SlotPointCoord || slot == ir.SlotPrimitive }

// setUpTriangle takes the varyings from the first three vertices that the last stage offers. It seeds
// those that the rasterizer makes, and all of them unless the stages are linked: others may lie between.
func (o *outcome) setUpTriangle(seed machine.Seed) {
	var triangle [corners]machine.Slots
	s := o.source.Stage(ir.Fragment)
	producer := producerOf(o.source, s)
	o.forgetVaryings()
	if o.feed.vertices == nil {
		o.feed.vertices = []block{missingBlock}
	}
	for i := range triangle {
		o.seedInputs(s, false, triangle[i][:], seed.Named("varyings"), i)
		for slot := 0; slot < ir.SlotCount && producer != nil; slot++ {
			if isRasterized(slot) {
				continue
			}
			from := o.feed.vertices[i%len(o.feed.vertices)]
			if isPerPrimitive(producer, slot) {
				from = o.feed.own
			}
			triangle[i][slot] = from.Slots[slot]
			o.handOn(producer.Stage, from, slot, false)
		}
	}
	o.primitive.SetPlanes([3]*machine.Slots{&triangle[0], &triangle[1], &triangle[2]})
	o.primitive.FrontFacing = seed.Below(2) == 0
}

func isPerPrimitive(s *ir.Shader, slot int) bool {
	return s.Stage == ir.Mesh && slices.ContainsFunc(s.Vars, func(v ir.Variable) bool {
		return v.PerPrimitive && int32(slot) >= v.Location && int32(slot) < v.Location+s.SlotsOf(&v)
	})
}

// seedQuad puts a quad somewhere inside the triangle, and in a column of the window that is its own.
// The first few are at the window's origin, since shaders measure gl_FragCoord against uniforms, which are small.
func seedQuad(q *machine.Quad, number int, seed machine.Seed) {
	const (
		whole      = 1<<machine.QuadLanes - 1
		column     = windowSize / 2 / inputQuads
		step       = 1.0 / 32 // bounds the barycentric distance between pixels
		nearOrigin = 2
	)
	q.X = int32(2 * (number*column + seed.Below(column)))
	q.Y = int32(2 * seed.At(0).Below(windowSize/2))
	if number < nearOrigin {
		q.X, q.Y = int32(2*number), int32(2*seed.Below(nearOrigin))
	}
	q.Covered = whole
	if number%3 == 1 {
		q.Covered = uint8(1 + seed.At(1).Below(whole))
	}
	for lane := range machine.QuadLanes {
		own := seed.Named("pixel").At(uint64(lane))
		q.Depth[lane] = own.Unit()
		q.W[lane] = 1 + own.At(0).Unit()
		for c := range q.Framebuffer[lane] {
			q.Framebuffer[lane][c] = math.Float32bits(own.At(uint64(1 + c)).Unit())
		}
		for kind := range q.Barycentric {
			for c := range q.Barycentric[kind][lane] {
				axis := seed.Named("barycentric").At(uint64(kind)).At(uint64(c))
				q.Barycentric[kind][lane][c] = axis.Unit()/2 + axis.At(uint64(lane)).Unit()*step
			}
		}
	}
}

// workgroups returns the last workgroup of a small dispatch, and its first.
func (in *input) workgroups() []machine.Workgroup {
	var last machine.Workgroup
	for axis := range last.ID {
		last.ID[axis] = in.pins.or(uint32(in.seed.Named("workgroups").At(uint64(axis)).Below(3)), workgroupPin, axis)
		last.Count[axis] = last.ID[axis] + 1
	}
	first := machine.Workgroup{Count: last.Count}
	if in.solo || first == last {
		return []machine.Workgroup{first}
	}
	return []machine.Workgroup{first, last}
}

func (o *outcome) runWorkgroups(stage machine.Stage) {
	bindings := stage.Bind(o.resources)
	for _, group := range o.workgroups() {
		if o.err == nil {
			o.err = stage.RunWorkgroup(bindings, group)
		}
	}
}
