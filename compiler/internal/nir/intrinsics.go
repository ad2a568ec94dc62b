package nir

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// sameIntrinsics gives those that the IR has under another name, or that only tell the back end more.
var sameIntrinsics = map[string]string{
	"load_global_constant": "load_global", "load_ssbo_intel": "load_ssbo", "store_ssbo_intel": "store_ssbo",
	"load_work_group_id": "load_workgroup_id", "load_num_work_groups": "load_num_workgroups",
	"load_workgroup_id_zero_base": "load_workgroup_id", "load_subgroup_size": "load_simd_width_intel",
	"load_global_invocation_id_zero_base": "load_global_invocation_id", "get_buffer_size": "get_ssbo_size",
	"load_sample_pos_or_center": "load_sample_pos", "load_per_primitive_input": "load_input",
	"load_scratch_intel": "load_scratch", "store_scratch_intel": "store_scratch",
	"ddx": "fddx", "ddx_fine": "fddx_fine", "ddx_coarse": "fddx_coarse",
	"ddy": "fddy", "ddy_fine": "fddy_fine", "ddy_coarse": "fddy_coarse",
}

// uniformBlockSuffix ends the name of a load that has ir.UniformBlock.
const uniformBlockSuffix = "_uniform_block_intel"

// intrinsicUse is an intrinsic on its way into the IR.
type intrinsicUse struct {
	op    ir.Op
	args  []ir.Value
	named indices
	bits  uint8
	comps int
}

func (r *reader) intrinsic() {
	st := r.at
	sources, named := st.sourcesAndIndices()
	switch {
	case st.op == "decl_reg" || st.op == "load_reg" || st.op == "store_reg":
		r.registerIntrinsic(sources, named)
		return
	case strings.Contains(st.op, "barrier"):
		r.barrier(named)
		return
	case st.op == "load_deref" && r.loadsWithoutDeref(sources), st.op == "store_deref" && r.storesWithoutDeref(sources):
		return
	}
	name, named := withAtomicAsIndex(strings.TrimSuffix(st.op, uniformBlockSuffix), named)
	name = strings.Replace(strings.TrimPrefix(name, "bindless_"), "image_deref_", "image_", 1)
	use := &intrinsicUse{named: named}
	use.op, _ = ir.OpNamed(cmp.Or(sameIntrinsics[name], name))
	info := use.op.Info()
	use.bits, use.comps = r.resultSize(32, max(int(info.OutComps), 1))
	for i, source := range sources {
		want, comps := sourceType(info, i, named)
		if use.op.Is(ir.Derivative) {
			use.args = append(use.args, r.b.Read(r.source(r.operand(source), ir.Float32, use.comps), use.comps))
		} else {
			use.args = append(use.args, r.value(r.operand(source), want, comps))
		}
	}
	if r.driverIntrinsic(use) {
		return
	}
	isDerivative := info.Class == ir.ClassALU && use.op.Is(ir.Derivative)
	if info.Class != ir.ClassIntrinsic && !isDerivative {
		r.unsupported(st.op, "nirlab has no intrinsic %q", st.op)
	}
	r.ordinaryIntrinsic(use)
}

// sourceType guesses at a source that a fragment leaves free.
func sourceType(info *ir.OpInfo, i int, named indices) (ir.Scalar, int) {
	switch {
	case info.Op.Is(ir.Drops), info.Op == ir.OpBallot, info.Op == ir.OpVoteAny, info.Op == ir.OpVoteAll:
		return ir.Bool1, 1
	case info.Op.IsGlobal() && i == slices.Index(info.InComps, 1):
		return typeOf(ir.Uint, 64), 1
	case i >= len(info.InComps):
		return ir.Uint32, 1
	case info.InComps[i] == 0 && info.Op.Has(ir.Dim):
		return ir.Uint32, ir.MaxComps
	case info.InComps[i] == 0:
		return ir.Float32, min(max(len(named.get("wrmask")), 1), ir.MaxComps)
	case info.InComps[i] == 2:
		return ir.Float32, 2
	}
	return ir.Uint32, int(info.InComps[i])
}

// withAtomicAsIndex turns ssbo_atomic_umax, as 22.3 has it, into ssbo_atomic with an atomic_op.
func withAtomicAsIndex(name string, named indices) (string, indices) {
	space, operation, _ := strings.Cut(name, "_atomic_")
	if operation == "comp_swap" {
		return space + "_atomic_swap", named
	}
	if i := slices.Index(oldAtomicNames, operation); i >= 0 {
		return space + "_atomic", named + indices(" atomic_op="+atomicNames[i])
	}
	return name, named
}

func (r *reader) ordinaryIntrinsic(use *intrinsicUse) {
	op := use.op
	takes := len(op.Info().InComps)
	switch {
	case op.SlotMode() != ir.ModeRemoved:
		r.slotIntrinsic(use)
		return
	case op.Has(ir.Dim), op.Has(ir.Stream), op == ir.OpSetVertexAndPrimitiveCount:
		// These have more sources in Mesa: a level of an image, and counts of primitives.
		use.args = use.args[:min(len(use.args), takes)]
	case op == ir.OpLoadBarycentricAtOffset && r.isLate && len(use.args) == 1:
		use.args[0] = r.offsetInPixels(use.args[0])
	case op == ir.OpGetSsboSize && len(use.args) == 1:
		use.args[0] = r.storageUnit(use.args[0])
	case op == ir.OpLoadConstant:
		r.needConstants()
	case op.IsGlobal():
		r.s.DeviceAddresses = true
	}
	if len(use.args) != takes {
		r.failAt(r.at.op, "%s takes %d sources, not %d", r.at.op, takes, len(use.args))
	}
	if op == ir.OpLoadDeref || op == ir.OpStoreDeref {
		r.derefAccess(use)
		return
	}
	r.addBase(use)
	if slices.Contains(booleanIntrinsics, op) {
		use.bits = 1
	}
	if op == ir.OpLoadPixelCoord {
		use.bits = 16
	}
	if op == ir.OpBallot && (use.bits != 32 || use.comps != 1) {
		r.define(r.first(r.b.Resize(r.b.Intrinsic(op, 32, 1, use.args...), ir.Uint, use.bits), use.comps))
		return
	}
	v := r.emit(use)
	r.resources.note(r, v, use.named)
	if op.Is(ir.HasResult) {
		r.define(v)
	}
}

var booleanIntrinsics = []ir.Op{
	ir.OpLoadFrontFace, ir.OpLoadHelperInvocation, ir.OpIsHelperInvocation, ir.OpElect,
	ir.OpVoteAny, ir.OpVoteAll, ir.OpVoteIEq, ir.OpVoteFEq,
}

// addBase moves a constant part of an address into its offset, where the IR's op has no room for it.
func (r *reader) addBase(use *intrinsicUse) {
	var offset int
	switch use.op {
	case ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpStoreScratch:
		offset = 1
	case ir.OpStoreSsbo:
		offset = 2
	case ir.OpLoadScratch:
	default:
		return
	}
	if shift := r.number(use.named.get("offset_shift")); shift != 0 {
		use.args[offset] = r.b.ALU(ir.OpIShl, use.args[offset], r.b.Int(shift))
	}
	if !use.op.Has(ir.Base) {
		use.args[offset] = r.plus(use.args[offset], r.number(use.named.get("base")))
	}
}

// emit inserts an intrinsic with the indices that the IR's op has.
func (r *reader) emit(use *intrinsicUse) ir.Value {
	if !use.op.Is(ir.HasResult) {
		use.bits, use.comps = 0, 0
	}
	v := r.b.Intrinsic(use.op, use.bits, use.comps, use.args...)
	for _, index := range use.op.Info().Indices {
		value := r.index(index, use)
		r.s.At(v).Set(index, value)
	}
	return v
}

func (r *reader) index(index ir.Index, use *intrinsicUse) int32 {
	named := use.named
	switch index {
	case ir.WriteMask:
		return r.writeMask(use)
	case ir.AlignMul, ir.AlignOffset:
		return r.alignment(index, named)
	case ir.UniformBlock:
		if strings.HasSuffix(r.at.op, uniformBlockSuffix) {
			return 1
		}
	case ir.Access:
		return accessOf(named.get("access"))
	case ir.Atomic:
		return r.oneOf("atomic_op", named, atomicNames)
	case ir.InterpMode:
		mode := named.get("interp_mode")
		if strings.Contains(mode, "NOPERSPECTIVE") || mode == "3" {
			return ir.InterpNoPerspective
		}
	case ir.Dim:
		attachments := strings.NewReplacer("Subpass-MSAA", "2D-MSAA", "Subpass", "2D")
		return r.oneOf("image_dim", indices(attachments.Replace(string(named))), dimNames)
	case ir.Arrayed:
		if named.get("image_array") == "true" {
			return 1
		}
	case ir.DataKind:
		return int32(kindOf(named.get("dest_type") + named.get("src_type")))
	case ir.DerefType:
		if name := named.get(parameterTypeKey); name != "" {
			return int32(r.typeNamed(typeUse{name: name, isPrivate: true}, 0))
		}
	case ir.Reduction:
		var names []string
		for _, combiner := range ir.Reductions {
			names = append(names, combiner.Op.String())
		}
		return r.oneOf("reduction_op", named, names)
	default:
		if key, isNumber := numberedIndices[index]; isNumber {
			return r.number(named.get(key))
		}
	}
	return 0
}

func (r *reader) oneOf(key string, named indices, names []string) int32 {
	value := named.get(key)
	i := slices.Index(names, value)
	if i < 0 {
		r.unsupported(key+"="+value, "%s must be one of %s, not %q", key, strings.Join(names, ", "), value)
	}
	return int32(i)
}

func (r *reader) writeMask(use *intrinsicUse) (mask int32) {
	for _, comp := range r.letters(use.named.get("wrmask")) {
		mask |= 1 << comp
	}
	if data := slices.Index(use.op.Info().InComps, 0); mask == 0 && data >= 0 {
		return 1<<r.s.Comps(use.args[data]) - 1
	}
	return mask
}

// alignment keeps as much as the IR's passes can use. Mesa says 2^30 of a constant offset.
func (r *reader) alignment(index ir.Index, named indices) int32 {
	const most = 1 << 12
	multiple := min(r.number(named.get("align_mul")), most)
	if index == ir.AlignMul || multiple <= 0 {
		return multiple
	}
	return r.number(named.get("align_offset")) % multiple
}

// accessOf reads names, or the number that 22.3 prints.
func accessOf(text string) int32 {
	const fixed = ir.AccessReadOnly | ir.AccessRestrict
	oldBits := []int32{
		ir.AccessCoherent, ir.AccessVolatile, ir.AccessRestrict, ir.AccessWriteOnly, ir.AccessReadOnly, 0, fixed,
	}
	access := bitsOf(text, accessNames)
	if strings.Contains(text, "reorderable") {
		access |= fixed
	}
	n, _ := parseLiteral(16, text) // 0 for names
	for bit, meaning := range oldBits {
		if n>>bit&1 != 0 {
			access |= meaning
		}
	}
	return access
}

// kindOf reads a type such as uint32. Anything else is a float.
func kindOf(name string) ir.Kind {
	return ir.Kind(max(slices.Index(kindNames, strings.TrimRight(name, "0123456789")), 0))
}

var oldBarriers = map[string]int32{
	"memory_barrier": ir.MemoryShared | ir.MemoryBuffer | ir.MemoryImage, "memory_barrier_shared": ir.MemoryShared,
	"group_memory_barrier": ir.MemoryShared | ir.MemoryBuffer | ir.MemoryImage, "memory_barrier_image": ir.MemoryImage,
	"memory_barrier_buffer": ir.MemoryBuffer, "memory_barrier_atomic_counter": ir.MemoryBuffer,
	"memory_barrier_tcs_patch": ir.MemoryOutput,
}

func (r *reader) barrier(named indices) {
	name := r.at.op
	memory, isOld := oldBarriers[name]
	if !isOld && name != "barrier" && name != "scoped_barrier" && name != "control_barrier" {
		r.unsupported(name, "nirlab has no intrinsic %q", name)
	}
	modes := strings.NewReplacer("global", "ssbo", "task_payload", "shader_out").Replace(named.get("mem_modes"))
	memory |= bitsOf(modes, memoryNames)
	if memory != 0 {
		r.s.At(r.b.Intrinsic(ir.OpMemoryBarrier, 0, 0)).Set(ir.Memory, memory)
	}
	scope := named.get("execution_scope")
	if !isOld && (scope == "" || strings.Contains(scope, "WORKGROUP")) {
		r.b.Intrinsic(ir.OpControlBarrier, 0, 0)
	}
}

// needConstants gives load_constant something to read.
func (r *reader) needConstants() {
	const mostBytes = 1 << 20
	if r.s.ConstantData == nil {
		r.s.ConstantData = make([]uint32, r.count(mostBytes, "constants")/ir.WordBytes+1)
		r.warnOfConstants()
	}
}

func (r *reader) warnOfConstants() {
	if !r.resources.lacksConstants {
		r.resources.lacksConstants = true
		r.warnings = append(r.warnings, warning(r.at.number,
			"Mesa does not print a shader's table of constants, so this reads other numbers than the original"))
	}
}
