// Package assemble reads SPIR-V assembly, as spirv-dis writes it and spirv-as takes it.
//
// It stops at what it cannot spell as words. What nirlab lacks, it leaves to the front
// end, which refuses that only where a shader uses it, as it does in a binary module.
package assemble

import (
	"fmt"
	"strconv"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
	"nirlab/internal/textfile"
)

const (
	// version is that of spirv-as's output. The front end reads every version alike.
	version     = 0x00010600
	headerWords = 5
	// largestID is the specification's universal limit.
	largestID = 1<<22 - 2
	glslSet   = "GLSL.std.450"
)

type assembler struct {
	module *spirv.Module
	ids    map[string]uint32
	// typeOf has the type of each result, numberTypes the types of literals, and sets the imported sets' names.
	typeOf      map[uint32]uint32
	numberTypes map[uint32]numberType
	sets        map[uint32]string
	inFunction  bool
	offset      int32 // of the next instruction
}

// Module assembles a text. An error is a diag.Diagnostic. Instructions have the lines
// of the text, so OpLine is left out. An id that is a number keeps it.
func Module(text string) (*spirv.Module, error) {
	text = textfile.WithoutTerminalCodes(text)
	a := &assembler{
		module:      &spirv.Module{Version: version},
		ids:         map[string]uint32{},
		typeOf:      map[uint32]uint32{},
		numberTypes: map[uint32]numberType{},
		sets:        map[uint32]string{},
		offset:      headerWords,
	}
	if err := a.numberResults(text); err != nil {
		return nil, err
	}
	for statement := range spirv.Statements(text) {
		if err := a.add(statement); err != nil {
			return nil, err
		}
	}
	return a.module, nil
}

func errorAt(token spirv.Token, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(token.Line, 0, format, args...)
}

func isID(token spirv.Token) bool { return len(token.Text) > 1 && token.Text[0] == '%' }

// numberResults comes first, since an id may be used before it is defined.
func (a *assembler) numberResults(text string) error {
	taken := map[uint32]bool{}
	var named []string
	for statement := range spirv.Statements(text) {
		result := statement.Result
		if result.Text == "" {
			continue
		}
		if !isID(result) {
			return errorAt(result, "a result is written as in %%name, not %.40q", result.Text)
		}
		if _, defined := a.ids[result.Text]; defined {
			return errorAt(result, "%.40s is defined twice", result.Text)
		}
		number, err := strconv.ParseUint(result.Text[1:], 10, wordBits)
		if err != nil || number == 0 || number > largestID || taken[uint32(number)] {
			named = append(named, result.Text)
			number = 0
		}
		a.ids[result.Text] = uint32(number)
		taken[uint32(number)] = true
		a.module.Bound = max(a.module.Bound, uint32(number)+1)
	}
	next := uint32(1)
	for _, name := range named {
		for taken[next] {
			next++
		}
		a.ids[name] = next
		next++
	}
	a.module.Bound = max(a.module.Bound, next)
	return nil
}

func (a *assembler) add(s spirv.Statement) error {
	if err := checkShape(s); err != nil {
		return err
	}
	if len(a.module.Instructions) == limits.Instructions {
		return errorAt(s.Op, "%v", spirv.ErrTooManyInstructions)
	}
	op, known := opNamed(strings.TrimPrefix(s.Op.Text, "Op"))
	in := spirv.Instruction{Op: op, Offset: a.offset, Line: int32(s.Op.Line)}
	if op == "Capability" && len(s.Operands) == 1 {
		a.addCapability(in, s.Operands[0].Text)
		return nil
	}
	// The front end would pass over it, since nothing can use it, and it may be a misspelled decoration.
	if !known && !a.inFunction && s.Result.Text == "" {
		return unknownName("op", s.Op)
	}
	rest, err := a.addResult(&in, s, known)
	if err != nil {
		return err
	}
	for position, token := range rest {
		words, err := a.operand(&in, kindOf(op, position), token)
		if !known && !isID(token) {
			words, err = []uint32{0}, nil
		}
		if err != nil {
			return err
		}
		in.Operands = append(in.Operands, words...)
	}
	if len(in.Operands) > spirv.MostOperands {
		return errorAt(s.Op, "%.40s has more words than the limit of %d", s.Op.Text, spirv.MostOperands)
	}
	a.remember(in)
	a.emit(in)
	return nil
}

func checkShape(s spirv.Statement) error {
	switch {
	case s.Op.IsOp():
		return nil
	case s.Op.Text != "":
		return errorAt(s.Op, "expected an op, such as OpLoad, and found %.40q", s.Op.Text)
	case s.Result.Text != "":
		return errorAt(s.Result, "expected an op after %.40s =", s.Result.Text)
	}
	return errorAt(s.Operands[0], "expected = or an op after %.40q", s.Operands[0].Text)
}

func (a *assembler) emit(in spirv.Instruction) {
	a.offset += 1 + int32(len(in.Operands))
	if in.Op != "Line" {
		a.module.Instructions = append(a.module.Instructions, in)
	}
}

// addCapability drops one that is unknown here. By itself it changes nothing that a shader computes.
func (a *assembler) addCapability(in spirv.Instruction, name string) {
	for _, spelling := range spellings(name) {
		if number, known := spirv.Capability(spelling); known {
			in.Operands = []uint32{number}
			a.emit(in)
			return
		}
	}
}

// addResult starts an instruction with its type and result, and returns its other operands.
func (a *assembler) addResult(in *spirv.Instruction, s spirv.Statement, known bool) ([]spirv.Token, error) {
	rest := s.Operands
	if s.Result.Text == "" {
		return rest, nil
	}
	result := a.ids[s.Result.Text]
	if hasType(in.Op) && (known || len(rest) > 0 && isID(rest[0])) {
		if len(rest) == 0 {
			return nil, errorAt(s.Op, "%.40s needs the type of its result", s.Op.Text)
		}
		typ, err := a.id(in, rest[0])
		if err != nil {
			return nil, err
		}
		in.Operands = typ
		a.typeOf[result] = typ[0]
		rest = rest[1:]
	}
	in.Operands = append(in.Operands, result)
	return rest, nil
}

// remember notes what later instructions depend on.
func (a *assembler) remember(in spirv.Instruction) {
	words := in.Operands
	switch {
	case in.Op == "Function" || in.Op == "FunctionEnd":
		a.inFunction = in.Op == "Function"
	case in.Op == "TypeInt" && len(words) > 2:
		a.numberTypes[words[0]] = numberType{bits: int(words[1]), isSigned: words[2] != 0}
	case in.Op == "TypeFloat" && len(words) > 1:
		a.numberTypes[words[0]] = numberType{bits: int(words[1]), float: true}
	case in.Op == "ExtInstImport" && len(words) > 1:
		a.sets[words[0]], _, _ = in.Text(1) // a name that is no string is the front end's to report
	}
}

func expected(in *spirv.Instruction, what string, token spirv.Token) error {
	return errorAt(token, "Op%.40s needs %s here, not %.40q", in.Op, what, token.Text)
}

// unknownName may be a slip, or a name from an extension that nirlab lacks.
func unknownName(kind string, token spirv.Token) error {
	return errorAt(token, "nirlab knows no %s named %.40q", kind, token.Text)
}

// operand returns the words of a token. The instruction has the operands before it.
func (a *assembler) operand(in *spirv.Instruction, kind string, token spirv.Token) ([]uint32, error) {
	if digits, immediate := strings.CutPrefix(token.Text, "!"); immediate { // it stands for any one word
		token.Text = digits
		kind = kindNumber
	}
	switch kind {
	case kindID:
		return a.id(in, token)
	case kindNumber:
		return number(in, plainNumber, token)
	case kindString:
		if text, ok := token.Unquoted(); ok {
			return spirv.AppendText(nil, text), nil
		}
		return nil, expected(in, "a string in quotes", token)
	case kindTyped, kindCase:
		return a.typedOperand(in, kind, token)
	case kindExtended:
		return a.extendedInstruction(in, token)
	case kindOp:
		if opcode, known := spirv.Op(token.Text).Opcode(); known {
			return []uint32{opcode}, nil
		}
	case kindAny:
		return a.anyOperand(in, token)
	default:
		if value, known := valueOf(kind, token.Text); known {
			return []uint32{value}, nil
		}
	}
	return nil, unknownName(kind, token)
}

func (a *assembler) id(in *spirv.Instruction, token spirv.Token) ([]uint32, error) {
	if !isID(token) {
		return nil, expected(in, "an id", token)
	}
	id, defined := a.ids[token.Text]
	if !defined {
		return nil, errorAt(token, "%.40s is not defined", token.Text)
	}
	return []uint32{id}, nil
}

func number(in *spirv.Instruction, typ numberType, token spirv.Token) ([]uint32, error) {
	words, ok := typ.encode(token.Text)
	if !ok {
		return nil, expected(in, fmt.Sprint("a ", typ), token)
	}
	return words, nil
}

func (a *assembler) typedOperand(in *spirv.Instruction, kind string, token spirv.Token) ([]uint32, error) {
	if kind == kindCase && isID(token) {
		return a.id(in, token)
	}
	if len(in.Operands) == 0 {
		return nil, errorAt(token, "Op%s needs a result, as in %%name = Op%[1]s", in.Op)
	}
	typeID := in.Operands[0]
	if kind == kindCase {
		typeID = a.typeOf[typeID]
	}
	typ, isNumber := a.numberTypes[typeID]
	if !isNumber {
		return nil, errorAt(token, "the type of %.40q is no integer or float that is declared before it", token.Text)
	}
	return number(in, typ, token)
}

// extendedInstruction gives 0 for a name in another set than GLSL's. Such a set is ignored or refused whole.
func (a *assembler) extendedInstruction(in *spirv.Instruction, token spirv.Token) ([]uint32, error) {
	if words, isNumber := plainNumber.encode(token.Text); isNumber {
		return words, nil
	}
	if set := in.Operands[len(in.Operands)-1]; a.sets[set] != glslSet {
		return []uint32{0}, nil
	}
	return a.operand(in, glslSet, token)
}

func (a *assembler) anyOperand(in *spirv.Instruction, token spirv.Token) ([]uint32, error) {
	switch first := token.Text[0]; {
	case first == '%':
		return a.id(in, token)
	case a.isInOtherSet(in):
		return []uint32{0}, nil
	case strings.HasPrefix(string(in.Op), "ExtInst"):
		return a.id(in, token)
	case first == '"':
		return a.operand(in, kindString, token)
	case first >= '0' && first <= '9':
		return number(in, plainNumber, token)
	}
	for _, kind := range parameterKinds {
		if value, known := valueOf(kind, token.Text); known {
			return []uint32{value}, nil
		}
	}
	return nil, unknownName("built-in or parameter", token)
}

func (a *assembler) isInOtherSet(in *spirv.Instruction) bool {
	const setAt = 2
	isExtended := strings.HasPrefix(string(in.Op), "ExtInst")
	return isExtended && len(in.Operands) > setAt && a.sets[in.Operands[setAt]] != glslSet
}
