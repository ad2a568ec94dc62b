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
