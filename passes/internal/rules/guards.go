package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// The flags of options->lower_int64_options and lower_doubles_options, less their prefix, by what sets them.
const (
	int64ProductFlags = `imul64 isign64 divmod64 imul_high64 usub_sat64 find_lsb64 ufind_msb64 bit_count64 iadd3_64
		bitfield_extract64 bitfield_reverse64`
	int64LogicFlags = `bcsel64 icmp64 logic64 minmax64 imul_2x32_64 extract64 subgroup_shuffle64 scan_reduce_bitwise64
		scan_reduce_iadd64 iadd_sat64 uadd_sat64`
	otherInt64Flags  = "mov64 iadd64 iabs64 ineg64 shift64 vote_ieq64 conv64"
	doubleFlags      = "drcp dsqrt drsq dtrunc dfloor dceil dfract dround_even dmod dsub ddiv dsign"
	softDoubleFlags  = "fp64_full_software"
	neverLoweredFlag = "dminmax dsat"
)

// mesaStages is in Mesa's order, and stageNames in that of ir.Stage.
const (
	mesaStages = `VERTEX TESS_CTRL TESS_EVAL GEOMETRY FRAGMENT COMPUTE TASK MESH
		RAYGEN ANY_HIT CLOSEST_HIT MISS INTERSECTION CALLABLE KERNEL`
	stageNames = "VERTEX TESS_CTRL TESS_EVAL GEOMETRY TASK MESH FRAGMENT COMPUTE"
)

// floatModes names the bits of ir.FloatControls, and the functions that ask for each.
var floatModes = []struct {
	name, functions string
	bit             int32
}{
	{"DENORM_PRESERVE", "nir_is_denorm_preserve", ir.FloatDenormPreserve},
	{"DENORM_FLUSH_TO_ZERO", "nir_is_denorm_flush_to_zero", ir.FloatDenormFlush},
	{"SIGNED_ZERO_INF_NAN_PRESERVE", `nir_is_float_control_signed_zero_inf_nan_preserve
		nir_is_float_control_signed_zero_preserve nir_is_float_control_inf_preserve nir_is_float_control_nan_preserve`,
		ir.FloatSignedZeroInfNaNPreserve},
	{"ROUNDING_MODE_RTE", "nir_is_rounding_mode_rtne", ir.FloatRoundToEven},
	{"ROUNDING_MODE_RTZ", "nir_is_rounding_mode_rtz", ir.FloatRoundToZero},
}

var floatSizes = []uint8{16, 32, 64}

// target is what a guard may ask about.
type target struct {
	options  ir.Options
	stage    ir.Stage
	controls ir.FloatControls
	families FamilySet
}

// guardName gives the value of a name in a guard, or of a call.
type guardName struct {
	arguments int
	value     func(t *target, arguments []int64) int64
}

// guardNames holds all names but those of the boolean options.
var guardNames = sync.OnceValue(func() guardTable {
	names := guardTable{}
	names.fix("true", 1)
	names.fix("false", 0)
	names.addStages()
	names.addFloatModes()
	names.addWideFlags()
	for i, family := range Families {
		names.vary(family.Switch(), func(t *target) int64 { return truth(t.families.has(i)) })
	}
	return names
})

type guardTable map[string]guardName

func (names guardTable) fix(name string, value int64) {
	names.vary(name, func(*target) int64 { return value })
}

func (names guardTable) vary(name string, value func(*target) int64) {
	names[name] = guardName{value: func(t *target, _ []int64) int64 { return value(t) }}
}

func (names guardTable) addStages() {
	mesa, ours := strings.Fields(mesaStages), strings.Fields(stageNames)
	for i, name := range mesa {
		names.fix("MESA_SHADER_"+name, int64(i))
	}
	names.vary("info->stage", func(t *target) int64 { return int64(slices.Index(mesa, ours[t.stage])) })
	// No shader here takes derivatives in a workgroup.
	for i, name := range []string{"NONE", "QUADS", "LINEAR"} {
		names.fix("DERIVATIVE_GROUP_"+name, int64(i))
	}
	names.fix("info->cs.derivative_group", 0)
	names.fix("info->derivative_group", 0)
}

// addFloatModes gives each mode a bit for each size of float.
func (names guardTable) addFloatModes() {
	bitOf := func(mode int, size int64) int64 {
		if place := slices.Index(floatSizes, uint8(size)); place >= 0 {
			return 1 << (mode*len(floatSizes) + place)
		}
		return 0
	}
	for i, mode := range floatModes {
		for _, size := range floatSizes {
			names.fix(fmt.Sprintf("FLOAT_CONTROLS_%s_FP%d", mode.name, size), bitOf(i, int64(size)))
		}
		for function := range strings.FieldsSeq(mode.functions) {
			names[function] = guardName{2, func(_ *target, a []int64) int64 { return truth(a[0]&bitOf(i, a[1]) != 0) }}
		}
	}
	names.vary("info->float_controls_execution_mode", func(t *target) (set int64) {
		for i, mode := range floatModes {
			for _, size := range floatSizes {
				set |= bitOf(i, int64(size)) * truth(t.controls.Of(size)&mode.bit != 0)
			}
		}
		return set
	})
}

// addWideFlags gives the flags bits of its own choosing, since guards only mask and compare them.
func (names guardTable) addWideFlags() {
	next := int64(1)
	add := func(flags string) (set int64) {
		for flag := range strings.FieldsSeq(flags) {
			names.fix("nir_lower_"+flag, next)
			set |= next
			next <<= 1
		}
		return set
	}
	products, logic, others := add(int64ProductFlags), add(int64LogicFlags), add(otherInt64Flags)
	doubles, software := add(doubleFlags), add(softDoubleFlags)
	add(neverLoweredFlag)
	names.vary("options->lower_int64_options", func(t *target) int64 {
		some := products*truth(t.options.LowerIMul64) | logic*truth(t.options.LowerInt64Logic)
		return some | (products|logic|others)*truth(t.options.LowerInt64)
	})
	names.vary("options->lower_doubles_options", func(t *target) int64 {
		return doubles*truth(t.options.LowerDoubles) | software*truth(t.options.SoftDoubles)
	})
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// lookup gives 0 for what it does not know, as an option is that a driver does not set.
func (t *target) lookup(name string, arguments []int64) (value int64, known bool) {
	if entry, found := guardNames()[name]; found && entry.arguments == len(arguments) {
		return entry.value(t, arguments), true
	}
	option, isOption := strings.CutPrefix(name, "options->")
	on, known := t.options.Named(option)
	known = known && isOption && arguments == nil
	return truth(on && known), known
}

// allows reports whether a rule with this guard applies to the target.
func (t target) allows(guard *ruletext.Guard) bool {
	return guard == nil || guard.Eval(func(name string, arguments []int64) int64 {
		value, _ := t.lookup(name, arguments)
		return value
	}) != 0
}

// mayAllow reports whether the guard holds in any stage, with no float control or with one.
func (t target) mayAllow(guard *ruletext.Guard) bool {
	for t.stage = range ir.Stage(len(strings.Fields(stageNames))) {
		t.controls = ir.FloatControls{}
		if t.allows(guard) {
			return true
		}
	}
	for _, mode := range floatModes {
		t.stage = ir.Fragment
		t.controls = ir.FloatControls{mode.bit, mode.bit, mode.bit}
		if t.allows(guard) {
			return true
		}
	}
	return false
}

// checkGuard refuses unknown names. A whole file may be of a release with options that nirlab has not heard of.
func checkGuard(guard *ruletext.Guard, anyOption bool) error {
	problem := ""
	guard.Eval(func(name string, arguments []int64) int64 {
		_, known := (&target{}).lookup(name, arguments)
		isOption := strings.HasPrefix(name, "options->") || strings.HasPrefix(name, "nir_lower_")
		switch {
		case known:
		case arguments != nil:
			problem = cmp.Or(problem, fmt.Sprintf("unknown function `%s` in the condition", name))
		case !anyOption || !isOption:
			problem = cmp.Or(problem, fmt.Sprintf("unknown option `%s`", name))
		}
		return 0
	})
	if problem != "" {
		return guard.At.Errorf("%s", problem)
	}
	return nil
}

// target has the mode that preserves special values wherever every bit is to be kept, since
// the earlier rule files guard with that mode, and not with `~`, the rules that neglect them.
func (sel Selection) target() target {
	t := target{sel.Options, sel.Shader, sel.Controls, sel.Families}
	for _, size := range floatSizes {
		if sel.Exact {
			t.controls.Add(size, ir.FloatSignedZeroInfNaNPreserve)
		}
	}
	return t
}
