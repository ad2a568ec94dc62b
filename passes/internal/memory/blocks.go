package memory

import (
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Where all lanes load from one address, a single message can read a block of up to 16 words for them.
// A block at a constant offset is widened to its cache line, so that cse can join those of one line.
//
//	32x4 %3 = load_ubo (1, 80)   =>  32x16 %4 = load_ubo (1, 64) (uniform_block); %3 = %4.efgh

// The passes that make and widen block loads.
var (
	Blockify = pass.Optional("blockify_uniform_loads",
		"Marks the loads whose address is the same in all lanes, so that each is done once.", blockify)
	RebaseBlocks = pass.Optional("rebase_const_offset_ubo_loads",
		"Widens a block load at a constant offset of a uniform buffer to its cache line.", rebaseBlocks)
)

const cacheLine = 64

func isBlock(s *ir.Shader, v ir.Value) bool { return s.At(v).Get(ir.UniformBlock) != 0 }

func blockify(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpLoadShared, ir.OpLoadConstant) {
		return false
	}
	lanes := divergence.Find(s, c.CFG(), divergence.FactsOf(&c.Options, s.Stage))
	for v := range s.All() {
		if !s.Op(v).Has(ir.UniformBlock) || isBlock(s, v) || !suitsBlock(s, v, &c.Options) {
			continue
		}
		if offset := s.Arg(v, len(s.Srcs(v))-1); lanes.IsUniformAt(offset, v) {
			s.At(v).Set(ir.UniformBlock, 1)
			changed = true
		}
	}
	return changed
}

// suitsBlock reports whether the chip has a message for a load. The older ones move 16 bytes at the least.
func suitsBlock(s *ir.Shader, load ir.Value, options *ir.Options) bool {
	const leastBytes = ir.MaxComps * ir.WordBytes
	aligned := alignmentOf(s, load).bytes()
	switch op := s.Op(load); {
	case op == ir.OpLoadGlobal || s.Bits(load) != 32 || aligned < ir.WordBytes:
		return false
	case options.NarrowBlockLoads:
		return true
	case op == ir.OpLoadShared && (!options.SharedBlockLoads || aligned < leastBytes):
		return false
	}
	return s.Comps(load) >= ir.MaxComps
}

func rebaseBlocks(c *pass.Context) (changed bool) {
	const lineWords = cacheLine / ir.WordBytes
	s := c.S
	for v := range s.All() {
		if s.Op(v) != ir.OpLoadUbo || !isBlock(s, v) || s.Bits(v) != 32 {
			continue
		}
		offset, isConstant := s.ConstScalar(s.Arg(v, 1))
		within := int32((offset + uint64(s.At(v).Get(ir.Base))) % cacheLine)
		isWhole := within == 0 && s.Comps(v) == lineWords
		if !isConstant || isWhole || within%ir.WordBytes != 0 || within+bytesNeeded(s, v) > cacheLine {
			continue
		}
		b := s.Before(v)
		line := piece{distance: -within, alignment: alignment{mul: cacheLine}, bits: 32, comps: lineWords}
		readFrom(s, v, line.emit(&b, v), int(within))
		changed = true
	}
	return changed
}
