package rules

import (
	"cmp"
	"strings"
	"sync"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// The names in Mesa's guards that are no option of ir.Options.
const (
	// Sets of flags, of which no target has any.
	flagOptions = "lower_doubles_options lower_int64_options"
	// The flags of lower_int64_options and lower_doubles_options, less their prefix.
	wideFlags = `dceil ddiv dfloor dfract dmod drcp dround_even drsq dsqrt dsub dtrunc fp64_full_software
		bit_count64 divmod64 extract64 iabs64 iadd64 iadd_sat64 icmp64 imul64 imul_2x32_64 imul_high64 ineg64
		isign64 logic64 minmax64 mov64 shift64 ufind_msb64 usub_sat64`
	// mesaStages is in the order of ir.Stage.
	mesaStages = "VERTEX TESS_CTRL TESS_EVAL GEOMETRY TASK MESH FRAGMENT COMPUTE"
)

// fixedNames holds the names in a guard whose value never varies.
var fixedNames = sync.OnceValue(func() map[string]int64 {
	names := map[string]int64{"true": 1, "false": 0}
	for _, name := range strings.Fields(flagOptions) {
		names["options->"+name] = 0
	}
	for i, name := range strings.Fields(wideFlags) {
		names["nir_lower_"+name] = 1 << i
	}
	for i, name := range strings.Fields(mesaStages) {
		names["MESA_SHADER_"+name] = int64(i)
	}
	return names
})

// target is what a guard may ask about.
type target struct {
	options ir.Options
	stage   ir.Stage
}

func (t target) lookup(name string) (value int64, known bool) {
	value, known = fixedNames()[name]
	if known {
		return value, true
	}
	if name == "info->stage" {
		return int64(t.stage), true
	}
	if option, isOption := strings.CutPrefix(name, "options->"); isOption {
		on, known := t.options.Named(option)
		if on {
			value = 1
		}
		return value, known
	}
	return 0, false
}

// allows reports whether a rule with this guard applies to the target.
func (t target) allows(guard *ruletext.Guard) bool {
	return guard == nil || guard.Eval(func(name string) int64 {
		value, _ := t.lookup(name)
		return value
	}) != 0
}

func checkGuard(guard *ruletext.Guard) error {
	unknown := ""
	guard.Eval(func(name string) int64 {
		if _, known := (target{}).lookup(name); !known {
			unknown = cmp.Or(unknown, name)
		}
		return 0
	})
	if unknown != "" {
		return guard.At.Errorf("unknown option `%s`", unknown)
	}
	return nil
}

// Idle says why a rule can never apply under some options, if it cannot.
func (r *Rule) Idle(options ir.Options) string {
	for stage := range ir.StageCount {
		if (target{options, ir.Stage(stage)}).allows(r.Source.Guard) {
			return ""
		}
	}
	return "`" + r.Source.Guard.String() + "` is false here"
}
