package eu

// The sources of a Send. The two payloads are read as one run of registers.
// A descriptor's bits 0-7 add to Message.Surface, and for the sampler its bits
// 8-11 add to Message.Sampler; with the LSC, bits 24-31 add to the surface. In a
// final program the descriptor is in a0. For scratch it holds nothing but its base.
const (
	SendPayload = iota
	SendPayload2
	SendDescriptor
	// SendGathered is the first of the sources of a send that gathers: one for each register of its payload.
	// Its SendPayload is empty, until it is the scalar register that lists them. A final program has only that.
	SendGathered
)

// MaxArgs is the most sources that a Logical send has.
const MaxArgs = 13

// Kind is what a message asks for. Below, a payload starts after Inst.Header
// registers, and each value in it and in the response is one dword per channel,
// in whole registers, except that a 64-bit address or atomic operand is a quadword.
// Only enabled channels are read, acted on and written,
// except by block messages. [Mesa]
type Kind uint8

// The message kinds.
const (
	NoMessage Kind = iota // the instruction is no send
	// Sample takes the parameters that Message.Params lists; missing trailing ones
	// are 0. It returns Components values. Header dword 2 has the texel offsets,
	// four signed bits each (u at bit 8, v at 4, r at 0), and the gather channel at
	// bit 16.
	Sample
	// RenderWrite writes render target Surface. It takes the sample mask if
	// SampleMask, as one register of words; red, green, blue and alpha; four more if
	// DualSource; depth if Depth; a register of bytes if Stencil. Channels off in its
	// predicate, or in the low word of header dword 15, are discarded.
	RenderWrite
	// RenderRead returns the four components of render target Surface.
	RenderRead
	// URBWrite has a header of the handles; if PerSlot, of slots that each channel adds to Offset; and if Masked,
	// of each channel's mask of the values. Those go to adjacent dwords, from the first of that slot on.
	// Through the load/store cache there is no header: a handle is a byte address, to which Offset adds bytes.
	URBWrite
	// URBRead has such a header without a mask, and returns the dwords from there on.
	URBRead
	// Load takes a byte address, to which Offset is added, and returns Components adjacent dwords. A Scattered one
	// takes any address, and returns Size bytes, zero-extended.
	Load
	// Store takes a byte address and Components values, or the low Size bytes of one.
	Store
	// Atomic takes a byte address and the operation's operands, and returns the
	// old value unless the destination is null.
	Atomic
	// BlockLoad fills its destination from adjacent bytes. The byte address is
	// Offset, plus 16 times header dword 2 with a header, or else the first dword
	// of the payload if Transposed. With both, header dword 2 counts bytes. A
	// WideAddress is in the first two dwords of either.
	BlockLoad
	// BlockStore writes the rest of its payload at such an address, in the enabled channels.
	BlockStore
	// ImageLoad takes Coords coordinates and returns Components values. In the header
	// of an image message, dword 7 masks the 16 channels around the message's.
	ImageLoad
	// ImageStore takes Coords coordinates and Components values.
	ImageStore
	// ImageAtomic takes Coords coordinates and the operation's operands.
	ImageAtomic
	// Interpolate returns barycentric coordinates laid out as for Pln. With
	// PerChannel it takes x and y offsets in sixteenths of a pixel; otherwise they
	// are four signed bits each in Offset.
	Interpolate
	Fence
	// Barrier signals the workgroup's barrier; a Wait or Sync then waits for it.
	Barrier
	// EndThread ends a compute thread.
	EndThread
)

var kindNames = [...]string{
	Sample: "sample", RenderWrite: "RT write", RenderRead: "RT read", URBWrite: "URB write", URBRead: "URB read",
	Load: "load", Store: "store", Atomic: "atomic", BlockLoad: "block load", BlockStore: "block store",
	ImageLoad: "typed read", ImageStore: "typed write", ImageAtomic: "typed atomic",
	Interpolate: "interpolate", Fence: "fence", Barrier: "barrier", EndThread: "end of thread",
}

func (k Kind) String() string { return kindNames[k] }

// HasSideEffects reports whether the message changes anything but registers.
func (k Kind) HasSideEffects() bool {
	switch k {
	case RenderWrite, URBWrite, Store, Atomic, BlockStore, ImageStore, ImageAtomic, Fence, Barrier, EndThread:
		return true
	}
	return false
}

// Unit is the shared function that receives a message.
type Unit uint8

// The shared functions.
const (
	UnitNone Unit = iota
	UnitSampler
	UnitRender
	UnitURB
	UnitConstant
	UnitData
	UnitData1
	UnitInterpolator
	UnitGateway
	UnitSpawner
	UnitUGM // LSC: untyped global memory
	UnitSLM // LSC: shared local memory
	UnitTGM // LSC: typed global memory
)

var unitNames = [...]string{
	UnitSampler: "sampler", UnitRender: "render", UnitURB: "urb", UnitConstant: "const",
	UnitData: "data", UnitData1: "dp data 1", UnitInterpolator: "pixel interp",
	UnitGateway: "gateway", UnitSpawner: "thread_spawner", UnitUGM: "ugm", UnitSLM: "slm", UnitTGM: "tgm",
}

func (u Unit) String() string { return unitNames[u] }

// IsLSC reports whether the unit is part of the load/store cache.
func (u Unit) IsLSC() bool { return u >= UnitUGM }

// Space is the kind of resource that Message.Surface numbers, as the IR does.
type Space uint8

// The spaces. Scratch is the thread's own: private arrays first, with the
// channels' dwords interleaved, then spills.
const (
	SpaceNone Space = iota
	SpaceTexture
	SpaceTarget // a render target that Ld reads as a texture, at the pixel's own place
	SpaceUniform
	SpaceConstant   // Program.ConstantData
	SpaceGroupCount // three dwords: the number of workgroups
	SpaceDescriptor // DescriptorBytes for each unit
	SpaceStorage
	SpaceImage
	SpaceShared
	SpaceScratch
	SpaceGlobal // whichever buffer a 64-bit address lies in
)

// ConstantAddress returns where the model's driver puts ConstantData. Unless the release counts on 32 bits,
// long tables carry into the high dword.
func (p *Program) ConstantAddress() uint64 {
	if p.Release.Selection.Messages.LowTables {
		return 0x7f00_ef00
	}
	return 0x7f00_ffff_ef00
}

// Writable reports whether a shader can change the space's contents.
func (s Space) Writable() bool { return s >= SpaceStorage }

// Message describes a send. It holds what the hardware keeps in the descriptor
// and in the state of the surface.
type Message struct {
	Kind    Kind
	Unit    Unit
	Space   Space
	Length  uint8 // registers in the payload, with its header
	Length2 uint8 // registers in the second payload; the response is Inst.Written bytes
	EOT     bool

	Components  uint8
	Size        uint8 // bytes of each component of a Load, Store or Atomic
	Scattered   bool  // a byte-scattered or dword-scattered message, not an untyped one
	DwordUnits  bool  // addresses count dwords
	WideAddress bool  // each address is 64 bits, and no offset into a surface
	Transposed  bool
	// Harmless says that the message may go out with no channel on.
	Harmless bool
	// Bindless says that the surface is no number in the binding table, but a handle in the extended descriptor.
	Bindless  bool
	Atomic    uint8 // the IR's atomic operation
	Swap      bool  // compare and swap, with the expected value first; Atomic does not apply
	FloatSwap bool  // a Swap that compares as floats
	Step      int8  // an addition of +1 or -1 that takes no operand

	Sample  SampleOp
	Dim     uint8 // the IR's dimensionality of the texture or image
	Array   bool
	Coords  uint8 // coordinates, with the layer
	Result  Type  // F, D or UD: what the texture or image holds
	Sampler uint8
	// Sparse adds a register to the four components. Its first dword masks the channels with resident texels.
	Sparse bool
	// HasOffset says that a logical sample has constant texel offsets, though they may be 0.
	HasOffset bool
	// Loose says that its sources after the surface and the sampler are the parameters, one by one.
	Loose bool

	Last       bool // the last render-target write
	Null       bool // there is no colour target
	Multiple   bool // there are several
	SampleMask bool
	DualSource bool
	Depth      bool
	Stencil    bool

	PerSlot bool
	Masked  bool

	PerChannel bool
	Linear     bool // no perspective correction

	// Args counts the components in each source of a Logical send.
	Args [MaxArgs]uint8

	// TableStart is the entry of the binding table from which a computed surface counts.
	TableStart uint8

	Surface uint16
	Offset  int32
	Home    int32 // the byte of scratch memory at which a spill or a fill starts
}

// BlockLoadMRF is where Sandy Bridge builds the header of a block load of
// uniforms. Such a load stays logical until the other messages are optimized.
const BlockLoadMRF = 17

// What a descriptor holds for a unit, at which byte: the handles of its surface and its sampler, and
// a storage buffer's address. The handles are Mesa's; that there is one layout for all is nirlab's.
const (
	SurfaceHandleAt = 0
	SamplerHandleAt = 4
	AddressAt       = 8
	DescriptorBytes = 16
)

// HandleShift is where a surface's handle has its number. [Mesa]
const HandleShift = 12
