package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// targetOf returns the render target of a colour output.
func targetOf(location int32) uint16 { return uint16(max(location-ir.ResultData0, 0)) }

func (s *selector) loadOutput(v ir.Value) {
	in := s.ir.At(v)
	var request message.Request
	request.Kind = eu.RenderRead
	request.Components = ir.MaxComps
	request.Surface = targetOf(in.Get(ir.Base))
	if !s.Driver.CoherentFetch {
		s.fetchAsTexture(&request)
	}
	if s.gathers(v) {
		s.dest(v, ir.Float) // numbered before the response, as in Mesa
	}
	color := s.b.Vector(eu.F, ir.MaxComps)
	request.Emit(s.b, color, ir.MaxComps)
	s.gatherComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(color, int(in.Get(ir.Component))+c) })
}

// targetCoords is how many coordinates place a pixel: x, y and the layer.
const targetCoords = 3

// fetchAsTexture makes a read of a render target into a fetch of the texel at the pixel's place and layer.
func (s *selector) fetchAsTexture(request *message.Request) {
	request.Kind = eu.Sample
	request.Space = eu.SpaceTarget
	request.Dim = ir.Dim2D
	request.Array = true
	request.Result = eu.F
	request.Set(message.Lod, eu.ImmUD(0), 1)

	var at eu.Reg
	if s.Release.Selection.Sequences.FetchAsksSize {
		at = s.placeBySize(*request)
	} else {
		at = s.b.Vector(eu.UD, targetCoords)
		s.b.Mov(at, s.fragment.coord[0])
		s.b.Mov(s.b.Nth(at, 1), s.fragment.coord[1])
		s.findLayer(s.b.Nth(at, 2))
	}
	request.Sample = eu.Ld
	request.Coords = targetCoords
	request.Set(message.Address, at, targetCoords)
}

// placeBySize returns the pixel's coordinates in a target of any dimension. One without a depth is an array
// of rows, whose second coordinate is the layer.
func (s *selector) placeBySize(query message.Request) eu.Reg {
	query.Sample, query.Components = eu.ResInfo, targetCoords
	size := s.b.Vector(eu.D, ir.MaxComps)
	query.Emit(s.b, size, targetCoords)

	layer := s.b.Temp(eu.UD)
	s.loadLayer(layer)
	s.b.Emit(eu.Cmp, eu.Null(eu.D), s.b.Nth(size, 2), eu.ImmD(0)).Cond = eu.CondZ
	y := s.b.Value(eu.Mov, eu.UD, s.fragment.pixel[1])
	second := s.b.Temp(eu.UD)
	s.b.Emit(eu.Sel, second, layer, y).Predicate(false)
	x := s.b.Value(eu.Mov, eu.UD, s.fragment.pixel[0])
	at := s.b.Vector(eu.UD, targetCoords)
	s.b.LoadPayload(at, 0, x, second, layer)
	return at
}

// writeFragment sends each colour to its target, with the depth, the stencil value and the sample mask.
func (s *selector) writeFragment() {
	if s.program.Discards || s.Release.Selection.Sequences.AlwaysHaltTarget {
		s.b.Emit(eu.HaltTarget, eu.Reg{})
	}
	for location := int32(ir.ResultColor); location < ir.ResultDualSource; location++ {
		if location != ir.ResultSampleMask && s.isWritten(location) {
			s.program.Outputs = append(s.program.Outputs, location)
		}
	}
	request := message.Request{Message: eu.Message{
		Kind:       eu.RenderWrite,
		Multiple:   len(s.program.Outputs) > 1,
		Depth:      s.isWritten(ir.ResultDepth),
		Stencil:    s.isWritten(ir.ResultStencil),
		SampleMask: s.isWritten(ir.ResultSampleMask),
		DualSource: s.isWritten(ir.ResultDualSource),
	}}
	request.Set(message.Depth, s.outputs[ir.ResultDepth], 1)
	s.require(!request.Stencil || s.Hardware.Pixels.Stencil, "stencil export")
	request.Set(message.Stencil, s.outputs[ir.ResultStencil], 1)
	request.Set(message.SampleMask, s.outputs[ir.ResultSampleMask], 1)
	request.Set(message.SecondColor, s.outputs[ir.ResultDualSource], ir.MaxComps)
	narrowDepth := request.Depth && s.Hardware.Pixels.NarrowDepth
	narrowBlend := request.DualSource && s.Hardware.Errata.NarrowDualSource
	if narrowDepth || narrowBlend || request.Stencil {
		s.limitWidth(s.program.DwordsPerReg())
	}

	var last *eu.Inst
	for _, location := range s.program.Outputs {
		request.Surface = targetOf(location)
		last = s.writeTarget(&request, s.outputs[location])
	}
	if last == nil {
		request.Null = true
		last = s.writeTarget(&request, s.b.Vector(eu.F, ir.MaxComps))
	}
	last.Msg.Last, last.Msg.EOT = true, true
}

func (s *selector) writeTarget(request *message.Request, color eu.Reg) *eu.Inst {
	request.Set(message.Data, color, ir.MaxComps)
	write := request.Emit(s.b, eu.Reg{}, 0)
	if s.program.Discards {
		write.Predicate(false).FlagSub = uint8(s.program.SampleMaskFlag())
	}
	return write
}
