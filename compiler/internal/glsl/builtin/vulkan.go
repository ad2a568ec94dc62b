package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

const (
	// UnsizedDescriptors is the length of an array of descriptors that leaves it to the application.
	UnsizedDescriptors = 16
	// MaxDescriptors bounds a Vulkan stage's samplers, images, uniform buffers and storage buffers, each.
	MaxDescriptors = 4096
)

func declareVulkan(d declarer) {
	declareScopes(d)
	declareShadingRates(d.with(shadingRates))
	first := func(*emit.Emitter) vec { return emit.Int(0) }
	// A pipeline is compiled for one view, on one device.
	d.with(lang.Only("EXT_device_group")).derived(intType, "gl_DeviceIndex", first)
	d.stages = graphics
	d.with(lang.Only("EXT_multiview")).derived(intType, "gl_ViewIndex", first)
	d.stages = vertex
	d.feature = lang.Vulkan
	d.system(intType, "gl_VertexIndex", ir.OpLoadVertexID)
	d.derived(intType, "gl_InstanceIndex", func(e *emit.Emitter) vec {
		return e.Op(ir.OpIAdd, loadWord(e, ir.OpLoadInstanceID), loadWord(e, ir.OpLoadBaseInstance))
	})
}

var shadingRates = lang.Only("EXT_fragment_shading_rate")

func declareShadingRates(d declarer) {
	for bit, pixels := range []string{"2Vertical", "4Vertical", "2Horizontal", "4Horizontal"} {
		d.constant("gl_ShadingRateFlag"+pixels+"PixelsEXT", emit.Int(1<<bit))
	}
	d.stages = fragment
	d.system(intType, "gl_ShadingRateEXT", ir.OpLoadFragShadingRate)
	d.stages = vertex | geometry
	d.slot(Output, intType, "gl_PrimitiveShadingRateEXT", ir.SlotShadingRate)
}

func loadWord(e *emit.Emitter, op ir.Op) vec { return e.Result(e.B.Intrinsic(op, 32, 1)) }

func addSubpassLoads(g group) {
	for _, prefix := range []string{"", "i", "u"} {
		head := prefix + "vec4(ref " + prefix + "subpassInput"
		g.add("subpassLoad", func(c *Call) emit.Value {
			sample := emit.Int(0)
			if len(c.Args) > 1 {
				sample = c.arg(1)
			}
			return c.Value(LoadSubpass(c.Emitter, c.Ref, c.Overload.Params[0].Type, sample))
		}, head+")", head+"MS, int)")
	}
}

// LoadSubpass fetches the texel of an input attachment that lies under the fragment.
func LoadSubpass(e *emit.Emitter, input ir.Value, t *types.Type, sample emit.Vec) emit.Vec {
	op, tag := ir.OpTxf, ir.TexLod
	if t.Dim == types.DimMultisample {
		op, tag = ir.OpTxfMs, ir.TexSample
	}
	position := e.Result(e.B.Intrinsic(ir.OpLoadFragCoord, 32, ir.MaxComps))
	pixel := e.Def(e.Op(ir.OpF2I32, position.Resize(2)))
	srcs := []ir.Src{ir.Tagged(ir.TexTexture, input), ir.Tagged(ir.TexCoord, pixel), ir.Tagged(tag, e.Def(sample))}
	v := e.B.Emit(op, 32, ir.MaxComps, srcs...)
	DescribeTexture(e.B.S.At(v), t)
	return e.Result(v)
}
