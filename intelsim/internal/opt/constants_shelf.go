package opt

import (
	"cmp"
	"slices"

	"nirlab/intelsim/internal/eu"
)

// Each loaded value has a word or a dword of a register, and is loaded in the last block that all ways to its uses
// pass. A value that only that block uses gives its place back there, so a few registers serve a long shader.
//
//	if; mov(1) v9.0 0.1; mad ...v9.0; else; mov(1) v9.0 0.3; mad ...v9.0; endif

// constantShelf is the state of combine_constants.shared.
type constantShelf struct {
	*optimizer
	demands  []demand // in program order
	choosers []demand
	supplies []supply // per demand
	values   []shelved
	index    map[eu.Reg]int32 // of each value's bits
	order    []int32          // of the values
	rows     []shelfRow
	firstGap int // no row before it has room
}

// shelved is a value that is loaded.
type shelved struct {
	bits        eu.Reg
	first, last int32 // the instructions that use it
	// It is loaded before an instruction, in a block. It is local if no other block uses it.
	before, block int32
	isLocal       bool
	isHalf        bool // a half float starts at a dword

	home eu.Reg
	row  int
}

// shelfRow is a virtual register for constants.
type shelfRow struct {
	register eu.Reg
	taken    uint64 // a bit for each word
}

const wordSize = 2

func (s *constantShelf) start(o *optimizer) {
	s.optimizer = o
	s.demands = s.demands[:0]
	s.supplies = s.supplies[:0]
	s.values = s.values[:0]
	s.order = s.order[:0]
	s.rows = s.rows[:0]
	s.firstGap = 0
	if s.index == nil {
		s.index = map[eu.Reg]int32{}
	}
	clear(s.index)
}

func (s *constantShelf) add(bits eu.Reg) {
	s.index[bits] = int32(len(s.values))
	s.order = append(s.order, int32(len(s.values)))
	s.values = append(s.values, shelved{bits: bits, first: unserved})
}

func (s *constantShelf) indexOf(bits eu.Reg) int32 {
	if i, isListed := s.index[bits]; isListed {
		return i
	}
	return unserved
}

// assignDemands gives each demand its value, and each value the point where it is loaded.
func (s *constantShelf) assignDemands() {
	for i := range s.demands {
		d := &s.demands[i]
		supply := s.serve(d)
		s.supplies = append(s.supplies, supply)
		v := &s.values[supply.value]
		v.first = min(v.first, d.at)
		v.last = d.at
		v.isHalf = v.isHalf || s.immediate(*d).Type == eu.HF
	}
	blockOf := s.blocks().BlockOf
	for i := range s.values {
		v := &s.values[i]
		v.before, v.block = s.lastPointBefore(v.first, v.last)
		v.isLocal = blockOf[v.first] == blockOf[v.last]
	}
}

// house gives the values their places, block by block.
func (s *constantShelf) house() {
	if len(s.blocks().Blocks) > 1 {
		slices.SortStableFunc(s.order, func(i, j int32) int {
			x, y := &s.values[i], &s.values[j]
			return cmp.Or(cmp.Compare(x.block, y.block), cmp.Compare(x.last, y.last), cmp.Compare(x.first, y.first))
		})
	}
	for rest := s.order; len(rest) > 0; {
		n := 1
		for n < len(rest) && s.values[rest[n]].block == s.values[rest[0]].block {
			n++
		}
		s.houseBlock(rest[:n])
		rest = rest[n:]
	}
}

func (s *constantShelf) houseBlock(values []int32) {
	for _, isLocal := range [...]bool{false, true} {
		for _, i := range values {
			if v := &s.values[i]; v.isLocal == isLocal {
				s.takePlace(v)
			}
		}
	}
	for _, i := range values {
		if v := &s.values[i]; v.isLocal {
			s.rows[v.row].taken &^= v.words(int(v.home.Offset))
			s.firstGap = min(s.firstGap, v.row)
		}
	}
}

// words returns those that the value has if it starts at a byte.
func (v *shelved) words(offset int) uint64 {
	return (1<<(v.bits.Type.Size()/wordSize) - 1) << (offset / wordSize)
}

// takePlace gives a value the first aligned place that is free.
func (s *constantShelf) takePlace(v *shelved) {
	full := uint64(1)<<(s.RegSize()/wordSize) - 1
	for s.firstGap < len(s.rows) && s.rows[s.firstGap].taken == full {
		s.firstGap++
	}
	alignment := v.bits.Type.Size()
	if v.isHalf {
		alignment = eu.DwordSize
	}
	for v.row = s.firstGap; ; v.row++ {
		if v.row == len(s.rows) {
			s.rows = append(s.rows, shelfRow{register: s.NewVGRF(1, eu.D)})
		}
		row := &s.rows[v.row]
		for offset := 0; offset < s.RegSize(); offset += alignment {
			if row.taken&v.words(offset) == 0 {
				row.taken |= v.words(offset)
				v.home = row.register.Plus(offset).Strided(0)
				return
			}
		}
	}
}

// load adds the loads.
func (s *constantShelf) load() {
	loads := s.constants.loads[:0]
	for _, i := range s.order {
		v := &s.values[i]
		loads = append(loads, constant{bits: v.bits, before: v.before, home: v.home})
	}
	s.constants.loads = loads
	s.loadConstants()
}
