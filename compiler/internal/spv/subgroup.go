package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/types"
)

// subgroupFunctions has GLSL's function, less "subgroup", for each OpGroupNonUniform instruction that reduces.
var subgroupFunctions = map[string]string{
	"IAdd": "Add", "FAdd": "Add", "IMul": "Mul", "FMul": "Mul", "SMin": "Min", "UMin": "Min", "FMin": "Min",
	"SMax": "Max", "UMax": "Max", "FMax": "Max", "BitwiseAnd": "And", "BitwiseOr": "Or", "BitwiseXor": "Xor",
	"LogicalAnd": "And", "LogicalOr": "Or", "LogicalXor": "Xor",
}

var (
	groupOperations = []string{"", "Inclusive", "Exclusive", "Clustered"}
	quadDirections  = []string{"Horizontal", "Vertical", "Diagonal"}
)

// subgroup translates an instruction that reads other lanes, and reports whether it is one.
func (t *translator) subgroup() bool {
	if t.in.Op == "SubgroupReadInvocationKHR" {
		t.callBuiltin("subgroupBroadcast", t.value(2), objectOf(types.UintType, t.Value(t.integer(3))))
		return true
	}
	op, found := strings.CutPrefix(string(t.in.Op), "GroupNonUniform")
	if !found {
		return false
	}
	t.expect(t.constant(2) == builtin.ScopeSubgroup, "the scope of a subgroup")
	variant := func(names []string, number uint32) string {
		if number >= uint32(len(names)) {
			t.unsupported("operation %d of Op%s", number, t.in.Op)
		}
		return names[number]
	}
	var args []object
	name := op
	switch reduction, reduces := subgroupFunctions[op]; {
	case reduces:
		name = variant(groupOperations, t.word(3)) + reduction
		args = t.values(4)
	case op == "BallotBitCount":
		name = "Ballot" + variant(groupOperations, t.word(3)) + "BitCount"
		args = t.values(4)
	case op == "RotateKHR":
		name = "Rotate"
		if t.has(5) {
			name = "ClusteredRotate"
		}
		args = t.values(3)
	case op == "QuadSwap":
		name += variant(quadDirections, t.constant(4))
		args = []object{t.value(3)}
	default:
		args = t.values(3)
	}
	for i, arg := range args {
		kind := types.Uint
		if i == 0 && (op == "SMin" || op == "SMax") { // nothing else reads a sign
			kind = types.Int
		}
		if i > 0 { // a lane, or a number of lanes
			arg = t.asWords(arg)
		}
		if arg.typ.glsl.IsInteger() {
			args[i] = objectOf(arg.typ.glsl.WithKind(kind), arg.value)
		}
	}
	t.callBuiltin("subgroup"+name, args...)
	return true
}
