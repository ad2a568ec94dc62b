package ir

// Index names a constant parameter of an instruction. An op's row lists those it has.
type Index uint8

// The indices.
const (
	Base         Index = iota // a slot for inputs and outputs, otherwise bytes
	Component                 // the first component of a slot; what tg4 gathers
	WriteMask                 // a bit per component of the stored value
	Range                     // bytes or slots that the access stays within
	AlignMul                  // the address is AlignOffset modulo AlignMul
	AlignOffset               // see AlignMul
	Access                    // Access* bits
	Atomic                    // Atomic*
	InterpMode                // Interp*
	Memory                    // Memory* bits
	Dim                       // Dim*
	Arrayed                   // 1 for an array texture or image
	Shadow                    // 1 for a comparing sampler
	DataKind                  // the Kind of a texel
	Var                       // a VarID
	DerefType                 // the TypeID that a deref refers to
	FieldIndex                // a structure's field
	Callee                    // a FuncID
	Param                     // an argument's position
	Reduction                 // a position in Reductions
	ClusterSize               // the lanes that combine; 0 for the whole subgroup
	Stream                    // a geometry shader's stream of vertices
	FloatSwap                 // 1 for a swap that compares as floats
	UniformBlock              // 1 for a load whose address is the same in all lanes, so that it may be done once
	indexCount

	maxIndices = 5
)

// The bits of Access.
const (
	AccessCoherent = 1 << iota
	AccessVolatile
	AccessRestrict
	AccessReadOnly
	AccessWriteOnly
)

// The values of Atomic.
const (
	AtomicAdd = iota
	AtomicIMin
	AtomicUMin
	AtomicIMax
	AtomicUMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicFAdd
	AtomicFMin
	AtomicFMax
)

// The values of InterpMode.
const (
	InterpSmooth = iota
	InterpFlat
	InterpNoPerspective
)

// The bits of Memory.
const (
	MemoryShared = 1 << iota
	MemoryBuffer
	MemoryImage
	MemoryOutput // outputs that invocations share, and the task payload
)

// The values of Dim.
const (
	Dim1D = iota
	Dim2D
	Dim3D
	DimCube
	DimRect
	DimBuffer
	DimMS
)

// DimCoords returns the number of coordinates that a Dim takes, an array's layer aside.
func DimCoords(dim int32) int {
	switch dim {
	case Dim1D, DimBuffer:
		return 1
	case Dim3D, DimCube:
		return 3
	}
	return 2
}

// TexSrc is the Tag of a texture op's source.
type TexSrc = int32

// The sources of texture ops. Each may occur once.
const (
	TexTexture TexSrc = iota // a deref of a sampler, or a unit
	TexCoord
	TexProjector
	TexComparator
	TexOffset
	TexBias
	TexLod
	TexSample
	TexDdx
	TexDdy
)

var (
	texSrcNames = []string{
		"texture", "coord", "projector", "comparator", "offset", "bias", "lod", "ms_index", "ddx", "ddy",
	}
	atomicNames = []string{
		"iadd", "imin", "umin", "imax", "umax", "iand", "ior", "ixor", "xchg", "fadd", "fmin", "fmax",
	}
	dimNames    = []string{"1d", "2d", "3d", "cube", "rect", "buffer", "ms"}
	interpNames = []string{"smooth", "flat", "noperspective"}
	kindNames   = []string{"float", "int", "uint", "bool"}
	accessNames = []string{"coherent", "volatile", "restrict", "readonly", "writeonly"}
)

// indexFormats says how the text form writes each index.
var indexFormats = [indexCount]format{
	Base:         {key: "base", always: true},
	Component:    {key: "component"},
	WriteMask:    {key: "wrmask", mask: true},
	Range:        {key: "range"},
	AlignMul:     {key: "align_mul"},
	AlignOffset:  {key: "align_offset"},
	Access:       {key: "access", bits: accessNames, joint: "|"},
	Atomic:       {key: "atomic_op", always: true, names: atomicNames},
	InterpMode:   {key: "interp_mode", always: true, names: interpNames},
	Memory:       {key: "memory", bits: []string{"shared", "buffer", "image", "output"}, joint: "|"},
	Dim:          {key: "dim", always: true, names: dimNames},
	Arrayed:      {key: "array", names: boolNames},
	Shadow:       {key: "shadow", names: boolNames},
	DataKind:     {key: "kind", names: kindNames},
	Var:          {key: "var"},
	DerefType:    {key: "type"},
	FieldIndex:   {key: "field", always: true},
	Callee:       {key: "function"},
	Reduction:    {key: "reduction_op", always: true, names: reductionNames},
	ClusterSize:  {key: "cluster_size"},
	Stream:       {key: "stream_id"},
	FloatSwap:    {key: "float", names: boolNames},
	UniformBlock: {key: "uniform_block", names: boolNames},
	Param:        {key: "param", always: true},
}

// Get returns one of the instruction's indices, or 0 if its op has no such index.
func (in *Instr) Get(index Index) int32 {
	if slot := indexSlot[in.Op][index]; slot != 0 {
		return in.index[slot-1]
	}
	return 0
}

// Set changes an index that the instruction's op has.
func (in *Instr) Set(index Index, value int32) { in.index[indexSlot[in.Op][index]-1] = value }

// CopyIndices takes from another instruction those of some indices that the op has.
func (in *Instr) CopyIndices(from *Instr, indices ...Index) {
	for _, index := range indices {
		if in.Op.Has(index) {
			in.Set(index, from.Get(index))
		}
	}
}

// Indices returns all the indices in table order, for hashing and comparing.
// Those of a constant say nothing about its value.
func (in *Instr) Indices() [maxIndices]int32 { return in.index }

// SeldomHasBase reports whether an op is an access to a buffer, whose Base is 0, and not printed, on most chips.
func (op Op) SeldomHasBase() bool { return op == OpLoadUbo || op == OpLoadSsbo || op == OpStoreSsbo }
