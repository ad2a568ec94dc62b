package execute

import (
	"math"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// params is one channel's parameters of a sampler message. Absent ones are 0.
type params [eu.ParamCount]uint32

func (p *params) float(param eu.Param) float32 { return math.Float32frombits(p[param]) }
func (p *params) coordinates() machine.Texel   { return machine.Texel(p[eu.ParamU:]) }

func (p *params) gradient(first eu.Param) [3]float32 {
	return [3]float32{p.float(first), p.float(first + 1), p.float(first + 2)}
}

func (m *message) params(c int) (p params) {
	for n, param := range m.Msg.Params(m.Target) {
		p[param] = m.value(n, c)
	}
	if m.Msg.PacksLayer(&m.Hardware) {
		p[eu.ParamAI] = math.Float32bits(float32(p[eu.ParamLod] & eu.LayerMask))
	}
	return p
}

func (m *message) sample() {
	for c := range m.each() {
		var texel machine.Texel
		switch p := m.params(c); m.Msg.Space {
		case eu.SpaceTexture:
			texel = m.readTexture(m.bindings.Texture(m.surface), &p, c)
		case eu.SpaceImage:
			texel = m.readTexture(m.bindings.Image(m.surface), &p, c)
		case eu.SpaceTarget:
			texel = m.readTarget(c)
		default:
			if m.Msg.Sample == eu.ResInfo {
				texel[0] = m.buffer().Size()
			} else {
				texel = loadDwords(m.buffer(), p[eu.ParamU])
			}
		}
		m.respond(c, texel[:]...)
	}
	if m.Msg.Sparse {
		m.respondWith(ir.MaxComps*m.valueDwords(), m.channels) // every texture is wholly in memory
	}
}

// readTarget treats the render target as an array of one layer.
func (m *message) readTarget(c int) machine.Texel {
	if m.Msg.Sample == eu.ResInfo {
		return machine.Texel{2: 1}
	}
	quad, lane := m.pixelOf(c)
	return quad.Framebuffer[lane]
}

func (m *message) readTexture(texture *machine.Texture, p *params, c int) machine.Texel {
	switch m.Msg.Sample {
	case eu.ResInfo:
		return texture.Size(int32(p[eu.ParamLod]))
	case eu.SampleInfo:
		return machine.Texel{texture.Samples()}
	case eu.LdMCS:
		return machine.Texel{}
	case eu.LdMS:
		return texture.Fetch(texelPosition(p.coordinates()), int32(p[eu.ParamSample]))
	case eu.Ld, eu.LdLZ:
		return texture.Fetch(texelPosition(p.coordinates()), int32(p[eu.ParamLod]))
	case eu.QueryLod:
		return texture.QueryLod(m.quadLod(texture, c))
	}
	lookup := m.lookup(p)
	switch m.Msg.Sample {
	case eu.SamplePlain, eu.SampleC:
		lookup.Lod = m.quadLod(texture, c)
	case eu.SampleB, eu.SampleBC:
		lookup.Lod = m.quadLod(texture, c) + texture.Heeded(p.float(eu.ParamLod))
	case eu.SampleL, eu.SampleLC:
		lookup.Lod = texture.Heeded(p.float(eu.ParamLod))
	case eu.SampleD, eu.SampleDC:
		lookup.Lod = texture.GradientLod(lookup.Coord, p.gradient(eu.ParamDUDX), p.gradient(eu.ParamDUDY))
	}
	return texture.Sample(&lookup)
}

// lookup returns a filtered read's arguments, all but its level of detail.
func (m *message) lookup(p *params) machine.Lookup {
	const channelShift = 16
	var control uint32
	if len(m.header) > 0 {
		control = m.header[eu.SamplerControlDword]
	}
	op := m.Msg.Sample
	lookup := machine.Lookup{
		Coord:     machine.Floats(p.coordinates()),
		Offset:    [3]int32{signedNibble(control, 8), signedNibble(control, 4), signedNibble(control, 0)},
		Shadow:    slices.Contains(m.Msg.Params(m.Target), eu.ParamRef),
		Reference: p.float(eu.ParamRef),
		Gather:    op >= eu.Gather && op <= eu.GatherPOC,
		Channel:   int(control >> channelShift & 3),
	}
	if op == eu.GatherPO || op == eu.GatherPOC {
		lookup.Offset = [3]int32{int32(p[eu.ParamOffsetU]), int32(p[eu.ParamOffsetV])}
	}
	return lookup
}

// quadLod returns the level of detail of channel c's quad, from the coordinates of
// all four channels, enabled or not.
func (m *message) quadLod(texture *machine.Texture, c int) float32 {
	if m.Stage != ir.Fragment {
		return 0
	}
	var coordinates [machine.QuadLanes][4]float32
	for lane := range coordinates {
		p := m.params(c - c%machine.QuadLanes + lane)
		coordinates[lane] = machine.Floats(p.coordinates())
	}
	return texture.QuadLod(&coordinates)
}
