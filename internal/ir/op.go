package ir

import (
	"slices"

	"nirlab/internal/fp"
)

// Op names an operation. Its row in the op table drives printing, parsing,
// validation, folding and interpretation.
type Op uint16

// Class says what sort of instruction an op makes.
type Class uint8

// The classes.
const (
	ClassNone Class = iota
	ClassMarker
	ClassJump
	ClassConst
	ClassUndef
	ClassPhi
	ClassALU
	ClassDeref
	ClassCall
	ClassIntrinsic
	ClassTex
)

// Traits are an op's properties.
type Traits uint16

// The traits.
const (
	Commutes    Traits = 1 << iota // the first two sources may be swapped
	Associates                     // up to rounding
	Comparison                     // compares two sources
	Conversion                     // changes the kind or size of one source
	Derivative                     // reads the other pixels of its quad
	HasResult                      // defines a value
	Removable                      // may be dropped when its result is unused
	Reorderable                    // its result depends on its sources alone
	Variadic                       // has any number of sources
	SystemValue                    // reads what the hardware starts a thread with
	Drops                          // drops the fragment: a discard, a demote or a terminate
	Repacks                        // turns a vector into a scalar of the same bits, or back
	AcrossLanes                    // reads the other lanes of its subgroup
	SlotOffset                     // may have one more source, which counts slots from its Base
	Composite                      // is defined by simpler ops: see Op.Steps

	pure = HasResult | Removable | Reorderable
)

// Args holds one component of each source, zero-extended.
type Args [MaxOperands]uint64

// OpInfo is a row of the op table.
type OpInfo struct {
	Op     Op
	Name   string
	Help   string
	Class  Class
	Traits Traits

	// In and Out are the types of an ALU op. Those with 0 bits are unsized,
	// and all of one instruction's unsized operands have the same size.
	In  []Scalar
	Out Scalar
	// InComps has an entry per source. There and in OutComps, 0 means any
	// number; for an ALU source, as many as the result has.
	InComps  []uint8
	OutComps uint8
	// Eval computes one component, given the size of the unsized operands.
	// The caller truncates. Derivatives, vecN, reductions, composites and ops that repack have none.
	Eval func(size uint8, a Args) uint64
	// EvalIn is Eval for any format of the result, if the op rounds one. See FloatControls.
	EvalIn func(result fp.Format, size uint8, a Args) uint64
	// A reduction applies Channel to each component, and joins the results
	// with Merge from the last component to the first.
	Channel, Merge Op
	define         definition // of a composite op

	Indices []Index
}

// Divisions are the ops that divide integers.
var Divisions = []Op{OpIDiv, OpIRem, OpIMod, OpUDiv, OpUMod}

var (
	opTable  [OpCount]OpInfo
	opByName = make(map[string]Op, OpCount)
	// indexSlot[op][index] is one more than the index's place in Instr.index.
	indexSlot [OpCount][indexCount]uint8
)

func init() {
	families := [][]OpInfo{
		structureOps(), vectorOps(), floatOps(), integerOps(), bitOps(),
		conversionOps(), packOps(), packedDotOps(), intrinsicOps(), subgroupOps(), discardOps(), textureOps(),
		stageOps(), compositeOps(),
	}
	for _, rows := range families {
		for _, row := range rows {
			opTable[row.Op] = row
			opByName[row.Name] = row.Op
			leastVector[row.Op] = row.leastVector()
			for slot, index := range row.Indices {
				indexSlot[row.Op][index] = uint8(slot + 1)
			}
		}
	}
	OpFCselGt = opByName["fcsel_gt"]
	OpBitfieldSelect = opByName["bitfield_select"]
}

// OpNamed finds an op by its name.
func OpNamed(name string) (Op, bool) {
	op, ok := opByName[name]
	return op, ok
}

// Info returns the op's row.
func (op Op) Info() *OpInfo { return &opTable[op] }

// Class returns the op's class.
func (op Op) Class() Class { return opTable[op].Class }

// Is reports whether the op has any of the traits.
func (op Op) Is(traits Traits) bool { return opTable[op].Traits&traits != 0 }

// Has reports whether the op's instructions carry an index.
func (op Op) Has(index Index) bool { return indexSlot[op][index] != 0 }

// IsVec reports whether the op is one of vec2 to vec16.
func (op Op) IsVec() bool { return op >= OpVec2 && op <= OpVec16 }

// TakesMediump reports whether an ALU op works on floats alone, and so can do the same at another size.
func (op Op) TakesMediump() bool {
	info := op.Info()
	isOther := func(t Scalar) bool { return t != anyFloat }
	return !slices.ContainsFunc(info.In, isOther) && (info.Out == anyFloat || op.Is(Comparison))
}

// isControl reports whether the op is a marker or a jump.
func (op Op) isControl() bool { return op >= OpFunc && op <= OpReturn }

func (op Op) String() string { return opTable[op].Name }

// VecOp returns the op that gathers n scalars: mov for one.
func VecOp(n int) Op {
	if n > SparseComps {
		return OpVec5 + Op(n/8)
	}
	return OpMov + Op(n-1)
}

func aluOp(
	op Op, name string, traits Traits, out Scalar, in []Scalar, help string, eval func(uint8, Args) uint64,
) OpInfo {
	return OpInfo{Op: op, Name: name, Help: help, Class: ClassALU, Traits: traits | pure,
		In: in, Out: out, InComps: make([]uint8, len(in)), Eval: eval}
}
