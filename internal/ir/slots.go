package ir

// The slots between the vertex and the fragment stage.
const (
	SlotPosition   = 0
	SlotColor0     = 1
	SlotColor1     = 2
	SlotFog        = 3
	SlotTexCoord0  = 4 // eight of them
	SlotPointSize  = 12
	SlotBackColor0 = 13
	SlotBackColor1 = 14
	SlotClipVertex = 16
	SlotClipDist0  = 17 // two of them
	SlotCullDist0  = 19 // two of them
	SlotPrimitive  = 21
	SlotLayer      = 22
	SlotViewport   = 23
	SlotPointCoord = 25
	SlotVar0       = 32
	SlotCount      = 96
)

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

// SlotsOf returns the number of slots that an input or output takes.
func (s *Shader) SlotsOf(v *Variable) int32 {
	slots := s.Type(v.Type).Slots
	if v.Compact {
		return (v.Component + slots + MaxComps - 1) / MaxComps
	}
	return slots
}

// slotCount gives the number of a stage's input or output slots.
func slotCount(stage Stage, mode Mode) int32 {
	switch {
	case stage == Compute:
		return 0
	case stage == Vertex && mode == ModeIn:
		return AttribCount
	case stage == Fragment && mode == ModeOut:
		return ResultCount
	}
	return SlotCount
}
