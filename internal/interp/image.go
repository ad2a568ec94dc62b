package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// image runs an op on an image. No driver that is modelled has an image with several samples.
func (in *Interpreter) image(v ir.Value, lane int32) {
	unit, slack := in.unit(in.s.Arg(v, 0), lane)
	switch in.s.Op(v) {
	case ir.OpImageSize:
		in.setWords(v, lane, in.bindings.Image(unit).Size(0), slack)
	case ir.OpImageSamples:
		in.setWords(v, lane, scalar(1), slack)
	default:
		position, positionSlack := in.integers(in.s.Arg(v, 1), lane)
		in.accessTexel(v, lane, unit, position, slack.Join(positionSlack))
	}
}

// accessTexel runs a load, a store or an atomic on an image.
func (in *Interpreter) accessTexel(v ir.Value, lane int32, unit uint32, position [3]int32, addressSlack Slack) {
	op, state := in.s.Op(v), &texelState{}
	if in.Watch != nil {
		state = in.Watch.texel(in.bindings.Image(unit), position)
	}
	old := in.bindings.LoadTexel(unit, position)
	for c := range in.s.Comps(v) {
		in.set(v, c, lane, uint64(old[c]), state.slacks[c].Join(addressSlack))
	}
	if in.isHelper(lane) {
		return
	}
	texel, kind := old, reading
	switch op {
	case ir.OpImageStore:
		kind = writing
		texel, state.slacks = in.words(in.s.Arg(v, len(in.s.Srcs(v))-1), lane)
		in.roundSlacks(v, unit, texel, &state.slacks)
	case ir.OpImageAtomic, ir.OpImageAtomicSwap:
		kind = in.atomicKind(v)
		word, slack := in.updated(v, lane, uint64(old[0]), state.slacks[0])
		texel[0], state.slacks[0] = uint32(word), slack
	}
	if kind != reading {
		in.decide(lane, addressSlack)
		in.bindings.StoreTexel(unit, position, texel)
	}
	if in.Watch != nil {
		in.touch(v, lane, &state.access, kind, kind == writing && in.bindings.LoadTexel(unit, position) != old)
	}
}

// roundSlacks turns those of a stored texel into those of what the image keeps. Its format may turn the
// least difference into a whole step.
func (in *Interpreter) roundSlacks(v ir.Value, unit uint32, texel machine.Texel, slacks *[ir.MaxComps]Slack) {
	if in.bindings.HasView(unit) { // any stored channel may hold the bits of any
		all := slacks[0].Join(slacks[1]).Join(slacks[2].Join(slacks[3])).discrete()
		*slacks = [...]Slack{all, all, all, all}
		return
	}
	format := in.bindings.Image(unit).Format
	for c, slack := range slacks {
		switch {
		case !format.IsPortable(c, texel[c]):
			slacks[c] = slack.Join(in.undefined(LooseBits, v))
		case slack > 0:
			slacks[c] += bounded(format.Step(c, texel[c]))
		}
	}
}
