package scalar

import (
	"slices"

	"nirlab/intelsim/internal/message"
	"nirlab/intelsim/internal/opt"
	"nirlab/intelsim/internal/sched"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Name is the back end's, in a pipeline.
const Name = "scalar"

// How far a program has come, besides the facts of package opt.
const (
	selected  pipeline.Fact = "EU instructions"
	scheduled pipeline.Fact = "a program that is scheduled for allocation"
	allocated pipeline.Fact = "physical registers"
	listed    pipeline.Fact = "register numbers that are written into instructions"
	annotated pipeline.Fact = "dependency annotations"
	generated pipeline.Fact = "final code"
)

var (
	schedule = switches.Toggle("schedule_instructions", true,
		"Reorders each block before allocation, to run in parallel or to need fewer registers.")
	scheduleMode = switches.Choice("schedule_instructions.mode",
		"The heuristic. With auto, each is tried in turn until the program fits its registers.",
		"auto", sched.LatencySensitive.String(),
		sched.TopDown.String(), sched.NonLIFO.String(), sched.None.String(), sched.LIFO.String())
)

var table = &pipeline.Table[*build]{
	BackEnd:    Name,
	Passes:     slices.Concat([]*pass{selectionPass}, virtualPasses(), finishingPasses, latePasses()),
	Conditions: map[string]func(*build) bool{"crowded": (*build).isCrowded},
	Result:     pipeline.Facts{generated},
	MostRounds: opt.MostRounds,
	Usual:      func() *pipeline.Text { return pipeline.MustParse(usualSource) },
}

var usualSource = pipeline.Builtin("mesa-22.3/" + Name)

type pass = pipeline.Pass[*build]

func newPass(sw switches.Switch, run func(*build) (pipeline.Outcome, error), contract pipeline.Contract,
	options ...switches.Switch,
) *pass {
	return &pass{Row: pipeline.Row{Name: sw.Name, Switch: sw, Options: options, Contract: contract}, Run: run}
}

func facts(list ...pipeline.Fact) pipeline.Facts { return list }

var selectionPass = newPass(
	switches.Lowering("select_instructions", "Translates the IR into EU instructions on virtual registers."),
	(*build).selectInstructions,
	pipeline.Contract{Before: facts(selected), Gives: facts(selected, opt.NoSnapshots, opt.NoGathers)},
)

// virtualPasses are those of package opt, which all run between selection and scheduling.
func virtualPasses() (list []*pass) {
	for _, p := range opt.Passes() {
		row := p.Row
		row.Needs = slices.Concat(facts(selected), row.Needs)
		row.Before = slices.Concat(facts(allocated, scheduled), row.Before)
		list = append(list, &pass{Row: row, Run: func(b *build) (pipeline.Outcome, error) {
			return pipeline.ChangedIf(b.optimizer.Run(p)), nil
		}})
	}
	return list
}

// latePasses are those of package opt that run after scheduling.
func latePasses() (list []*pass) {
	for _, p := range opt.LatePasses() {
		row := p.Row
		row.Contract = pipeline.Contract{Needs: opt.Lowered, Before: facts(annotated)}
		list = append(list, &pass{Row: row, Run: func(b *build) (pipeline.Outcome, error) {
			changed := b.optimizer.Run(p)
			if changed && b.placement != unplaced {
				b.placement = untried
			}
			return pipeline.ChangedIf(changed), nil
		}})
	}
	return list
}

var finishingPasses = []*pass{
	newPass(
		schedule,
		(*build).schedule,
		pipeline.Contract{Needs: opt.Lowered, Before: facts(allocated, scheduled), Gives: facts(scheduled)},
		scheduleMode,
	),
	newPass(
		switches.Lowering("assign_regs", "Gives each value registers, and spills to scratch memory as a last resort."),
		(*build).assignRegisters,
		pipeline.Contract{Needs: opt.Lowered, Before: facts(allocated), Gives: facts(allocated)},
	),
	newPass(
		switches.Toggle("fill_and_spill", true,
			"Deletes a fill of what a register still holds, and a spill that is overwritten unread. From DG2 on."),
		(*build).reuseTransfers,
		pipeline.Contract{Needs: facts(allocated), Before: facts(annotated)},
	),
	newPass(
		switches.Lowering("lower_fill_and_spill", "Puts the scratch surface in a0 for spills and fills, from DG2 on."),
		(*build).addressTransfers,
		pipeline.Contract{Needs: facts(allocated), Before: facts(annotated)},
	),
	newPass(
		switches.Toggle("bank_conflicts", true,
			"Renames registers so that a three-source instruction reads from different banks."),
		(*build).spreadOverBanks,
		pipeline.Contract{Needs: facts(allocated), Before: facts(listed, annotated)},
	),
	newPass(
		switches.Toggle("schedule_post", true, "Reorders each block after allocation, to hide latency."),
		(*build).hideLatency,
		pipeline.Contract{Needs: facts(allocated), Before: facts(annotated)},
	),
	newPass(
		switches.Lowering("lower_send_gather", "Lists the registers of each gathering send in the scalar register."),
		func(b *build) (pipeline.Outcome, error) {
			return pipeline.ChangedIf(message.ListGathered(b.variant.program)), nil
		},
		pipeline.Contract{Needs: facts(allocated), Before: facts(annotated), Gives: facts(listed, opt.NoGathers)},
	),
	newPass(
		switches.Lowering("lower_scoreboard", "Adds dependency annotations and syncs, from Tiger Lake on."),
		(*build).annotate,
		pipeline.Contract{Needs: facts(allocated, opt.NoGathers), Before: facts(annotated), Gives: facts(annotated)},
	),
	newPass(
		switches.Lowering("generate_code", "Expands the last virtual opcodes, and compacts instructions."),
		(*build).generateCode,
		pipeline.Contract{Needs: facts(annotated), Before: facts(generated), Gives: facts(generated)},
	),
}
