package nir

import (
	"fmt"
	"strconv"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// Print returns a stage as today's Mesa would print it, with the source line of each line.
func Print(s *ir.Shader) []ir.Line {
	p := &printer{s: s, numbers: make([]int, s.NumValues()), entries: s.Entries()}
	p.g.Compute(s)
	p.header()
	p.declarations()
	next := 0
	for v := range s.All() {
		if s.Op(v) == ir.OpFunc {
			next = 1 // after the zero
		}
		if s.Op(v).Is(ir.HasResult) {
			p.numbers[v] = next
			next++
		}
	}
	for v := range s.All() {
		p.line = s.At(v).Line
		p.instruction(v)
	}
	return p.lines
}

// zero is the first value of each function. It fills the sources that Mesa's ops have and the IR's lack.
const zero = "%0 (0x0)"

type printer struct {
	s       *ir.Shader
	g       ir.CFG
	entries ir.Entries
	numbers []int    // by ir.Value
	names   []string // by ir.VarID

	lines        []ir.Line
	line         int32
	depth, bytes int
}

func (p *printer) printf(format string, args ...any) {
	const deepest = 40
	text := strings.Repeat("    ", min(p.depth, deepest)) + fmt.Sprintf(format, args...)
	p.bytes += len(text)
	limits.Enforce(p.bytes, limits.ListingBytes, "bytes in a listing")
	p.lines = append(p.lines, ir.Line{Text: text, Source: p.line})
}

// noResult lines up an instruction with the ops of those that have one.
const noResult = "            "

func (p *printer) instruction(v ir.Value) {
	s := p.s
	switch in := s.At(v); {
	case in.Op.Class() == ir.ClassMarker:
		p.marker(v)
	case in.Op.Is(ir.HasResult):
		size := strconv.Itoa(int(in.Bits))
		if in.Comps > 1 {
			size += "x" + strconv.Itoa(int(in.Comps))
		}
		p.printf("%-4s %4s = %s", size, p.name(v), p.operation(v))
	default:
		p.printf("%s%s", noResult, p.operation(v))
	}
}

func (p *printer) marker(v ir.Value) {
	s := p.s
	op := s.Op(v)
	if op != ir.OpFunc {
		p.printf("%s// succs:%s", noResult, p.successors(p.g.BlockOf[v]))
	}
	switch op {
	case ir.OpFunc:
		id := ir.FuncID(s.At(v).Get(ir.Callee))
		p.printf("decl_function %s ()%s", p.funcName(id), when(id == ir.Main, " (entrypoint)"))
		p.printf("")
		p.printf("impl %s {", p.funcName(id))
		p.depth++
		p.locals(id)
	case ir.OpIf:
		p.printf("if %s {", p.name(s.Arg(v, 0)))
		p.depth++
	case ir.OpLoop:
		p.printf("loop {")
		p.depth++
	case ir.OpElse:
		p.depth--
		p.printf("} else {")
		p.depth++
	case ir.OpEndFunc:
		p.printf("block b%d:", p.endBlock())
		p.depth--
		p.printf("}")
		return
	default:
		p.depth--
		p.printf("}")
	}
	block := p.g.After(v)
	preds := ""
	for _, pred := range p.g.Preds(block) {
		preds += fmt.Sprintf(" b%d", pred)
	}
	p.printf("%-11s // preds:%s", fmt.Sprintf("block b%d:", block), preds)
	if op == ir.OpFunc {
		p.printf("32     %%0 = load_const (0x00000000)")
	}
}

func (p *printer) endBlock() int { return len(p.g.Blocks) }

func (p *printer) successors(block ir.BlockID) (text string) {
	for _, next := range p.g.Blocks[block].Succs {
		if next != ir.NoBlock {
			text += fmt.Sprintf(" b%d", next)
		}
	}
	if text == "" {
		return fmt.Sprintf(" b%d", p.endBlock())
	}
	return text
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func (p *printer) name(v ir.Value) string { return "%" + strconv.Itoa(p.numbers[v]) }

// mention returns a value's name, with its bits if it is a constant.
func (p *printer) mention(v ir.Value) string {
	if p.s.Op(v) != ir.OpConst {
		return p.name(v)
	}
	var words []string
	for _, bits := range p.s.Const(v) {
		if p.s.Bits(v) == 1 {
			words = append(words, strconv.FormatBool(bits != 0))
		} else {
			words = append(words, fmt.Sprintf("%#x", bits))
		}
	}
	return p.name(v) + " (" + strings.Join(words, ", ") + ")"
}

func (p *printer) mentions(v ir.Value) (list []string) {
	for _, src := range p.s.Srcs(v) {
		list = append(list, p.mention(src.Value))
	}
	return list
}

func (p *printer) operation(v ir.Value) string {
	s := p.s
	switch op := s.Op(v); op.Class() {
	case ir.ClassConst:
		return "load_const " + p.constant(v)
	case ir.ClassALU:
		return p.alu(v)
	case ir.ClassPhi:
		list := p.mentions(v)
		for i, src := range s.Srcs(v) {
			list[i] = fmt.Sprintf("b%d: %s", p.g.BlockOf[src.Edge()], list[i])
		}
		return "phi " + strings.Join(list, ", ")
	case ir.ClassDeref:
		return op.String() + " " + p.deref(v)
	case ir.ClassCall:
		return "call " + p.funcName(ir.FuncID(s.At(v).Get(ir.Callee))) + " " + strings.Join(p.mentions(v), ", ")
	case ir.ClassTex:
		return p.texture(v)
	case ir.ClassIntrinsic:
		return p.intrinsic(v)
	default:
		return op.String()
	}
}

// constant gives the bits, and after them the floats if the value is read as floats.
func (p *printer) constant(v ir.Value) string {
	size := p.s.Bits(v)
	var words, floats []string
	for c, bits := range p.s.Const(v) {
		if size == 1 {
			words = append(words, strconv.FormatBool(bits != 0))
			continue
		}
		words = append(words, fmt.Sprintf("0x%0*x", size/4, bits))
		if size >= 16 && kindByUse(p.s, ir.Chan(v, c)) == ir.Float {
			floats = append(floats, fmt.Sprintf("%f", fp.Decode(size, bits)))
		}
	}
	switch {
	case len(floats) != len(words):
		return "(" + strings.Join(words, ", ") + ")"
	case len(words) == 1:
		return "(" + words[0] + " = " + floats[0] + ")"
	}
	return "(" + strings.Join(words, ", ") + ") = (" + strings.Join(floats, ", ") + ")"
}

func lettersFor(comps int) string {
	if comps > ir.MaxComps {
		return longLetters
	}
	return shortLetters
}

func (p *printer) alu(v ir.Value) string {
	s := p.s
	list := p.mentions(v)
	for i, src := range s.Srcs(v) {
		if channels := s.SrcComps(v, i); !s.IsWhole(src, channels) {
			list[i] += "."
			for comp := range src.Swizzle.Reads(channels) {
				list[i] += lettersFor(s.Comps(src.Value))[comp : comp+1]
			}
		}
	}
	in := s.At(v)
	if in.Op.Is(ir.Derivative) {
		return "@" + strings.TrimPrefix(in.Op.String(), "f") + " (" + list[0] + ")"
	}
	has := func(flag ir.Flags, text string) string { return when(in.Flags&flag != 0, text) }
	preserved := has(ir.PreserveSignedZero, ",sz") + has(ir.PreserveInf, ",inf") + has(ir.PreserveNaN, ",nan")
	remark := has(ir.Exact, ", exact") + when(preserved != "", ", preserve:"+strings.TrimPrefix(preserved, ","))
	return in.Op.String() + has(ir.NoSignedWrap, ".nsw") + has(ir.NoUnsignedWrap, ".nuw") + " " +
		strings.Join(list, ", ") + when(remark != "", "  //"+strings.TrimPrefix(remark, ","))
}

func (p *printer) texture(v ir.Value) string {
	s := p.s
	in := s.At(v)
	var list []string
	unit := ""
	for _, src := range s.Srcs(v) {
		name := p.mention(src.Value)
		number, isConstant := s.ConstScalar(src.Value)
		switch {
		case src.Tag != ir.TexTexture:
			list = append(list, name+" ("+texSourceNames[src.Tag]+")")
		case s.DerefType(src.Value) != 0:
			list = append(list, name+" (texture_deref)", name+" (sampler_deref)")
		case isConstant:
			unit = fmt.Sprintf("%d (texture), %[1]d (sampler), ", number)
		default:
			list = append(list, name+" (texture_offset)", name+" (sampler_offset)")
			unit = "0 (texture), 0 (sampler), "
		}
	}
	if in.Op == ir.OpTg4 {
		list = append(list, fmt.Sprintf("%d (gather_component)", in.Get(ir.Component)))
	}
	list = append(list, unit+dimNames[in.Get(ir.Dim)])
	return fmt.Sprintf("(%s32)%s %s", kindNames[in.Get(ir.DataKind)], in.Op, strings.Join(list, ", "))
}

func (p *printer) deref(v ir.Value) string {
	s := p.s
	mode := "function_temp"
	if id, isVariable := s.DerefVar(v); isVariable {
		mode = modeNames[s.Var(id).Mode]
	} else if s.IsPhysical(v) {
		mode = "global"
	}
	typeName := p.typeName(s.DerefType(v))
	var path string
	switch in := s.At(v); in.Op {
	case ir.OpDerefVar:
		path = "&" + p.names[in.Get(ir.Var)]
	case ir.OpDerefArray:
		path = fmt.Sprintf("&(*%s)[%s]", p.name(s.Arg(v, 0)), p.name(s.Arg(v, 1)))
	case ir.OpDerefStruct:
		field := s.Type(s.DerefType(s.Arg(v, 0))).Fields[in.Get(ir.FieldIndex)]
		path = "&" + p.name(s.Arg(v, 0)) + "->" + word(field.Name)
	default:
		path = fmt.Sprintf("(%s *)%s", typeName, p.name(s.Arg(v, 0)))
	}
	return fmt.Sprintf("%s (%s %s)", path, mode, typeName)
}
