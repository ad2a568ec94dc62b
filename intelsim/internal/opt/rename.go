package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Values that follow each other in one register constrain each other, for no reason where there is no control flow.
//
//	mov v1 1F; add v1 v1 v0; mul v2 v1 v1   =>  mov v1 1F; add v9 v1 v0; mul v2 v9 v9

// rename gives a new register to each whole write outside control flow after the first.
func (o *optimizer) rename() bool {
	o.numbers = buffer.Filled(o.numbers, len(o.VGRFSize), flow.None)
	current := o.numbers // the register that now stands for each, once it is written whole
	renamed := false
	depth := 0
	for at := range o.Insts {
		in := &o.Insts[at]
		depth += in.Op.Nesting()
		if renamed {
			renameSources(o.Sources(in), current)
		}
		if in.Dst.File != eu.VGRF {
			continue
		}
		nr := in.Dst.Nr
		startsValue := depth == 0 && in.Written == o.BytesIn(o.VGRFSize[nr]) && !o.IsPartialWrite(in)
		switch {
		case startsValue && current[nr] == flow.None:
			current[nr] = nr
		case startsValue:
			current[nr] = o.NewVGRF(int(o.VGRFSize[nr]), in.Dst.Type).Nr
			renamed = true
		}
		if current[nr] != flow.None {
			in.Dst.Nr = current[nr]
		}
	}
	return renamed
}

func renameSources(sources []eu.Reg, current []int32) {
	for i := range sources {
		if src := &sources[i]; src.File == eu.VGRF && current[src.Nr] != flow.None {
			src.Nr = current[src.Nr]
		}
	}
}
