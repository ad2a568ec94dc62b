package script

import (
	"slices"

	"nirlab/internal/machine"
)

// surface is something to draw on: the window, or one layer of a texture's level.
type surface struct {
	machine.Level
	machine.Format
	depths []float32
	// layers is all of a layered surface, which is itself the first. It is nil for any other.
	layers []*surface
}

func newSurface(level machine.Level, f machine.Format) *surface {
	return &surface{Level: level, Format: f, depths: slices.Repeat([]float32{1}, len(level.Texels))}
}

// layer returns where a primitive with some gl_Layer is drawn.
func (s *surface) layer(index uint32) *surface {
	if index < uint32(len(s.layers)) {
		return s.layers[index]
	}
	return s
}

// framebuffer is what draws write, and what probes read.
type framebuffer struct {
	window, target, probed *surface
	viewports              [viewports]*viewport
	clearColor             machine.Texel
	clearDepth             float32
}

func (r *runner) drawTo(target *surface) {
	r.target = target
	clear(r.viewports[:])
	r.resources.SetHeight(target.Size[1])
}

// readSurface reads `winsys`, `tex 2d UNIT`, `tex layered UNIT` or `tex slice TARGET UNIT LEVEL LAYER`.
// After a fault it returns the window.
func (r *runner) readSurface(l *line) *surface {
	if l.accept("winsys") {
		return r.window
	}
	l.accept("tex")
	kind := l.word()
	isSlice := kind == "slice"
	if isSlice {
		l.word() // the texture knows its target
	} else if kind != "2d" && kind != "layered" {
		l.unsupported("framebuffer", kind)
	}
	_, texture := r.madeTexture(l)
	if l.err != nil {
		return r.window
	}
	level := texture.Levels[0]
	layer := 0
	if isSlice {
		level = texture.Levels[l.count("level", len(texture.Levels)-1)]
	}
	size := [3]int{level.Size[0], level.Size[1], 1}
	if texture.Axes == 1 {
		size[1] = 1
	}
	area := size[0] * size[1]
	if isSlice {
		layer = l.count("layer", len(level.Texels)/area-1)
	}
	if l.more() {
		l.unsupported("second colour attachment", l.word())
	}
	surfaceOf := func(layer int) *surface {
		return newSurface(machine.Level{Size: size, Texels: level.Texels[layer*area:][:area]}, texture.Format)
	}
	first := surfaceOf(layer)
	if kind == "layered" {
		first.layers = []*surface{first}
		for layer := 1; layer < len(level.Texels)/area; layer++ {
			first.layers = append(first.layers, surfaceOf(layer))
		}
	}
	return first
}

func (r *runner) clear(*line) {
	for index := range uint32(max(len(r.target.layers), 1)) {
		layer := r.target.layer(index)
		fill(layer.Texels, layer.Keep(r.clearColor))
		fill(layer.depths, r.clearDepth)
	}
}

// blit stretches what probes read over what draws write.
func (r *runner) blit(l *line) {
	linear := choice(l, "filter", filters).MinLinear
	from := machine.Texture{Shape: flat, Levels: []machine.Level{r.probed.Level}}
	from.Sampler.MagLinear = linear
	width, height := float32(r.target.Size[0]), float32(r.target.Size[1])
	copy(r.target.Texels, paint(r.target.Size, func(x, y, _ int) machine.Texel {
		centre := [4]float32{(float32(x) + 0.5) / width, (float32(y) + 0.5) / height}
		return r.target.Keep(from.Sample(&machine.Lookup{Coord: centre}))
	}).Texels)
}

// fill doubles what it has done, since copy is quicker than a loop.
func fill[T any](s []T, value T) {
	if len(s) > 0 {
		s[0] = value
	}
	for done := 1; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
