package ir

import (
	"slices"
	"sync"
	"unsafe"
)

// pools is the storage of a shader's code. It only grows, so unless it is reused
// it is most of what a compile allocates.
type pools struct {
	instrs []Instr // instrs[None] closes the list into a ring
	srcs   []Src
	links  []useLink // parallel to srcs
	consts []uint64
}

// withRoom makes room for n more elements. It doubles a pool, since append's
// smaller steps copy it five times over. Only a huge one grows by less.
func withRoom[T any](pool []T, n int) []T {
	if len(pool)+n <= cap(pool) {
		return pool
	}
	const huge = 1 << 17
	growth := min(len(pool), len(pool)/4+huge)
	return append(make([]T, 0, len(pool)+growth+n), pool...)
}

// spares holds the pools of released shaders.
var spares sync.Pool

// sparePools returns empty pools, those of a released shader if there is one.
func sparePools() pools {
	if p, ok := spares.Get().(*pools); ok {
		return *p
	}
	const room = 256
	return pools{instrs: make([]Instr, 0, room), srcs: make([]Src, 0, room), links: make([]useLink, 0, room)}
}

// Release hands the program's storage to later ones. Nothing may use its shaders again.
func (p *Program) Release() {
	for _, s := range p.Shaders {
		spares.Put(&pools{s.instrs[:0], s.srcs[:0], s.links[:0], s.consts[:0]})
		s.pools = pools{}
	}
}

// Clone returns an independent copy, with the same value numbers. It takes no more memory than it needs.
func (s *Shader) Clone() *Shader { return s.cloneInto(pools{}) }

// Clone returns a Clone of each stage.
func (p *Program) Clone() *Program {
	clone := &Program{}
	for _, s := range p.Shaders {
		clone.Shaders = append(clone.Shaders, s.Clone())
	}
	return clone
}

// WorkingCopy is Clone for a program that is to grow, and then to be released.
func (p *Program) WorkingCopy() *Program {
	clone := &Program{}
	for _, s := range p.Shaders {
		clone.Shaders = append(clone.Shaders, s.cloneInto(sparePools()))
	}
	return clone
}

func (s *Shader) cloneInto(room pools) *Shader {
	clone := *s
	clone.Types = slices.Clone(s.Types)
	clone.Vars = slices.Clone(s.Vars)
	clone.Funcs = slices.Clone(s.Funcs)
	room.instrs = append(room.instrs, s.instrs...)
	room.srcs = append(room.srcs, s.srcs...)
	room.links = append(room.links, s.links...)
	room.consts = append(room.consts, s.consts...)
	clone.pools = room
	return &clone
}

// Footprint returns roughly the bytes that a clone of the shader takes.
func (s *Shader) Footprint() int {
	code := bytesOf(s.instrs) + bytesOf(s.srcs) + bytesOf(s.links) + bytesOf(s.consts)
	return int(unsafe.Sizeof(*s)) + code + bytesOf(s.Types) + bytesOf(s.Vars)
}

func bytesOf[T any](list []T) int { return len(list) * int(unsafe.Sizeof(list[0])) }
