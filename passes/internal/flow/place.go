package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// placement moves instructions between blocks. A pass decides from the last
// instruction to the first, so that it knows where each one's users go.
type placement struct {
	s      *ir.Shader
	g      *ir.CFG
	block  []ir.BlockID // by value: where it goes
	raised []ir.Value   // bound for earlier blocks, last first
	moved  bool

	pinsDerivatives bool
}

// begin reports whether code can move. In unreachable code, sources need not
// dominate their uses, so a shader that has some waits for dead_cf.
func (p *placement) begin(c *pass.Context) bool {
	if c.S.IsStraight() {
		return false
	}
	p.s = c.S
	p.g = c.CFG()
	p.moved = false
	p.pinsDerivatives = c.Options.DerivativeIntrinsics
	p.block = append(p.block[:0], p.g.BlockOf...)
	p.raised = p.raised[:0]
	for _, block := range p.g.Blocks {
		if !block.Reachable && p.s.Next(block.Start) != block.End {
			return false
		}
	}
	return true
}

// latest returns the last block that dominates all uses of v, or NoBlock if it has none.
func (p *placement) latest(v ir.Value) ir.BlockID {
	latest := ir.NoBlock
	for use := range p.s.Uses(v) {
		block := p.block[p.s.User(use)]
		if p.s.Op(p.s.User(use)) == ir.OpPhi {
			block = p.g.UseBlock(p.s, use)
		}
		if block != latest && p.g.Blocks[block].Reachable {
			latest = p.g.CommonDominator(latest, block)
		}
	}
	return latest
}

// preheader returns the block before the innermost loop around a block.
func (p *placement) preheader(block ir.BlockID) ir.BlockID { return p.g.Blocks[block].Loop - 1 }

func (p *placement) loopDepth(block ir.BlockID) int32 { return p.g.Blocks[block].LoopDepth }

// send moves v to the start of a later block, or to the end of an earlier one.
// Either way, the instructions of a block keep their order.
func (p *placement) send(v ir.Value, to ir.BlockID) {
	switch home := p.block[v]; {
	case to == home:
		return
	case to > home:
		p.s.Move(v, p.s.AfterPhis(p.g.Blocks[to].Start))
	default:
		p.raised = append(p.raised, v)
	}
	p.block[v] = to
	p.moved = true
}

// eachMovable offers the instructions that may move, from the last to the first.
func (p *placement) eachMovable(decide func(v ir.Value, home, latest ir.BlockID) ir.BlockID) bool {
	for v := range p.s.Backward() {
		if !p.canMove(v) {
			continue
		}
		if latest := p.latest(v); latest != ir.NoBlock {
			p.send(v, decide(v, p.block[v], latest))
		}
	}
	for i := len(p.raised) - 1; i >= 0; i-- {
		p.s.Move(p.raised[i], p.g.Blocks[p.block[p.raised[i]]].Exit)
	}
	return p.moved
}

// canMove reports whether an instruction's result is the same in any block.
func (p *placement) canMove(v ir.Value) bool {
	s, op := p.s, p.s.Op(v)
	switch {
	case op.Class() == ir.ClassALU || op == ir.OpConst:
		return !p.pinsDerivatives || !op.Is(ir.Derivative)
	case !s.CanReorder(v) || op == ir.OpUndef || op == ir.OpLoadHelperInvocation:
		return false
	case op.Class() == ir.ClassTex:
		return isFixedUnit(s, s.TexArg(v, ir.TexTexture))
	case op == ir.OpLoadUbo || op == ir.OpLoadSsbo || op == ir.OpGetSsboSize || op.Has(ir.Dim):
		return isFixedUnit(s, s.Arg(v, 0))
	}
	return true
}

// isFixedUnit reports whether all lanes name the same texture, image or buffer
// everywhere. A computed one may agree only in the block that uses it.
func isFixedUnit(s *ir.Shader, unit ir.Value) bool {
	for s.Op(unit) == ir.OpDerefStruct || (s.Op(unit) == ir.OpDerefArray && s.Op(s.Arg(unit, 1)) == ir.OpConst) {
		unit = s.Arg(unit, 0)
	}
	return s.Op(unit) == ir.OpConst || s.Op(unit) == ir.OpDerefVar
}
