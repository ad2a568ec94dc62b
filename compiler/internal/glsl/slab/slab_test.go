package slab

import "testing"

func TestValuesAreZeroAndApartAfterEachReset(t *testing.T) {
	var s Slab[int]
	for range 2 {
		var pieces [][]int
		for n := range chunkLength / 2 {
			piece := s.Make(n)
			for i := range piece {
				piece[i] += n
			}
			pieces = append(pieces, piece)
		}
		for n, piece := range pieces {
			for _, value := range piece {
				if value != n || cap(piece) != n {
					t.Fatalf("the piece of %d values is %v, with room for %d", n, piece, cap(piece))
				}
			}
		}
		s.Reset()
	}
}
