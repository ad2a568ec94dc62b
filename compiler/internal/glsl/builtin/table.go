package builtin

import (
	"slices"
	"strings"
	"sync"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// There are thousands of overloads, and a shader calls few. So they are in many
// tables, each built at its first use, which keeps the first compile quick.

type functionTable = map[string][]*Overload

func lazyTable(fill func(g group)) func() functionTable {
	return sync.OnceValue(func() functionTable {
		table := functionTable{}
		fill(group{table: table, stages: allStages, component: types.FloatType})
		return table
	})
}

// valueTables hold the functions that take no sampler and no image, the commonest first. No name is in two.
var valueTables = []func() functionTable{
	lazyTable(func(g group) {
		g.pure = true
		addTrigonometry(g)
		addRoots(g)
		addCommon(g)
		addGeometry(g)
		addNoise(g)
	}),
	lazyTable(func(g group) {
		g.pure = true
		addMatrices(g)
		addRelational(g)
		addIntegers(g)
		addPacking(g)
		addFragment(g.in(fragment))
	}),
	lazyTable(func(g group) {
		addMemory(g)
		addSubgroups(g)
		addStageFunctions(g)
		addSubpassLoads(g.in(fragment).with(lang.Vulkan))
	}),
}

// opaqueTables has a table for each type of sampler or image.
var opaqueTables = sync.OnceValue(func() map[*types.Type]func() functionTable {
	tables := map[*types.Type]func() functionTable{}
	for _, opaque := range types.Opaques() {
		add := addTextures
		if opaque.Type.Kind == types.Image {
			add = addImages
		}
		tables[opaque.Type] = lazyTable(func(g group) { add(g, opaque.Type) })
	}
	return tables
})

// Candidates returns the signatures of a name that a call may mean, given the type of its first argument,
// and whether any argument has numbers of other than 32 bits.
func Candidates(name string, first *types.Type, anySized bool) []*Overload {
	if first.IsOpaque() {
		if table := opaqueTables()[first]; table != nil {
			return table()[name]
		}
	}
	var list []*Overload
	for _, table := range valueTables {
		list = table()[name]
		if list != nil {
			break
		}
	}
	if anySized || list == nil && namesSizedOnly(name) {
		return slices.Concat(list, sizedTableOf(name)()[name])
	}
	return list
}

// Overloads returns every signature of a name, in whatever dialect and stage.
func Overloads(name string) []*Overload {
	list := slices.Clone(Candidates(name, types.VoidType, true))
	if strings.HasPrefix(name, "tex") || strings.HasPrefix(name, "shadow") || strings.HasPrefix(name, "image") {
		for _, opaque := range types.Opaques() {
			list = append(list, Candidates(name, opaque.Type, false)...)
		}
	}
	return list
}

// group adds functions that exist under the same conditions.
type group struct {
	table   functionTable
	feature lang.Feature
	stages  Stages
	pure    bool
	// component is what T and t stand for in signatures.
	component *types.Type
	// byType says that the functions exist wherever the dialect computes with the component.
	byType bool
}

func (g group) of(component *types.Type) group {
	g.component = component
	return g
}

func (g group) with(feature lang.Feature) group {
	g.feature = feature
	return g
}

func (g group) in(stages Stages) group {
	g.stages = stages
	return g
}

//go:noinline
func (g group) overload(name string, result *types.Type, params []Param, expand Expansion) {
	pure := g.pure && !slices.ContainsFunc(params, func(p Param) bool { return p.Role != In })
	if g.byType {
		g.feature = g.component.Arithmetic()
	}
	g.table[name] = append(g.table[name], &Overload{
		Result:       result,
		Params:       params,
		Feature:      g.feature,
		Stages:       g.stages,
		Pure:         pure,
		TakesMediump: slices.Contains(mediumpFunctions, name),
		Expand:       expand,
	})
}

var (
	generics = map[string]*types.Type{
		"F": types.FloatType, "I": types.IntType, "U": types.UintType, "B": types.BoolType,
		"F16": types.HalfType, "I16": types.Scalar(types.Int, 16), "U16": types.Scalar(types.Uint, 16),
		"F64": types.DoubleType, "I64": types.Scalar(types.Int, 64), "U64": types.Uint64Type,
	}
	rolePrefixes = map[string]Role{
		"out": Out, "memory": Memory, "input": Interpolant, "ref": Opaque, "const": Constant,
		"stream": Stream, "cluster": Cluster,
	}
)

// add adds a function from signatures such as "F(F, out I)". F, I, U and B
// stand for a scalar or vector of float, int, uint or bool, all of one length,
// and F64 and its like for other sizes. T stands for one of the group's component, and t for that scalar.
// With a leading "vector", scalars are left out.
func (g group) add(name string, expand Expansion, signatures ...string) {
	for _, signature := range signatures {
		signature, onlyVectors := strings.CutPrefix(signature, "vector ")
		words := strings.FieldsFunc(signature, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		first, last := 1, 1
		if slices.ContainsFunc(words, func(w string) bool { return generics[w] != nil || w == "T" }) {
			last = ir.MaxComps
		}
		if onlyVectors {
			first = 2
		}
		for size := first; size <= last; size++ {
			all := g.instantiate(words, size)
			g.overload(name, all[0].Type, all[1:], expand)
		}
	}
}

func (g group) instantiate(words []string, size int) []Param {
	params := make([]Param, 0, len(words))
	role := In
	for _, word := range words {
		if prefix, ok := rolePrefixes[word]; ok {
			role = prefix
			continue
		}
		params = append(params, Param{g.typeFor(word, size), role})
		role = In
	}
	return params
}

func (g group) typeFor(word string, size int) *types.Type {
	switch {
	case word == "t":
		return g.component
	case word == "T":
		return g.component.Shaped(1, size)
	case generics[word] != nil:
		return generics[word].Shaped(1, size)
	}
	return types.Named(word)
}

// mediumpFunctions leaves out those that depend on the bits of a float, or whose steps leave the range of a half.
var mediumpFunctions = strings.Fields(`radians degrees sin cos tan pow exp log exp2 log2 sqrt inversesqrt
	abs sign floor trunc round roundEven ceil fract mod min max clamp mix step smoothstep fma
	length distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose
	lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual dFdx dFdy fwidth`)
