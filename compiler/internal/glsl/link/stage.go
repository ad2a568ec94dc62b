// Package link joins checked sources into stages and stages into a program. It
// reports what does not match, and gives variables their slots and units.
package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// Stage joins the sources of one stage.
func Stage(log *token.Log, sources []*tree.Unit) *tree.Unit {
	head := sources[0]
	stage := &tree.Unit{Info: head.Info, Pos: head.Pos, Version: head.Version, Lenient: head.Lenient}
	globals := make(map[globalKey]*tree.Variable, len(head.Globals))
	settlePrimitives(log, stage, sources)
	for _, source := range sources {
		mergeInfo(log, stage, source)
		for _, v := range source.Globals {
			if first := globals[keyOf(v)]; first != nil {
				mergeVariable(log, first, v)
			} else {
				globals[keyOf(v)] = v
				stage.Globals = append(stage.Globals, v)
			}
		}
		stage.Functions = append(stage.Functions, source.Functions...)
		stage.Init = append(stage.Init, source.Init...)
	}
	checkRedeclarations(log, sources)
	for _, source := range sources {
		for _, v := range source.Globals {
			checkRuntimeSizes(log, v.Linked())
			settleSizes(v.Linked().Type, v.Type)
		}
	}
	defineDispatchers(log, stage)
	resolveFunctions(log, stage)
	settleWorkgroupSize(log, stage)
	checkStageLimits(log, stage)
	checkPayload(log, stage)
	checkClipping(log, stage)
	return stage
}

// globalKey tells globals apart across sources. Blocks have names of their own in each storage class.
type globalKey struct {
	name  string
	block tree.Storage
}

func keyOf(v *tree.Variable) globalKey {
	if v.Block != "" {
		return globalKey{v.LinkName(), v.Storage}
	}
	return globalKey{name: v.Name}
}

func mergeInfo(log *token.Log, stage, source *tree.Unit) {
	if size := source.WorkgroupSize; size[0] != 0 {
		if stage.WorkgroupSize[0] != 0 && stage.WorkgroupSize != size {
			log.Errorf(source.Pos, "the workgroup size is %v here, and %v in another source", size, stage.WorkgroupSize)
		}
		stage.WorkgroupSize = size
	}
	if source.PerVertex != nil {
		stage.PerVertex = source.PerVertex
	}
	if source.PerVertexIn != nil {
		stage.PerVertexIn = source.PerVertexIn
	}
	stage.Version.Number = max(stage.Version.Number, source.Version.Number)
	stage.EarlyFragmentTests = stage.EarlyFragmentTests || source.EarlyFragmentTests
	stage.AdvancedBlend |= source.AdvancedBlend
	stage.HasPrecise = stage.HasPrecise || source.HasPrecise
	stage.OriginUpperLeft = stage.OriginUpperLeft || source.OriginUpperLeft
	stage.PixelCenterInteger = stage.PixelCenterInteger || source.PixelCenterInteger
}

// mergeVariable makes first stand for a later declaration of the same variable.
func mergeVariable(log *token.Log, first, v *tree.Variable) {
	if first.Storage != v.Storage {
		log.Errorf(v.Pos, "'%s' is declared as %s here, and as %s on line %d",
			v.Name, v.Storage, first.Storage, first.Pos.Line)
		return
	}
	mergeSizes(log, first.Type, v)
	agree(log, first, v, false)
	v.Same = first
	if first.Arrayed && v.Arrayed {
		first.Type.Needed = max(first.Type.Needed, v.Type.Needed)
	}
	first.Fetched = first.Fetched || v.Fetched
	first.Captured = first.Captured || v.Captured
	first.Used = first.Used || v.Used
	first.Written = first.Written || v.Written
	first.Flags |= v.Flags
}

// agree reports how two declarations of one variable differ, and gives each the layout and the
// initializer that only the other has. Without strictPrecision, that of an unused one does not count.
func agree(log *token.Log, first, v *tree.Variable, strictPrecision bool) {
	const mustAgree = tree.Const | tree.Invariant | tree.Auxiliary | tree.Flat | tree.NoPerspective |
		tree.Patch | tree.PerPrimitive
	differs := func(what string) {
		log.Errorf(v.Pos, "'%s' has another %s on line %d", v.LinkName(), what, first.Pos.Line)
	}
	share := func(what string, a, b *int) {
		if *a != *b && *a != tree.Unset && *b != tree.Unset {
			differs(what)
		}
		*a = max(*a, *b)
		*b = *a
	}
	share("location", &first.Location, &v.Location)
	share("binding", &first.Binding, &v.Binding)
	share("offset", &first.Offset, &v.Offset)
	switch {
	case !types.Match(first.Type, v.Type):
		reportTypes(log, first, v)
	case !sameMemberNames(first, v):
		differs("block around it")
	case first.Packing != v.Packing || first.Format != v.Format || first.Component != v.Component:
		differs("layout")
	case first.Precision != v.Precision && (first.Used && v.Used || strictPrecision):
		differs("precision")
	case v.Builtin == nil && (first.Flags^v.Flags)&mustAgree != 0:
		differs("qualifier")
	case first.Init == nil:
		first.Init, first.Value = v.Init, v.Value
	case v.Init == nil:
		v.Init, v.Value = first.Init, first.Value
	case v.Init.Const == nil || !slices.Equal(first.Init.Const, v.Init.Const):
		differs("initializer")
	}
}

// sameMemberNames reports whether two inputs or outputs are in blocks with the same list of members.
func sameMemberNames(a, b *tree.Variable) bool {
	if a.BlockType == nil || b.BlockType == nil || a.Builtin != nil { // built-in blocks have rules of their own
		return true
	}
	sameName := func(f, g types.Field) bool { return f.Name == g.Name }
	return slices.EqualFunc(a.BlockType.Innermost().Fields, b.BlockType.Innermost().Fields, sameName)
}

func reportTypes(log *token.Log, first, v *tree.Variable) {
	here, there := v.SlotType().String(), first.SlotType().String()
	each := ""
	if v.Arrayed || first.Arrayed {
		each = " for each vertex"
	}
	if here == there {
		log.Errorf(v.Pos, "'%s' has other members on line %d", v.LinkName(), first.Pos.Line)
	} else {
		log.Errorf(v.Pos, "'%s' is %s%s here, and %s on line %d", v.LinkName(), here, each, there, first.Pos.Line)
	}
}
