// Package legalize rewrites the instructions that a platform cannot run into
// ones that it can. Each lowering reports whether it changed the program, and is
// correct whatever optimizations have or have not run.
package legalize

import "nirlab/intelsim/internal/eu"

// LoadPayloads expands each LoadPayload into moves.
//
//	load_payload v2 v0 _ v1   =>  mov v2 v0; mov v2+2 v1
func LoadPayloads(p *eu.Program) bool {
	changed := p.Replace(eu.LoadPayload, func(b eu.Builder, _ int, in *eu.Inst) {
		sources := p.Sources(in)
		copyHeader(b, in.Dst.As(eu.UD), sources[:in.Header])
		dst := p.PlusRegs(in.Dst, int(in.Header))
		for i := int(in.Header); i < len(sources); i++ {
			if src := sources[i]; src.File != eu.None {
				b.Mov(dst.As(src.Type), src)
			}
			dst = dst.Plus(p.PayloadSize(in, i, sources[i]))
		}
		if len(*b.Out) == 0 {
			b.Emit(eu.Nop, eu.Reg{})
		}
	})
	p.RemoveNops()
	return changed
}

// copyHeader copies whole registers, two at a time where they are adjacent.
func copyHeader(b eu.Builder, dst eu.Reg, header []eu.Reg) {
	p := b.Program
	for len(header) > 0 {
		regs := 1
		src := header[0]
		if len(header) > 1 && src.IsContiguous() && header[1] == p.PlusRegs(src, 1) {
			regs = 2
		}
		if src.File != eu.None {
			b.Unmasked(regs*p.DwordsPerReg()).Mov(dst, src.As(eu.UD))
		}
		dst = p.PlusRegs(dst, regs)
		header = header[regs:]
	}
}

// SeparatePayloads copies one of the payloads of a send if they overlap,
// which the hardware forbids. [via Mesa: SKL PRM 2a, "sends"]
func SeparatePayloads(p *eu.Program) bool {
	return p.Replace(eu.Send, func(b eu.Builder, _ int, in *eu.Inst) {
		first, second := in.Src[eu.SendPayload], in.Src[eu.SendPayload2]
		if !eu.Overlaps(first, p.SizeRead(in, eu.SendPayload), second, p.SizeRead(in, eu.SendPayload2)) {
			return
		}
		copied, length := eu.SendPayload2, in.Msg.Length2
		if in.Msg.Length < length && p.Release.Optimizer.Lowerings.CopiesShorterPayload {
			copied, length = eu.SendPayload, in.Msg.Length
		}
		regs := make([]eu.Reg, length)
		for i := range regs {
			regs[i] = p.PlusRegs(in.Src[copied], i)
		}
		in.Src[copied] = p.NewVGRF(len(regs), eu.UD)
		copyHeader(b, in.Src[copied], regs)
		b.Append(*in)
	})
}

// LoadRegs expands each LoadReg into a move for each value in its register.
func LoadRegs(p *eu.Program) bool {
	return p.Replace(eu.LoadReg, func(b eu.Builder, _ int, in *eu.Inst) {
		for at := 0; at < int(in.Written); at += in.Dst.Span(b.ExecSize) {
			src := in.Src[0]
			if !src.IsScalar() {
				src = src.Plus(at)
			}
			b.Mov(in.Dst.Plus(at), src)
		}
	})
}
