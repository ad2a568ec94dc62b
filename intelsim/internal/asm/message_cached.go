package asm

import (
	"fmt"
	"strings"

	"nirlab/intelsim/internal/eu"
)

// Where the load/store cache serves everything, its messages are printed in its own terms:
//
//	ugm MsgDesc: ( load, a32, d32, V4 dst_len = 8, src0_len = 2, src1_len = 0 bti ) ssbo 0 base_offset 16

var cacheOperations = map[eu.Kind]string{
	eu.Load: "load", eu.BlockLoad: "load", eu.URBRead: "load", eu.ImageLoad: "load_cmask",
	eu.Store: "store", eu.BlockStore: "store", eu.URBWrite: "store", eu.ImageStore: "store_cmask",
	eu.Fence: "fence",
}

// cacheAtomics is in the order of the IR's atomic operations.
var cacheAtomics = strings.Fields("add min umin max umax and or xor store fadd fmin fmax")

func (pr *printer) describeCached(in *eu.Inst) string {
	m := &in.Msg
	response := pr.program.RegsFor(int(in.Written))
	lengths := fmt.Sprintf("dst_len = %d, src0_len = %d, src1_len = %d", response, m.Length, m.Length2)
	model, resource := surfaceOf(m)
	fields := strings.Join(pr.cacheFields(in), ", ")
	return fmt.Sprintf("%s MsgDesc: ( %s %s %s ) %sbase_offset %d ", m.Unit, fields, lengths, model, resource, m.Offset)
}

// cacheFields returns the operation, and the shapes of its addresses and its data.
func (pr *printer) cacheFields(in *eu.Inst) []string {
	m := &in.Msg
	fields := []string{cacheOperation(m), "a32"}
	if m.WideAddress {
		fields[1] = "a64"
	}
	size := "d32"
	switch {
	case m.Kind == eu.Fence:
		return fields
	case m.Size > eu.DwordSize:
		size = "d64"
	case m.Size != 0 && m.Size < eu.DwordSize:
		size = fmt.Sprintf("d%du32", 8*m.Size)
	}
	switch {
	case m.Transposed:
		return append(fields, size, fmt.Sprint("V", in.Written/eu.DwordSize), "transpose")
	case m.Kind == eu.ImageLoad, m.Kind == eu.ImageStore:
		return append(fields, size, "xyzw"[:m.Components])
	case m.Unit == eu.UnitURB:
		values := max(pr.program.RegsFor(int(in.Written)), int(m.Length+m.Length2)-1)
		return append(fields, size, fmt.Sprint("V", values))
	}
	return append(fields, size, fmt.Sprint("V", max(m.Components, 1)))
}

func cacheOperation(m *eu.Message) string {
	switch {
	case m.Kind != eu.Atomic && m.Kind != eu.ImageAtomic:
		return cacheOperations[m.Kind]
	case m.Swap:
		return "atomic_cmpxchg"
	case m.Step > 0:
		return "atomic_inc"
	case m.Step < 0:
		return "atomic_dec"
	}
	return "atomic_" + cacheAtomics[m.Atomic]
}

// surfaceOf returns how a message finds its memory, and which resource that is.
func surfaceOf(m *eu.Message) (model, resource string) {
	name := SpaceNames[m.Space]
	switch {
	case m.Kind == eu.Fence, m.Unit == eu.UnitURB, m.Space == eu.SpaceShared, m.WideAddress:
		return "flat", ""
	case m.Space == eu.SpaceScratch:
		return "ss", name + " "
	case m.Bindless:
		return "bss", name + " "
	}
	return "bti", fmt.Sprintf("%s %d ", name, m.Surface)
}
