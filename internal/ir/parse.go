package ir

import (
	"strconv"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// IsText reports whether text starts as the text form does, comments aside.
func IsText(text string) bool {
	for line := range strings.Lines(text) {
		if sc := (scanner{line: line}); !sc.done() {
			return sc.word("") == textMagic
		}
	}
	return false
}

// Parse reads the text form of one or more stages, and validates them. Values
// keep their numbers, and each instruction's line is its line in the text.
func Parse(text string) (*Program, []diag.Diagnostic) {
	lines := strings.Split(text, "\n")
	p := parser{program: &Program{}}
	for i, line := range lines {
		p.line, p.number = line, i+1
		p.at, p.last = 0, 0
		if !p.done() {
			p.statement(lines[i+1:])
		}
		if !p.done() {
			p.failf("unexpected %q", p.word(""))
		}
		if p.fault != nil {
			break
		}
	}
	p.finishShader()
	if len(p.program.Shaders) == 0 {
		p.failf("there is no shader")
	}
	p.checkStagesFit()
	if p.fault != nil {
		return nil, []diag.Diagnostic{*p.fault}
	}
	var faults []diag.Diagnostic
	for _, s := range p.program.Shaders {
		faults = append(faults, s.diagnoseCode()...)
	}
	if faults != nil {
		return nil, faults
	}
	return p.program, nil
}

type parser struct {
	scanner
	program   *Program
	versioned bool

	s        *Shader
	b        Builder
	open     []Value // the enclosing markers
	named    int     // values below this number are reserved for the text's own
	types    map[string]TypeID
	vars     map[string]VarID
	funcs    map[string]FuncID
	contents map[TypeID]contents
	edges    map[Value][]string // each phi's labels, until the blocks are known
}

func (p *parser) statement(rest []string) {
	switch word := p.word(""); {
	case word == textMagic:
		p.finishShader()
		version := p.word("a version")
		if n, err := strconv.Atoi(version); err != nil || n < firstVersion || n > textVersion {
			p.failf("this is version %s of the IR text, and this nirlab reads up to version %d", version, textVersion)
		}
		p.versioned = true
	case !p.versioned:
		p.failf("IR text starts with \"%s %d\"", textMagic, textVersion)
	case word == "shader":
		p.finishShader()
		p.startShader(rest)
	case p.s == nil:
		p.failf("expected \"shader\" and a stage")
	case len(p.open) > 0:
		p.code(word)
	case word == progressWord:
		p.progress()
	case word == reservedWord:
		p.reserved()
	case word == "constant_data":
		p.s.ConstantData = p.words()
	case word == "decl_type":
		p.typeDeclaration()
	case word == "decl_var":
		p.variable()
	case word == "impl":
		p.function()
	default:
		p.failf("expected decl_type, decl_var or impl, not %q", word)
	}
}

func (p *parser) startShader(rest []string) {
	stage := Stage(p.oneOf("the stage", stageNames))
	if n := len(p.program.Shaders); n > 0 && !p.program.Shaders[n-1].Stage.CanPrecede(stage) {
		p.failf("a %s stage cannot follow a %s stage", stage, p.program.Shaders[n-1].Stage)
	}
	p.s = newEmptyShader(stage)
	p.s.Funcs = []Func{{Name: "main"}}
	p.b = Builder{S: p.s}
	p.types = map[string]TypeID{}
	p.vars = map[string]VarID{}
	p.funcs = map[string]FuncID{"main": Main}
	p.edges = map[Value][]string{}
	p.contents = map[TypeID]contents{}
	if stage.HasWorkgroups() {
		p.s.WorkgroupSize = [...]int32{1, 1, 1}
	} else if stage == Geometry {
		p.s.Invocations = 1
	}
	p.properties(p.s.properties())
	p.checkInfo(&p.s.Info)
	p.named = highestValue(rest) + 1
	p.s.instrs = make([]Instr, p.named)
}

// highestValue finds the highest number that the next shader in the text defines.
func highestValue(lines []string) (highest int) {
	const mostValues = 4 * limits.Instructions
	for _, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "shader ") {
			break
		}
		_, after, _ := strings.Cut(line, "%")
		name, _, _ := strings.Cut(after, "=")
		if n, err := strconv.Atoi(strings.TrimSpace(name)); err == nil && n <= mostValues {
			highest = max(highest, n)
		}
	}
	return highest
}

func (p *parser) finishShader() {
	if p.s == nil || p.fault != nil {
		return
	}
	if len(p.open) > 0 {
		p.failAt(p.open[len(p.open)-1], "this brace is never closed")
	}
	for _, f := range p.s.Funcs {
		if f.Begin == None {
			p.failf("function %s has no impl", f.Name)
		}
	}
	if p.fault == nil {
		p.resolveEdges()
	}
	p.program.Shaders = append(p.program.Shaders, p.s)
	p.s = nil
}

func (p *parser) failAt(v Value, text string) { p.failAtLine(int(p.s.At(v).Line), text) }

func (p *parser) failAtLine(line int, text string) {
	if p.fault == nil {
		fault := diag.Errorf(line, 0, "%s", text)
		p.fault = &fault
	}
}

func (p *parser) typeDeclaration() {
	name := p.word("a type's name")
	t := Type{Shape: Shape(p.oneOf("the shape", shapeNames))}
	switch t.Shape {
	case ShapeVector:
		t = *p.s.Type(p.typeNamed())
		if t.Shape != ShapeVector {
			p.failf("expected a vector type")
		}
	case ShapeArray:
		t.Elem = p.typeNamed()
	case ShapeStruct:
		p.expect('{')
		for p.fault == nil && !p.accept('}') {
			offset := p.value(&format{key: "a field's offset"})
			p.expect(':')
			t.Fields = append(t.Fields, Field{Offset: offset, Type: p.typeNamed(), Name: p.word("a field's name")})
		}
	case ShapeImage:
		t.Format = p.word("a format")
		t.Scalar.Bits = 32
	case ShapeSampler:
		t.Scalar.Bits = 32
	}
	p.properties(t.properties())
	p.checkType(&t)
	p.types[name] = p.addType(t)
}

func (p *parser) typeNamed() TypeID {
	name := p.word("a type")
	if id, ok := p.types[name]; ok {
		return id
	}
	for kind, prefix := range kindNames {
		if size, ok := strings.CutPrefix(name, prefix); ok {
			if bits, comps, ok := parseSize(size); ok {
				return p.addType(Type{Shape: ShapeVector, Scalar: Scalar{Kind(kind), bits}, Comps: int32(comps)})
			}
		}
	}
	p.failf("unknown type %q", name)
	return 0
}

func parseSize(text string) (bits uint8, comps int, ok bool) {
	for _, bits := range []uint8{32, 1, 8, 16, 64} {
		for _, comps := range append(widths[:], SparseComps) {
			if text == sizeName(bits, int(comps)) {
				return bits, int(comps), true
			}
		}
	}
	return 0, 0, false
}

func (p *parser) variable() {
	v := Variable{Mode: Mode(p.oneOf("the mode", modeNames)), Type: p.typeNamed()}
	name := p.word("a variable's name")
	if _, taken := p.vars[name]; taken {
		p.failf("%s is declared twice", name)
	}
	v.Name, _, _ = strings.Cut(name, "#")
	for !p.done() {
		if p.accept('{') {
			v.Init = p.words()
		} else if key := p.word("a property"); key == "function" {
			p.expect('=')
			v.Func = p.funcNamed()
		} else {
			p.setProperty(v.properties(), key)
		}
	}
	p.checkVariable(&v)
	p.vars[name] = p.s.AddVar(v)
}

// funcNamed numbers a function at its first mention, which may come before its impl.
func (p *parser) funcNamed() FuncID {
	name := p.word("a function's name")
	id, known := p.funcs[name]
	if !known {
		id = FuncID(len(p.s.Funcs))
		p.funcs[name] = id
		name, _, _ = strings.Cut(name, "#")
		p.s.Funcs = append(p.s.Funcs, Func{Name: name})
	}
	return id
}

func (p *parser) function() {
	id := p.funcNamed()
	if p.s.Funcs[id].Begin != None {
		p.failf("this function has an impl already")
	}
	p.expect('{')
	p.b.Line = int32(p.number)
	begin := p.b.pair(OpFunc, OpEndFunc)
	p.s.At(begin).Set(Callee, int32(id))
	p.s.Funcs[id].Begin = begin
	p.b.Cursor = p.s.End(begin)
	p.open = append(p.open, begin)
}
