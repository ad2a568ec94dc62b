package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/legalize"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Pass is a function that reports whether it changed the program. It deletes an
// instruction by making it a Nop.
type Pass struct {
	pipeline.Row
	run func(*optimizer) bool
}

func optional(name string, run func(*optimizer) bool, help string, options ...switches.Switch) *Pass {
	return &Pass{pipeline.Row{Name: name, Switch: switches.Toggle(name, true, help), Options: options}, run}
}

// onProgram makes a pass of a function that needs none of the optimizer's analyses.
func onProgram(run func(*eu.Program) bool) func(*optimizer) bool {
	return func(o *optimizer) bool { return run(o.Program) }
}

// inPlace marks a pass that adds and deletes no instruction.
func inPlace(p *Pass) *Pass {
	p.Keeps = blocks
	return p
}

// variant is another algorithm behind a pass's switch. A pipeline tells them apart by the suffix.
func variant(p *Pass, suffix string, run func(*optimizer) bool) *Pass {
	row := p.Row
	row.Name += "." + suffix
	return &Pass{row, run}
}

func lowering(name, help string, parts ...func(*eu.Program) bool) *Pass {
	return &Pass{pipeline.Row{Name: name, Switch: switches.Lowering(name, help)}, func(o *optimizer) bool {
		changed := false
		for _, part := range parts {
			changed = part(o.Program) || changed
		}
		return changed
	}}
}

var foldShl = switches.Toggle("fs_algebraic.fold_shl", false,
	"Fold a SHL of two constants, such as the address of a constant element of a private array.")

var (
	algebraicPass = inPlace(optional("fs_algebraic", (*optimizer).algebraic,
		"Simplify instructions with a trivial operand.", foldShl))
	csePass = optional("fs_cse", (*optimizer).eliminateCommon,
		"Reuse the result of an equal instruction or message in the same block.")
	copyPass = inPlace(optional("copy_propagation", (*optimizer).propagateCopies,
		"Read the source of a move in place of its result, with immediates and modifiers."))
	cmodPass = optional("cmod_propagation", (*optimizer).propagateConditions,
		"Let the instruction that computes a value set the flag that tests it.")
	saturatePass = inPlace(optional("saturate_propagation", (*optimizer).propagateSaturates,
		"Fold a saturating move into the instruction that computes its source."))
	coalescePass = optional("register_coalesce", (*optimizer).coalesce,
		"Give the two sides of a move one register, and delete the move.")
	constantsPass = optional("combine_constants", (*optimizer).combineConstants,
		"Load each constant that cannot be an immediate once, eight to a register.")
	selPass = optional("peephole_sel", (*optimizer).selectMoves,
		"Turn moves to one register in both arms of an if into a SEL.")
	breakPass = optional("predicated_break", (*optimizer).predicateJumps,
		"Turn an if around a break or continue into a predicate, on the loop's end where possible.")
	deadCodePass = optional("dead_code_eliminate", (*optimizer).eliminateDeadCode,
		"Delete instructions, and drop results, that nothing reads.")
	deadFlowPass = optional("dead_control_flow_eliminate", (*optimizer).eliminateEmptyArms,
		"Delete empty arms of ifs.")
	haltPass = optional("redundant_halt", (*optimizer).eliminateHalts,
		"Delete halts that skip nothing.")
	splitPass = optional("split_virtual_grfs", (*optimizer).splitRegisters,
		"Cut virtual registers into the smallest pieces that instructions use whole.")
	compactPass = inPlace(optional("compact_virtual_grfs", (*optimizer).compactRegisters,
		"Renumber the virtual registers without those that fell out of use."))
	renamePass = inPlace(optional("register_renaming", (*optimizer).rename,
		"Give a fresh register to each value that overwrites another outside control flow."))
	liveChannelPass = inPlace(optional("eliminate_find_live_channel", (*optimizer).foldLiveChannels,
		"Take channel 0 as the first enabled one outside control flow."))
	splitSendsPass = optional("split_sends", (*optimizer).splitSends,
		"Send a payload in two parts, so that fewer values are copied together.")
	zeroSamplesPass = inPlace(optional("zero_samples",
		onProgram(message.DropZeroParameters),
		"Leave out the last parameters of a sample while they are 0."))
	toGatherPass = inPlace(optional("send_to_send_gather", onProgram(message.ToGathers),
		"Let a send take each register of its payload from wherever it lies, on a chip that can."))
	fromGatherPass = inPlace(optional("send_gather_to_send", onProgram(message.FromGathers),
		"Make a plain send again of one whose registers lie in one or two runs."))
	computeToMRFPass = optional("compute_to_mrf", (*optimizer).computeToMRF,
		"Compute a value straight into the message register that it is copied to.")
	duplicateMRFPass = optional("remove_duplicate_mrf_writes", (*optimizer).eliminateMRFWrites,
		"Delete a move to a message register that already holds the value.")

	snapshotPass = optional("insert_load_reg", (*optimizer).insertSnapshots,
		"Read a snapshot of each register that is written more than once, so that its readers stay in SSA form.")
	defCSEPass = optional("cse_defs", (*optimizer).mergeDefs,
		"Reuse an equal instruction or message that dominates, where both are in SSA form.")
	defCopyPass = optional("copy_propagation_defs", (*optimizer).propagateDefs,
		"Read through the moves and payloads that are in SSA form, from any block, and delete them.")
	fetchPass = optional("combine_convergent_txf", onProgram(message.MergeFetches),
		"Fetch texels at constant places of one buffer or 1D texture in one message, a channel for each.")
	addressPass = inPlace(optional("address_reg_load", (*optimizer).computeIntoAddress,
		"Compute a descriptor straight into the address register."))
	defSaturatePass    = variant(saturatePass, "defs", (*optimizer).saturateDefs)
	sharedConstantPass = variant(constantsPass, "shared", (*optimizer).shareConstants)

	snapshotLowering = lowering("lower_load_reg",
		"Expand snapshots into moves.", legalize.LoadRegs)
	longLowering = lowering("lower_64bit_moves",
		"Move 64-bit values by halves where the chip lacks their type.", legalize.LongMoves)
	packLowering = lowering("lower_pack",
		"Expand each pack into a move for each half.", legalize.Packs)
	widthLowering = lowering("lower_simd_width",
		"Split instructions and messages that are too wide.", legalize.Widths, message.Split)
	sendLowering = lowering("lower_logical_sends",
		"Build the payload of each message.", message.Lower)
	guardLowering = lowering("fixup_nomask_control_flow",
		"Keep NoMask sends from running when no channel is enabled.", message.GuardNoMask)
	payloadLowering = lowering("lower_load_payload",
		"Expand payloads into moves.", legalize.LoadPayloads)
	multiplyLowering = lowering("lower_integer_multiplication",
		"Build 32-bit products from 16-bit ones.", legalize.Multiplies)
	derivativeLowering = lowering("lower_derivatives",
		"Gather the terms of derivatives where float instructions cannot.", legalize.Derivatives)
	regionLowering = lowering("lower_regioning",
		"Copy operands whose kind, modifiers or region an instruction cannot take.", legalize.Operands)
	overlapLowering = lowering("fixup_sends_duplicate_payload",
		"Copy a second payload that overlaps the first.", legalize.SeparatePayloads)
	pullLowering = lowering("lower_uniform_pull_constant_loads",
		"Build the messages that load uniforms which are not pushed.", message.LowerBlockLoads)
	descriptorLowering = lowering("lower_send_descriptors",
		"Write computed descriptors to the address register before scheduling.", message.LowerDescriptors)
	nullLowering = lowering("fixup_3src_null_dest",
		"Give a register to three-source instructions that only set a flag.", legalize.NullDestinations)
	channelLowering = lowering("lower_find_live_channel",
		"Find the first enabled channel in the execution mask, and number the channels.",
		legalize.LiveChannels, legalize.Lanes)
)
