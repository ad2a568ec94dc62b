package selection

import (
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// stage is the part of selection in which the stages differ.
type stage struct {
	// layOut adds the fields of the payload, and returns how many registers the pushed inputs take.
	layOut func(*selector) (inputRegs int)
	// prologue may be nil. epilogue ends the thread.
	prologue, epilogue func(*selector)
	// intrinsic reports whether it knows the op.
	intrinsic func(*selector, ir.Value) bool
}

var stages = [ir.StageCount]stage{
	ir.Vertex: {
		layOut:    (*selector).layOutVertex,
		intrinsic: (*selector).vertexIntrinsic,
		epilogue:  (*selector).endVertex,
	},
	ir.TessControl: {
		layOut:    (*selector).layOutControl,
		prologue:  (*selector).controlPrologue,
		intrinsic: (*selector).controlIntrinsic,
		epilogue:  (*selector).endControl,
	},
	ir.TessEval: {
		layOut:    (*selector).layOutEvaluation,
		intrinsic: (*selector).evaluationIntrinsic,
		epilogue:  (*selector).endVertex,
	},
	ir.Geometry: {
		layOut:    (*selector).layOutGeometry,
		prologue:  (*selector).geometryPrologue,
		intrinsic: (*selector).geometryIntrinsic,
		epilogue:  (*selector).endGeometry,
	},
	ir.Task: {
		layOut:    (*selector).layOutTask,
		intrinsic: (*selector).meshIntrinsic,
		epilogue:  (*selector).endMesh,
	},
	ir.Mesh: {
		layOut:    (*selector).layOutMesh,
		prologue:  (*selector).clearPrimitiveHeaders,
		intrinsic: (*selector).meshIntrinsic,
		epilogue:  (*selector).endMesh,
	},
	ir.Fragment: {
		layOut:    (*selector).layOutFragment,
		prologue:  (*selector).fragmentPrologue,
		intrinsic: (*selector).fragmentIntrinsic,
		epilogue:  (*selector).writeFragment,
	},
	ir.Compute: {
		layOut:    (*selector).layOutCompute,
		prologue:  func(s *selector) { s.require(s.Hardware.Threads.Compute, "compute shaders") },
		intrinsic: (*selector).computeIntrinsic,
		epilogue:  func(s *selector) { message.EndThread(s.b) },
	},
}
