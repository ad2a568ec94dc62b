// Package buffer reuses slices from one program to the next.
package buffer

// Sized returns n elements of any value, in buffer's storage if that is large enough.
func Sized[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		const mostSlack = 1 << 14 // a large buffer is rare, and takes much of all memory
		return make([]T, n, n+min(n/2, n/16+mostSlack))
	}
	return buffer[:n]
}

// Emptied returns an empty list with room for n elements, which spares a long one from growing in steps.
func Emptied[T any](buffer []T, n int) []T { return Sized(buffer, n)[:0] }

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
