package nir

import (
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// By the time that Intel's drivers print a shader, they have lowered some things further than the IR does.
// This file takes those back.

// driverIntrinsic reads an intrinsic that the IR has no op for, and reports whether it knew it.
func (r *reader) driverIntrinsic(use *intrinsicUse) bool {
	b := &r.b
	switch name := r.at.op; name {
	case "load_push_data_intel", "load_uniform", "load_push_constant", "load_inline_data_intel":
		r.pushedUniform(use)
	case "resource_intel":
		r.define(r.arg(use, 1))
	case "load_reloc_const_intel": // the address of the constants
		r.warnOfConstants()
		r.define(b.Int(0))
	case "load_view_index", "load_base_workgroup_id", "load_base_global_invocation_id":
		r.define(b.Const(use.bits, make([]uint64, use.comps)...))
	case "load_is_indexed_draw": // only ever a mask for the first vertex, which gives the base vertex
		r.define(b.Intrinsic(ir.OpLoadBaseVertex, 32, 1))
	case "load_workgroup_size":
		size := r.s.WorkgroupSize
		r.define(b.Const(32, uint64(size[0]), uint64(size[1]), uint64(size[2])))
	case "last_invocation":
		r.define(b.ALU(ir.OpUFindMsb, b.Intrinsic(ir.OpBallot, 32, 1, b.Bool(true))))
	case "copy_deref":
		r.copyDeref(r.arg(use, 0), r.arg(use, 1))
	case "vulkan_resource_index", "load_vulkan_descriptor":
		r.descriptor(use)
	case "load_scratch_intel", "store_scratch_intel":
		r.separateLanes(use)
		return false
	default:
		return (strings.Contains(name, "_urb_") || name == "load_attribute_payload_intel") && r.urbIntrinsic(use)
	}
	return true
}

func (r *reader) arg(use *intrinsicUse, i int) ir.Value {
	if i >= len(use.args) {
		r.failAt(r.at.op, "%s needs at least %d sources", r.at.op, i+1)
	}
	return use.args[i]
}

// pushedUniform reads from the default block what the driver has chosen to push.
func (r *reader) pushedUniform(use *intrinsicUse) {
	offset := r.b.Int(0)
	if len(use.args) > 0 {
		offset = use.args[0]
	}
	offset = r.plus(offset, r.number(use.named.get("base")))
	v := r.b.Intrinsic(ir.OpLoadUbo, use.bits, use.comps, r.b.Int(0), offset)
	r.resources.pushed[v] = true
	if r.at.op == "load_push_data_intel" {
		r.resources.pushData = append(r.resources.pushData, pushLoad{v, r.number(use.named.get("range"))})
	}
	r.define(v)
}

// offsetInPixels undoes the conversion of an offset to the sixteenths that the hardware takes.
//
//	imin(7, f2i32(x * 16))   =>   x
func (r *reader) offsetInPixels(offset ir.Value) ir.Value {
	const steps = 16
	s := r.s
	channels := s.Channels(offset)
	for c, channel := range channels {
		channel = s.Chase(channel)
		n, isConstant := s.ConstChan(channel, 0)
		switch {
		case isConstant && uint32(n)+steps < 2*steps:
			channels[c] = ir.Chan(r.b.Float(float32(int32(n))/steps), 0)
		case s.Op(channel.Value) == ir.OpIMin:
			channels[c] = r.unscaled(channel, steps)
		}
	}
	return r.vector(channels)
}

func (r *reader) unscaled(clamped ir.Src, steps float32) ir.Src {
	s := r.s
	whole := r.operandThatIs(clamped, ir.OpF2I32)
	product := r.operandThatIs(whole, ir.OpFMul)
	for i := range s.Srcs(product.Value) {
		if factor, _ := s.ConstChan(s.Operand(product, i), 0); factor == uint64(fp.Bits(steps)) {
			return s.Operand(product, 1-i)
		}
	}
	return ir.Chan(r.b.ALU(ir.OpFMul, r.b.Swizzled(ir.OpI2F32, 1, clamped), r.b.Float(1/steps)), 0)
}

// operandThatIs returns the source of an ALU result that some op computes, or no source.
func (r *reader) operandThatIs(result ir.Src, op ir.Op) ir.Src {
	for i := range r.s.Srcs(result.Value) {
		if operand := r.s.Operand(result, i); r.s.Op(operand.Value) == op {
			return operand
		}
	}
	return ir.Src{}
}

// expandComposites writes out the ops that a newer back end takes and ours does not, so that no pass need run.
func (r *reader) expandComposites() {
	for v := range r.s.All() {
		if op := r.s.Op(v); r.isLate && op.IsComposite() && !op.IsFusedSelect() {
			r.s.Expand(v)
		}
	}
}

// restoreSimdWidth makes a compute shader fit every width again. Mesa prints it with the width folded in,
// and in 26.1 may read the thread's number as a uniform.
//
//	subgroup_invocation + (thread << 3)   =>   subgroup_invocation + subgroup_id * simd_width_intel
func (r *reader) restoreSimdWidth() {
	s := r.s
	for v := range s.All() {
		if s.Stage != ir.Compute || s.Op(v) != ir.OpIAdd || s.Comps(v) != 1 {
			continue
		}
		for i := range s.Srcs(v) {
			if s.Op(s.Arg(v, 1-i)) == ir.OpLoadSubgroupInvocation && r.isFirstLaneOfThread(s.Arg(v, i)) {
				b := s.Before(v)
				thread := b.Intrinsic(ir.OpLoadSubgroupID, 32, 1)
				s.SetSrc(v, i, ir.Chan(b.ALU(ir.OpIMul, thread, b.Intrinsic(ir.OpLoadSimdWidthIntel, 32, 1)), 0))
			}
		}
	}
}

func (r *reader) isFirstLaneOfThread(v ir.Value) bool {
	const leastShift, mostShift = 3, 5
	s := r.s
	if s.Op(v) != ir.OpIShl {
		return false
	}
	shift, _ := s.ConstChan(s.Srcs(v)[1], 0)
	thread := s.Arg(v, 0)
	isThread := s.Op(thread) == ir.OpLoadSubgroupID || r.resources.pushed[thread] && r.isToday()
	return isThread && leastShift <= shift && shift <= mostShift
}
