package ir

import "fmt"

// A driver may copy some runs of the uniform buffers to where a thread finds them without a load. They lie
// there end to end, and load_push_data_intel counts from the start of the first.
//
//	ranges {unit 2, offset 64, size 32} and {unit 0, offset 0, size 64}:   base 40 is byte 8 of unit 0

// MaxPushRanges is the most runs that are pushed.
const MaxPushRanges = 4

// PushRange is a run of a uniform buffer, in bytes.
type PushRange struct{ Unit, Offset, Size int32 }

// Push is what a shader's threads start with.
type Push struct {
	// Chosen says that the ranges are settled, and that every load_ubo is really a load.
	// Until then the back end chooses.
	Chosen bool
	Ranges [MaxPushRanges]PushRange // those of no size come last
}

// Size returns the bytes of all the ranges.
func (p *Push) Size() (size int32) {
	for _, r := range p.Ranges {
		size += r.Size
	}
	return size
}

// Place returns the buffer and the offset that a byte of the push data comes from. Past the end, it is none.
func (p *Push) Place(base int32) (unit, offset int32, exists bool) {
	for _, r := range p.Ranges {
		if base >= 0 && base < r.Size {
			return r.Unit, r.Offset + base, true
		}
		base -= r.Size
	}
	return 0, 0, false
}

func (p *Push) properties() []property {
	list := []property{flag("push_chosen", &p.Chosen)}
	for i := range p.Ranges {
		r := &p.Ranges[i]
		key := fmt.Sprint("push", i)
		list = append(list,
			number(key+"_unit", &r.Unit), number(key+"_offset", &r.Offset), number(key+"_size", &r.Size))
	}
	return list
}
