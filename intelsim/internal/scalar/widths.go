package scalar

import (
	"errors"
	"fmt"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/regalloc"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
)

// The SIMD widths.
const (
	simd8  = 8
	simd16 = 16
	simd32 = 32
)

// job is the compilation of one shader.
type job struct {
	backend.Config
	*workspace
	shader *ir.Shader
	target *platform.Target
	plan   *pipeline.Plan[*build]
	exact  bool
	recipe *recipe // of a control shader
	// pressure is nil until it is asked for.
	pressure *phiweb.Pressure
}

func (j *job) variants() ([]*Variant, error) {
	var only *Variant
	var err error
	switch {
	case j.Width != 0:
		only, err = j.forced()
	case j.shader.Stage == ir.Fragment:
		return j.fragment()
	case j.shader.Stage.HasWorkgroups():
		only, err = j.compute()
	default:
		only, err = j.compile(j.narrowest(), maySpill)
	}
	if err != nil {
		return nil, err
	}
	return []*Variant{only}, nil
}

// fragment keeps every width that fits without spilling, since the hardware
// picks one for each group of pixels. SIMD32 must also beat the others.
func (j *job) fragment() ([]*Variant, error) {
	narrowest, err := j.compile(j.narrowest(), maySpill)
	if err != nil {
		return nil, err
	}
	kept := []*Variant{narrowest}
	best := narrowest.throughput()
	for width := 2 * narrowest.Width; width <= narrowest.program.MaxWidth; width *= 2 {
		last := kept[len(kept)-1]
		cannotWin := width == simd32 && best >= last.widestThroughput()
		if last.spilled || cannotWin || j.looksCrowded(width) {
			break
		}
		v, err := j.compile(width, mustFit)
		if errors.Is(err, errWouldSpill) {
			break
		}
		if err != nil {
			return nil, err
		}
		if width < simd32 || v.throughput() > best {
			kept = append(kept, v)
			best = max(best, v.throughput())
		}
	}
	return kept, nil
}

// widestThroughput bounds the throughput of the same shader at any width, since writing pixels
// costs the same for each channel. A SIMD32 program that cannot beat it need not be compiled.
func (v *Variant) widestThroughput() float32 {
	mostThreads := max(v.program.Hardware.BudgetFor(0).Threads, 1)
	return timing.Throughput(v.Width, mostThreads, v.estimate.Busy[timing.RenderCache])
}

// looksCrowded reports whether the IR has too many values at once for the release to try a width.
func (j *job) looksCrowded(width int) bool {
	limit := j.target.Release.Widths.MostPressure
	if limit == 0 {
		return false
	}
	if j.pressure == nil {
		pressure := phiweb.MeasurePressure(j.shader, j.target.Divergence(j.shader.Stage))
		j.pressure = &pressure
	}
	perReg := eu.DwordsPerReg(&j.target.Hardware)
	return (j.pressure.Convergent+perReg-1)/perReg+j.pressure.Divergent*width/perReg > limit
}

// compute keeps one width: twice the chip's least if the workgroup has a use for that and
// it fits, and otherwise the narrowest at which the workgroup has enough threads.
func (j *job) compute() (*Variant, error) {
	width := j.narrowest()
	mayWiden := width == eu.DwordsPerReg(&j.target.Hardware) && j.invocations() > width
	if mayWiden && (j.target.Release.Widths.TriesWideCompute || !j.looksCrowded(2*width)) {
		if v, err := j.compile(2*width, mustFit); !errors.Is(err, errWouldSpill) {
			return v, err
		}
	}
	return j.compile(width, maySpill)
}

func (j *job) invocations() int {
	size := j.shader.WorkgroupSize
	return int(size[0]) * int(size[1]) * int(size[2])
}

func (j *job) narrowest() int {
	width := eu.DwordsPerReg(&j.target.Hardware)
	mostThreads := j.target.Hardware.Threads.PerWorkgroup
	for j.shader.Stage.HasWorkgroups() && width < simd32 && j.invocations() > width*mostThreads {
		width *= 2
	}
	return width
}

func (j *job) forced() (*Variant, error) {
	if j.Width != simd8 && j.Width != simd16 && j.Width != simd32 {
		return nil, fmt.Errorf("the SIMD width is 8, 16 or 32, not %d", j.Width)
	}
	if j.shader.Stage <= ir.Geometry {
		return j.compile(j.narrowest(), maySpill)
	}
	p, err := j.selection.Select(j.narrowest())
	if err != nil {
		return nil, err
	}
	// A wide thread's inputs alone may fill its registers.
	for width := max(min(j.Width, p.MaxWidth), p.Width); ; width /= 2 {
		if v, err := j.compile(width, maySpill); width == p.Width || !errors.Is(err, regalloc.ErrNoRoom) {
			return v, err
		}
	}
}
