package flow

import "slices"

// Sized returns n elements of any value, in buffer's storage if that is large enough.
func Sized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// Zeroed is Sized with zero values.
func Zeroed[T any](buffer []T, n int) []T {
	buffer = Sized(buffer, n)
	clear(buffer)
	return buffer
}

// Filled is Sized with copies of value.
func Filled[T any](buffer []T, n int, value T) []T {
	buffer = Sized(buffer, n)
	for i := range buffer {
		buffer[i] = value
	}
	return buffer
}
