package builtin

import (
	"slices"

	"nirlab/compiler/internal/glsl/types"
)

// AllVariables and FunctionNames let the tests, which need the whole compiler, list the tables.
var AllVariables = variables

// FunctionNames counts the overloads of each name in all the tables.
func FunctionNames() map[string]int {
	tables := append(slices.Clone(valueTables), sizedMathematics, sizedRepacking, sizedSubgroups)
	for _, opaque := range types.Opaques() {
		tables = append(tables, opaqueTables()[opaque.Type])
	}
	counts := map[string]int{}
	for _, table := range tables {
		for name, overloads := range table() {
			counts[name] += len(overloads)
		}
	}
	return counts
}
