package execute

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
	"nirlab/internal/machine"
)

// A thread that interpolates by itself is given planes over the window. The hardware makes the barycentrics
// of its pixels from the same planes, so an offset of 0 gives just those.

// windowPlane is a value at the centre of a quad's first pixel, and its slopes.
type windowPlane struct{ value, dx, dy float32 }

func fitPlane(at func(lane int) float32) windowPlane {
	const right, above = 1, 2
	return windowPlane{value: at(0), dx: at(right) - at(0), dy: at(above) - at(0)}
}

func (p windowPlane) at(x, y float32) float32 { return fp.FMA(p.dy, y, fp.FMA(p.dx, x, p.value)) }

// positionPlanes is those of one kind of barycentrics.
type positionPlanes struct{ i, j, inverseW windowPlane }

func fitPositionPlanes(quad *machine.Quad, isLinear bool) positionPlanes {
	w := quad.W
	if isLinear {
		w = [...]float32{1, 1, 1, 1}
	}
	coordinates := &quad.Barycentric[barycentricKind(isLinear)]
	return positionPlanes{
		i:        fitPlane(func(lane int) float32 { return coordinates[lane][0] / w[lane] }),
		j:        fitPlane(func(lane int) float32 { return coordinates[lane][1] / w[lane] }),
		inverseW: fitPlane(func(lane int) float32 { return 1 / w[lane] }),
	}
}

// deliverPositionPlanes fits them to the thread's first quad. Quads that are made up lie on no plane, and
// keep their barycentrics.
func (t *thread) deliverPositionPlanes(isRasterized bool) {
	const centre = 0.5
	for _, field := range t.Fields {
		if field.Kind != eu.PositionPlanes {
			continue
		}
		first := &t.quads[0]
		planes := fitPositionPlanes(first, field.Mode >= eu.LinearPixel)
		set := func(dword int, value float32) { t.regs.setFloat(t.grfAt(int(field.Reg), dword), value) }
		setPlane := func(dword int, plane windowPlane) {
			set(dword+eu.ValueAtOrigin, plane.value)
			set(dword+eu.SlopeInX, plane.dx)
			set(dword+eu.SlopeInY, plane.dy)
		}
		set(eu.OriginDword, float32(first.X)+centre)
		set(eu.OriginDword+1, float32(first.Y)+centre)
		setPlane(eu.FirstBarycentricDword, planes.i)
		setPlane(eu.SecondBarycentricDword, planes.j)
		setPlane(eu.InverseWDword, planes.inverseW)
		if isRasterized {
			t.deriveBarycentrics(field.Mode, &planes)
		}
	}
}

func (t *thread) deriveBarycentrics(mode eu.BarycentricMode, planes *positionPlanes) {
	for c := range len(t.quads) * machine.QuadLanes {
		field := t.Field(eu.Barycentric, mode, c, eu.F)
		if field.File == eu.None {
			return
		}
		quad, lane := t.pixel(c)
		pixelX, pixelY := quad.Pixel(lane)
		x, y := float32(pixelX-t.quads[0].X), float32(pixelY-t.quads[0].Y)
		w := 1 / planes.inverseW.at(x, y)
		at := [2]float32{planes.i.at(x, y) * w, planes.j.at(x, y) * w}
		t.setBarycentric(grfBase+field.Start(), c%eu.FieldWidth, at)
	}
}
