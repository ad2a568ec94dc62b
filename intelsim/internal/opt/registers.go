package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// compactRegisters drops the virtual registers that nothing mentions.
func (o *optimizer) compactRegisters() bool {
	o.numbers = buffer.Sized(o.numbers, len(o.VGRFSize))
	numbers := o.numbers
	sizes := o.VGRFSize[:0]
	for nr, used := range o.findUsed() {
		if used {
			numbers[nr] = int32(len(sizes))
			sizes = append(sizes, o.VGRFSize[nr])
		}
	}
	if len(sizes) == len(o.VGRFSize) {
		return false
	}
	o.VGRFSize = sizes
	o.ForOperands(eu.VGRF, func(r *eu.Reg) { r.Nr = numbers[r.Nr] })
	return true
}

// findUsed returns which virtual registers are mentioned.
func (o *optimizer) findUsed() []bool {
	used := buffer.Zeroed(o.used, len(o.VGRFSize))
	o.ForOperands(eu.VGRF, func(r *eu.Reg) { used[r.Nr] = true })
	o.used = used
	return used
}
