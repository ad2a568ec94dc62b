package selection

import (
	"math/bits"
	"strings"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

func (s *selector) imageIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpImageLoad:
		request := s.texel(v)
		needed := max(s.imageChannels(&request), bits.Len16(s.ir.ReadMask(v)))
		returned := min(needed, s.ir.Comps(v))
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
		s.require(false, "multisampled images")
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
func (s *selector) texel(v ir.Value) message.Request {
	request := s.image(v)
	s.require(request.Dim != ir.DimMS, "multisampled images")
	request.Coords = uint8(ir.DimCoords(int32(request.Dim)))
	if request.Array && request.Dim != ir.DimCube {
		request.Coords++
	}
	request.Coords = min(request.Coords, uint8(s.ir.SrcComps(v, 1)))
	request.Set(message.Address, s.arg(v, 1, ir.Uint), int(request.Coords))
	return request
}

// imageChannels returns the channels in the format that an image is declared with.
func (s *selector) imageChannels(request *message.Request) int {
	if request.Args[message.Surface] != 0 {
		return ir.MaxComps // it could be any image
	}
	unit := int32(request.Surface)
	for _, v := range s.ir.Vars {
		if v.Mode != ir.ModeImage || unit < v.Unit || unit >= v.Unit+s.ir.Type(v.Type).Units {
			continue
		}
		// A format's name starts with a letter for each channel, as rg16f does.
		if n := strings.IndexAny(s.ir.Type(s.ir.Innermost(v.Type)).Format, "0123456789"); n > 0 {
			return n
		}
	}
	return ir.MaxComps
}
