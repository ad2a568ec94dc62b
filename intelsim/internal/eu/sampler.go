package eu

import (
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// SamplerControlDword is where a header has the texel offsets, the gather channel and the response mask.
const SamplerControlDword = 2

// SampleOp is the type of a sampler message.
type SampleOp uint8

// The sampler messages. C compares with a reference, B has a bias, L a level,
// LZ level 0, D derivatives, and PO offsets per channel.
const (
	SamplePlain SampleOp = iota
	SampleB
	SampleL
	SampleLZ
	SampleD
	SampleC
	SampleBC
	SampleLC
	SampleCLZ
	SampleDC
	Gather
	GatherC
	GatherPO
	GatherPOC
	QueryLod
	Ld // on a uniform block, returns the 16 bytes at byte address u
	LdLZ
	LdMCS // returns the control value that LdMS takes; 0 for an uncompressed surface
	LdMS
	ResInfo    // returns width, height, depth or layers, and levels; of a buffer, its bytes
	SampleInfo // returns the number of samples
)

// Param is one parameter of a sampler message.
type Param uint8

// The parameters. U, V, R and AI are the coordinates in order, the layer being
// whichever follows the last spatial one.
const (
	ParamU Param = iota
	ParamV
	ParamR
	ParamAI
	ParamDUDX
	ParamDVDX
	ParamDRDX
	ParamDUDY
	ParamDVDY
	ParamDRDY
	ParamRef
	ParamLod // level or bias
	ParamOffsetU
	ParamOffsetV
	ParamSample
	ParamMCS
	ParamMCSHigh
	ParamCount
)

func coordsAfter(first ...Param) []Param { return append(first, ParamU, ParamV, ParamR, ParamAI) }
func coordsBefore(rest ...Param) []Param { return append(coordsAfter(), rest...) }

var gradients = []Param{
	ParamU, ParamDUDX, ParamDUDY, ParamV, ParamDVDX, ParamDVDY, ParamR, ParamDRDX, ParamDRDY, ParamAI,
}

var fixedGradients = []Param{ParamDUDX, ParamDUDY, ParamDVDX, ParamDVDY, ParamDRDX, ParamDRDY}

// sampleOps gives the parameters of each message, in the order of its payload. [Mesa]
var sampleOps = [...]struct {
	name   string
	params []Param
	fixed  []Param // with platform.FixedPlaces
}{
	SamplePlain: {"sample", coordsAfter(), coordsAfter()},
	SampleB:     {"sample_b", coordsAfter(ParamLod), coordsBefore(ParamLod)},
	SampleL:     {"sample_l", coordsAfter(ParamLod), coordsBefore(ParamLod)},
	SampleLZ:    {"sample_lz", coordsAfter(), nil},
	SampleD:     {"sample_d", gradients, coordsBefore(fixedGradients...)},
	SampleC:     {"sample_c", coordsAfter(ParamRef), coordsBefore(ParamRef)},
	SampleBC:    {"sample_b_c", coordsAfter(ParamRef, ParamLod), coordsBefore(ParamRef, ParamLod)},
	SampleLC:    {"sample_l_c", coordsAfter(ParamRef, ParamLod), coordsBefore(ParamRef, ParamLod)},
	SampleCLZ:   {"sample_c_lz", coordsAfter(ParamRef), nil},
	SampleDC: {"sample_d_c", append([]Param{ParamRef}, gradients...),
		append(coordsBefore(ParamRef), fixedGradients...)},
	Gather:    {"gather4", coordsAfter(), coordsAfter()},
	GatherC:   {"gather4_c", coordsAfter(ParamRef), coordsBefore(ParamRef)},
	GatherPO:  {"gather4_po", []Param{ParamU, ParamV, ParamOffsetU, ParamOffsetV, ParamR}, nil},
	GatherPOC: {"gather4_po_c", []Param{ParamRef, ParamU, ParamV, ParamOffsetU, ParamOffsetV, ParamR}, nil},
	QueryLod:  {"lod", coordsAfter(), coordsAfter()},
	Ld:        {"ld", []Param{ParamU, ParamLod, ParamV, ParamR}, []Param{ParamU, ParamV, ParamR, ParamLod}},
	LdLZ:      {"ld_lz", []Param{ParamU, ParamV, ParamR}, nil},
	LdMCS:     {"ld_mcs", []Param{ParamU, ParamV, ParamR}, nil},
	LdMS: {"ld2dms", []Param{ParamSample, ParamMCS, ParamU, ParamV, ParamR},
		[]Param{ParamU, ParamV, ParamR, ParamLod, ParamSample}},
	ResInfo:    {"resinfo", []Param{ParamLod}, []Param{ParamLod}},
	SampleInfo: {"sampleinfo", nil, nil},
}

var (
	ldLodAfterV = []Param{ParamU, ParamV, ParamLod, ParamR}
	ldWideMCS   = []Param{ParamSample, ParamMCS, ParamMCSHigh, ParamU, ParamV, ParamR}
)

func (op SampleOp) String() string { return sampleOps[op].name }

// Params returns a sampler message's parameters in payload order.
func (m *Message) Params(p *platform.Target) []Param {
	switch {
	case p.Hardware.Sampler.Parameters == platform.FixedPlaces && sampleOps[m.Sample].fixed != nil:
		return sampleOps[m.Sample].fixed
	case m.Sample == Ld && p.Hardware.Sampler.Parameters >= platform.LodAfterV:
		return ldLodAfterV
	case m.Sample == LdMS && p.Driver.WideMCS:
		return ldWideMCS
	}
	return sampleOps[m.Sample].params
}

// LayerMask has the bits of a level or a bias that platform.PackedLayers gives to a layer. [Mesa]
const LayerMask = 1<<9 - 1

// PacksLayer reports whether a sampler message has its layer there, and not as a coordinate.
func (m *Message) PacksLayer(h *platform.Hardware) bool {
	hasLevel := m.Sample == SampleB || m.Sample == SampleL || m.Sample == SampleBC || m.Sample == SampleLC
	return hasLevel && m.Array && m.Dim == ir.DimCube && h.Sampler.Parameters == platform.PackedLayers
}
