package ir

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/limits"
)

// Line is a line of the text form.
type Line struct {
	Text   string
	Value  Value // None for a declaration
	Source int32 // the instruction's line in the source file
}

// String returns the text form, which Parse reads.
func (s *Shader) String() string {
	var text strings.Builder
	for _, line := range s.Lines() {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}

// String returns the text form of every stage.
func (p *Program) String() string {
	var stages []string
	for _, s := range p.Shaders {
		stages = append(stages, s.String())
	}
	return strings.Join(stages, "\n")
}

// Lines returns the text form, with each line's origin. See limits.Within for a text that is too long.
func (s *Shader) Lines() []Line {
	p := startPrinting(s, s.Progress)
	for v := range s.All() {
		p.instruction(v)
	}
	return p.lines
}

// startPrinting prints the declarations, and numbers the instructions in order.
func startPrinting(s *Shader, progress Progress) *printer {
	p := &printer{s: s, typeNames: make([]string, len(s.Types)), position: make([]int32, s.NumValues())}
	p.nameDeclarations()
	version := firstVersion
	if progress.IsStarted() || s.needsSecondVersion() {
		version = textVersion
	}
	p.declare("%s %d", textMagic, version)
	p.declare("shader %s%s", s.Stage, propertyText(s.properties()))
	if progress.IsStarted() {
		p.declare("%s", progress.text())
	}
	p.reserved()
	if s.ConstantData != nil {
		p.declare("constant_data%s", wordsText(s.ConstantData))
	}
	for id := range s.Vars {
		p.variable(VarID(id))
	}
	count := int32(0)
	for v := range s.All() {
		count++
		p.position[v] = count
		p.typeName(s.DerefType(v))
	}
	return p
}

type printer struct {
	s         *Shader
	lines     []Line
	codeBytes int // in the lines of instructions
	depth     int
	position  []int32
	typeNames []string
	numTypes  int
	varNames  []string
	funcNames []string
}

func (p *printer) declare(format string, args ...any) {
	p.lines = append(p.lines, Line{Text: fmt.Sprintf(format, args...)})
}

// longestPrivateName cuts a name that nothing outside knows, and that inlining repeats for each call.
const longestPrivateName = 100

// nameDeclarations makes names unique with a suffix such as #2, which the parser drops.
func (p *printer) nameDeclarations() {
	seen := map[string]int{}
	unique := func(name string, live bool) string {
		if !live {
			return "removed!"
		}
		seen[name]++
		if seen[name] > 1 {
			name = fmt.Sprint(name, "#", seen[name])
		}
		return quoted(name)
	}
	for _, v := range p.s.Vars {
		name := v.Name
		if v.Mode.IsPrivate() && len(name) > longestPrivateName {
			name = strings.ToValidUTF8(name[:longestPrivateName], "")
		}
		p.varNames = append(p.varNames, unique(name, v.Mode != ModeRemoved))
	}
	clear(seen)
	for _, f := range p.s.Funcs {
		p.funcNames = append(p.funcNames, unique(f.Name, f.Begin != None))
	}
}

func quoted(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r > '~' || endsWord(byte(r)) }) {
		return strconv.Quote(name)
	}
	return name
}

// typeName declares a type when it is first named. Packed vectors need no declaration.
func (p *printer) typeName(id TypeID) string {
	if id == 0 || p.typeNames[id] != "" {
		return p.typeNames[id]
	}
	t := p.s.Type(id)
	var parts string
	switch t.Shape {
	case ShapeVector:
		if t.Stride == t.Scalar.Bytes() {
			p.typeNames[id] = vectorName(t)
			return p.typeNames[id]
		}
		parts = " " + vectorName(t)
	case ShapeArray:
		parts = " " + p.typeName(t.Elem)
	case ShapeImage:
		parts = " " + quoted(t.Format)
	case ShapeStruct:
		var fields []string
		for _, field := range t.Fields {
			fields = append(fields, fmt.Sprintf("%d: %s %s", field.Offset, p.typeName(field.Type), quoted(field.Name)))
		}
		parts = " { " + strings.Join(fields, ", ") + " }"
	}
	p.numTypes++
	p.typeNames[id] = fmt.Sprint("t", p.numTypes)
	p.declare("decl_type %s %s%s%s", p.typeNames[id], shapeNames[t.Shape], parts, propertyText(t.properties()))
	return p.typeNames[id]
}

func (p *printer) variable(id VarID) {
	v := p.s.Var(id)
	if v.Mode == ModeRemoved {
		return
	}
	rest := propertyText(v.properties())
	if v.Mode == ModeFunction && v.Func != Main {
		rest += " function=" + p.funcNames[v.Func]
	}
	if v.Init != nil {
		rest += " {" + wordsText(v.Init) + " }"
	}
	p.declare("decl_var %s %s %s%s", modeNames[v.Mode], p.typeName(v.Type), p.varNames[id], rest)
}

func propertyText(properties []property) (text string) {
	for i := range properties {
		if p := &properties[i]; p.get() != 0 || p.always {
			text += " " + p.key + "=" + p.write(p.get())
		}
	}
	return text
}

func wordsText(words []uint32) string {
	var text []byte
	for _, word := range words {
		text = fmt.Appendf(text, " %#x", word)
	}
	return string(text)
}

func (p *printer) instruction(v Value) {
	// Indentation stops growing, or a long else-if chain would print quadratically.
	const maxIndent = 24
	s, in := p.s, p.s.At(v)
	var text string
	depth := p.depth
	switch in.Op {
	case OpFunc:
		text = "impl " + p.funcNames[in.Get(Callee)] + " {"
		p.depth++
	case OpIf:
		text = "if " + p.source(v, 0) + " {"
		p.depth++
	case OpLoop:
		text = "loop {"
		p.depth++
	case OpElse:
		if s.Op(s.Next(v)) == OpEndIf {
			return
		}
		text = "} else {"
		depth--
	case OpEndFunc, OpEndIf, OpEndLoop:
		text = "}"
		depth--
		p.depth--
	default:
		text = p.operation(v)
	}
	text = strings.Repeat("    ", max(0, min(depth, maxIndent))) + text
	p.codeBytes += len(text)
	limits.Enforce(p.codeBytes, limits.ListingBytes, "bytes of IR text")
	p.lines = append(p.lines, Line{text, v, in.Line})
}

func (p *printer) operation(v Value) string {
	in := p.s.At(v)
	text := in.Op.String()
	for bit, suffix := range flagNames {
		if in.Flags>>bit&1 != 0 {
			text += suffix
		}
	}
	switch operands := p.operands(v); {
	case in.Op.Class() == ClassIntrinsic:
		text = "@" + text + " (" + operands + ")"
	case in.Op == OpConst:
		text += " (" + operands + ")"
	case operands != "":
		text += " " + operands
	}
	if indices := p.indices(in); indices != "" {
		text += " (" + indices + ")"
	}
	if in.Op.Is(HasResult) {
		text = fmt.Sprintf("%-4s %%%d = %s", sizeName(in.Bits, int(in.Comps)), v, text)
	}
	return text
}

func (p *printer) operands(v Value) string {
	s := p.s
	var parts []string
	switch s.Op(v) {
	case OpConst:
		for _, c := range s.Const(v) {
			parts = append(parts, constText(s.Bits(v), c))
		}
	case OpPhi:
		inProgramOrder := func(a, b Src) int { return cmp.Compare(p.position[a.Tag], p.position[b.Tag]) }
		for _, src := range slices.SortedFunc(slices.Values(s.Srcs(v)), inProgramOrder) {
			parts = append(parts, fmt.Sprintf("%s: %%%d", edgeName(s.Op(src.Edge())), src.Value))
		}
	default:
		for i := range s.Srcs(v) {
			parts = append(parts, p.source(v, i))
		}
	}
	return strings.Join(parts, ", ")
}

func (p *printer) source(v Value, i int) string {
	src, class := p.s.Srcs(v)[i], p.s.Op(v).Class()
	text := "%" + strconv.Itoa(int(src.Value))
	if class == ClassTex {
		return texSrcNames[src.Tag] + ": " + text
	}
	if class != ClassALU || i >= len(p.s.Op(v).Info().In) {
		return text
	}
	channels := p.s.SrcComps(v, i)
	if p.s.IsWhole(src, channels) {
		return text
	}
	return text + "." + src.Swizzle.text(channels, p.s.Comps(src.Value))
}

func (p *printer) indices(in *Instr) string {
	var parts []string
	for _, index := range in.Op.Info().Indices {
		n, format := in.Get(index), &indexFormats[index]
		switch {
		case index == Var:
			parts = append(parts, "var="+p.varNames[n])
		case index == Callee:
			parts = append(parts, "function="+p.funcNames[n])
		case index == DerefType:
			if n != 0 && (in.Op.Class() != ClassDeref || in.Op == OpDerefCast) { // or else it follows from the source
				parts = append(parts, "type="+p.typeName(TypeID(n)))
			}
		case n != 0 || format.always && (index != Base || !in.Op.SeldomHasBase()):
			parts = append(parts, format.key+"="+format.write(n))
		}
	}
	return strings.Join(parts, ", ")
}

// constText writes untyped bits as what they most likely are. Each spelling reads back exactly.
func constText(size uint8, bits uint64) string {
	const smallInteger, smallestFloat, largestFloat = 1 << 16, 1e-12, 1e12
	if size == 1 {
		return boolNames[bits]
	}
	if n := Signed(size, bits); -smallInteger < n && n < smallInteger {
		return strconv.FormatInt(n, 10)
	}
	if x := fp.Decode(size, bits); math.Abs(x) > smallestFloat && math.Abs(x) < largestFloat {
		text := strconv.FormatFloat(x, 'f', -1, int(size))
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	}
	return fmt.Sprintf("%#0*x", size/4, bits)
}
