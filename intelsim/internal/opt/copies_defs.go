package opt

import (
	"nirlab/intelsim/internal/eu"
)

// What a def has copied is the same wherever the def is read. So there is no table of copies to keep: a source
// looks at the instruction that defines it. A copy goes as soon as its last reader has looked through it.
//
//	mov v1 -v0; if; load_payload v2 v1 2F; mul v3 v2 v2+1   =>  if; mul v3 -v0 2F

func (o *optimizer) propagateDefs() bool {
	defs := o.definitions()
	shifts := o.foldsShifts()
	changed := false
	for at := range o.Insts {
		in := &o.Insts[at]
		gained := false
		for i := int(in.NumSrc) - 1; i >= 0; i-- {
			src := o.Sources(in)[i]
			if !defs.IsDef(&src) {
				continue
			}
			def := &o.Insts[defs.Writer[src.Nr]]
			if !o.readThroughDef(in, i, def, shifts) {
				continue
			}
			gained = true
			defs.Uses[src.Nr]--
			if defs.Uses[src.Nr] == 0 && def.Cond == eu.CondNone {
				remove(def)
			}
		}
		if gained {
			o.settleConstants(in, shifts)
			changed = true
		}
	}
	return changed
}

func (o *optimizer) readThroughDef(in *eu.Inst, i int, def *eu.Inst, shifts bool) bool {
	src := &o.Sources(in)[i]
	c, found := o.copyInDef(in, i, def)
	if !found || src.Width != 0 || c.src.Stride > 1 || !c.normalize() {
		return false
	}
	if in.Op != eu.Broadcast || c.src.File == eu.Imm {
		return o.readCopied(in, i, &c, shifts)
	}
	// A broadcast keeps its value, and its index may lie anywhere.
	index, ok := compose(*src, &c)
	if i == 0 || !ok || index.HasModifiers() {
		return false
	}
	*src = index
	return true
}

// copyInDef returns the copy that a def makes of what source i reads, if it is one.
func (o *optimizer) copyInDef(in *eu.Inst, i int, def *eu.Inst) (c knownCopy, found bool) {
	c = knownCopy{dst: def.Dst, src: def.Src[0], size: int(def.Written)}
	switch def.Op {
	case eu.Mov:
		return c, !def.Saturate && o.keepsType(def)
	case eu.LoadReg:
		return c, o.defs.IsDef(&c.src) || c.src.File == eu.Uniform
	case eu.LoadPayload:
		read := o.SizeRead(in, i)
		first := o.Sources(def)[0]
		if read == c.size && first.File != eu.Imm && !first.HasModifiers() && o.isRun(def, first) {
			c.dst.Type = first.Type
			c.src = first
			return c, true
		}
		return o.copyInPayload(def, &o.Sources(in)[i], read)
	}
	return c, false
}

// copyInPayload returns the copy of the one value of a payload that an operand reads so many bytes of.
func (o *optimizer) copyInPayload(payload *eu.Inst, reader *eu.Reg, read int) (c knownCopy, found bool) {
	c.dst = payload.Dst
	for i, src := range o.Sources(payload) {
		c.src = src
		c.size = o.PayloadSize(payload, i, src)
		if c.dst.Offset < reader.Offset {
			c.dst = c.dst.Plus(c.size)
			continue
		}
		isValue := i >= int(payload.Header) && src.File != eu.None && src.Type == payload.Dst.Type
		return c, c.dst.Offset == reader.Offset && isValue && sizesAgree(&c, reader, read)
	}
	return c, false
}

// sizesAgree reports whether an operand reads all of a copied value. One element stands for
// all of an immediate, and for all of a scalar if the operand is convergent. [Mesa]
func sizesAgree(c *knownCopy, reader *eu.Reg, read int) bool {
	readsOne := read == c.src.Type.Size()
	switch {
	case c.src.File == eu.Imm:
		return read == c.size || readsOne
	case c.src.IsScalar() && reader.IsConvergent():
		return readsOne
	}
	return read == c.size
}
