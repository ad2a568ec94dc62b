package ir

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/fp"
)

// code reads a line inside a function, whose first word has been taken.
func (p *parser) code(word string) {
	p.b.Line = int32(p.number)
	switch word {
	case "if":
		condition := p.valueNamed(p.word("a condition"))
		p.open = append(p.open, p.b.If(condition))
		p.expect('{')
	case "loop":
		p.open = append(p.open, p.b.Loop())
		p.expect('{')
	case "}":
		p.closeBrace()
	default:
		p.instruction(word)
	}
}

func (p *parser) closeBrace() {
	marker := p.open[len(p.open)-1]
	if p.done() {
		p.open = p.open[:len(p.open)-1]
		p.b.Cursor = p.s.Next(p.s.End(marker))
		return
	}
	if p.word("") != "else" || p.s.Op(p.b.Cursor) != OpElse {
		p.failf("only the first branch of an if can be followed by anything, and only by \"else {\"")
	}
	p.expect('{')
	p.b.Else(marker)
}

func (p *parser) valueNamed(word string) Value {
	digits, isValue := strings.CutPrefix(word, "%")
	n, err := strconv.Atoi(digits)
	switch {
	case !isValue || err != nil:
		p.failf("expected a value such as %%1, not %q", word)
	case n < 1 || n >= p.named:
		p.failf("%s is not defined", word)
	default:
		return Value(n)
	}
	return None
}

func (p *parser) instruction(word string) {
	s := p.s
	var v Value
	bits, comps, hasResult := parseSize(word)
	if hasResult {
		v = p.valueNamed(p.word("a value"))
		if s.Op(v) != OpRemoved {
			p.failf("%%%d is defined twice", v)
		}
		p.expect('=')
		word = p.word("an op")
	}
	op, flags := p.opNamed(word)
	if op.Is(HasResult) && !hasResult {
		p.failf("%s has a result: write its size and name first, as in \"32 %%1 = \"", op)
	} else if !op.Is(HasResult) && hasResult {
		p.failf("%s has no result", op)
	}
	if p.fault != nil {
		return
	}
	if hasResult {
		// A phi may have used the value already, so its list of uses stays.
		s.instrs[v] = Instr{Op: op, Bits: bits, Comps: uint8(comps), Line: p.b.Line, firstUse: s.instrs[v].firstUse}
		s.splice(v, v, p.b.Cursor)
		s.census.tally(s.At(v), 1)
	} else {
		v = p.b.Emit(op, 0, 0)
	}
	s.At(v).Flags = flags
	if op == OpConst {
		p.constants(v)
	} else {
		p.operands(v)
	}
	if op.Class() == ClassDeref && p.fault == nil {
		s.At(v).Set(DerefType, int32(s.impliedType(v)))
	}
}

func (p *parser) opNamed(word string) (Op, Flags) {
	name := strings.TrimPrefix(word, "@")
	flags := Flags(0)
	for bit, suffix := range slices.Backward(flagNames) {
		if bare, ok := strings.CutSuffix(name, suffix); ok {
			name = bare
			flags |= 1 << bit
		}
	}
	op, ok := OpNamed(name)
	if !ok || op.Class() == ClassMarker {
		p.failf("unknown op %q", word)
	}
	return op, flags
}

func (p *parser) constants(v Value) {
	var comps [MaxWidth]uint64
	for c := range p.s.Comps(v) {
		comps[c] = p.constant(p.s.Bits(v), p.word("a number for each component"))
	}
	p.s.MakeConst(v, comps[:]...)
}

// constant reads true, false, an integer in any base, or a float with a point.
func (sc *scanner) constant(size uint8, word string) uint64 {
	if i := slices.Index(boolNames, word); i >= 0 && size == 1 {
		return uint64(i)
	}
	if n, err := strconv.ParseUint(word, 0, int(size)); err == nil {
		return n
	}
	if n, err := strconv.ParseInt(word, 0, int(size)); err == nil {
		return uint64(n)
	}
	x, err := strconv.ParseFloat(word, max(32, int(size)))
	if err != nil || size < leastFloatBits || !strings.Contains(word, ".") {
		sc.failf("%q is no %d-bit constant", word, size)
	}
	return fp.Encode(size, x)
}

func (p *parser) operands(v Value) {
	var srcs []Src
	var labels []string
	op := p.s.Op(v)
	referent := false
	for !p.done() {
		word := p.word("")
		if p.accept('=') {
			p.index(v, word)
			referent = referent || word == indexFormats[Var].key || word == indexFormats[Callee].key
			continue
		}
		tag := int32(0)
		if op == OpPhi || op.Class() == ClassTex {
			if op == OpPhi {
				labels = append(labels, word)
			} else {
				var err error
				tag, err = lookUp("a texture source", texSrcNames, word)
				p.check(err)
			}
			p.expect(':')
			word = p.word("a value")
		}
		src := p.source(v, len(srcs), word)
		src.Tag = tag
		srcs = append(srcs, src)
	}
	if !op.takesSources(len(srcs)) {
		p.failf("%s takes %d sources, not %d", op, len(op.Info().InComps), len(srcs))
	}
	if (op.Has(Var) || op.Has(Callee)) && !referent {
		p.failf("%s must name what it refers to", op)
	}
	p.s.SetSrcs(v, srcs...)
	if op == OpPhi {
		p.edges[v] = labels
	}
}

func (p *parser) source(user Value, i int, word string) Src {
	name, letters, swizzled := strings.Cut(word, ".")
	src := Whole(p.valueNamed(name))
	if !swizzled {
		return src
	}
	if i >= len(p.s.Op(user).Info().In) {
		p.failf("only the sources of ALU ops take a swizzle")
		return src
	}
	swizzle, ok := parseSwizzle(letters)
	if want := p.s.SrcComps(user, i); len(letters) != want || !ok {
		p.failf("expected a swizzle of %d of the letters %s, or a to p, not %q", want, swizzleLetters, letters)
		return src
	}
	src.Swizzle = swizzle
	return src
}

func (p *parser) index(v Value, key string) {
	indices := p.s.Op(v).Info().Indices
	i := slices.IndexFunc(indices, func(index Index) bool { return indexFormats[index].key == key })
	if i < 0 {
		p.failf("%s has no %s", p.s.Op(v), key)
		return
	}
	var n int32
	switch indices[i] {
	case Var:
		name := p.word("a variable")
		id, ok := p.vars[name]
		if !ok {
			p.failf("unknown variable %q", name)
		}
		n = int32(id)
	case Callee:
		n = int32(p.funcNamed())
	case DerefType:
		n = int32(p.typeNamed())
	default:
		n = p.value(&indexFormats[indices[i]])
	}
	p.s.At(v).Set(indices[i], n)
}

// resolveEdges gives each phi source the next edge that answers to its label.
func (p *parser) resolveEdges() {
	s := p.s
	c := validator{s: s}
	c.nesting()
	if c.found != nil {
		p.failAt(c.found[0].at, c.found[0].text)
		return
	}
	var g CFG
	g.Compute(s)
	for b, block := range g.Blocks {
		for phi := range s.Phis(block.Start) {
			waiting := map[string][]Value{}
			for _, pred := range g.Preds(BlockID(b)) {
				edge := g.Blocks[pred].Exit
				label := edgeName(s.Op(edge))
				waiting[label] = append(waiting[label], edge)
			}
			for i, label := range p.edges[phi] {
				if len(waiting[label]) == 0 {
					p.failAt(phi, "no further \""+label+"\" edge leads to this phi")
					return
				}
				s.Srcs(phi)[i].Tag = int32(waiting[label][0])
				waiting[label] = waiting[label][1:]
			}
		}
	}
}
