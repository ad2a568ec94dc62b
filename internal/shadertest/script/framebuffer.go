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
}

func newSurface(level machine.Level, f machine.Format) *surface {
	return &surface{level, f, slices.Repeat([]float32{1}, len(level.Texels))}
}

// framebuffer is what draws write, and what probes read.
type framebuffer struct {
	window, target, probed *surface
	clearColor             machine.Texel
	clearDepth             float32
}

func (r *runner) drawTo(target *surface) {
	r.target = target
	r.resources.SetHeight(target.Size[1])
}

// readSurface reads `winsys`, `tex 2d UNIT` or `tex slice TARGET UNIT LEVEL LAYER`.
// After a fault it returns the window.
func (r *runner) readSurface(l *line) *surface {
	if l.accept("winsys") {
		return r.window
	}
	isSlice := l.accept("tex") && l.accept("slice")
	if kind := l.word(); !isSlice && kind != "2d" {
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
	return newSurface(machine.Level{Size: size, Texels: level.Texels[layer*area:][:area]}, texture.Format)
}

func (r *runner) clear(*line) {
	fill(r.target.Texels, r.target.Keep(r.clearColor))
	fill(r.target.depths, r.clearDepth)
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
