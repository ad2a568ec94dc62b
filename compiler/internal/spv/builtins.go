package spv

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

// functionOps are the instructions that are a GLSL function of the same operands.
var functionOps = map[spirv.Op]string{
	"Dot": "dot", "OuterProduct": "outerProduct", "Transpose": "transpose",
	"Any": "any", "All": "all", "IsInf": "isinf",

	"DPdx": "dFdx", "DPdy": "dFdy", "Fwidth": "fwidth",
	"DPdxFine": "dFdxFine", "DPdyFine": "dFdyFine", "FwidthFine": "fwidthFine",
	"DPdxCoarse": "dFdxCoarse", "DPdyCoarse": "dFdyCoarse", "FwidthCoarse": "fwidthCoarse",

	"SubgroupAllKHR":             "allInvocations",
	"SubgroupAnyKHR":             "anyInvocation",
	"SubgroupAllEqualKHR":        "allInvocationsEqual",
	"SubgroupBallotKHR":          "subgroupBallot",
	"SubgroupFirstInvocationKHR": "subgroupBroadcastFirst",
	"IsHelperInvocationEXT":      "helperInvocationEXT",
}

// standardFunctions has GLSL's function for each instruction of GLSL.std.450, in
// their order. "i:" or "u:" says how it reads integers, whatever their type. "-" is one that nirlab lacks.
var standardFunctions = strings.Fields(`- round roundEven trunc abs i:abs sign i:sign floor ceil fract radians degrees
	sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh atan
	pow exp log exp2 log2 sqrt inversesqrt determinant inverse
	modf modf min u:min i:min max u:max i:max clamp u:clamp i:clamp mix - step smoothstep fma frexp frexp i:ldexp
	packSnorm4x8 packUnorm4x8 packSnorm2x16 packUnorm2x16 packHalf2x16 u:packDouble2x32
	u:unpackSnorm2x16 u:unpackUnorm2x16 u:unpackHalf2x16 u:unpackSnorm4x8 u:unpackUnorm4x8 unpackDouble2x32
	length distance cross normalize faceforward reflect refract i:findLSB i:findMSB u:findMSB
	interpolateAtCentroid interpolateAtSample interpolateAtOffset min max clamp`)

// firstNaNAware is the number of NMin. It, NMax and NClamp pass over a NaN, where FMin and its kin are undefined.
const firstNaNAware = 79

// isNonSemantic reports whether an OpExtInst is of a set that may be ignored, such as debug information.
func (t *translator) isNonSemantic() bool {
	set := t.imports[t.word(2)]
	return strings.HasPrefix(set, "NonSemantic.") || set == "OpenCL.DebugInfo.100"
}

func (t *translator) extended() {
	const first = 4 // after the result, the set and the number
	if t.isNonSemantic() {
		return
	}
	set, imported := t.imports[t.word(2)]
	t.expect(imported, "an imported instruction set")
	number := int(t.word(3))
	if set != "GLSL.std.450" || number >= len(standardFunctions) || standardFunctions[number] == "-" {
		t.unsupported("instruction %d of %.40q", number, set)
	}
	if number >= firstNaNAware {
		t.B.Flags |= ir.Exact
	}
	switch name := standardFunctions[number]; {
	case name == "modf" || name == "frexp":
		t.split(name, first)
	case strings.HasPrefix(name, "interpolate"):
		t.interpolate(name, first)
	case bitSearches[name] != 0:
		t.defineCount(t.CountBits(bitSearches[name], t.integers(first)))
	case name == "i:ldexp":
		t.callBuiltin(name, t.value(first), t.exponent(first+1))
	case name == "refract" && t.value(first).typ.glsl.Bits != t.value(first+2).typ.glsl.Bits:
		t.callBuiltin(name, t.value(first), t.value(first+1), t.asWords(t.value(first+2)))
	default:
		t.callBuiltin(name, t.values(first)...)
	}
}

func (t *translator) values(from int) (list []object) {
	for at := from; t.has(at) && len(list) <= ir.MaxComps; at++ {
		list = append(list, t.value(at))
	}
	return list
}

// splitPrefix takes the "i:" or "u:" off a function's name. The kind is Invalid if it has neither.
func splitPrefix(name string) (bare string, integers types.Kind) {
	if bare, found := strings.CutPrefix(name, "i:"); found {
		return bare, types.Int
	}
	if bare, found := strings.CutPrefix(name, "u:"); found {
		return bare, types.Uint
	}
	return name, types.Invalid
}

// resolve finds the overload whose parameters, less those that it writes, have the operands' types.
func (t *translator) resolve(name string, args []object) *builtin.Call {
	name, integers := splitPrefix(name)
	matches := func(p builtin.Param, arg object) bool {
		typ := arg.typ.glsl
		if typ.IsInteger() && integers != types.Invalid {
			typ = typ.WithKind(integers)
		}
		return p.Type == typ
	}
	first := types.VoidType
	if len(args) > 0 {
		first = args[0].typ.glsl
	}
	anySized := slices.ContainsFunc(args, func(arg object) bool { return arg.typ.glsl.IsSized() })
	for _, o := range builtin.Candidates(name, first, anySized) {
		inputs := o.Params
		if last := len(inputs) - 1; last >= 0 && inputs[last].Role == builtin.Out {
			inputs = inputs[:last]
		}
		if o.Stages.Has(t.s.Stage) && slices.EqualFunc(inputs, args, matches) {
			if !o.TakesMediump {
				t.B.Flags &^= ir.Mediump
			}
			call := &builtin.Call{Emitter: &t.Emitter, Overload: o, Args: make([]emit.Value, len(o.Params))}
			for i, arg := range args {
				call.Args[i] = arg.value
			}
			return call
		}
	}
	t.damaged("%s does not take such operands in a %s shader", name, t.s.Stage)
	return nil
}

func (t *translator) callBuiltin(name string, args ...object) {
	t.defineResult(t.resolve(name, args))
}

func (t *translator) defineResult(call *builtin.Call) {
	result := call.Overload.Expand(call)
	if call.Overload.Result.IsInteger() {
		t.defineCount(result[0])
	} else {
		t.define(result...)
	}
}

// asWords gives an operand the 32 bits that GLSL's function has for it.
func (t *translator) asWords(o object) object {
	if typ := o.typ.glsl; typ.IsSized() && typ.Cols == 1 {
		return objectOf(types.Vector(typ.Kind, typ.Rows), t.Value(t.Resized(o.value[0], typ.Kind, 32)))
	}
	return o
}

// bitSearches are the instructions of GLSL.std.450 that are an op at every size.
var bitSearches = map[string]ir.Op{"i:findLSB": ir.OpFindLsb, "i:findMSB": ir.OpIFindMsb, "u:findMSB": ir.OpUFindMsb}

// exponent returns ldexp's in 32 bits. A larger one is first brought near, where it still overflows any float.
func (t *translator) exponent(at int) object {
	const farEnough = 1 << 16
	n := t.integers(at)
	if n.BitSize() == 64 {
		bound := emit.Const(64, farEnough)
		n = t.Op(ir.OpIMax, t.Op(ir.OpIMin, n, bound), t.Op(ir.OpINeg, bound))
	}
	return objectOf(types.Vector(types.Int, n.Size()), t.Value(t.Resized(n, types.Int, 32)))
}

// split translates modf and frexp, whose second result goes through a pointer or into a struct.
func (t *translator) split(name string, first int) {
	call := t.resolve(name, []object{t.value(first)})
	result := call.Overload.Expand(call)
	second := func(typ *types.Type) emit.Vec {
		if name == "frexp" && typ.IsInteger() {
			return t.Convert(call.Args[1][0], types.Int, typ)
		}
		return call.Args[1][0]
	}
	if !t.has(first + 1) {
		t.expect(len(t.typ(0).parts) == 2, "a struct of two members")
		t.define(result[0], second(t.typ(0).parts[1].glsl))
		return
	}
	p := t.pointer(first + 1)
	t.store(p, object{value: t.Value(second(p.typ.glsl))})
	t.define(result...)
}

// interpolate works on a whole vector, and then picks from it.
func (t *translator) interpolate(name string, first int) {
	p := t.pointer(first)
	t.expect(p.root.class == classInput, "a pointer to an input")
	vector, index, picks := t.vectorOf(p, false)
	if !picks {
		vector = p
	}
	deref := t.deref(vector)
	t.expect(p.typ.glsl.Cols == 1, "a scalar or a vector")
	size := int(t.s.Type(t.s.DerefType(deref)).Comps)
	args := []object{objectOf(p.typ.glsl.Shaped(1, size), nil)}
	if t.has(first + 1) {
		args = append(args, t.asWords(t.value(first+1)))
	}
	call := t.resolve("i:"+name, args)
	call.Ref = deref
	result := call.Overload.Expand(call)[0]
	if picks {
		result = t.component(result, index)
	}
	t.define(result)
}
