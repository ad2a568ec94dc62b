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
	ModeTaskPayload // what a task shader writes for its mesh shaders
)

var modeNames = []string{
	"", "function_temp", "shader_temp", "shader_in", "shader_out", "uniform", "image", "ubo", "ssbo", "shared",
	"task_payload",
}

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
	Mediump   bool  // declared mediump or lowp, which keeps it from sharing a slot with highp
	Smooth    bool  // said so, which keeps a colour smooth under flat shading
	Centroid  bool
	Sample    bool
	Compact   bool // an array of scalars with four to a slot
	Invariant bool

	Patch        bool // belongs to the whole patch, whose slots are numbered apart
	PerPrimitive bool // belongs to a primitive of a mesh
	Explicit     bool // its location is the source's own, so OpenGL's linker does not pack it
	Captured     bool // transform feedback takes it, so linking leaves it whole
	Unsplit      bool // the way it was read keeps OpenGL's linker from taking it apart

	// Offset places the variable in the default block, in shared memory, in
	// the task payload, or in its atomic counter buffer.
	Offset int32
	// Unit is the first of Type.Units numbers. Samplers, images, uniform buffers
	// (from 1) and storage buffers are numbered separately.
	Unit    int32
	Binding int32 // as the source or the linker gave it
	Unbound bool  // samplers or images that declare no binding, so that all of them start at point 0
	Open    bool  // a uniform block without an instance name, whose members Mesa counts one by one
	Aliased bool  // a block in shared memory: all of those start at one place
	// View is the format, a position in ImageViews, in which the code reads and writes the bits of an image.
	View    int32
	Counter bool  // an atomic counter; its buffer is the unit
	Access  int32 // Access* bits

	// Init is the initial value, if any, as words in the type's layout. Clones share it.
	Init []uint32
}

// ImageViews are the values of Variable.View. The first stands for the image's own format.
var ImageViews = []string{"", "r8ui", "rg8ui", "rgba8ui", "r16ui", "rg16ui", "rgba16ui", "r32ui"}

// Var returns a variable. The pointer lasts until the next AddVar.
func (s *Shader) Var(id VarID) *Variable { return &s.Vars[id] }

// AddVar declares a variable.
func (s *Shader) AddVar(v Variable) VarID {
	s.Vars = append(s.Vars, v)
	return VarID(len(s.Vars) - 1)
}

// DerefType returns the type that a value refers to, or 0 if it is no deref.
func (s *Shader) DerefType(v Value) TypeID { return TypeID(s.instrs[v].Get(DerefType)) }

// DerefRoot returns the deref_var, deref_cast or load_param that a deref comes from.
func (s *Shader) DerefRoot(v Value) Value {
	for s.Op(v) == OpDerefArray || s.Op(v) == OpDerefStruct {
		v = s.Arg(v, 0)
	}
	return v
}

// DerefVar returns the variable at the root of a deref, unless the root is a parameter or a device address.
func (s *Shader) DerefVar(v Value) (VarID, bool) {
	root := s.At(s.DerefRoot(v))
	return VarID(root.Get(Var)), root.Op == OpDerefVar
}

// IsPhysical reports whether a deref comes from a device address.
func (s *Shader) IsPhysical(v Value) bool { return s.Op(s.DerefRoot(v)) == OpDerefCast }

// CanReorder reports whether an instruction gives the same result wherever its
// sources are known. A Derivative also needs its whole quad to be running.
func (s *Shader) CanReorder(v Value) bool {
	switch in := s.At(v); in.Op {
	case OpLoadDeref:
		id, ok := s.DerefVar(s.Arg(v, 0))
		return ok && s.Vars[id].Mode.IsReadOnly()
	case OpLoadSsbo, OpLoadGlobal, OpImageLoad:
		const fixed = AccessReadOnly | AccessRestrict
		return in.Get(Access)&(fixed|AccessVolatile) == fixed
	default:
		return in.Op.Is(Reorderable)
	}
}
