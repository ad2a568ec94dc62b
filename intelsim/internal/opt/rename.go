package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// rename gives a new register to each whole write outside control flow after the
// first, so that the values of one register no longer constrain each other.
func (o *optimizer) rename() bool {
	o.numbers = buffer.Filled(o.numbers, len(o.VGRFSize), flow.None)
	current := o.numbers
	renamed := false
	depth := 0
	for at := range o.Insts {
		in := &o.Insts[at]
		depth += in.Op.Nesting()
		sources := o.Sources(in)
		for i := 0; renamed && i < len(sources); i++ {
			if src := &sources[i]; src.File == eu.VGRF && current[src.Nr] != flow.None {
				src.Nr = current[src.Nr]
			}
		}
		if in.Dst.File != eu.VGRF {
			continue
		}
		nr := in.Dst.Nr
		if size := o.VGRFSize[nr]; depth == 0 && in.Written == o.BytesIn(size) && !o.IsPartialWrite(in) {
			if current[nr] == flow.None {
				current[nr] = nr
			} else {
				current[nr] = o.NewVGRF(int(size), in.Dst.Type).Nr
				renamed = true
			}
		}
		if current[nr] != flow.None {
			in.Dst.Nr = current[nr]
		}
	}
	return renamed
}
