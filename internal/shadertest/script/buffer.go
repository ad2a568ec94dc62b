package script

import "nirlab/internal/machine"

func (r *runner) newBuffer(bytes int) *machine.Buffer {
	r.spend(bytes)
	return machine.NewBuffer(bytes)
}

func (r *runner) storageBuffer(l *line) {
	binding := l.count("binding", maxBinding)
	if !l.accept("subdata") {
		r.resources.StorageBuffers[binding] = r.newBuffer(l.count("size", maxBufferBytes))
		return
	}
	kind := l.word()
	offset := l.count("offset", maxBufferBytes)
	for i, word := range l.value(kind) {
		storeWord(l, r.resources.StorageBuffers[binding], offset+i*machine.WordBytes, word)
	}
}

func (r *runner) counterBuffer(l *line, binding int) {
	count := l.count("count", maxBufferBytes/machine.WordBytes)
	r.resources.CounterBuffers[binding] = r.newBuffer(count * machine.WordBytes)
}

func (r *runner) counter(l *line) {
	binding := l.count("binding", maxBinding)
	index := l.count("counter", maxBufferBytes/machine.WordBytes)
	storeWord(l, r.resources.CounterBuffers[binding], index*machine.WordBytes, l.bits())
}

func storeWord(l *line, buffer *machine.Buffer, offset int, word uint32) {
	if uint32(offset) >= buffer.Size() {
		l.failf("byte %d is past the end of a buffer of %d bytes", offset, buffer.Size())
	}
	buffer.Store(uint32(offset), word)
}
