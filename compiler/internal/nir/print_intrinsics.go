package nir

import (
	"fmt"
	"math/bits"
	"strings"

	"nirlab/internal/ir"
)

func (p *printer) intrinsic(v ir.Value) string {
	s := p.s
	in := s.At(v)
	name, sources := in.Op.String(), p.mentions(v)
	var named []string
	for _, index := range in.Op.Info().Indices {
		if text := p.index(v, index); text != "" {
			named = append(named, text)
		}
	}
	switch op := in.Op; {
	case op == ir.OpControlBarrier:
		return "@barrier (execution_scope=WORKGROUP, memory_scope=NONE, mem_semantics=NONE, mem_modes=)"
	case op == ir.OpMemoryBarrier:
		return "@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ|REL, mem_modes=" +
			setText(in.Get(ir.Memory), memoryNames) + ")"
	case op.SlotMode() != ir.ModeRemoved:
		if s.SlotOffset(v) == ir.None {
			sources = append(sources, zero)
		}
		named = append(named, p.semantics(v))
	case op.Has(ir.Dim):
		if s.DerefType(s.Arg(v, 0)) != 0 {
			name = strings.Replace(name, "image_", "image_deref_", 1)
		}
		named = append(named, "format="+p.imageFormat(v))
	}
	switch in.Op {
	case ir.OpImageLoad, ir.OpImageStore, ir.OpImageSize, ir.OpEmitVertexWithCounter, ir.OpEndPrimitiveWithCounter,
		ir.OpSetVertexAndPrimitiveCount:
		sources = append(sources, zero)
	}
	if in.Op.IsSwap() {
		named = append(named, "atomic_op=cmpxchg")
	}
	name += when(in.Get(ir.UniformBlock) != 0, uniformBlockSuffix)
	return "@" + name + group(sources) + group(named)
}

func group(list []string) string { return when(list != nil, " ("+strings.Join(list, ", ")+")") }

func setText(set int32, names []string) string {
	var members []string
	for bit, name := range names {
		if set>>bit&1 != 0 {
			members = append(members, name)
		}
	}
	return strings.Join(members, "|") + when(members == nil, "none")
}

func (p *printer) index(v ir.Value, index ir.Index) string {
	s := p.s
	op, n := s.Op(v), s.At(v).Get(index)
	switch index {
	case ir.WriteMask:
		letters := ""
		for comp := range ir.MaxWidth {
			if n>>comp&1 != 0 {
				letters += lettersFor(bits.Len32(uint32(n)))[comp : comp+1]
			}
		}
		return "wrmask=" + letters
	case ir.Access:
		return "access=" + setText(n, accessNames)
	case ir.Atomic:
		return "atomic_op=" + atomicNames[n]
	case ir.InterpMode:
		return "interp_mode=" + interpNames[n]
	case ir.Dim:
		return "image_dim=" + dimNames[n]
	case ir.Arrayed:
		return fmt.Sprintf("image_array=%t", n != 0)
	case ir.DataKind:
		return typeIndex(op, ir.Kind(n))
	case ir.Reduction:
		return "reduction_op=" + ir.Reductions[n].Op.String()
	case ir.DerefType:
		return when(n != 0, parameterTypeKey+"="+p.typeName(ir.TypeID(n)))
	case ir.Base:
		if n == 0 && op.SeldomHasBase() {
			return ""
		}
		if op == ir.OpLoadInput && s.Stage == ir.Vertex { // the driver numbers the attributes that are read
			var below ir.SlotSet
			below.Add(0, n)
			n = below.Len() + p.entries.Inputs.Len() - below.Union(p.entries.Inputs).Len()
		}
	}
	return when(numberedIndices[index] != "", fmt.Sprintf("%s=%d", numberedIndices[index], n))
}

// parameterTypeKey is an index of our own, for a parameter that is a deref. Mesa casts the parameter.
const parameterTypeKey = "deref_type"

func typeIndex(op ir.Op, kind ir.Kind) string {
	if op.Is(ir.HasResult) {
		return "dest_type=" + kindNames[kind] + "32"
	}
	return "src_type=" + kindNames[kind] + "32"
}

// semantics gives the type and the location of an access to a slot.
func (p *printer) semantics(v ir.Value) string {
	s := p.s
	op := s.Op(v)
	first, end := s.SlotsReached(v)
	kind := ir.Float
	for i := range s.Vars {
		variable := &s.Vars[i]
		starts := variable.Location == first && variable.Component <= s.At(v).Get(ir.Component)
		if variable.Mode == op.SlotMode() && starts && variable.Patch == s.ReachesPatch(v) {
			kind = s.Type(s.Innermost(variable.Type)).Scalar.Kind
		}
	}
	isSecondSource := s.Stage == ir.Fragment && op.SlotMode() == ir.ModeOut && first == ir.ResultDualSource
	if isSecondSource {
		first, end = ir.ResultData0, ir.ResultData0+1
	}
	typed := when(op != ir.OpLoadFsInputInterpDeltas, typeIndex(op, kind)+", ")
	location := p.slotName(op.SlotMode(), first, s.ReachesPatch(v))
	return fmt.Sprintf("%sio location=%s slots=%d%s", typed, location, end-first, when(isSecondSource, " dualsrc"))
}

func (p *printer) slotName(mode ir.Mode, slot int32, isPatch bool) string {
	if isPatch && slot >= ir.SlotVar0 {
		return fmt.Sprintf("%s%d", patchPrefix, slot-ir.SlotVar0)
	}
	return slotNamesOf(p.s.Stage, mode).name(slot)
}

func (p *printer) imageFormat(v ir.Value) string {
	s := p.s
	unit, isConstant := s.ConstScalar(s.Arg(v, 0))
	for _, image := range s.Vars {
		holds := image.Mode == ir.ModeImage && uint32(int32(unit)-image.Unit) < uint32(s.Type(image.Type).Units)
		if isConstant && holds {
			return mesaFormat(s.Type(s.Innermost(image.Type)).Format)
		}
	}
	return mesaFormat("")
}
