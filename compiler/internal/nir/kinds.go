package nir

import (
	"fmt"

	"nirlab/internal/ir"
)

// fieldsFor lays out a buffer: a field for each run of words of one kind.
func (r *reader) fieldsFor(accesses []ir.Value, mode ir.Mode) (fields []ir.Field) {
	words, rest, isOpenEnded := r.wordKinds(accesses)
	if isOpenEnded && mode == ir.ModeUBO {
		for len(words) < guessedBytes/ir.WordBytes {
			words = append(words, rest)
		}
	}
	add := func(first, count int, kind ir.Kind) {
		t := r.s.VectorType(ir.Scalar{Kind: kind, Bits: 32}, 1)
		if count != 1 {
			t = r.s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: t, Len: int32(count)})
		}
		offset := int32(first * ir.WordBytes)
		fields = append(fields, ir.Field{Name: fmt.Sprintf("at%d", offset), Type: t, Offset: offset})
	}
	for first, end := 0, 0; first < len(words); first = end {
		for end < len(words) && words[end] == words[first] {
			end++
		}
		add(first, end-first, words[first])
	}
	if mode == ir.ModeSSBO {
		add(len(words), 0, typeOf(rest, 32).Kind)
	} else if fields == nil {
		add(0, 1, ir.Float)
	}
	return fields
}

// wordKinds returns the kind of each word up to the last at a constant offset, and that of all others.
func (r *reader) wordKinds(accesses []ir.Value) (words []ir.Kind, rest ir.Kind, isOpenEnded bool) {
	s := r.s
	known := map[int]ir.Kind{}
	size := 0
	for _, v := range accesses {
		_, source := r.unitSource(v)
		if len(s.Srcs(v)) <= source+1 {
			continue
		}
		offset, isConstant := r.known(s.Arg(v, source+1))
		isConstant = isConstant && 0 <= offset && offset < mostBufferBytes
		isOpenEnded = isOpenEnded || !isConstant
		for c := range s.Comps(v) {
			kind := kindByUse(s, ir.Chan(v, c))
			if s.Op(v).IsAtomic() {
				kind = ir.Uint
			}
			if !isConstant {
				rest = max(rest, kind)
				continue
			}
			bytes := int(typeOf(kind, s.Bits(v)).Bytes())
			word := (int(offset) + c*bytes) / ir.WordBytes
			known[word] = max(known[word], kind)
			size = max(size, word+(bytes+ir.WordBytes-1)/ir.WordBytes)
		}
	}
	for word := range size {
		kind, isKnown := known[word]
		if !isKnown {
			kind = rest
		}
		words = append(words, kind)
	}
	return words, rest, isOpenEnded
}

// kindByUse returns how a component is read: as a boolean if anything does, or else as an integer, or a float.
func kindByUse(s *ir.Shader, of ir.Src) (kind ir.Kind) {
	const mostFollowed, mostUses = 16, 64
	work := []ir.Src{of}
	for i, seen := 0, 0; i < min(len(work), mostFollowed); i++ {
		for use := range s.Uses(work[i].Value) {
			seen++
			if seen > mostUses {
				break
			}
			direct, copies := followUse(s, use, work[i].Comp())
			kind = max(kind, direct)
			work = append(work, copies...)
		}
	}
	return kind
}

// followUse returns the kind that one use reads a component as, or the components that it is copied to.
func followUse(s *ir.Shader, use ir.Use, comp int) (kind ir.Kind, copies []ir.Src) {
	user, i, src := s.User(use), s.UseIndex(use), s.UseSrc(use)
	op := s.Op(user)
	switch {
	case op == ir.OpPhi:
		return ir.Float, []ir.Src{ir.Chan(user, comp)}
	case op.Class() == ir.ClassTex:
		if op == ir.OpTxf || op == ir.OpTxfMs || op == ir.OpTxs || src.Tag == ir.TexTexture || src.Tag == ir.TexOffset {
			return ir.Int, nil
		}
		return ir.Float, nil
	case op.Class() != ir.ClassALU:
		if inComps := op.Info().InComps; i >= len(inComps) || inComps[i] == 1 || op.Has(ir.Dim) && i == 1 {
			return ir.Int, nil
		}
		return ir.Float, nil
	}
	for channel := range s.SrcComps(user, i) {
		switch {
		case src.Swizzle.At(channel) != comp:
		case op.IsVec():
			copies = append(copies, ir.Chan(user, i))
		case op == ir.OpMov, op == ir.OpBcsel && i > 0:
			copies = append(copies, ir.Chan(user, channel))
		case op == ir.OpB2B1:
			return ir.Bool, nil
		case op.Info().In[i].Kind != ir.Float:
			return ir.Int, nil
		}
	}
	return ir.Float, copies
}
