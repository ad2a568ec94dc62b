package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A message names its surface by a number in the binding table. A resource that finds no room there is bindless:
// the shader loads a handle from its descriptor, and the message names that.
//
//	tex of unit v0   =>  shl v1 v0 4; load v2 (descriptor) v1; broadcast v3 v2; sample (bindless) v3

// The room in the tables of surfaces and of samplers. [Mesa]
const (
	tableSurfaces = 240
	tableSamplers = 128
)

var spaceModes = map[eu.Space]ir.Mode{
	eu.SpaceTexture: ir.ModeUniform, eu.SpaceImage: ir.ModeImage,
	eu.SpaceUniform: ir.ModeUBO, eu.SpaceStorage: ir.ModeSSBO,
}

// surface returns a request to the resource that a value numbers. That of a texture names its sampler too.
func (s *selector) surface(space eu.Space, unit ir.Value) message.Request {
	request := message.Request{Message: eu.Message{Space: space}}
	room := uint32(tableSurfaces)
	if space == eu.SpaceTexture {
		room = tableSamplers
	}
	number, isConstant := s.constantIn(unit, 0)
	picksInTable := !isConstant && s.unitsOf(spaceModes[space]) <= room
	switch {
	case isConstant && number < room:
		request.Surface = uint16(number)
	case picksInTable && space == eu.SpaceTexture && s.Release.Selection.Messages.TableOffsets:
		s.computeTexture(&request, unit)
		return request
	case picksInTable:
		request.Set(message.Surface, s.uniformize(s.whole(unit, ir.Uint)), 1)
	default:
		s.loadHandles(&request, unit)
		return request
	}
	if space == eu.SpaceTexture {
		request.Sampler = uint8(request.Surface)
		request.Set(message.Sampler, request.Get(message.Surface), 1)
	}
	return request
}

// computeTexture names a texture by its place in the binding table, where it follows the render targets, and its
// sampler by the unit itself.
func (s *selector) computeTexture(request *message.Request, unit ir.Value) {
	sampler := s.whole(unit, ir.Int)
	surface := sampler
	if s.ir.Stage == ir.Fragment {
		request.TableStart = uint8(max(s.uses.stored.Len(), 1))
		surface = s.derived(eu.Add, eu.D, sampler, eu.ImmD(int32(request.TableStart)))
	}
	request.Set(message.Surface, s.uniformize(surface), 1)
	request.Set(message.Sampler, s.uniformize(sampler), 1)
}

// unitsOf returns how many units the variables of a mode take.
func (s *selector) unitsOf(mode ir.Mode) (count uint32) {
	for id := range s.ir.Vars {
		if v := &s.ir.Vars[id]; v.Mode == mode {
			count = max(count, uint32(v.Unit+s.ir.Type(v.Type).Units))
		}
	}
	return count
}

func (s *selector) loadHandles(request *message.Request, unit ir.Value) {
	s.require(s.Hardware.HasSplitSends(), "more resources than the binding table holds")
	count := 1
	if request.Space == eu.SpaceTexture {
		count = 2
	}
	a := s.descriptor(unit, eu.SurfaceHandleAt)
	a.Kind = eu.Load
	a.Size = eu.DwordSize
	handles := s.b.Vector(eu.UD, count)
	s.part(&a, 0, count).Emit(s.b, handles, count)
	request.Bindless = true
	request.Set(message.Surface, s.uniformize(handles), 1)
	if request.Space == eu.SpaceTexture {
		request.Set(message.Sampler, s.uniformize(s.b.Nth(handles, eu.SamplerHandleAt/eu.DwordSize)), 1)
	}
}

// descriptor returns the access to a byte of a unit's descriptor.
func (s *selector) descriptor(unit ir.Value, at int32) access {
	const log2Bytes = 4
	a := access{Request: message.Request{Message: eu.Message{Space: eu.SpaceDescriptor}}}
	if number, isConstant := s.constantIn(unit, 0); isConstant {
		a.address = eu.ImmUD(number<<log2Bytes + uint32(at))
	} else {
		a.address = s.offsetBy(s.b.Value(eu.Shl, eu.UD, s.whole(unit, ir.Uint), eu.ImmUD(log2Bytes)), at)
	}
	return a
}
