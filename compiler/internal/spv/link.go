package spv

import (
	"slices"

	"nirlab/internal/ir"
)

// Locations already match the stages of a pipeline, so little is left for linking.

// link joins the stages of a program if they come from a pipeline, and none that they need is missing.
func link(program *ir.Program, isPipeline bool) {
	has := func(stage ir.Stage) bool { return program.Stage(stage) != nil }
	isWhole := (has(ir.Vertex) || has(ir.Mesh)) && has(ir.TessControl) == has(ir.TessEval) && !has(ir.Compute)
	linked := isPipeline && isWhole && len(program.Shaders) > 1
	for _, s := range program.Shaders {
		s.Separate = !linked
	}
	if fragment := program.Stage(ir.Fragment); linked && fragment != nil {
		describeFragmentInputs(program.Previous(fragment), fragment)
	}
}

// describeFragmentInputs marks the inputs with what only the stage before them declares.
func describeFragmentInputs(producer, fragment *ir.Shader) {
	var captured ir.SlotSet
	for i := range producer.Vars {
		if out := &producer.Vars[i]; out.Captured {
			captured.Add(out.Location, out.Location+producer.SlotsOf(out))
		}
	}
	for i := range fragment.Vars {
		in := &fragment.Vars[i]
		if in.Mode != ir.ModeIn {
			continue
		}
		in.Captured = captured.Has(in.Location)
		isOfPrimitive := slices.Contains([]int32{ir.SlotPrimitive, ir.SlotLayer, ir.SlotViewport}, in.Location)
		if isOfPrimitive && producer.Stage == ir.Mesh {
			in.PerPrimitive = true
			in.Interp = ir.InterpFlat
		}
	}
}
