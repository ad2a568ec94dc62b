package script

import "nirlab/internal/machine"

// command reads the arguments that are left on a line, and acts. It reports a fault through the line.
type command func(*runner, *line)

const linkError = "link error"

func nothing(*runner, *line) {}

var commands = map[string]command{
	"link success":    nothing,
	linkError:         nothing,
	"memory barrier":  nothing, // each command has ended before the next starts
	"fbfetch barrier": nothing,
	"probe warn":      nothing, // a difference there does not fail a test
	"hint":            nothing,

	"uniform":               (*runner).uniform,
	"subuniform":            (*runner).subroutineUniform,
	"light":                 (*runner).light,
	"ubo array index":       func(r *runner, l *line) { r.blockElement = l.count("index", maxBinding) },
	"ssbo":                  (*runner).storageBuffer,
	"atomic counters":       func(r *runner, l *line) { r.counterBuffer(l, 0) },
	"atomic counter buffer": func(r *runner, l *line) { r.counterBuffer(l, l.count("binding", maxBinding)) },
	"atomic counter":        (*runner).counter,

	"ortho":                  (*runner).ortho,
	"frustum":                (*runner).frustum,
	"color":                  func(r *runner, l *line) { r.color = machine.FloatTexel(l.floats(4)) },
	"clip plane":             func(r *runner, l *line) { r.clipPlanes[l.count("plane", clipPlanes-1)] = l.floats(4) },
	"enable":                 func(r *runner, l *line) { r.enable(l, true) },
	"disable":                func(r *runner, l *line) { r.enable(l, false) },
	"viewport indexed":       (*runner).setViewport,
	"shade model smooth":     func(r *runner, _ *line) { r.flatColors = false },
	"shade model flat":       func(r *runner, _ *line) { r.flatColors = true },
	"provoking vertex first": func(r *runner, _ *line) { r.firstProvokes = true },
	"provoking vertex last":  func(r *runner, _ *line) { r.firstProvokes = false },

	"clear color": func(r *runner, l *line) { r.clearColor = machine.FloatTexel(l.floats(4)) },
	"clear depth": func(r *runner, l *line) { r.clearDepth = l.float() },
	"clear":       (*runner).clear,

	"patch parameter vertices":            (*runner).setPatchVertices,
	"patch parameter default level outer": func(r *runner, l *line) { r.levels.Outer = l.floats(4) },
	"patch parameter default level inner": (*runner).setInnerLevels,

	"draw rect":             func(r *runner, l *line) { r.rectCommand(l, 1) },
	"draw instanced rect":   (*runner).drawInstancedRect,
	"draw arrays":           func(r *runner, l *line) { r.drawArrays(l, false) },
	"draw arrays instanced": func(r *runner, l *line) { r.drawArrays(l, true) },
	"draw mesh tasks":       (*runner).drawMeshTasks,
	"compute":               (*runner).compute,

	"texture rgbw":          (*runner).rgbwTexture,
	"texture rgbw 1D":       paletteTexture(machine.Shape{Axes: 1}, [3]int{4, 1, 1}),
	"texture rgbw 3D":       paletteTexture(machine.Shape{Axes: 3}, [3]int{2, 2, 2}),
	"texture rgbw 1DArray":  layeredTexture(1, palette[:4]),
	"texture rgbw 2DArray":  layeredTexture(2, palette[:4]),
	"texture junk 2DArray":  layeredTexture(2, []machine.Texel{{}}),
	"texture quads":         (*runner).quadsTexture,
	"texture integer":       (*runner).integerTexture,
	"texture storage":       (*runner).textureStorage,
	"texture miptree":       (*runner).miptreeTexture,
	"texture checkerboard":  (*runner).checkerboardTexture,
	"texture shadow1D":      shadowTexture(machine.Shape{Axes: 1}),
	"texture shadow1DArray": shadowTexture(machine.Shape{Axes: 1, Arrayed: true}),
	"texture shadow2D":      shadowTexture(machine.Shape{Axes: 2}),
	"texture shadow2DArray": shadowTexture(machine.Shape{Axes: 2, Arrayed: true}),
	"texture shadowRect":    shadowTexture(machine.Shape{Axes: 2, Rect: true}),
	"texparameter":          (*runner).textureParameter,
	"image texture":         (*runner).imageTexture,

	"fb":         func(r *runner, l *line) { r.drawTo(r.readSurface(l)); r.probed = r.target },
	"fb draw":    func(r *runner, l *line) { r.drawTo(r.readSurface(l)) },
	"fb read":    func(r *runner, l *line) { r.probed = r.readSurface(l) },
	"blit color": (*runner).blit,

	"tolerance":                func(r *runner, l *line) { r.tolerance = l.floats(4) },
	"probe rgb":                colorProbe((*runner).pixelArea, 3),
	"probe rgba":               colorProbe((*runner).pixelArea, 4),
	"probe all rgb":            colorProbe((*runner).wholeArea, 3),
	"probe all rgba":           colorProbe((*runner).wholeArea, 4),
	"probe rect rgb":           colorProbe((*runner).rectArea, 3),
	"probe rect rgba":          colorProbe((*runner).rectArea, 4),
	"relative probe rgb":       colorProbe((*runner).relativePixelArea, 3),
	"relative probe rgba":      colorProbe((*runner).relativePixelArea, 4),
	"relative probe rect rgb":  colorProbe((*runner).relativeRectArea, 3),
	"relative probe rect rgba": colorProbe((*runner).relativeRectArea, 4),
	"active uniform":           (*runner).probeLayout,
	"probe depth":              (*runner).probeDepth,
	"probe ssbo":               (*runner).probeStorage,
	"probe atomic counter":     (*runner).probeCounter,
}
