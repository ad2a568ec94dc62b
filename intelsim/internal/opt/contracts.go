package opt

import "nirlab/internal/pipeline"

// What the passes need of a program, and what they give. docs/pipelines.md lists them for users.
const (
	narrow       pipeline.Fact = "instructions that are no wider than the hardware allows"
	longMoves    pipeline.Fact = "moves in types that the hardware has"
	packMoves    pipeline.Fact = "packs that are expanded into moves"
	realSends    pipeline.Fact = "messages with their payloads"
	guarded      pipeline.Fact = "guards on the NoMask sends inside control flow"
	payloadMoves pipeline.Fact = "payloads that are expanded into moves"
	products     pipeline.Fact = "integer products that the hardware can compute"
	derivatives  pipeline.Fact = "derivatives that the hardware can compute"
	operands     pipeline.Fact = "operands that their instructions can take"
	apart        pipeline.Fact = "sends whose two payloads do not overlap"
	pullMessages pipeline.Fact = "messages for the uniforms that are not pushed"
	liveChannels pipeline.Fact = "real instructions that find the first enabled channel"
	destinations pipeline.Fact = "a destination for each three-source instruction"
)

// NoGathers holds from selection on, until a pass makes sends that gather, and again once their registers are listed.
const NoGathers pipeline.Fact = "sends that say where their payloads are"

// NoSnapshots holds from selection on, until insert_load_reg runs.
const NoSnapshots pipeline.Fact = "snapshots that are expanded into moves"

// Lowered is what register allocation needs.
var Lowered = pipeline.Facts{
	narrow, realSends, guarded, payloadMoves, products, derivatives, operands,
	apart, pullMessages, liveChannels, destinations, longMoves, packMoves, NoSnapshots,
}

// row is a pass with its pipeline.Contract.
type row struct {
	pass                         *Pass
	needs, before, gives, undoes pipeline.Facts
}

func facts(list ...pipeline.Fact) pipeline.Facts { return list }

// rows has the order in which the passes usually first run.
var rows = []row{
	{pass: splitPass},
	{pass: deadCodePass, undoes: facts(destinations)},
	{pass: snapshotPass, undoes: facts(NoSnapshots)},
	{pass: longLowering, gives: facts(longMoves), undoes: facts(narrow, operands)},
	{pass: algebraicPass, undoes: facts(operands)},
	{pass: csePass, undoes: facts(payloadMoves, longMoves, operands, apart)},
	{pass: defCSEPass, undoes: facts(operands, apart)},
	{pass: defCopyPass, undoes: facts(operands, apart)},
	{pass: copyPass, undoes: facts(operands, apart)},
	{pass: breakPass},
	{pass: cmodPass, undoes: facts(operands)},
	{pass: selPass, undoes: facts(operands)},
	{pass: deadFlowPass},
	{pass: renamePass},
	{pass: saturatePass, undoes: facts(operands)},
	{pass: defSaturatePass, undoes: facts(operands)},
	{pass: coalescePass, undoes: facts(apart)},
	{pass: liveChannelPass},
	{pass: compactPass},
	{pass: fetchPass, before: facts(realSends), undoes: facts(narrow, payloadMoves, operands)},
	{pass: snapshotLowering, gives: facts(NoSnapshots), undoes: facts(narrow, longMoves, operands)},
	{pass: packLowering, gives: facts(packMoves), undoes: facts(narrow, operands)},
	{pass: widthLowering, gives: facts(narrow)},
	{pass: zeroSamplesPass},
	{pass: sendLowering, needs: facts(narrow), gives: facts(realSends), undoes: facts(payloadMoves, operands)},
	{pass: toGatherPass, undoes: facts(NoGathers)},
	{pass: splitSendsPass, undoes: facts(payloadMoves)},
	{pass: guardLowering, needs: facts(realSends), gives: facts(guarded)},
	{pass: computeToMRFPass},
	{pass: duplicateMRFPass},
	{pass: haltPass},
	{pass: payloadLowering, gives: facts(payloadMoves), undoes: facts(narrow, longMoves, operands)},
	{pass: constantsPass, undoes: facts(operands)},
	{pass: sharedConstantPass, undoes: facts(operands)},
	// The two halves of a high product meet in the accumulator, so they cannot be split afterwards.
	{pass: multiplyLowering, needs: facts(narrow), gives: facts(products), undoes: facts(operands)},
	{pass: derivativeLowering, gives: facts(derivatives), undoes: facts(operands)},
	{pass: regionLowering, gives: facts(operands), undoes: facts(narrow)},
	{pass: fromGatherPass, undoes: facts(apart)},
	{pass: overlapLowering, needs: facts(realSends), gives: facts(apart)},
	{pass: pullLowering, needs: facts(realSends), gives: facts(pullMessages)},
	{pass: descriptorLowering, needs: facts(realSends), undoes: facts(operands)},
	{pass: addressPass, undoes: facts(operands)},
	{pass: channelLowering, needs: facts(guarded), gives: facts(liveChannels)},
	{pass: nullLowering, gives: facts(destinations)},
}

// Passes lists them, each with its contract.
func Passes() []*Pass {
	var list []*Pass
	for _, r := range rows {
		pass := *r.pass
		pass.Contract = pipeline.Contract{Needs: r.needs, Before: r.before, Gives: r.gives, Undoes: r.undoes}
		list = append(list, &pass)
	}
	return list
}
