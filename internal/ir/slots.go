package ir

// The slots between stages.
const (
	SlotPosition    = 0
	SlotColor0      = 1
	SlotColor1      = 2
	SlotFog         = 3
	SlotTexCoord0   = 4 // eight of them
	SlotPointSize   = 12
	SlotBackColor0  = 13
	SlotBackColor1  = 14
	SlotClipVertex  = 16
	SlotClipDist0   = 17 // two of them
	SlotCullDist0   = 19 // two of them
	SlotPrimitive   = 21
	SlotLayer       = 22
	SlotViewport    = 23
	SlotShadingRate = 24 // see OpLoadFragShadingRate
	SlotPointCoord  = 25
	SlotVar0        = 32
	SlotCount       = 96
)

// The built-in slots of a patch. Its others start at SlotVar0 too.
const (
	SlotTessLevelOuter = 26
	SlotTessLevelInner = 27
)

// The slots that only a mesh's primitives have.
const (
	SlotCullPrimitive    = 28 // a word that is not 0 to drop the primitive
	SlotPrimitiveIndices = 29 // a component for each of its vertices
)

// PatchVerticesUniform names the uniform through which OpenGL tells a shader the size of its input patch.
const PatchVerticesUniform = "gl_PatchVerticesIn"

// The vertex stage's input slots.
const (
	AttribPosition  = 0
	AttribNormal    = 1
	AttribColor0    = 2
	AttribColor1    = 3
	AttribFog       = 4
	AttribTexCoord0 = 6 // eight of them
	AttribGeneric0  = 15
	AttribCount     = 47
)

// The fragment stage's output slots.
const (
	ResultDepth      = 0
	ResultStencil    = 1
	ResultColor      = 2 // gl_FragColor, which goes to every target
	ResultSampleMask = 3
	ResultData0      = 4  // eight of them
	ResultDualSource = 12 // location 0, index 1
	ResultCount      = 13
)

// SlotsOf returns the number of slots that an input or output takes, of each vertex if it is arrayed.
func (s *Shader) SlotsOf(v *Variable) int32 {
	slots := s.Type(s.SlotType(v)).Slots
	if v.Compact {
		return (v.Component + slots + MaxComps - 1) / MaxComps
	}
	return slots
}

// SlotsOfStage gives the number of a stage's input or output slots.
func SlotsOfStage(stage Stage, mode Mode) int32 {
	switch {
	case stage == Compute, stage == Task, stage == Mesh && mode == ModeIn:
		return 0
	case stage == Vertex && mode == ModeIn:
		return AttribCount
	case stage == Fragment && mode == ModeOut:
		return ResultCount
	}
	return SlotCount
}
