package eu

// UnitSize is the bytes of the unit in which Mesa tracks dependencies and reckons time,
// whatever the size of a register. [Mesa]
const UnitSize = 32

// UnitsFor returns the units needed to hold a number of bytes.
func UnitsFor(bytes int) int { return (bytes + UnitSize - 1) / UnitSize }

// UnitsIn returns the units of a number of registers.
func (p *Program) UnitsIn(regs int32) int32 { return p.BytesIn(regs) / UnitSize }

// Unit returns the unit in which an operand starts, counted as Start counts bytes.
func (r *Reg) Unit() int32 { return r.Offset / UnitSize }

// UnitsWritten returns how many units the destination touches.
func (in *Inst) UnitsWritten() int32 { return in.Dst.unitsTouched(int(in.Written)) }

// UnitsRead returns how many units source i touches, which is a register.
func (p *Program) UnitsRead(in *Inst, i int) int32 {
	return p.Sources(in)[i].unitsTouched(p.SizeRead(in, i))
}

func (r *Reg) unitsTouched(size int) int32 {
	if size == 0 {
		return 0
	}
	return int32(UnitsFor(int(r.Offset%UnitSize) + r.withoutLastGap(size)))
}
