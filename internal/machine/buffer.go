package machine

// WordBytes is the size of the unit in which memory is kept and checked.
const WordBytes = 4

// Buffer is memory that shaders address in bytes. Past its end, and in a nil
// Buffer, every word reads 0 and ignores writes.
type Buffer struct {
	Words []uint32
}

// NewBuffer returns a buffer of zeros.
func NewBuffer(bytes int) *Buffer {
	return &Buffer{Words: make([]uint32, (bytes+WordBytes-1)/WordBytes)}
}

// Size returns the buffer's length in bytes.
func (b *Buffer) Size() uint32 {
	if b == nil {
		return 0
	}
	return uint32(len(b.Words)) * WordBytes
}

// Load returns the word that holds the byte at offset.
func (b *Buffer) Load(offset uint32) uint32 {
	if offset >= b.Size() {
		return 0
	}
	return b.Words[offset/WordBytes]
}

// Store replaces the word that holds the byte at offset.
func (b *Buffer) Store(offset, word uint32) {
	if offset < b.Size() {
		b.Words[offset/WordBytes] = word
	}
}

// LoadBits returns the scalar of 8 to 64 bits that starts at any byte.
func (b *Buffer) LoadBits(offset uint32, size uint8) (bits uint64) {
	for i := range uint32(size / 8) {
		at := offset + i
		bits |= uint64(uint8(b.Load(at)>>(at%WordBytes*8))) << (i * 8)
	}
	return bits
}

// StoreBits replaces the scalar of 8 to 64 bits that starts at any byte.
func (b *Buffer) StoreBits(offset uint32, size uint8, bits uint64) {
	if size == 32 && offset%WordBytes == 0 {
		b.Store(offset, uint32(bits))
		return
	}
	for i := range uint32(size / 8) {
		at := offset + i
		shift := at % WordBytes * 8
		b.Store(at, b.Load(at)&^(0xff<<shift)|uint32(uint8(bits>>(i*8)))<<shift)
	}
}
