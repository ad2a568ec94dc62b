// Package validate checks a final program against the restrictions that the
// hardware manuals give for its generation. It shares no logic with the
// lowerings that are meant to satisfy them.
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
	*platform.Target
	program    *eu.Program
	at         int
	in         *eu.Inst
	violations []error
}

// Program returns the violations, each beside its instruction, or nil.
func Program(p *eu.Program) error {
	c := checker{Target: p.Target, program: p}
	for c.at = range p.Insts {
		c.in = &p.Insts[c.at]
		c.opcode()
		c.controls()
		c.placement()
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
		exists = c.Hardware.ALU.Planes != platform.NoPLN
	case eu.Lrp:
		exists = c.Hardware.ALU.LRP
	case eu.Add3:
		exists = c.Hardware.ALU.ADD3
	case eu.Ror, eu.Rol:
		exists = c.Hardware.ALU.Rotate
	case eu.Bfe, eu.Bfi1, eu.Bfi2, eu.Bfrev, eu.Cbit, eu.Fbh, eu.Fbl:
		exists = c.Hardware.ALU.BitField
	case eu.F32To16, eu.F16To32:
		exists = c.Hardware.ALU.Halves == platform.HalfConversions
	case eu.Pow:
		exists = c.Hardware.Math.Pow
	case eu.IntDiv, eu.IntRem:
		exists = c.Hardware.Math.IntDivide
	case eu.Sync:
		exists = c.Hardware.NeedsAnnotations()
	case eu.Wait:
		exists = !c.Hardware.NeedsAnnotations()
	}
	c.forbid(!exists, "the platform has no such opcode")
}

func (c *checker) controls() {
	const maxChannels = 32
	in := c.in
	channels, group := int(in.ExecSize), int(in.Group)
	c.forbid(bits.OnesCount8(in.ExecSize) != 1 || channels > maxChannels, "the execution size must be a power of two up to 32")
	c.forbid(!in.NoMask && group+channels > c.program.Width, "the channels lie outside the thread")
	c.forbid(channels > 1 && group%channels != 0, "the first channel must be a multiple of the execution size")
	c.forbid(in.Saturate && !in.Op.Is(eu.Saturates), "the opcode cannot saturate")
	c.forbid(in.Cond != eu.CondNone && in.Op.Is(eu.Math), "math takes no conditional modifier")
	c.forbid(in.Cond == eu.CondNone && in.Op == eu.Cmp, "the opcode needs a condition")
	c.forbid(bits.Len8(in.FlagsRead()|in.FlagsWritten()) > c.Hardware.Registers.Flags*eu.UD.Size(), "the platform has no such flag")
	c.forbid(in.SWSB != eu.SWSB{} && !c.Hardware.NeedsAnnotations(), "the platform has no software scoreboard")
	c.forbid(in.Swizzle[0] != 0 && !c.Hardware.Regions.Align16, "the platform has no Align16 mode")
	c.forbid(in.EOT() != (c.at == len(c.program.Insts)-1), "the last instruction, and no other, ends the thread")
	if in.Op.Is(eu.Math) {
		wide := c.Hardware.Math.SIMD16 && in.Op != eu.IntDiv && in.Op != eu.IntRem
		c.forbid(channels > 8 && !wide, "this math function runs at most 8 channels")
	}
	if c.Hardware.NeedsAnnotations() && (in.Op == eu.Send || in.Op.Is(eu.Math)) && !in.EOT() {
		c.forbid(in.SWSB.Mode != eu.TokenSet, "an out-of-order instruction must take a token")
	}
}

// placement checks that every operand lies within a real register file.
func (c *checker) placement() {
	check := func(r *eu.Reg, regs int) {
		end := int(c.program.RegOf(r)) + regs
		c.forbid(r.File == eu.VGRF || r.File == eu.Uniform || r.File == eu.Attr, "an operand has no register")
		c.forbid(r.File == eu.GRF && end > c.Hardware.Registers.General, "an operand runs past the last register")
		c.forbid(r.File == eu.MRF && end > c.Hardware.Registers.Message, "the platform has no such message register")
		c.forbid(r.File != eu.Imm && int(r.Offset)&(r.Type.Size()-1) != 0, "an operand is not aligned to its type")
	}
	check(&c.in.Dst, c.program.RegsWritten(c.in))
	c.forbid(c.in.Dst.File == eu.Imm, "the destination is an immediate")
	for i := range c.in.NumSrc {
		check(&c.sources()[i], c.program.RegsRead(c.in, int(i)))
	}
}

// Limits of a message.
const (
	maxPayloadRegs  = 15
	maxResponseRegs = 16
	lastMessageRegs = 16
)

func (c *checker) send() {
	p := c.program
	in := c.in
	m := &c.in.Msg
	first := in.Src[eu.SendPayload]
	second := in.Src[eu.SendPayload2]
	descriptor := in.Src[eu.SendDescriptor]
	firstSize := int(m.Length) * c.program.RegSize()
	secondSize := int(m.Length2) * c.program.RegSize()
	payloadFile := eu.GRF
	if c.Hardware.HasMRFs() {
		payloadFile = eu.MRF
	}
	c.forbid(m.Length == 0 || first.File != payloadFile, "the payload is missing, or in the wrong register file")
	c.forbid(m.Length2 > 0 && (!c.Hardware.HasSplitSends() || second.File != eu.GRF), "a second payload needs split sends and a general register")
	c.forbid(m.Length > maxPayloadRegs || m.Length2 > maxPayloadRegs, "a payload has at most 15 registers")
	c.forbid(c.program.RegsWritten(in) > maxResponseRegs, "a response has at most 16 registers")
	c.forbid(p.SubRegOf(&first)|p.SubRegOf(&second)|p.SubRegOf(&in.Dst) != 0, "a message moves whole registers")
	c.forbid(eu.Overlaps(first, firstSize, second, secondSize), "the two payloads overlap")
	c.forbid(descriptor.File != eu.None && !descriptor.IsArch(eu.ARFAddress), "a computed descriptor must be in a0")
	c.forbid(m.Unit.IsLSC() && !c.Hardware.HasLSC(), "the platform has no load/store cache")
	if m.EOT && payloadFile == eu.GRF {
		lowest := p.RegCount() - lastMessageRegs
		tooLow := p.RegOf(&first) < lowest || m.Length2 > 0 && p.RegOf(&second) < lowest
		c.forbid(tooLow, "the last message must come from the last 16 registers")
	}
	if c.Hardware.Sends.SparesLast && in.Dst.File == eu.GRF && p.RegOf(&in.Dst)+int32(p.RegsWritten(in)) == p.RegCount() {
		c.forbid(eu.Overlaps(in.Dst, int(in.Written), first, firstSize), "a response that overlaps its payload may not reach the last register")
	}
}
