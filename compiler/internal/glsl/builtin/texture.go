package builtin

import (
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var sampleQueries = lang.Since(450, lang.Never, "ARB_shader_texture_image_samples")

// Coordinates counts the components that address a texel, with its layer.
func Coordinates(t *types.Type) int {
	if t.Arrayed {
		return t.Axes() + 1
	}
	return t.Axes()
}

func sizeType(t *types.Type) *types.Type {
	if t.Dim == types.DimCube {
		return types.Vector(types.Int, Coordinates(t)-1)
	}
	return types.Vector(types.Int, Coordinates(t))
}

func isFiltered(t *types.Type) bool { return t.Dim != types.DimBuffer && t.Dim != types.DimMultisample }

func hasLevels(t *types.Type) bool { return isFiltered(t) && t.Dim != types.DimRect }

// shapeName is the part of a sampler's name that old function names repeat, such as "2DRect".
func shapeName(t *types.Type) string {
	if t.Dim == types.DimExternal {
		return "2D"
	}
	_, shape, _ := strings.Cut(t.Name, "sampler")
	return strings.TrimSuffix(shape, "Shadow")
}

// addTextures adds the functions of one type of sampler.
func addTextures(g group, t *types.Type) {
	addQueries(g, t)
	if isFiltered(t) {
		for _, l := range sampleForms(t) {
			addSample(g, l)
			addOldSample(g, l)
		}
	}
	if !t.Shadow && t.Dim != types.DimCube {
		addFetches(g, t)
	}
	if t.Dim == types.Dim2D || t.Dim == types.DimCube || t.Dim == types.DimRect {
		addGathers(g, t)
	}
}

// sampleForms returns the ways to sample a texture: each choice of level, with
// and without projection and an offset.
func sampleForms(t *types.Type) (forms []lookup) {
	var ops []ir.Op
	switch {
	case t.Dim == types.DimExternal:
		ops = []ir.Op{ir.OpTex}
	case t.Dim == types.DimRect:
		ops = []ir.Op{ir.OpTex, ir.OpTxd}
	case t.Shadow && Coordinates(t) == ir.MaxComps:
		ops = []ir.Op{ir.OpTex, ir.OpTxb, ir.OpTxl}
	default:
		ops = []ir.Op{ir.OpTex, ir.OpTxd, ir.OpTxb, ir.OpTxl}
	}
	projections := []int{0}
	if !t.Arrayed && t.Dim != types.DimCube {
		projections = append(projections, ir.MaxComps)
		if !t.Shadow && t.Axes()+1 < ir.MaxComps {
			projections = append(projections, t.Axes()+1)
		}
	}
	for _, op := range ops {
		for _, projected := range projections {
			forms = append(forms, lookup{sampler: t, op: op, projected: projected})
			if t.Dim != types.DimCube && t.Dim != types.DimExternal {
				forms = append(forms, lookup{sampler: t, op: op, projected: projected, offset: constantOffset})
			}
		}
	}
	return forms
}

// needsShadowLod reports whether only EXT_texture_shadow_lod has the form.
func (l lookup) needsShadowLod() bool {
	t := l.sampler
	layered := t.Arrayed && t.Dim != types.Dim1D
	return t.Shadow && (l.op == ir.OpTxb && layered || l.op == ir.OpTxl && (layered || t.Dim == types.DimCube))
}

func addSample(g group, l lookup) {
	if l.needsShadowLod() {
		l.add(g.with(lang.Only("EXT_texture_shadow_lod")), "texture"+l.suffix())
	} else {
		l.add(g.with(lang.GLSL130), "texture"+l.suffix())
	}
}

// addOldSample adds the names from before GLSL 1.30, such as shadow2DProj.
func addOldSample(g group, l lookup) {
	t := l.sampler
	if l.needsShadowLod() || t.Dim == types.DimCube && t.Arrayed {
		return
	}
	name := "texture" + shapeName(t) + l.suffix()
	if t.Shadow {
		name = "shadow" + shapeName(t) + l.suffix()
		if t.Dim == types.Dim2D && !t.Arrayed && l.op == ir.OpTex && l.offset == noOffset {
			l.add(g.with(lang.Only("EXT_shadow_samplers")), name+"EXT")
		}
		l.wideShadow = true
	}
	l.add(g.with(lang.Shader4), name)
	if t.Texel != types.Float || l.offset != noOffset || t.Shadow && t.Dim == types.DimCube {
		return
	}
	feature := lang.Since(110, 100) // Mesa keeps these names in ES 3.00 too
	if t.Arrayed {
		feature = lang.Only("EXT_texture_array")
	} else if t.Shadow {
		feature = lang.Desktop
	}
	switch {
	case l.op == ir.OpTxd && !t.Arrayed:
		l.add(g.with(lang.Only("ARB_shader_texture_lod")), name+"ARB")
	case l.op == ir.OpTxl && !t.Arrayed:
		l.add(g.with(feature).in(vertex), name)
		l.add(g.with(lang.Since(130, lang.Never, "ARB_shader_texture_lod")), name)
	case l.op != ir.OpTxd:
		l.add(g.with(feature), name)
	}
	if l.op == ir.OpTxd || l.op == ir.OpTxl {
		l.add(g.with(lang.Only("EXT_shader_texture_lod")), name+"EXT")
	}
}

func addFetches(g group, t *types.Type) {
	l := lookup{sampler: t, op: ir.OpTxf}
	if t.Dim == types.DimMultisample {
		l.op = ir.OpTxfMs
	}
	l.add(g.with(lang.GLSL130), "texelFetch")
	l.add(g.with(lang.Shader4), "texelFetch"+shapeName(t))
	if isFiltered(t) {
		l.offset = constantOffset
		l.add(g.with(lang.GLSL130), "texelFetchOffset")
		l.add(g.with(lang.Shader4), "texelFetch"+shapeName(t)+"Offset")
	}
}

func addGathers(g group, t *types.Type) {
	full := lang.Since(400, 310, "ARB_gpu_shader5")
	for _, component := range []bool{false, true} {
		if component && t.Shadow {
			continue
		}
		basic := full
		if !component && !t.Shadow && t.Dim != types.DimRect {
			basic = full.Or("ARB_texture_gather")
		}
		l := lookup{sampler: t, op: ir.OpTg4, component: component}
		l.add(g.with(basic), "textureGather")
		if t.Dim == types.DimCube {
			continue
		}
		// The first overload that fits wins, so the more permissive comes first.
		l.offset = anyOffset
		l.add(g.with(lang.GPUShader5), "textureGatherOffset")
		l.offset = constantOffset
		l.add(g.with(basic), "textureGatherOffset")
		l.offset = fourOffsets
		l.add(g.with(lang.GPUShader5), "textureGatherOffsets")
	}
}

func addQueries(g group, t *types.Type) {
	size := lookup{sampler: t, op: ir.OpTxs}
	size.add(g.with(lang.GLSL130), "textureSize")
	size.add(g.with(lang.Shader4), "textureSize"+shapeName(t))
	if t.Dim == types.DimMultisample {
		lookup{sampler: t, op: ir.OpTextureSamples}.add(g.with(sampleQueries), "textureSamples")
	}
	if hasLevels(t) {
		levels := lookup{sampler: t, op: ir.OpQueryLevels}
		levels.add(g.with(lang.Since(430, lang.Never, "ARB_texture_query_levels")), "textureQueryLevels")
		lod := lookup{sampler: t, op: ir.OpLod}
		lod.add(g.with(lang.Since(400, lang.Never, "ARB_texture_query_lod")), "textureQueryLod")
		lod.add(g.with(lang.Only("ARB_texture_query_lod", "EXT_texture_query_lod")), "textureQueryLOD")
	}
}
