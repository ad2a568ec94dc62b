// Package ir is the intermediate representation: SSA in the shape of NIR.
//
// A shader is one doubly linked list of instructions in one pool. Structured
// control flow is marker instructions in that list, so walking it is a loop
// and restructuring it is splicing:
//
//	impl ... endimpl     if ... else ... endif     loop ... endloop
//
// Every if has an else. A jump comes last in its block, right before a closing
// marker. Phis come right after loop, endif or endloop, and have a source for
// each edge that arrives there. An edge is named by the instruction that it
// leaves from: a break or continue, or a loop, else, endif or endloop that no
// jump precedes. Blocks and dominance are derived: see CFG.
package ir

import "iter"

const (
	// MaxComps is the components of a slot and of a texel, and the most that a source language's vector has.
	MaxComps = 4
	// SparseComps is those of a lookup that also says whether its texels are resident: 1 if so, and else 0.
	SparseComps = MaxComps + 1
	// MaxWidth is the most components that a value has.
	MaxWidth = 16
	// MaxOperands is the most sources that an ALU op has, vecN aside.
	MaxOperands = 4
)

// widths lists the numbers of components that a value can have.
var widths = [...]uint8{1, 2, 3, 4, 8, 16}

// IsWidth reports whether any kind of value can have n components.
func IsWidth(n int) bool { return n >= 1 && n <= MaxComps || n == MaxWidth/2 || n == MaxWidth }

// Program is the stages that one file links, in pipeline order.
type Program struct {
	Shaders []*Shader
}

// Stage returns the program's shader for a stage, or nil.
func (p *Program) Stage(stage Stage) *Shader {
	for _, s := range p.Shaders {
		if s.Stage == stage {
			return s
		}
	}
	return nil
}

// Info is what a shader declares besides variables and code.
type Info struct {
	Stage Stage
	// Separate says that the neighbouring stage is unknown, so that the inputs
	// and outputs must stay where they are.
	Separate bool
	// Vulkan says that the shader skips what only OpenGL needs: the passes of
	// Mesa's GLSL compiler, and a framebuffer that may be either way up.
	Vulkan bool
	// Subgroups says that the source itself asks about its subgroup, whose size depends on the SIMD width.
	Subgroups bool
	// DeviceAddresses says that the source reaches memory through pointers, which decides how its data is seeded.
	DeviceAddresses bool
	// NonUniform says that an index into descriptors may differ between the lanes of a subgroup.
	NonUniform bool
	// DiscardLeavesLoops says that the code itself takes a discarded pixel out of each loop, so the back end need not.
	DiscardLeavesLoops bool
	// The code itself does these, and nothing else in it shows that. They keep a lowering from being applied twice.
	ColorsClamped, CubesNormalized, OriginApplied bool

	FloatControls FloatControls

	OriginUpperLeft    bool
	PixelCenterInteger bool
	EarlyFragmentTests bool
	AdvancedBlend      int32 // a bit per blend_support_* qualifier, in the extension's order

	WorkgroupSize [3]int32
	Topology
	// Reserved is the slots that keep their room whether or not the code reaches them, so that neighbours agree.
	Reserved Entries

	Push Push

	// Sizes in bytes.
	UniformSize, SharedSize, ScratchSize int32
	// ConstantData is what load_constant reads. Clones share it.
	ConstantData []uint32
}

// FuncID is an index into Shader.Funcs.
type FuncID int32

// Main is the entry point.
const Main FuncID = 0

// Func is a function. Begin is its opening marker, or None once it is removed.
type Func struct {
	Name  string
	Begin Value
}

// Shader is one stage.
type Shader struct {
	Info
	Types []Type
	Vars  []Variable
	Funcs []Func

	Progress Progress

	pools
	census census
}

// NewShader returns a shader with an empty main function.
func NewShader(stage Stage) *Shader {
	s := newEmptyShader(stage)
	s.AddFunc("main")
	return s
}

func newEmptyShader(stage Stage) *Shader {
	s := &Shader{Info: Info{Stage: stage}, Types: make([]Type, 1), pools: sparePools()}
	s.instrs = append(s.instrs, Instr{})
	s.srcs = append(s.srcs, Src{})
	s.links = append(s.links, useLink{})
	return s
}

// AddFunc appends an empty function.
func (s *Shader) AddFunc(name string) FuncID {
	id := FuncID(len(s.Funcs))
	b := Builder{S: s}
	begin := b.pair(OpFunc, OpEndFunc)
	s.At(begin).Set(Callee, int32(id))
	s.Funcs = append(s.Funcs, Func{name, begin})
	return id
}

// NumValues bounds the value numbers: the length of a slice indexed by Value.
func (s *Shader) NumValues() int { return len(s.instrs) }

// All walks the instructions in order. See Between.
func (s *Shader) All() iter.Seq[Value] { return s.Between(None, None) }

// Between walks the instructions strictly between two others. The body may
// remove any instruction but end, and move the current one. It does not see
// those that it inserts right after the current one.
func (s *Shader) Between(start, end Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := s.instrs[start].next; v != end; {
			next := s.instrs[v].next
			if s.instrs[v].Op != OpRemoved && !yield(v) {
				return
			}
			v = next
		}
	}
}

// Backward is All in reverse.
func (s *Shader) Backward() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := s.instrs[None].prev; v != None; {
			prev := s.instrs[v].prev
			if s.instrs[v].Op != OpRemoved && !yield(v) {
				return
			}
			v = prev
		}
	}
}
