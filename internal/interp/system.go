package interp

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// systemValue returns the components of a system value in a lane.
func (in *Interpreter) systemValue(op ir.Op, lane int32) [ir.MaxComps]uint32 {
	switch {
	case op == ir.OpLoadSubgroupID:
		return scalar(uint32(lane / in.subgroupLanes()))
	case op == ir.OpLoadSubgroupInvocation:
		return scalar(uint32(lane % in.subgroupLanes()))
	case op == ir.OpLoadSimdWidthIntel:
		return scalar(uint32(in.subgroupLanes()))
	case in.s.Stage == ir.Vertex:
		return vertexValue(op, &in.vertices[lane])
	case in.s.Stage == ir.Fragment:
		return in.fragmentValue(op, lane)
	case !in.s.Stage.HasWorkgroups():
		return in.primitiveValue(op, lane)
	}
	return in.computeValue(op, uint32(lane))
}

func scalar(word uint32) [ir.MaxComps]uint32 { return [ir.MaxComps]uint32{word} }

func truth(holds bool) [ir.MaxComps]uint32 {
	if holds {
		return scalar(1)
	}
	return scalar(0)
}

func vertexValue(op ir.Op, vertex *machine.Vertex) [ir.MaxComps]uint32 {
	switch op {
	case ir.OpLoadVertexID:
		return scalar(vertex.ID)
	case ir.OpLoadVertexIDZeroBase:
		return scalar(vertex.ID - vertex.First)
	case ir.OpLoadFirstVertex:
		return scalar(vertex.First)
	case ir.OpLoadInstanceID:
		return scalar(vertex.Instance)
	}
	return scalar(0)
}

func (in *Interpreter) fragmentValue(op ir.Op, lane int32) [ir.MaxComps]uint32 {
	const centre = 0.5
	quad, pixel := in.pixel(lane)
	switch op {
	case ir.OpLoadFragCoord:
		x, y := quad.Pixel(pixel)
		if in.s.OriginUpperLeft {
			y = in.bindings.Height - 1 - y
		}
		coord := [4]float32{float32(x), float32(y), quad.Depth[pixel], 1 / quad.W[pixel]}
		if !in.s.PixelCenterInteger {
			coord[0], coord[1] = coord[0]+centre, coord[1]+centre
		}
		return machine.FloatTexel(coord)
	case ir.OpLoadPixelCoord:
		x, y := quad.Pixel(pixel)
		return [ir.MaxComps]uint32{uint32(x), uint32(y)}
	case ir.OpLoadFragCoordZ:
		return scalar(fp.Bits(quad.Depth[pixel]))
	case ir.OpLoadFragCoordW:
		return scalar(fp.Bits(1 / quad.W[pixel]))
	case ir.OpLoadFrontFace:
		return truth(in.primitive.FrontFacing)
	case ir.OpLoadLayerID:
		return scalar(in.primitive.Layer())
	case ir.OpLoadSamplePos:
		return [ir.MaxComps]uint32{fp.Bits(centre), fp.Bits(centre)}
	case ir.OpLoadSampleMaskIn:
		return truth(in.coveredAtStart[lane/machine.QuadLanes]>>pixel&1 != 0)
	case ir.OpLoadHelperInvocation:
		return truth(in.coveredAtStart[lane/machine.QuadLanes]>>pixel&1 == 0)
	case ir.OpIsHelperInvocation:
		return truth(in.isHelper(lane))
	}
	return scalar(0)
}

func (in *Interpreter) computeValue(op ir.Op, index uint32) (value [ir.MaxComps]uint32) {
	if op == ir.OpLoadLocalInvocationIndex {
		return scalar(index)
	}
	if op == ir.OpLoadWorkgroupIndex {
		id, count := in.group.ID, in.group.Count
		return scalar((id[2]*count[1]+id[1])*count[0] + id[0])
	}
	for axis, extent := range in.s.WorkgroupSize {
		local := index % uint32(extent)
		index /= uint32(extent)
		switch op {
		case ir.OpLoadLocalInvocationID:
			value[axis] = local
		case ir.OpLoadGlobalInvocationID:
			value[axis] = in.group.ID[axis]*uint32(extent) + local
		case ir.OpLoadWorkgroupID:
			value[axis] = in.group.ID[axis]
		case ir.OpLoadNumWorkgroups:
			value[axis] = in.group.Count[axis]
		}
	}
	return value
}
