package scalar

import (
	"errors"
	"fmt"

	"nirlab/intelsim/internal/eu"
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
	kept, best := []*Variant{narrowest}, narrowest.throughput()
	for width := 2 * narrowest.Width; width <= narrowest.program.MaxWidth; width *= 2 {
		if kept[len(kept)-1].tooCrowdedToWiden {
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
			kept, best = append(kept, v), max(best, v.throughput())
		}
		// Writing pixels costs the same per channel at any width. Once that is
		// the limit, SIMD32 cannot win, and need not be compiled.
		if best >= float64(width)/float64(v.estimate.Busy[timing.RenderCache]) {
			break
		}
	}
	return kept, nil
}

// compute keeps one width: SIMD16 if the workgroup has a use for it and it
// fits, and otherwise the narrowest at which the workgroup has enough threads.
func (j *job) compute() (*Variant, error) {
	width := j.narrowest()
	if width == simd8 && j.invocations() > simd8 {
		if v, err := j.compile(simd16, mustFit); !errors.Is(err, errWouldSpill) {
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
