package machine

import "nirlab/internal/ir"

// Every device address leads somewhere, so that a shader can run on pointers that are seeded.
//
// The high word of a storage buffer's address names its unit. Any other address lies in one seeded
// buffer, the device memory, at its remainder by that buffer's size. The size is no power of two, so
// that a mistake in any bit of an address shows.

// DeviceMemory is the name of the device memory among Resources.SeededBuffers.
const DeviceMemory = "device memory"

const (
	// A seeded pointer leads to the start of one of the regions.
	regionCount, regionBytes = 13, seededTailBytes
	// firstStorageWord is the high word of the address of storage buffer 0. Those of seeded pointers are lower.
	firstStorageWord = 1 << 14
)

// StorageAddress returns the device address of a storage buffer.
func (b *Bindings) StorageAddress(unit uint32) uint64 { return uint64(firstStorageWord+unit) << 32 }

// Resolve returns the buffer that holds a device address, which may be nil, and the offset there.
// Neighbouring addresses need not lie together, so resolve each scalar by itself.
func (b *Bindings) Resolve(address uint64) (*Buffer, uint32) {
	if buffer := b.StorageBuffer(uint32(address>>32) - firstStorageWord); buffer != nil {
		return buffer, uint32(address)
	}
	return b.deviceMemory, uint32(address % (regionCount * regionBytes))
}

// address returns a pointer that is aligned for anything. Some lie just below a carry into the high word.
func (s Seed) address() uint64 {
	const nearCarry = 1<<32 - 256
	high := uint64(s.At(0).Below(firstStorageWord-1)) << 32
	if s.At(1).Below(4) == 0 {
		return high | nearCarry
	}
	return high | uint64(uint32(s)&^(regionBytes-1))
}

// deviceMemory has no type, so it holds floats for some seeds and integers for the others.
func (r *Resources) deviceMemory() *Buffer {
	if r.SeededBuffers[DeviceMemory] == nil {
		seed := r.Seed.Named(DeviceMemory)
		kind := [...]ir.Kind{ir.Float, ir.Uint}[seed.Below(2)]
		buffer := NewBuffer(regionCount * regionBytes)
		for i := range buffer.Words {
			buffer.Words[i] = seed.At(uint64(i)).Value(kind, r.Spread)
		}
		r.SeededBuffers[DeviceMemory] = buffer
	}
	return r.SeededBuffers[DeviceMemory]
}
