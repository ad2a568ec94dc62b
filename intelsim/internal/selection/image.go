package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

func (s *selector) imageIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpImageLoad:
		request := s.texel(v)
		returned := s.ir.Comps(v)
		request.Kind = eu.ImageLoad
		request.Components = uint8(returned)
		request.Emit(s.b, s.dest(v, ir.Uint), returned)
	case ir.OpImageStore:
		request := s.texel(v)
		request.Kind = eu.ImageStore
		request.Components = uint8(s.ir.SrcComps(v, 3))
		request.Set(message.Data, s.arg(v, 3, ir.Uint), int(request.Components))
		request.Emit(s.b, eu.Reg{}, 0)
	case ir.OpImageAtomic, ir.OpImageAtomicSwap:
		s.atomic(v, eu.ImageAtomic, s.texel(v), 3)
	case ir.OpImageSize:
		sizes := s.querySize(s.image(v))
		s.moveComponents(v, ir.Uint, func(c int) eu.Reg { return s.program.PlusRegs(sizes, c).Component(0) })
	case ir.OpImageSamples:
		s.b.Mov(s.dest(v, ir.Int), eu.ImmD(1))
	default:
		return false
	}
	return true
}

func (s *selector) image(v ir.Value) message.Request {
	s.require(s.Hardware.Threads.Compute, "images")
	request := s.surface(eu.SpaceImage, s.ir.Arg(v, 0))
	describeTexture(&request, s.ir.At(v))
	return request
}

// texel returns a request for the texel that an image intrinsic addresses.
// The driver gives an image only one sample, so its number is not sent. [Mesa]
func (s *selector) texel(v ir.Value) message.Request {
	request := s.image(v)
	request.Coords = uint8(ir.DimCoords(int32(request.Dim)))
	if request.Array && request.Dim != ir.DimCube {
		request.Coords++
	}
	request.Coords = min(request.Coords, uint8(s.ir.SrcComps(v, 1)))
	request.Set(message.Address, s.arg(v, 1, ir.Uint), int(request.Coords))
	return request
}
