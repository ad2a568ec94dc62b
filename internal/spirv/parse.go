package spirv

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

type listingParser struct {
	stages []Stage
	offset int32 // of the next instruction in its module
	// These count in all the modules.
	words, instructions int
}

// ParseListing reads what Listing writes. An error is a diag.Diagnostic.
func ParseListing(text string) ([]Stage, error) {
	var p listingParser
	number := int32(0)
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == ';' {
			continue
		}
		if err := p.line(line, number); err != nil {
			return nil, diag.Errorf(int(number), 0, "%v", err)
		}
	}
	if p.stages == nil {
		return nil, diag.Errorf(int(number), 0, "the listing has no module")
	}
	return p.stages, nil
}

func cutWord(line string) (word, rest string) {
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

func checkListingVersion(text string) error {
	switch version, _ := strconv.Atoi(text); {
	case version > listingVersion:
		return fmt.Errorf("this listing is from a newer nirlab: it has version %d, and this nirlab reads version %d",
			version, listingVersion)
	case version < 1:
		return fmt.Errorf("a listing starts with \"%s 1\"", listingMagic)
	}
	return nil
}

func (p *listingParser) line(line string, number int32) error {
	word, rest := cutWord(line)
	if word == listingMagic {
		return checkListingVersion(rest)
	}
	if word != "module" && p.stages == nil {
		return errors.New("a listing starts with a line 'module VERSION GENERATOR BOUND'")
	}
	if word == "entry" {
		return p.entry(rest)
	}
	operands, err := parseOperands(rest)
	if err != nil {
		return err
	}
	p.words += 1 + len(operands)
	if p.words > PipelineWords {
		return ErrPipelineTooLarge
	}
	name, isOp := strings.CutPrefix(word, "Op")
	opcode, known := Op(name).Opcode()
	switch {
	case word == "module" && len(operands) == 3:
		m := &Module{Version: operands[0], Generator: operands[1], Bound: operands[2]}
		p.stages = append(p.stages, Stage{Module: m, Specialization: map[uint32]uint64{}})
		p.offset = headerWords
	case word == "patch_vertices" && len(operands) == 1:
		p.stage().PatchVertices = operands[0]
	case word == "specialize" && len(operands) == 2:
		p.stage().Specialization[operands[0]] = uint64(operands[1])
	case word == "specialize" && len(operands) == 3:
		p.stage().Specialization[operands[0]] = uint64(operands[1]) | uint64(operands[2])<<32
	case isOp && known && p.instructions == limits.Instructions:
		return ErrTooManyInstructions
	case isOp && known:
		p.instructions++
		m := p.stage().Module
		m.Instructions = append(m.Instructions, Instruction{OpOf(opcode), operands, p.offset, number})
		p.offset += 1 + int32(len(operands))
		if p.offset > limits.SourceBytes/wordBytes {
			return ErrTooLarge
		}
	default:
		return fmt.Errorf("%.40q is no instruction, or has the wrong number of operands", word)
	}
	return nil
}

func (p *listingParser) stage() *Stage { return &p.stages[len(p.stages)-1] }

func (p *listingParser) entry(rest string) error {
	model, quoted := cutWord(rest)
	name, err := strconv.Unquote(quoted)
	if err != nil {
		return errors.New(`an entry point is written as in 'entry Fragment "main"'`)
	}
	p.stage().Entry = EntryPoint{Model(model), name}
	return nil
}

func parseOperands(rest string) (words []uint32, err error) {
	for rest != "" && rest[0] != ';' {
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
			words = AppendText(words, text)
			rest = strings.TrimSpace(rest[len(quoted):])
			continue
		}
		var digits string
		digits, rest = cutWord(rest)
		word, err := strconv.ParseUint(digits, 0, 32)
		if err != nil {
			return nil, fmt.Errorf("the operand %.40q is neither a 32-bit number nor a quoted string", digits)
		}
		words = append(words, uint32(word))
	}
	return words, nil
}
