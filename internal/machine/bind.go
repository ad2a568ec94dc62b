package machine

import (
	"cmp"
	"math"

	"nirlab/internal/ir"
)

// seededCounters is the number of atomic counters in a seeded buffer.
const seededCounters = 1024

// Resources is the data that an application gives a program, by name and by
// binding point. What a shader needs and does not find here is seeded.
type Resources struct {
	Seed   Seed
	Spread Spread
	// ZeroUniforms makes a uniform without a value 0, as OpenGL does, rather than seeded.
	ZeroUniforms bool
	Budget       int

	// Uniforms holds, by Member.Key, the components column after column, each in a word or, with
	// 64 bits, in two from the low one; for a sampler or an image, its binding point.
	Uniforms                       map[string][]uint32
	StorageBuffers, CounterBuffers map[int]*Buffer
	Textures, Images               map[int]*Texture

	// Bind adds the seeded things that shaders can write, by name.
	SeededBuffers map[string]*Buffer
	SeededImages  map[string]*Texture

	height int32
}

// NewResources returns resources for a window of some height, with nothing bound.
func NewResources(seed Seed, spread Spread, height int) *Resources {
	one := []uint32{math.Float32bits(1)}
	r := &Resources{
		Seed: seed, Spread: spread, Budget: defaultBudget,
		// The driver's own state.
		Uniforms: map[string][]uint32{
			"gl_AdvancedBlendModeMESA": {0}, "gl_NumSamples": {1},
			"gl_DepthRange.near": {0}, "gl_DepthRange.far": one, "gl_DepthRange.diff": one,
		},
		StorageBuffers: map[int]*Buffer{}, CounterBuffers: map[int]*Buffer{},
		Textures: map[int]*Texture{}, Images: map[int]*Texture{},
		SeededBuffers: map[string]*Buffer{}, SeededImages: map[string]*Texture{},
	}
	r.SetHeight(height)
	return r
}

// SetHeight changes the height of the window, from which shaders may count rows downwards.
func (r *Resources) SetHeight(height int) {
	yTransform := FloatTexel([4]float32{1, 0, -1, float32(height)})
	r.height = int32(height)
	r.Uniforms["gl_FbWposYTransform"] = yTransform[:]
}

// Bindings is resources as one form of a shader numbers them.
type Bindings struct {
	Height int32 // of the window
	Budget int   // instructions that one thread may execute

	uniforms                       []*Buffer // by ir.VarID
	uniformBuffers, storageBuffers []*Buffer
	textures, images               []*Texture
	views                          map[uint32]view // by the unit of an image that has one
	deviceMemory                   *Buffer
}

// Uniform returns a variable of the default block by itself.
func (b *Bindings) Uniform(id ir.VarID) *Buffer { return b.uniforms[id] }

// UniformBuffer returns a uniform buffer. Unit 0 is the default block.
func (b *Bindings) UniformBuffer(unit uint32) *Buffer { return at(b.uniformBuffers, unit) }

// StorageBuffer returns a storage buffer, or one of atomic counters.
func (b *Bindings) StorageBuffer(unit uint32) *Buffer { return at(b.storageBuffers, unit) }

// Texture returns what a sampler reads. It is never nil.
func (b *Bindings) Texture(unit uint32) *Texture { return orBlank(at(b.textures, unit)) }

// Image returns what an image reads and writes. It is never nil.
func (b *Bindings) Image(unit uint32) *Texture { return orBlank(at(b.images, unit)) }

func orBlank(t *Texture) *Texture {
	if t == nil {
		return &Texture{Shape: Shape{Axes: 2}, Levels: []Level{NewLevel(1, 1, 1)}}
	}
	return t
}

func at[T any](table []*T, unit uint32) *T {
	if uint64(unit) < uint64(len(table)) {
		return table[unit]
	}
	return nil
}

func put[T any](table *[]*T, unit int32, value *T) {
	*table = append(*table, make([]*T, max(int(unit)+1-len(*table), 0))...)
	(*table)[unit] = value
}

// Bind lays resources out for the shader. Uniforms are copied; storage buffers
// and images are shared with the resources.
func (l *Layout) Bind(r *Resources) *Bindings {
	s := l.shader
	block := NewBuffer(int(l.shader.UniformSize))
	b := &Bindings{
		Height:         r.height,
		Budget:         r.Budget,
		uniforms:       make([]*Buffer, len(s.Vars)),
		uniformBuffers: []*Buffer{block},
	}
	if s.DeviceAddresses {
		b.deviceMemory = r.deviceMemory()
	}
	for id := range s.Vars {
		v := &s.Vars[id]
		switch t := s.Type(v.Type); v.Mode {
		case ir.ModeUniform, ir.ModeImage:
			b.uniforms[id] = NewBuffer(int(t.Size))
			copy(b.uniforms[id].Words, v.Init)
			r.bindUniform(b, v, l.Members[id], b.uniforms[id])
			if v.Offset >= 0 && v.Offset+t.Size <= s.UniformSize {
				copy(block.Words[v.Offset/WordBytes:], b.uniforms[id].Words)
			}
		case ir.ModeUBO:
			for unit := range t.Units {
				put(&b.uniformBuffers, v.Unit+unit, NewBuffer(int(s.Type(s.Innermost(v.Type)).Size)))
			}
			for i := range l.Members[id] {
				m := &l.Members[id][i]
				r.write(m, b.uniformBuffers[v.Unit+m.unit], true)
			}
		case ir.ModeSSBO:
			r.bindStorage(b, s, v)
		}
	}
	return b
}

func (r *Resources) bindUniform(b *Bindings, v *ir.Variable, members []Member, buffer *Buffer) {
	for i := range members {
		m := &members[i]
		if m.opaque == nil {
			r.write(m, buffer, v.Init == nil || !r.KeepsInitializers())
			if m.Kind == ir.Bool {
				widenBooleans(m, buffer)
			}
			continue
		}
		point := 0
		if value := r.Uniforms[m.Key]; len(value) > 0 {
			point = int(value[0])
		} else if !v.Unbound {
			point = int(v.Binding + m.unit)
		}
		if m.opaque.Shape == ir.ShapeSampler {
			put(&b.textures, v.Unit+m.unit, r.texture(m, r.Textures[point]))
			continue
		}
		image := r.Images[point]
		if image == nil {
			image = r.texture(m, r.SeededImages[m.Key])
			r.SeededImages[m.Key] = image
		}
		put(&b.images, v.Unit+m.unit, image)
		b.addView(v, m)
	}
}

// widenBooleans makes each true all ones, as a driver does in the default block. See ir.OpB2B1.
func widenBooleans(m *Member, buffer *Buffer) {
	for row := range m.Rows {
		word := &buffer.Words[(m.offset+row*m.rowStride)/WordBytes]
		*word = -min(*word, 1)
	}
}

// KeepsInitializers reports whether a uniform that was not set has the value in
// its declaration, if there is one. Wilder spreads seed those too.
func (r *Resources) KeepsInitializers() bool { return r.ZeroUniforms || r.Spread <= Signed }

// write puts a member's value in its buffer.
func (r *Resources) write(m *Member, buffer *Buffer, maySeed bool) {
	if _, isSet := r.Uniforms[m.Key]; !isSet && (r.ZeroUniforms || !maySeed) {
		return
	}
	var room [ir.MaxComps * ir.MaxComps]uint32
	for i, word := range r.AppendValue(room[:0], m) {
		buffer.StoreBits(uint32(m.offset+m.offsetOf(int32(i))), min(m.Bits, 32), uint64(word))
	}
}

// AppendValue appends the words of a member, as Uniforms holds them: those that were set, or else seeded ones.
func (r *Resources) AppendValue(words []uint32, m *Member) []uint32 {
	count := m.Columns * m.Rows
	if value, isSet := r.Uniforms[m.Key]; isSet {
		return append(words, value[:min(int(count*m.Words()), len(value))]...)
	}
	for i := range count {
		bits := r.seeded((r.Seed ^ m.seed).At(uint64(i)), m.Scalar, m.mayPoint)
		words = append(words, uint32(bits))
		if m.Bits == 64 {
			words = append(words, uint32(bits>>32))
		}
	}
	return words
}

// texture returns the bound texture if there is one, and otherwise a seeded one.
func (r *Resources) texture(m *Member, bound *Texture) *Texture {
	if bound != nil {
		return bound
	}
	t := m.opaque
	shape := Shape{
		Axes:    ir.DimCoords(t.Dim),
		Cube:    t.Dim == ir.DimCube,
		Rect:    t.Dim == ir.DimRect,
		Arrayed: t.Arrayed,
		Integer: t.Scalar.Kind != ir.Float,
	}
	return &Texture{Shape: shape, Format: Formats[t.Format], Seed: (r.Seed ^ m.seed).At(0)}
}

func (r *Resources) bindStorage(b *Bindings, s *ir.Shader, v *ir.Variable) {
	if v.Counter {
		buffer := r.CounterBuffers[int(v.Binding)]
		name := "atomic counter buffer " + Subscript(int(v.Binding))
		if buffer == nil && r.SeededBuffers[name] == nil {
			r.SeededBuffers[name] = NewBuffer(seededCounters * WordBytes)
		}
		put(&b.storageBuffers, v.Unit, cmp.Or(buffer, r.SeededBuffers[name]))
		return
	}
	block := s.Innermost(v.Type)
	for unit := range s.Type(v.Type).Units {
		buffer := r.StorageBuffers[int(v.Binding+unit)]
		name := v.Name + Subscript(int(unit))
		if buffer == nil && r.SeededBuffers[name] == nil {
			r.SeededBuffers[name] = NewBuffer(seededSizeOf(s, s.Type(block)))
			r.seedBuffer(s, r.SeededBuffers[name], 0, block, r.Seed.Named(name))
		}
		put(&b.storageBuffers, v.Unit+unit, cmp.Or(buffer, r.SeededBuffers[name]))
	}
}
