package ir

// VarID is an index into Shader.Vars.
type VarID int32

// Mode says where a variable lives.
type Mode uint8

// The modes.
const (
	ModeRemoved  Mode = iota // no longer declared; the others keep their ids
	ModeFunction             // private to one function
	ModeGlobal               // private to the invocation
	ModeIn
	ModeOut
	ModeUniform // in the default block, or a sampler
	ModeImage
	ModeUBO
	ModeSSBO // atomic counters too
	ModeShared
)

var modeNames = []string{"", "function_temp", "shader_temp", "shader_in", "shader_out", "uniform", "image", "ubo", "ssbo", "shared"}

// IsPrivate reports whether only the invocation can see variables of the mode.
func (m Mode) IsPrivate() bool { return m == ModeFunction || m == ModeGlobal }

// IsReadOnly reports whether variables of the mode stay the same while the shader runs.
func (m Mode) IsReadOnly() bool {
	return m == ModeIn || m == ModeUniform || m == ModeImage || m == ModeUBO
}

// Variable is a declaration. Those that the outside sees stay declared after
// their accesses are lowered, so that an executor can bind data by name.
type Variable struct {
	Name string
	Mode Mode
	Type TypeID
	Func FuncID // the owner of a function_temp

	Location  int32 // an input's or output's first slot
	Component int32
	Interp    int32 // Interp*
	Mediump   bool  // declared mediump or lowp, which only keeps it from sharing a slot with highp
	Smooth    bool  // said so, which keeps a colour smooth under flat shading
	Centroid  bool
	Sample    bool
	Compact   bool // an array of scalars with four to a slot
	Invariant bool

	// Offset places the variable in the default block, in shared memory, or in
	// its atomic counter buffer.
	Offset int32
	// Unit is the first of Type.Units numbers. Samplers, images, uniform buffers
	// (from 1) and storage buffers are numbered separately.
	Unit    int32
	Binding int32 // as the source or the linker gave it
	Counter bool  // an atomic counter; its buffer is the unit
	Access  int32 // Access* bits

	// Init is the initial value, if any, as words in the type's layout. Clones share it.
	Init []uint32
}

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
	SlotEdgeFlag   = 15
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

// Var returns a variable. The pointer lasts until the next AddVar.
func (s *Shader) Var(id VarID) *Variable { return &s.Vars[id] }

// AddVar declares a variable.
func (s *Shader) AddVar(v Variable) VarID {
	s.Vars = append(s.Vars, v)
	return VarID(len(s.Vars) - 1)
}

// SlotsOf returns the number of slots that an input or output takes.
func (s *Shader) SlotsOf(v *Variable) int32 {
	slots := s.Type(v.Type).Slots
	if v.Compact {
		return (v.Component + slots + MaxComps - 1) / MaxComps
	}
	return slots
}

// DerefType returns the type that a value refers to, or 0 if it is no deref.
func (s *Shader) DerefType(v Value) TypeID { return TypeID(s.instrs[v].Get(DerefType)) }

// DerefVar returns the variable at the root of a deref, unless the root is a parameter.
func (s *Shader) DerefVar(v Value) (VarID, bool) {
	for s.Op(v) == OpDerefArray || s.Op(v) == OpDerefStruct {
		v = s.Arg(v, 0)
	}
	return VarID(s.instrs[v].Get(Var)), s.Op(v) == OpDerefVar
}

// CanReorder reports whether an instruction gives the same result wherever its
// sources are known. A Derivative also needs its whole quad to be running.
func (s *Shader) CanReorder(v Value) bool {
	switch in := s.At(v); in.Op {
	case OpLoadDeref:
		id, ok := s.DerefVar(s.Arg(v, 0))
		return ok && s.Vars[id].Mode.IsReadOnly()
	case OpLoadSsbo, OpImageLoad:
		const fixed = AccessReadOnly | AccessRestrict
		return in.Get(Access)&(fixed|AccessVolatile) == fixed
	default:
		return in.Op.Is(Reorderable)
	}
}
