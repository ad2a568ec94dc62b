package verifier

import (
	"cmp"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/raster"
)

// This file runs the stages before the rasterizer. Primitives take the last stage's vertices in turn,
// and a patch is evaluated at seeded points, so nothing hangs on how hardware assembles or tessellates.

// inputPatches fills a thread that takes eight, and starts another.
const inputPatches = 9

// unlessSolo returns how many invocations or patches an input has.
func (in *input) unlessSolo(count int) int {
	if in.solo {
		return 1
	}
	return count
}

// addVertices notes vertices that each have an invocation, and offers them ahead of earlier ones.
func (o *outcome) addVertices(stage ir.Stage, inputs []block, vertices []*machine.Slots) {
	var added []block
	for _, vertex := range vertices {
		o.clampColors(stage, vertex)
		g := o.newGroup(stage, inputs, vertex)
		o.groups[stage] = append(o.groups[stage], g)
		added = append(added, g.blocks[0])
	}
	o.feed = feed{vertices: added}
}

// clampColors does what the rasterizer would, if it comes next.
func (o *outcome) clampColors(stage ir.Stage, vertex *machine.Slots) {
	if next := o.source.Next(o.source.Stage(stage)); next == nil || next.Stage == ir.Fragment {
		raster.ClampColors(vertex)
	}
}

func (o *outcome) runVertices(stage machine.Stage) {
	seed := o.seed.Named("vertices")
	first := o.pins.or(uint32(seed.Below(2)), firstVertexPin, 0)
	instance := o.pins.or(uint32(seed.At(0).Below(4)), instancePin, 0)
	o.vertices = make([]machine.Vertex, o.unlessSolo(inputVertices))
	var outputs []*machine.Slots
	for i := range o.vertices {
		v := &o.vertices[i]
		v.ID = first + uint32(i)
		v.First = first
		v.Instance = instance
		o.seedInputs(o.source.Stage(ir.Vertex), false, v.In[:], seed, i)
		outputs = append(outputs, &v.Out)
	}
	o.err = stage.ShadeVertices(stage.Bind(o.resources), o.vertices)
	o.addVertices(ir.Vertex, nil, outputs)
}

// primitivesFor returns the input vertices of some primitives or patches. Each starts one vertex after the last.
func (o *outcome) primitivesFor(stage ir.Stage, count, size int) (primitives [][]block) {
	vertices := o.verticesFor(stage, count+size-1)
	for i := range count {
		primitives = append(primitives, vertices[i:i+size])
	}
	return primitives
}

// firstPrimitiveID returns where the numbers of a stage's primitives start.
func (in *input) firstPrimitiveID() uint32 {
	return in.pins.or(uint32(in.seed.Named("primitives").Below(2)), primitivePin, 0)
}

// patchSize takes turns where only a draw would tell: between what Mesa compiles for, and the most.
func (in *input) patchSize(s *ir.Shader) int {
	if s.VerticesIn == 0 && in.seed.Named("patches").Below(2) == 0 {
		return ir.MaxPatchVertices
	}
	const likely = 4
	return int(cmp.Or(s.VerticesIn, s.VerticesOut, likely))
}

func (o *outcome) runPatches(stage machine.Stage) {
	s := o.source.Stage(ir.TessControl)
	size := o.patchSize(s)
	inputs := o.primitivesFor(ir.TessControl, o.unlessSolo(inputPatches), size)
	patches := make([]machine.Patch, len(inputs))
	for i := range patches {
		patches[i].ID = o.firstPrimitiveID() + uint32(i)
		patches[i].In = slotsOf(inputs[i])
		patches[i].Vertices = make([]machine.Slots, s.VerticesOut)
	}
	o.resources.SetPatchVertices(size)
	o.err = stage.ShadePatches(stage.Bind(o.resources), patches)
	for i := range patches {
		g := o.newGroup(ir.TessControl, inputs[i], append(addressesOf(patches[i].Vertices), &patches[i].Data)...)
		o.groups[ir.TessControl] = append(o.groups[ir.TessControl], g)
	}
}

func addressesOf(blocks []machine.Slots) (addresses []*machine.Slots) {
	for i := range blocks {
		addresses = append(addresses, &blocks[i])
	}
	return addresses
}

// runDomains evaluates each patch at one point, but for the last, whose points the next stage gets.
func (o *outcome) runDomains(stage machine.Stage) {
	s := o.source.Stage(ir.TessEval)
	patches := max(len(o.groups[ir.TessControl]), 1)
	for i := 0; i < patches && o.err == nil; i++ {
		vertices, own := o.patchFor(s, i)
		patch := machine.Patch{ID: o.firstPrimitiveID() + uint32(i), Data: *own.Slots}
		for _, vertex := range vertices {
			patch.Vertices = append(patch.Vertices, *vertex.Slots)
		}
		points := make([]machine.DomainPoint, 1)
		if i == patches-1 {
			points = make([]machine.DomainPoint, o.unlessSolo(inputVertices))
		}
		var outputs []*machine.Slots
		for p := range points {
			points[p].Coord = seedCoord(s.Input, o.seed.Named("domain").At(uint64(i)).At(uint64(p)))
			outputs = append(outputs, &points[p].Out)
		}
		o.resources.SetPatchVertices(len(vertices))
		o.err = stage.ShadeDomain(stage.Bind(o.resources), &patch, points)
		o.addVertices(ir.TessEval, append(slices.Clip(vertices), own), outputs)
	}
}

// patchFor returns the inputs of an evaluation shader: the control shader's patch, or else a seeded one.
func (o *outcome) patchFor(s *ir.Shader, index int) (vertices []block, own block) {
	producer := producerOf(o.source, s)
	if o.watch != nil {
		clear(o.watch.PatchVaryings[:])
	}
	if o.trace != nil {
		clear(o.trace.PatchVaryings[:])
	}
	if producer == nil || producer.Stage != ir.TessControl {
		vertices, own = o.verticesFor(ir.TessEval, o.patchSize(s)), o.seededBlock(s, true, 0)
	} else {
		blocks := o.groups[ir.TessControl][index].blocks
		o.feed = feed{vertices: blocks[:producer.VerticesOut]}
		vertices, own = o.verticesFor(ir.TessEval, len(o.feed.vertices)), blocks[producer.VerticesOut]
		for slot := range ir.SlotCount {
			o.handOn(ir.TessControl, own, slot, true)
		}
	}
	for i := 0; i < ir.SlotVar0*ir.MaxComps && o.watch != nil; i++ {
		if slot, c := i/ir.MaxComps, i%ir.MaxComps; !hasRoom(s, slot, c) {
			o.watch.PatchVaryings[slot][c] = interp.NeverWritten
		}
	}
	return vertices, own
}

// seedCoord returns a point of a domain, which is on an edge now and then.
func seedCoord(domain ir.Primitive, seed machine.Seed) [3]float32 {
	const steps, onEdge = 64, 8
	along := func(seed machine.Seed) float32 {
		return float32(min(max(seed.Below(steps+2*onEdge)-onEdge, 0), steps)) / steps
	}
	u, v := along(seed), along(seed.At(0))
	if domain != ir.Triangles {
		return [3]float32{u, v}
	}
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	return [3]float32{u, v, 1 - u - v}
}

func (o *outcome) runGeometry(stage machine.Stage) {
	s := o.source.Stage(ir.Geometry)
	each := int(s.Invocations)
	inputs := o.primitivesFor(ir.Geometry, o.unlessSolo((inputVertices+each-1)/each), int(s.Input.Vertices()))
	invocations := make([]machine.GeometryInvocation, len(inputs)*each)
	for i := range invocations {
		invocations[i].PrimitiveID = o.firstPrimitiveID() + uint32(i/each)
		invocations[i].ID = uint32(i % each)
		invocations[i].In = slotsOf(inputs[i/each])
	}
	o.err = stage.ShadeGeometry(stage.Bind(o.resources), invocations)
	o.feed = feed{}
	for i := 0; i < len(invocations) && o.err == nil; i++ {
		g := o.emittedGroup(s, inputs[i/each], invocations[i].Out)
		o.groups[ir.Geometry] = append(o.groups[ir.Geometry], g)
		if len(o.feed.vertices) < corners {
			o.feed.vertices = append(o.feed.vertices, g.blocks...)
			o.feed.doubt = o.feed.doubt.Join(o.doubtOf(ir.Geometry, &g))
		}
	}
}

// The shape of a geometry invocation has, after the number of vertices, a word for each: its stream and this bit.
const endsStrip = ir.MaxStreams

func (o *outcome) emittedGroup(s *ir.Shader, inputs []block, emitted []machine.EmittedVertex) group {
	shape := []uint32{uint32(len(emitted))}
	var outputs []*machine.Slots
	for i := range emitted {
		vertex := &emitted[i]
		o.clampColors(ir.Geometry, &vertex.Slots)
		outputs = append(outputs, &vertex.Slots)
		shape = append(shape, uint32(vertex.Stream))
		if vertex.EndsStrip && s.Output != ir.Points && i < len(emitted)-1 {
			shape[1+i] |= endsStrip
		}
	}
	g := o.newGroup(ir.Geometry, inputs, outputs...)
	g.shape = shape
	g.path = o.newRecord(ir.Geometry)
	return g
}

// runTasks leaves the last one's payload for the meshes.
func (o *outcome) runTasks(stage machine.Stage) {
	bindings := stage.Bind(o.resources)
	for _, workgroup := range o.workgroups() {
		task := machine.Task{Workgroup: workgroup}
		o.err = stage.RunTask(bindings, &task)
		if o.err != nil {
			return
		}
		o.groups[ir.Task] = append(o.groups[ir.Task], group{shape: task.Launched[:], path: o.newRecord(ir.Task)})
		o.payload = task.Payload
	}
}

func (o *outcome) runMeshes(stage machine.Stage) {
	bindings := stage.Bind(o.resources)
	for _, workgroup := range o.workgroups() {
		mesh := machine.Mesh{Workgroup: workgroup, Payload: o.payload}
		o.err = stage.RunMesh(bindings, &mesh)
		if o.err != nil {
			return
		}
		g := o.newGroup(ir.Mesh, nil, slices.Concat(addressesOf(mesh.Vertices), addressesOf(mesh.Primitives))...)
		g.shape = []uint32{uint32(len(mesh.Primitives))}
		g.path = o.newRecord(ir.Mesh)
		o.groups[ir.Mesh] = append(o.groups[ir.Mesh], g)
		o.offerPrimitive(&g)
	}
}

// offerPrimitive feeds the pixels with a mesh's first primitive.
func (o *outcome) offerPrimitive(mesh *group) {
	s := o.source.Stage(ir.Mesh)
	vertices, primitives := mesh.blocks[:s.VerticesOut], mesh.blocks[s.VerticesOut:]
	o.feed = feed{own: missingBlock, doubt: o.doubtOf(ir.Mesh, mesh)}
	if len(vertices) == 0 || len(primitives) == 0 {
		return
	}
	o.feed.own = primitives[0]
	for corner, index := range primitives[0].Slots[ir.SlotPrimitiveIndices][:s.Output.Vertices()] {
		o.feed.vertices = append(o.feed.vertices, vertices[index%uint32(len(vertices))])
		if o.watch != nil {
			o.feed.doubt = o.feed.doubt.Join(o.slackOf(ir.Mesh, primitives[0].record, ir.SlotPrimitiveIndices, corner))
		}
	}
}
