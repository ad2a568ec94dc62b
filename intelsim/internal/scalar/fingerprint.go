package scalar

import (
	"math/bits"
	"reflect"
	"unsafe"

	"nirlab/intelsim/internal/eu"
)

// instWords is an instruction as it lies in memory. It holds no pointer, so equal instructions differ only in padding.
type instWords [unsafe.Sizeof(eu.Inst{}) / 4]uint32

// fieldBits has ones where an instruction has a field, and zeros in its padding.
var fieldBits = func() (mask instWords) {
	markFields(unsafe.Slice((*byte)(unsafe.Pointer(&mask)), unsafe.Sizeof(mask)), reflect.TypeFor[eu.Inst]())
	return mask
}()

func markFields(bytes []byte, t reflect.Type) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := range t.NumField() {
			markFields(bytes[t.Field(i).Offset:], t.Field(i).Type)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			markFields(bytes[i*t.Elem().Size():], t.Elem())
		}
	case kind <= reflect.Float64:
		for i := range t.Size() {
			bytes[i] = 0xff
		}
	default:
		panic("an instruction holds a " + t.String() + ", whose bytes are not its value")
	}
}

// Fingerprint hashes the instructions, without their source lines. Every process
// of one build gives the same, which the hashes of package maphash would not.
func (v *Variant) Fingerprint() uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := uint64(1)
	for _, in := range v.program.Insts {
		in.Line = 0
		clear(in.Src[min(int(in.NumSrc), len(in.Src)):])
		for i, word := range (*instWords)(unsafe.Pointer(&in)) {
			hash = bits.RotateLeft64((hash^uint64(word&fieldBits[i]))*goldenRatio, 31)
		}
	}
	return hash
}
