package lower

import (
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A chain of derefs becomes a unit and a byte offset, and the access takes the op of its kind of memory.
//
//	load_deref block.a[%1], with a at byte 16   =>  load_ubo (unit, %1 * stride + 16)

const (
	// bufferAlignment is what the start of any buffer is a multiple of.
	bufferAlignment = 16
	// defaultBlock is the unit of the uniforms that are in no block.
	defaultBlock = 0
)

// The passes that turn variables in memory into units and byte offsets.
var (
	Buffers = pass.Lowering("lower_explicit_io",
		"Turns uniforms, buffers, shared memory and large private arrays into loads and stores at byte offsets.",
		func(c *pass.Context) bool {
			lowered := lowerGlobal(c.S)
			return lowerExplicit(c.S, isInBuffer) || lowered
		})
	Shared = &pass.Pass{Switch: Buffers.Switch, Run: func(c *pass.Context) bool {
		placed := c.S.SharedSize == 0 && layOutShared(c.S)
		return lowerExplicit(c.S, isShared) || placed
	}}
	Scratch = &pass.Pass{Switch: Buffers.Switch, Run: func(c *pass.Context) bool {
		removed := deref.RemoveDead(c.S)
		layOut(c.S, ir.Mode.IsPrivate, &c.S.ScratchSize)
		return lowerExplicit(c.S, ir.Mode.IsPrivate) || removed
	}}
)

func alignUp(n, alignment int32) int32 { return (n + alignment - 1) &^ (alignment - 1) }

func isShared(m ir.Mode) bool { return m == ir.ModeShared }

func isInBuffer(m ir.Mode) bool { return m == ir.ModeUniform || m == ir.ModeUBO || m == ir.ModeSSBO }

func layOutShared(s *ir.Shader) bool {
	s.SharedSize = alignUp(s.AliasedSize(), ir.WordBytes)
	return layOut(s, isShared, &s.SharedSize) || s.SharedSize > 0
}

// layOut appends variables to a memory of some size, and reports whether there were any.
func layOut(s *ir.Shader, applies func(ir.Mode) bool, size *int32) (placed bool) {
	for id := range s.Vars {
		if variable := &s.Vars[id]; applies(variable.Mode) && !variable.Aliased {
			variable.Offset = alignUp(*size, s.Alignment(variable.Type))
			placed = true
			*size = alignUp(variable.Offset+s.Type(variable.Type).Size, ir.WordBytes)
			limits.Enforce(int(*size), limits.PrivateBytes, "bytes of arrays in memory")
		}
	}
	return placed
}

// space is the ops that reach one kind of memory.
type space struct {
	load, store, atomic, swap ir.Op
	hasUnits                  bool
	scalarOnly                bool
}

var (
	uniformSpace = space{load: ir.OpLoadUbo, hasUnits: true}
	scratchSpace = space{load: ir.OpLoadScratch, store: ir.OpStoreScratch, scalarOnly: true}
	spaces       = [...]space{
		ir.ModeFunction: scratchSpace,
		ir.ModeGlobal:   scratchSpace,
		ir.ModeUniform:  uniformSpace,
		ir.ModeUBO:      uniformSpace,
		ir.ModeSSBO: {load: ir.OpLoadSsbo, store: ir.OpStoreSsbo, atomic: ir.OpSsboAtomic,
			swap: ir.OpSsboAtomicSwap, hasUnits: true},
		ir.ModeShared: {load: ir.OpLoadShared, store: ir.OpStoreShared, atomic: ir.OpSharedAtomic,
			swap: ir.OpSharedAtomicSwap},
		ir.ModeTaskPayload: {load: ir.OpLoadTaskPayload, store: ir.OpStoreTaskPayload},
	}
)

// memoryAccess lowers one instruction.
type memoryAccess struct {
	ir.Builder
	space
	path     deref.Path
	variable *ir.Variable
	accessed ir.Type
	// The memory starts at alignOffset, modulo alignMul.
	alignMul, alignOffset int32
}

func (a *memoryAccess) begin(s *ir.Shader, v ir.Value, in space) {
	a.path.Trace(s, s.Arg(v, 0))
	a.Builder = s.Before(v)
	a.space = in
	a.accessed = *s.Type(s.DerefType(s.Arg(v, 0)))
}

func lowerExplicit(s *ir.Shader, applies func(ir.Mode) bool) bool {
	a := memoryAccess{alignMul: bufferAlignment}
	changed := deref.Declares(s, applies) && rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if !applies(mode) {
			return false
		}
		a.begin(s, v, spaces[mode])
		a.variable = s.Var(a.path.Var)
		s.Replace(v, a.lower(v))
		return true
	})
	if changed {
		deref.RemoveDead(s)
	}
	return changed
}

func (a *memoryAccess) lower(v ir.Value) ir.Value {
	s := a.S
	switch s.Op(v) {
	case ir.OpLoadDeref:
		return a.loadVector()
	case ir.OpStoreDeref:
		a.storeVector(s.Arg(v, 1), s.At(v).Get(ir.WriteMask))
		return ir.None
	case ir.OpDerefAtomic:
		atomic := a.Intrinsic(a.atomic, s.Bits(v), 1, append(a.address(nil, 0), s.Arg(v, 1))...)
		s.At(atomic).Set(ir.Atomic, s.At(v).Get(ir.Atomic))
		return atomic
	case ir.OpDerefAtomicSwap:
		swap := a.Intrinsic(a.swap, s.Bits(v), 1, append(a.address(nil, 0), s.Arg(v, 1), s.Arg(v, 2))...)
		s.At(swap).CopyIndices(s.At(v), ir.FloatSwap)
		return swap
	case ir.OpDerefAddress:
		return a.deviceAddress(0)
	}
	return a.arrayLength()
}

func (a *memoryAccess) unit() ir.Value {
	if a.variable.Mode == ir.ModeUniform {
		return a.Int(defaultBlock)
	}
	return a.path.Position(&a.Builder, deref.Units, a.variable.Unit)
}

// address appends the sources that locate a component.
func (a *memoryAccess) address(args []ir.Value, comp int) []ir.Value {
	if a.load == ir.OpLoadGlobal {
		return append(args, a.deviceAddress(a.start(comp)))
	}
	if a.hasUnits {
		args = append(args, a.unit())
	}
	return append(args, a.path.Position(&a.Builder, deref.Bytes, a.start(comp)))
}

func (a *memoryAccess) start(comp int) int32 {
	return a.variable.Offset + int32(comp)*a.accessed.Stride
}

func (a *memoryAccess) describe(v ir.Value, comp int) {
	in := a.S.At(v)
	alignment := a.path.Alignment(a.alignMul)
	in.Set(ir.AlignMul, alignment)
	in.Set(ir.AlignOffset, (a.alignOffset+a.start(comp)+a.path.Constant(deref.Bytes))&(alignment-1))
	if in.Op.Has(ir.Access) {
		in.Set(ir.Access, a.variable.Access)
	}
}

// longestRun returns how many components one instruction can move. Those of a row-major matrix's column are apart.
func (a *memoryAccess) longestRun() int {
	if a.scalarOnly || a.accessed.Stride != a.accessed.Scalar.Bytes() {
		return 1
	}
	return int(a.accessed.Comps)
}

func (a *memoryAccess) loadVector() ir.Value {
	var channels [ir.MaxWidth]ir.Src
	var room [2]ir.Value
	scalar, run := a.accessed.Scalar, a.longestRun()
	for comp := 0; comp < int(a.accessed.Comps); comp += run {
		loaded := a.Intrinsic(a.load, uint8(scalar.Bytes()*8), run, a.address(room[:0], comp)...)
		a.describe(loaded, comp)
		if scalar.Bits == 1 {
			loaded = a.ALU(ir.OpINe, loaded, a.Int(0))
		}
		if run == int(a.accessed.Comps) {
			return loaded
		}
		channels[comp].Value = loaded
	}
	return a.Vec(channels[:a.accessed.Comps]...)
}

// storeVector writes each run of the mask separately, so that no store has a gap.
func (a *memoryAccess) storeVector(value ir.Value, mask int32) {
	for mask != 0 {
		comp := bits.TrailingZeros32(uint32(mask))
		run := min(bits.TrailingZeros32(^uint32(mask>>comp)), a.longestRun())
		if !ir.IsWidth(run) {
			run = ir.MaxComps
		}
		mask &^= (1<<run - 1) << comp
		data := a.Vec(a.S.Channels(value)[comp : comp+run]...)
		if a.accessed.Scalar.Bits == 1 {
			data = a.ALU(ir.OpB2I32, data)
		}
		store := a.Intrinsic(a.store, 0, 0, a.address([]ir.Value{data}, comp)...)
		a.S.At(store).Set(ir.WriteMask, 1<<run-1)
		a.describe(store, comp)
	}
}

func (a *memoryAccess) arrayLength() ir.Value {
	size := a.Intrinsic(ir.OpGetSsboSize, 32, 1, a.unit())
	if before := a.start(0) + a.path.Constant(deref.Bytes); before != 0 {
		size = a.ALU(ir.OpUSubSat, size, a.Int(before))
	}
	return a.ALU(ir.OpUDiv, size, a.Int(a.accessed.Stride))
}
