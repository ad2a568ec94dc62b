// Package slab allocates the many small nodes of a tree in a few large pieces, which serve again for the next tree.
package slab

// chunkLength is how many values a slab takes from the heap at a time.
const chunkLength = 256

// Slab hands out values of one type. The zero Slab is ready to use.
type Slab[T any] struct {
	chunks []*[chunkLength]T
	used   int // values, counted through the chunks
}

// New returns a zero value.
func (s *Slab[T]) New() *T { return &s.Make(1)[0] }

// Make returns n zero values. Appending to them copies them.
func (s *Slab[T]) Make(n int) []T {
	if n > chunkLength/4 || n == 0 {
		return make([]T, n)
	}
	chunk, start := s.used/chunkLength, s.used%chunkLength
	if start+n > chunkLength {
		chunk, start = chunk+1, 0
	}
	if chunk == len(s.chunks) {
		s.chunks = append(s.chunks, new([chunkLength]T))
	}
	s.used = chunk*chunkLength + start + n
	return s.chunks[chunk][start : start+n : start+n]
}

// Clone returns a copy of values.
func (s *Slab[T]) Clone(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	clone := s.Make(len(values))
	copy(clone, values)
	return clone
}

// Reset takes back all that the slab has handed out.
func (s *Slab[T]) Reset() {
	for start := 0; start < s.used; start += chunkLength {
		clear(s.chunks[start/chunkLength][:min(s.used-start, chunkLength)])
	}
	s.used = 0
}
