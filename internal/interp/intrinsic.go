package interp

import (
	"nirlab/internal/ir"
)

func (in *Interpreter) intrinsic(v ir.Value) {
	s := in.s
	if ReadsSubgroup(s.Op(v)) {
		in.acrossSubgroups(v)
		return
	}
	switch s.Op(v) {
	case ir.OpLoadParam:
		argument := s.Arg(in.frames[in.top().call].opener, int(s.At(v).Get(ir.Param)))
		for c := range s.Comps(v) {
			in.move(v, c, argument, c)
		}
	case ir.OpDiscard, ir.OpDiscardIf, ir.OpDemote, ir.OpDemoteIf, ir.OpTerminate, ir.OpTerminateIf:
		in.drop(v)
	case ir.OpControlBarrier:
		in.barrier(v)
	case ir.OpMemoryBarrier: // every store is visible at once
	default:
		run := in.laneIntrinsic(s.Op(v))
		for _, lane := range in.active {
			run(in, v, lane)
		}
	}
}

// laneIntrinsic returns the method that runs an intrinsic in one lane.
func (in *Interpreter) laneIntrinsic(op ir.Op) func(*Interpreter, ir.Value, int32) {
	if in.isInMemory(op) {
		return (*Interpreter).accessSlot
	}
	if shapesOutput(op) {
		return (*Interpreter).shapeOutput
	}
	switch op {
	case ir.OpLoadDeref, ir.OpInterpDerefAtCentroid, ir.OpInterpDerefAtSample, ir.OpInterpDerefAtOffset:
		return (*Interpreter).loadDeref
	case ir.OpStoreDeref:
		return func(in *Interpreter, v ir.Value, lane int32) {
			in.store(v, in.s.Arg(v, 1), lane, in.placeOf(in.s.Arg(v, 0), lane))
		}
	case ir.OpDerefAtomic, ir.OpDerefAtomicSwap:
		return func(in *Interpreter, v ir.Value, lane int32) { in.atomic(v, lane, in.placeOf(in.s.Arg(v, 0), lane)) }
	case ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpLoadGlobal, ir.OpLoadShared, ir.OpLoadScratch, ir.OpLoadConstant,
		ir.OpLoadTaskPayload, ir.OpLoadPushDataIntel:
		return func(in *Interpreter, v ir.Value, lane int32) { in.load(v, lane, in.addressed(v, 0, lane)) }
	case ir.OpStoreSsbo, ir.OpStoreGlobal, ir.OpStoreShared, ir.OpStoreScratch, ir.OpStoreTaskPayload:
		return func(in *Interpreter, v ir.Value, lane int32) {
			in.store(v, in.s.Arg(v, 0), lane, in.addressed(v, 1, lane))
		}
	case ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpSharedAtomic, ir.OpSharedAtomicSwap,
		ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap:
		return func(in *Interpreter, v ir.Value, lane int32) { in.atomic(v, lane, in.addressed(v, 0, lane)) }
	case ir.OpDerefAddress, ir.OpLoadSsboAddress:
		return (*Interpreter).loadAddress
	case ir.OpDerefBufferArrayLength, ir.OpGetSsboSize:
		return (*Interpreter).bufferSize
	case ir.OpLoadInput, ir.OpLoadInterpolatedInput, ir.OpLoadFsInputInterpDeltas, ir.OpLoadOutput:
		return (*Interpreter).input
	case ir.OpLoadBarycentricPixel, ir.OpLoadBarycentricCentroid, ir.OpLoadBarycentricSample,
		ir.OpLoadBarycentricAtSample, ir.OpLoadBarycentricAtOffset:
		return (*Interpreter).loadBarycentric
	case ir.OpImageLoad, ir.OpImageStore, ir.OpImageAtomic, ir.OpImageAtomicSwap, ir.OpImageSize, ir.OpImageSamples:
		return (*Interpreter).image
	}
	return func(in *Interpreter, v ir.Value, lane int32) {
		in.setWords(v, lane, in.systemValue(in.s.Op(v), lane), in.systemSlack(v))
	}
}

// addressed returns the place of a lowered access, whose address starts at source first.
func (in *Interpreter) addressed(v ir.Value, first int, lane int32) place {
	s := in.s
	if s.Op(v) == ir.OpLoadPushDataIntel {
		unit, offset, _ := s.Push.Place(s.At(v).Get(ir.Base))
		return in.inBuffer(wordsOf(in.bindings.UniformBuffer(uint32(unit))), uint32(offset), 0)
	}
	if s.Op(v).IsGlobal() {
		p := in.atAddress(s.Arg(v, first), lane)
		p.slack = p.slack.Join(in.alignmentSlack(v, p.address))
		return p
	}
	number, slack := in.word(s.Arg(v, first), lane)
	offset := number + uint32(s.At(v).Get(ir.Base))
	switch s.Op(v) {
	case ir.OpLoadConstant:
		return in.inBuffer(s.ConstantData, offset, slack)
	case ir.OpLoadShared, ir.OpStoreShared, ir.OpSharedAtomic, ir.OpSharedAtomicSwap:
		return place{memory: &in.shared, size: wholeWords(s.SharedSize), offset: offset, slack: slack}
	case ir.OpLoadTaskPayload, ir.OpStoreTaskPayload:
		return place{memory: &in.payload, size: in.payloadBytes, offset: offset, slack: slack}
	case ir.OpLoadScratch, ir.OpStoreScratch:
		base := uint32(lane) * in.privateBytes
		return place{memory: &in.private, base: base, size: wholeWords(s.ScratchSize), offset: offset, slack: slack}
	}
	offset, offsetSlack := in.word(s.Arg(v, first+1), lane)
	offset += uint32(s.At(v).Get(ir.Base))
	if s.Op(v) == ir.OpLoadUbo {
		return in.inBuffer(wordsOf(in.bindings.UniformBuffer(number)), offset, slack.Join(offsetSlack))
	}
	return in.inStorage(number, offset, slack.Join(offsetSlack))
}

func (in *Interpreter) bufferSize(v ir.Value, lane int32) {
	if in.s.Op(v) == ir.OpDerefBufferArrayLength {
		length, slack := in.arrayLength(in.s.Arg(v, 0), lane)
		in.set(v, 0, lane, uint64(length), slack)
		return
	}
	unit, slack := in.unit(in.s.Arg(v, 0), lane)
	in.set(v, 0, lane, uint64(in.bindings.StorageBuffer(unit).Size()), slack)
}
