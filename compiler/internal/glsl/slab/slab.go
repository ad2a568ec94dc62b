// Package slab allocates the many small nodes of a tree in a few large pieces.
package slab

// chunk is how many values a slab takes from the heap at a time.
const chunk = 128

// Slab hands out values of one type. The zero Slab is ready to use.
type Slab[T any] struct{ free []T }

// Make returns n zero values. Appending to them copies them.
func (s *Slab[T]) Make(n int) []T {
	if n > len(s.free) {
		s.free = make([]T, max(n, chunk))
	}
	values := s.free[:n:n]
	s.free = s.free[n:]
	return values
}

// New returns a pointer to a copy of value.
func (s *Slab[T]) New(value T) *T {
	p := &s.Make(1)[0]
	*p = value
	return p
}

// Clone returns a copy of values.
func (s *Slab[T]) Clone(values []T) []T {
	clone := s.Make(len(values))
	copy(clone, values)
	return clone
}
