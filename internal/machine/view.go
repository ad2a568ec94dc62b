package machine

import "nirlab/internal/ir"

// view is for an image whose format the code converts by itself. The driver
// then binds it in another format, whose texels have the same bits.
type view struct{ declared, bound Format }

func (b *Bindings) addView(v *ir.Variable, m *Member) {
	if v.View == 0 {
		return
	}
	if b.views == nil {
		b.views = map[uint32]view{}
	}
	b.views[uint32(v.Unit+m.unit)] = view{Formats[m.opaque.Format], Formats[ir.ImageViews[v.View]]}
}

// HasView reports whether the code sees an image in another format than its own.
func (b *Bindings) HasView(unit uint32) bool { return b.views[unit] != view{} }

// LoadTexel returns a texel of an image, as the code sees it.
func (b *Bindings) LoadTexel(unit uint32, position [3]int32) Texel {
	texel := b.Image(unit).Fetch(position, 0)
	if v, found := b.views[unit]; found {
		return v.bound.unpack(v.declared.pack(texel))
	}
	return texel
}

// StoreTexel is the opposite of LoadTexel.
func (b *Bindings) StoreTexel(unit uint32, position [3]int32, texel Texel) {
	if v, found := b.views[unit]; found {
		texel = v.declared.unpack(v.bound.pack(texel))
	}
	b.Image(unit).Store(position, texel)
}
