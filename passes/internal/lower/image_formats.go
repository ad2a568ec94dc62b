package lower

import (
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/passes/internal/pass"
)

// The hardware writes an image of any format, but reads only some. The driver binds one of another format
// as unsigned channels with the same bits, its view, and the shader converts for loads and stores alike.
//
//	image_load of rgb10_a2   =>  image_load of r32ui; four fields; each times 1 / 1023, or 1 / 3

// ImageFormats converts in the shader what the hardware cannot.
var ImageFormats = pass.Lowering("lower_storage_image",
	"Converts the texels of images whose format the hardware cannot read.", lowerImageFormats)

func lowerImageFormats(c *pass.Context) (changed bool) {
	s := c.S
	if !c.Options.LowerImageFormats || !s.Contains(ir.OpImageLoad, ir.OpImageStore) {
		return false
	}
	accesses, isRead := imageAccesses(s)
	readsAny := slices.Contains(isRead, true)
	for id, list := range accesses {
		variable := &s.Vars[id]
		format, hasFormat := machine.Formats[s.Type(s.Innermost(variable.Type)).Format]
		// Mesa lets an image off if it can tell that nothing reads it, not even through another variable.
		mayAlias := variable.Access&(ir.AccessWriteOnly|ir.AccessRestrict) == 0
		mayBeRead := isRead[id] || mayAlias && readsAny
		if len(list) == 0 || !hasFormat || !mayBeRead || variable.View != 0 {
			continue
		}
		converter := texelConverter{format: format, view: format}
		if view := viewOf(format, &c.Options); view != "" {
			variable.View = int32(slices.Index(ir.ImageViews, view))
			converter.view = machine.Formats[view]
		}
		for _, v := range list {
			changed = converter.lower(s, v) || changed
		}
	}
	return changed
}

// imageAccesses returns the loads and stores of each variable, and whether anything reads it.
func imageAccesses(s *ir.Shader) (accesses [][]ir.Value, isRead []bool) {
	accesses = make([][]ir.Value, len(s.Vars))
	isRead = make([]bool, len(s.Vars))
	for v := range s.All() {
		op := s.Op(v)
		if op < ir.OpImageLoad || op > ir.OpImageAtomicSwap {
			continue
		}
		if id, isVariable := s.DerefVar(s.Arg(v, 0)); isVariable {
			isRead[id] = isRead[id] || op != ir.OpImageStore
			if !op.IsAtomic() {
				accesses[id] = append(accesses[id], v)
			}
		}
	}
	return accesses, isRead
}

// viewOf names the format to bind an image in, or returns "" for its own. Mesa reaches a texel that
// no view holds by working out its address, which is not modelled.
func viewOf(format machine.Format, options *ir.Options) string {
	size, channels := int(format.Bits[0]), format.Channels()
	total := format.TexelBits()
	isNormalized := format.Encoding == machine.Unorm || format.Encoding == machine.Snorm
	switch {
	case total == 32 && channels == 1:
		return ""
	case total != size*channels, options.LowerImageToScalar:
		size, channels = total, 1
	case options.LowerImageToUint && size == 32:
		size, channels = 16, total/16
	case !options.LowerImageToUint && (!isNormalized || !options.LowerImageNormalized):
		return ""
	}
	name := fmt.Sprintf("%.*s%dui", channels, "rgba", size)
	if !slices.Contains(ir.ImageViews, name) || machine.Formats[name].TexelBits() != total {
		return ""
	}
	return name
}

// texelConverter lowers the accesses to one image.
type texelConverter struct {
	ir.Builder
	format, view machine.Format
}

func (t *texelConverter) lower(s *ir.Shader, v ir.Value) bool {
	const storedTexel = 3
	t.Builder = s.Before(v)
	texel := v
	if s.Op(v) == ir.OpImageStore {
		texel = s.Arg(v, storedTexel)
	}
	converts := t.view != t.format
	if !converts && s.Comps(texel) <= t.format.Channels() {
		return false
	}
	if texel == v {
		t.load(v)
		return true
	}
	channels := s.Channels(texel)
	for len(channels) < t.format.Channels() {
		channels = append(channels, ir.Chan(t.Int(0), 0))
	}
	channels = channels[:t.format.Channels()]
	if converts {
		channels = t.packed(channels)
		s.At(v).Set(ir.DataKind, int32(ir.Uint))
	}
	s.SetArg(v, storedTexel, t.Vec(channels...))
	return true
}

func (t *texelConverter) load(v ir.Value) {
	s := t.S
	loaded := t.Emit(ir.OpImageLoad, 32, t.view.Channels(), s.Srcs(v)...)
	s.At(loaded).CopyIndices(s.At(v), ir.OpImageLoad.Info().Indices...)
	channels := s.Channels(loaded)
	if t.view != t.format {
		channels = t.unpacked(loaded)
		s.At(loaded).Set(ir.DataKind, int32(ir.Uint))
	}
	// An absent colour is 0, and an absent alpha is 1.
	for c := len(channels); c < s.Comps(v); c++ {
		absent := t.Int(int32(c / (ir.MaxComps - 1)))
		if !t.format.IsInteger() {
			absent = t.ALU(ir.OpU2F32, absent)
		}
		channels = append(channels, ir.Chan(absent, 0))
	}
	becomeVec(s, v, channels[:s.Comps(v)])
}
