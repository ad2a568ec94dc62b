// Package validate checks a final program against the restrictions of its chip. It shares no logic
// with the lowerings that are meant to satisfy them.
//
// A restriction that depends on a fact has that fact's source: see package platform, which also explains
// the short forms. Any other is [Mesa] unless it is marked, and most of those follow from the encoding.
package validate

import (
	"errors"
	"fmt"
	"math/bits"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// maxViolations bounds a report; the first few are the ones that explain.
const maxViolations = 20

type checker struct {
	*platform.Hardware
	program    *eu.Program
	at         int
	in         *eu.Inst
	violations []error
}

// Program returns the violations, each beside its instruction, or nil.
func Program(p *eu.Program) error {
	c := checker{Hardware: &p.Hardware, program: p}
	for c.at = range p.Insts {
		c.in = &p.Insts[c.at]
		c.opcode()
		c.controls()
		c.placement()
		c.scalarRegister()
		switch {
		case c.in.Op == eu.Send:
			c.send()
		case c.in.NumSrc > 0:
			c.immediates()
			c.regions()
			c.types()
		}
	}
	return errors.Join(c.violations...)
}

func (c *checker) forbid(violated bool, rule string) {
	if violated {
		c.report(rule)
	}
}

func (c *checker) report(rule string) {
	if len(c.violations) < maxViolations {
		c.violations = append(c.violations, fmt.Errorf("%s: %s", asm.Inst(c.program, c.at), rule))
	}
}

func (c *checker) sources() []eu.Reg { return c.program.Sources(c.in) }

func (c *checker) opcode() {
	exists := !c.in.Op.Is(eu.Virtual)
	switch c.in.Op {
	case eu.Pln:
		exists = c.ALU.Planes != platform.NoPLN
	case eu.Lrp:
		exists = c.ALU.LRP
	case eu.Add3:
		exists = c.ALU.ADD3
	case eu.Bfn:
		exists = c.ALU.BFN
	case eu.Csel:
		exists = c.ALU.CSEL
	case eu.Dp4a:
		exists = c.ALU.DP4A
	case eu.Dim:
		exists = c.ALU.LongImmediates == platform.InDIM
	case eu.Ror, eu.Rol:
		exists = c.ALU.Rotate
	case eu.Bfe, eu.Bfi1, eu.Bfi2, eu.Bfrev, eu.Cbit, eu.Fbh, eu.Fbl:
		exists = c.ALU.BitField
	case eu.F32To16, eu.F16To32:
		exists = c.ALU.Halves == platform.HalfConversions
	case eu.Pow:
		exists = c.Math.Pow
	case eu.IntDiv, eu.IntRem:
		exists = c.Math.IntDivide
	case eu.Sync:
		exists = c.NeedsAnnotations()
	case eu.Wait:
		exists = !c.NeedsAnnotations()
	}
	c.forbid(!exists, "the platform has no such opcode")
}

func (c *checker) controls() {
	const maxChannels = 32
	in := c.in
	channels, group := int(in.ExecSize), int(in.Group)
	hasEncoding := bits.OnesCount8(in.ExecSize) == 1 && channels <= maxChannels
	c.forbid(!hasEncoding, "the execution size must be a power of two up to 32")
	c.forbid(!in.NoMask && group+channels > c.program.Width, "the channels lie outside the thread") // [ours]
	c.forbid(channels > 1 && group%channels != 0, "the first channel must be a multiple of the execution size")

	c.forbid(in.Saturate && !in.Op.Is(eu.Saturates), "the opcode cannot saturate")
	c.forbid(in.Cond != eu.CondNone && in.Op.Is(eu.Math), "math takes no conditional modifier")
	c.forbid(in.Cond == eu.CondNone && in.Op == eu.Cmp, "the opcode needs a condition")
	flagBytes := bits.Len16(in.FlagsRead() | in.FlagsWritten())
	c.forbid(flagBytes > c.Registers.Flags*eu.DwordSize, "the platform has no such flag")
	c.forbid(in.SWSB != eu.SWSB{} && !c.NeedsAnnotations(), "the platform has no software scoreboard")
	c.forbid(in.Swizzle[0] != 0 && !c.Regions.Align16, "the platform has no Align16 mode")

	// The hardware only needs each path to reach an end. [ours]
	isLast := c.at == len(c.program.Insts)-1
	c.forbid(in.EOT() != isLast, "the last instruction, and no other, ends the thread")
	if in.Op.Is(eu.Math) {
		wide := c.Math.SIMD16 && in.Op != eu.IntDiv && in.Op != eu.IntRem && in.Dst.Type != eu.HF
		c.forbid(channels > c.program.DwordsPerReg() && !wide, "this math function runs one register's channels")
	}
	c.forbid(int(in.SWSB.Token) >= max(c.Annotations.Tokens, 1), "the platform has no such token")
	isGrouped := in.Pred.GroupSize() > 1 && in.Pred.GroupSize() != channels
	c.forbid(isGrouped && c.Registers.WholePredicates, "the platform has no predicates on groups of channels")
	onDoubles := in.ExecType() == eu.DF || in.Dst.Type == eu.DF
	outOfOrder := in.Op == eu.Send || in.Op.Is(eu.Math) && !c.Pipes.Math || onDoubles && c.Pipes.DoublesInMath
	if c.NeedsAnnotations() && outOfOrder && !in.EOT() {
		c.forbid(in.SWSB.Mode != eu.TokenSet, "an out-of-order instruction must take a token")
	}
}

// placement checks that every operand lies within a real register file.
func (c *checker) placement() {
	check := func(r *eu.Reg, regs int) {
		end := int(c.program.RegOf(r)) + regs
		c.forbid(r.File == eu.VGRF || r.File == eu.Uniform || r.File == eu.Attr, "an operand has no register") // [ours]
		c.forbid(r.File == eu.GRF && end > c.Registers.General, "an operand runs past the last register")
		c.forbid(r.File == eu.MRF && end > c.Registers.Message, "the platform has no such message register")
		c.forbid(r.File != eu.Imm && int(r.Offset)&(r.Type.Size()-1) != 0, "an operand is not aligned to its type")
	}
	check(&c.in.Dst, c.program.RegsWritten(c.in))
	c.forbid(c.in.Dst.File == eu.Imm, "the destination is an immediate")
	for i := range c.in.NumSrc {
		check(&c.sources()[i], c.program.RegsRead(c.in, int(i)))
	}
}
