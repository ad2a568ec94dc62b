package nir

import (
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/nirdump"
)

// lookup is a texture op as it is printed:
//
//	(float32)txl %8 (coord), %2 (0.0) (lod), 3 (texture), 1 (sampler), 2D
type lookup struct {
	op      ir.Op
	sources [ir.TexDdy + 1]ir.Value // by ir.TexSrc
	offset  ir.Value                // of the texture, at run time
	// samplerOffset is that of the sampler, which counts from the first texture and not from the start of the table.
	samplerOffset ir.Value
	texture       int32
	sampler       int32 // -1 if none is named, like dim
	dim           int32
	gathered      int32
	comps         int
}

var sameTextureOps = map[string]string{"resinfo_intel": "txs", "txf_ms_fb": "txf_ms"}

func (r *reader) texture() {
	st := r.at
	name := st.op
	if same, found := sameTextureOps[name]; found {
		name = same
	}
	l := &lookup{sampler: -1, dim: -1}
	l.op, _ = ir.OpNamed(name)
	if strings.HasPrefix(name, "txf_ms_mcs") { // the back end reads the samples' layout by itself
		r.define(r.b.Undef(r.resultSize(32, ir.MaxComps)))
		return
	}
	if l.op.Class() != ir.ClassTex {
		r.unsupported(st.op, "nirlab has no texture op %q", st.op)
	}
	bits, comps := r.resultSize(32, ir.MaxComps)
	l.comps = comps
	// Older releases have no comma between the texture and the sampler.
	for _, item := range items(strings.Replace(st.rest, "(texture) ", "(texture), ", 1)) {
		r.lookupItem(l, item)
	}
	if l.samplerOffset != ir.None {
		l.offset = l.samplerOffset
		l.texture = max(l.sampler, 0)
	}
	kind := kindOf(st.texelType)
	if l.op == ir.OpTxs && l.dim == ir.DimBuffer && r.resources.isStorage(r, l) {
		return
	}
	shape := r.shapeOf(l, kind)
	v := r.emitLookup(l, shape)
	r.s.At(v).Set(ir.DataKind, int32(kind))
	r.resources.noteLookup(r, v, l, shape)
	r.define(r.b.Resize(r.widened(v, l, shape), typeOf(kind, bits).Kind, max(bits, 16)))
}

func (r *reader) lookupItem(l *lookup, item string) {
	word, role := nirdump.CutWord(item)
	switch {
	case nirdump.ValueName(word) != "":
		r.lookupSource(l, r.operand(item))
	case role == "(texture)":
		l.texture = r.number(word)
	case role == "(sampler)":
		l.sampler = r.number(word)
	case role == "(gather_component)":
		l.gathered = r.number(word)
	case slices.Contains(dimNames, item):
		l.dim = int32(slices.Index(dimNames, item))
	case strings.HasPrefix(item, "Subpass"):
		l.dim = ir.Dim2D
	case strings.HasSuffix(item, "(offsets)"), strings.Contains(item, "sparse"):
		r.unsupported(item, "nirlab does not read a lookup with %s", item)
	}
}

func (r *reader) lookupSource(l *lookup, o operand) {
	if o.notes == nil {
		r.failAt(o.name, "%s needs its role after it, such as (coord)", o.name)
	}
	role := o.notes[len(o.notes)-1]
	o.notes = o.notes[:len(o.notes)-1]
	tag := slices.Index(texSourceNames, role)
	_, isDefined := r.values[o.name]
	switch {
	case role == "sampler_offset" && r.isToday() && !r.s.Vulkan:
		l.samplerOffset = r.first(r.value(o, ir.Uint32, 1), 1)
	case strings.HasPrefix(role, "sampler_"), strings.HasPrefix(role, "ms_mcs"):
	case role == "texture_deref" && r.isFragment && !isDefined:
	case role == "texture_offset", role == "texture_handle":
		l.offset = r.first(r.value(o, ir.Uint32, 1), 1)
	case tag < 0:
		r.unsupported(role, "nirlab has no texture source %q", role)
	default:
		want, comps := ir.Float32, 1
		if l.op == ir.OpTxf || l.op == ir.OpTxfMs || l.op == ir.OpTxs || ir.TexSrc(tag) == ir.TexOffset {
			want = ir.Int32
		}
		if slices.Contains([]ir.TexSrc{ir.TexCoord, ir.TexOffset, ir.TexDdx, ir.TexDdy}, ir.TexSrc(tag)) {
			comps = 2
		}
		v := r.value(o, want, comps)
		if r.s.Bits(v) == 16 {
			v = r.b.Resize(v, want.Kind, 32)
		}
		l.sources[tag] = v
	}
}

// shapeOf returns the type of the sampler. 22.3 prints no dimension, and no release says whether there are layers,
// so those come from the variable with the sampler's number, or else from one that fits the coordinate.
func (r *reader) shapeOf(l *lookup, kind ir.Kind) ir.Type {
	s := r.s
	if t := s.Type(s.DerefType(l.sources[ir.TexTexture])); t.Shape == ir.ShapeSampler {
		return *t
	}
	var candidates []ir.Type
	for _, declared := range r.variables.samplers {
		if declared.first <= l.sampler && l.sampler < declared.first+declared.count && !s.Vulkan {
			candidates = slices.Insert(candidates, 0, declared.shape)
		} else {
			candidates = append(candidates, declared.shape)
		}
	}
	for _, arrayed := range []bool{false, true} {
		for _, dim := range []int32{ir.Dim2D, ir.Dim1D, ir.Dim3D, ir.DimCube, ir.DimRect, ir.DimBuffer, ir.DimMS} {
			candidates = append(candidates, ir.Type{Dim: dim, Arrayed: arrayed})
		}
	}
	i := slices.IndexFunc(candidates, func(t ir.Type) bool { return r.fits(l, t) })
	if i < 0 {
		r.failf("no kind of texture takes this coordinate")
	}
	shape := candidates[i]
	shape.Shape = ir.ShapeSampler
	shape.Shadow = l.sources[ir.TexComparator] != ir.None
	if l.sources[ir.TexCoord] != ir.None && l.op != ir.OpLod || shape.Scalar.Bits == 0 {
		shape.Scalar = typeOf(kind, 32)
	}
	return shape
}

func (r *reader) fits(l *lookup, t ir.Type) bool {
	coordinate := l.sources[ir.TexCoord]
	switch {
	case l.dim >= 0 && t.Dim != l.dim, coordinate != ir.None && (t.Dim == ir.DimMS) != (l.op == ir.OpTxfMs):
		return false
	case l.op == ir.OpTxs:
		return r.at.op != "txs" || sizesOf(t) == l.comps
	case coordinate == ir.None:
		return true
	case t.Dim == ir.Dim3D && l.sources[ir.TexComparator] != ir.None, t.Dim == ir.DimBuffer && l.op != ir.OpTxf:
		return false
	case t.Dim == ir.DimCube && (l.op == ir.OpTxf || l.sources[ir.TexOffset] != ir.None):
		return false
	}
	axes := ir.DimCoords(t.Dim)
	for _, tag := range []ir.TexSrc{ir.TexOffset, ir.TexDdx} {
		if v := l.sources[tag]; v != ir.None && r.s.Comps(v) != axes {
			return false
		}
	}
	if t.Arrayed && l.op != ir.OpLod {
		axes++
	}
	return r.s.Comps(coordinate) == axes
}

// sizesOf returns the number of components in a texture's size.
func sizesOf(t ir.Type) int {
	n := ir.DimCoords(t.Dim)
	if t.Dim == ir.DimCube {
		n--
	}
	if t.Arrayed {
		n++
	}
	return n
}

func (r *reader) emitLookup(l *lookup, shape ir.Type) ir.Value {
	if l.sources[ir.TexTexture] == ir.None {
		l.sources[ir.TexTexture] = r.b.Int(l.texture)
		if l.offset != ir.None {
			l.sources[ir.TexTexture] = r.plus(l.offset, l.texture)
		}
	}
	if l.op == ir.OpLod && l.sources[ir.TexCoord] != ir.None {
		l.sources[ir.TexCoord] = r.first(l.sources[ir.TexCoord], ir.DimCoords(shape.Dim))
	}
	if l.op == ir.OpTxfMs || l.op == ir.OpTg4 { // a level of 0, which some passes add
		l.sources[ir.TexLod] = ir.None
	}
	var srcs []ir.Src
	for tag, v := range l.sources {
		if v != ir.None {
			srcs = append(srcs, ir.Tagged(ir.TexSrc(tag), v))
		}
	}
	comps := l.comps
	if l.op == ir.OpTxs {
		comps = sizesOf(shape)
	}
	v := r.b.Emit(l.op, 32, comps, srcs...)
	in := r.s.At(v)
	in.Set(ir.Dim, shape.Dim)
	in.Set(ir.Component, l.gathered)
	if shape.Arrayed {
		in.Set(ir.Arrayed, 1)
	}
	if l.sources[ir.TexComparator] != ir.None {
		in.Set(ir.Shadow, 1)
	}
	return v
}

// splitSizes lets the readers of 26.1's query take a size or the levels directly, so that the other query dies.
func (r *reader) splitSizes() {
	s := r.s
	for _, whole := range r.resources.sizes {
		for _, use := range slices.Collect(s.Uses(whole)) {
			user, i := s.User(use), s.UseIndex(use)
			if s.Op(user).Class() == ir.ClassALU && s.SrcComps(user, i) == 1 {
				s.SetSrc(user, i, s.Chase(s.Srcs(user)[i]))
			}
		}
	}
}

// widened gives a size the components of 26.1's query, whose last is the number of levels.
func (r *reader) widened(v ir.Value, l *lookup, shape ir.Type) ir.Value {
	s := r.s
	if r.at.op != "resinfo_intel" || l.comps != ir.MaxComps {
		return r.first(v, l.comps)
	}
	channels := s.Channels(r.first(v, ir.MaxComps))
	query := lookup{op: ir.OpQueryLevels, comps: 1}
	query.sources[ir.TexTexture] = l.sources[ir.TexTexture]
	levels := r.emitLookup(&query, shape)
	s.At(levels).Set(ir.DataKind, int32(ir.Int))
	r.resources.noteLookup(r, levels, l, shape)
	channels[ir.MaxComps-1] = ir.Chan(levels, 0)
	whole := r.vector(channels)
	r.resources.sizes = append(r.resources.sizes, whole)
	return whole
}
