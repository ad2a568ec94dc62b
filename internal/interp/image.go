package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func (in *Interpreter) image(v ir.Value, lane int32) {
	unit, slack := in.unit(in.s.Arg(v, 0), lane)
	image := in.bindings.Image(unit)
	switch in.s.Op(v) {
	case ir.OpImageSize:
		in.setWords(v, lane, image.Size(0), slack)
	case ir.OpImageSamples:
		in.setWords(v, lane, scalar(image.Samples()), slack)
	default:
		position, positionSlack := in.integers(in.s.Arg(v, 1), lane)
		in.accessTexel(v, lane, image, position, slack.Join(positionSlack))
	}
}

// accessTexel runs a load, a store or an atomic on an image. The samples of a texel are one.
func (in *Interpreter) accessTexel(
	v ir.Value, lane int32, image *machine.Texture, position [3]int32, addressSlack Slack,
) {
	op, state := in.s.Op(v), &texelState{}
	if in.Watch != nil {
		state = in.Watch.texel(image, position)
	}
	old := image.Fetch(position, 0)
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
	case ir.OpImageAtomic, ir.OpImageAtomicSwap:
		kind = in.atomicKind(v)
		word, slack := in.updated(v, lane, uint64(old[0]), state.slacks[0])
		texel[0], state.slacks[0] = uint32(word), slack
	}
	if in.Watch != nil {
		in.touch(v, lane, &state.access, kind, kind == writing && texel != old)
	}
	if kind != reading {
		in.decide(lane, addressSlack)
		image.Store(position, texel)
	}
}
