package randomglsl

import (
	"fmt"
	"slices"
	"strings"
)

var memoryExtensions = []string{
	"EXT_scalar_block_layout", "EXT_shader_atomic_int64", "EXT_shader_atomic_float", "EXT_shader_atomic_float2",
}

// ownMemory is arrays that each invocation has to itself, whose accesses the passes may merge, move and forward.
type ownMemory struct {
	inBuffer []variable
	unset    []variable // one in shared memory, then any at a device address: nothing of their type is seeded
}

const ownLength = 8

func (g *generator) declareOwnMemory(invocations int) (own ownMemory) {
	arrays := func(shapes ...shape) (list []variable) {
		for _, s := range shapes {
			list = append(list, variable{name: g.name("m"), shape: s, length: ownLength, writable: true})
		}
		return list
	}
	each := fmt.Sprint("[", invocations, "]")
	inBuffer := arrays(shape{g.numericKind(), 1}, g.numericShape(), g.numericShape())
	g.line("layout(%s, binding = 2) buffer Own { %s};", pick(g, "std430", "std430", "scalar"), members(inBuffer, each))
	for _, v := range inBuffer {
		own.inBuffer = append(own.inBuffer, v.at("ID"))
	}
	for _, v := range arrays(g.numericShape()) {
		g.line("shared %s;", v.declaration(each))
		own.unset = append(own.unset, v.at("ID"))
	}
	if g.vulkan && g.chance(60) {
		pointed := arrays(shape{g.numericKind(), 1}, g.numericShape())
		g.declareReference("", pointed)
		for _, v := range pointed {
			v.name = "(root + ID)." + v.name
			own.unset = append(own.unset, v)
		}
	}
	return own
}

// useOwnMemory lets the statements that follow work on it, in most programs.
func (g *generator) useOwnMemory(own ownMemory) {
	if !g.chance(65) {
		return
	}
	for _, v := range own.unset {
		g.line("for (int k = 0; k < %d; k++) %s[k] = %s(ui.x * k) + %s;", v.length, v.name, v.shape, g.leaf(v.shape))
	}
	g.memory = slices.Concat(own.inBuffer, own.unset)
	g.variables = append(g.variables, g.memory...)
	if g.chance(30) {
		g.effects = append(g.effects, func() {
			v := pick(g, g.memory...)
			g.ownAtomic(v, v == own.unset[0])
		})
	}
}

// memoryRun copies between neighbouring elements in memory, with now and then one that may alias them.
func (g *generator) memoryRun() {
	v := pick(g, g.memory...)
	to, from := g.random.IntN(v.length), g.random.IntN(v.length)
	for i := range g.between(2, 4) {
		target := v.at((to + i) % v.length).name
		if g.chance(15) {
			target = g.element(v)
		}
		g.line("%s = %s + %s;", target, v.at((from+i)%v.length).name, g.leaf(v.shape))
	}
}

// ownAtomic updates memory that no other invocation touches, so its result is defined.
// It keeps to the operations that some chip has.
func (g *generator) ownAtomic(v variable, isShared bool) {
	s := shape{v.shape.kind, 1}
	var operations string
	switch k := s.kind; {
	case k == float && !isShared:
		operations = "Add Min Max Exchange"
	case k == float || k == half:
		operations = "Min Max Exchange"
	case k.isInteger() && (k.bits() == 32 || k.bits() == 64 && !isShared):
		operations = "Add Min Max Exchange And Or Xor CompSwap CompSwap"
	default:
		g.assignment()
		return
	}
	operation := pick(g, strings.Fields(operations)...)
	operands := g.leaf(s)
	if operation == "CompSwap" {
		operands += ", " + g.leaf(s)
	}
	g.input(s, fmt.Sprintf("atomic%s(%s.%c, %s)", operation, g.element(v), "xyzw"[v.shape.size-1], operands))
}

// commutingAtomics each have a total of their own.
var commutingAtomics = []string{"atomicAdd", "atomicMax", "atomicXor", "atomicOr"}

// declareTotals gives the stage atomics whose order does not matter, on numbers that all invocations share.
func (g *generator) declareTotals() {
	s := uint1
	if g.has(unsigned64) {
		s.kind = pick(g, signed64, unsigned64)
	}
	g.line("layout(std430, binding = 6) buffer Totals { %s totals[%d]; };", s, len(commutingAtomics))
	g.effects = append(g.effects, func() {
		i := g.random.IntN(len(commutingAtomics))
		g.line("%s(totals[%d], %s);", commutingAtomics[i], i, g.value(s))
	})
}
