package verifier

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// pin names one word of an input that steering can set.
type pin struct {
	kind  pinKind
	stage ir.Stage // of an input
	name  string   // of a buffer, or the key of a uniform
	// index counts the components of inputs from slot 0, or else the words of a uniform or a buffer, or axes.
	index int
}

type pinKind uint8

const (
	vertexInputPin pinKind = iota // at every vertex, and so all over a triangle
	patchInputPin
	uniformPin
	bufferPin
	pixelPin // where the first quad is
	firstVertexPin
	instancePin
	primitivePin // the first one's gl_PrimitiveID
	workgroupPin // of the last workgroup
)

// The largest coordinates that the hardware hands to a thread.
const lastPixel, lastWorkgroup = 1<<14 - 1, 1<<16 - 2

// pins holds the words of an input that are set, and not seeded.
type pins map[pin]uint32

// word returns a word if it is set, and otherwise the seeded one.
func (p pins) word(which pin, seeded uint32) uint32 {
	if word, isSet := p[which]; isSet {
		return word
	}
	return seeded
}

// setScalar sets the word of a scalar, and the next too if it has 64 bits.
func (p pins) setScalar(first pin, size uint8, bits uint64) {
	p[first] = uint32(bits)
	if size == 64 {
		first.index++
		p[first] = uint32(bits >> 32)
	}
}

// or is word for a pin that has no name.
func (p pins) or(seeded uint32, kind pinKind, index int) uint32 {
	return p.word(pin{kind: kind, index: index}, seeded)
}

// pinned returns the input with more of its words set.
func (in *input) pinned(more pins) *input {
	result := *in
	result.pins = pins{}
	maps.Copy(result.pins, in.pins)
	maps.Copy(result.pins, more)
	return &result
}

// setUniform gives a member the values that are set, and leaves it seeded in its other components.
func (in *input) setUniform(resources *machine.Resources, member *machine.Member) {
	for c := range int(member.Columns * member.Rows * member.Words()) {
		if word, isSet := in.pins[pin{kind: uniformPin, name: member.Key, index: c}]; isSet {
			words := resources.AppendValue(nil, member)
			words[c] = word
			resources.Uniforms[member.Key] = words
		}
	}
}

// setData puts the words that are set into uniforms and storage buffers.
func (in *input) setData(resources *machine.Resources) {
	if len(in.pins) == 0 {
		return
	}
	for _, member := range in.uniforms {
		in.setUniform(resources, member)
	}
	for _, p := range in.bufferPins() {
		if resources.SeededBuffers[p.name] == nil {
			bindAll(in.source, resources)
		}
		resources.SeededBuffers[p.name].Store(uint32(p.index)*machine.WordBytes, in.pins[p])
	}
}

// bufferPins lists the words of storage buffers that are set, in order.
func (in *input) bufferPins() []pin {
	list := slices.DeleteFunc(slices.Collect(maps.Keys(in.pins)), func(p pin) bool { return p.kind != bufferPin })
	slices.SortFunc(list, func(a, b pin) int { return cmp.Or(strings.Compare(a.name, b.name), a.index-b.index) })
	return list
}

// uniformsOf lists the members that an application sets, as the source declares them.
func uniformsOf(source *ir.Program) (list []*machine.Member) {
	driver := machine.NewResources(0, machine.Tame, windowSize)
	driver.SetPatchVertices(1)
	for _, s := range source.Shaders {
		for _, members := range machine.NewLayout(s).Members {
			for i := range members {
				if members[i].Rows > 0 && driver.Uniforms[members[i].Key] == nil {
					list = append(list, &members[i])
				}
			}
		}
	}
	return list
}

// inputPin returns the pin that sets an input of a stage.
func inputPin(stage ir.Stage, ofPatch bool, position int) pin {
	if ofPatch {
		return pin{kind: patchInputPin, stage: stage, index: position}
	}
	return pin{kind: vertexInputPin, stage: stage, index: position}
}
