package pipeline

import (
	"slices"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// The grammar:
//
//	text    = { "define" NAME block | "phase" NAME block | "link" block | "back_end" NAME block }
//	block   = "{" { item [ ( "if_changed" | "if_unchanged" ) block ] } "}"
//	item    = NAME | block | "repeat" block | "when" NAME block
const (
	defineWord    = "define"
	phaseWord     = "phase"
	linkWord      = "link"
	backEndWord   = "back_end"
	repeatWord    = "repeat"
	whenWord      = "when"
	ifChangedWord = "if_changed"
	// ifUnchangedWord is the other word of a followUp.
	ifUnchangedWord = "if_unchanged"
)

var (
	sectionWords = []string{defineWord, phaseWord, linkWord, backEndWord}
	itemWords    = []string{repeatWord, whenWord, ifChangedWord, ifUnchangedWord}
)

// Text is a pipeline that has been parsed. Compiles may share it, at the same time too.
type Text struct {
	sections []*section
	// passes has those that it mentions, without their variants.
	passes map[string]bool
	// base has the parts that this text leaves out.
	base *Text
	// plans has the *Plan of each *Table that has asked for one.
	plans sync.Map
}

// section is a block at the top level.
type section struct {
	keyword, name word // link is its own name
	body          []*item
	closing       word
}

type kind uint8

const (
	onePass     kind = iota
	sequence         // body: a block, or the use of a definition
	loop             // body, until a round changes nothing
	conditional      // body, if the named condition holds
	followUp         // body, which is one item, and if that changed something (or for if_unchanged, nothing), then
)

// item is a part of a block, as it is written.
type item struct {
	kind       kind
	word       word // where it is, and the name of its pass, definition or condition
	body, then []*item
}

type parser struct {
	words []word
	text  *Text
	depth int
}

// Parse reads a pipeline. Its error is a diag.Diagnostic. Table.Plan checks the passes and their order.
func Parse(source string) (*Text, error) {
	if len(source) > limits.PipelineBytes {
		return nil, diag.Errorf(1, 1, "the pipeline is longer than the limit of %d bytes", limits.PipelineBytes)
	}
	p := parser{words: split(source), text: &Text{passes: map[string]bool{}}}
	for p.peek().text != "" {
		if err := p.section(); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(p.text.sections, func(s *section) bool { return s.keyword.text != defineWord }) {
		return nil, p.peek().errorf("there is no pass to run: a pipeline has a `phase` or a `back_end`")
	}
	return p.text, nil
}

func (p *parser) peek() word { return p.words[0] }

// next stays at the end of the text.
func (p *parser) next() word {
	w := p.words[0]
	if w.text != "" {
		p.words = p.words[1:]
	}
	return w
}

func expected(what string, found word) error {
	if found.text == "" {
		return found.errorf("expected %s, but the text ends", what)
	}
	return found.errorf("expected %s, not %q", what, found.shown())
}

func isKeyword(text string) bool {
	return slices.Contains(sectionWords, text) || slices.Contains(itemWords, text)
}

func (p *parser) name(after word) (word, error) {
	name := p.next()
	if !name.isName() || isKeyword(name.text) {
		return name, expected("a name after `"+after.text+"`", name)
	}
	return name, nil
}

func (p *parser) section() (err error) {
	s := &section{keyword: p.next()}
	switch s.keyword.text {
	case linkWord:
		s.name = s.keyword
	case defineWord, phaseWord, backEndWord:
		s.name, err = p.name(s.keyword)
		if err != nil {
			return err
		}
	case "}":
		return s.keyword.errorf("this `}` closes nothing")
	default:
		return expected("`phase`, `link`, `back_end` or `define`, which hold the passes", s.keyword)
	}
	if earlier := p.text.find(s.keyword.text, s.name.text); earlier != nil {
		return s.name.errorf("%s is on line %d already", s.name.shown(), earlier.name.line)
	}
	s.body, s.closing, err = p.block()
	p.text.sections = append(p.text.sections, s)
	return err
}

func (t *Text) find(keyword, name string) *section {
	for _, s := range t.sections {
		if s.keyword.text == keyword && s.name.text == name {
			return s
		}
	}
	return nil
}

func (p *parser) block() (items []*item, closing word, err error) {
	opening := p.next()
	if opening.text != "{" {
		return nil, closing, expected("`{`", opening)
	}
	if p.depth == limits.PipelineNesting {
		return nil, closing, tooDeep(opening)
	}
	p.depth++
	for p.peek().text != "}" {
		if ahead := p.peek().text; ahead == "" || slices.Contains(sectionWords, ahead) {
			return nil, closing, opening.errorf("this `{` is not closed by line %d", p.peek().line)
		}
		it, err := p.itemWithFollowUp()
		if err != nil {
			return nil, closing, err
		}
		items = append(items, it)
	}
	p.depth--
	return items, p.next(), nil
}

func tooDeep(at word) error {
	return at.errorf("blocks nest deeper than the limit of %d", limits.PipelineNesting)
}

func (p *parser) itemWithFollowUp() (*item, error) {
	first, err := p.item()
	if err != nil || p.peek().text != ifChangedWord && p.peek().text != ifUnchangedWord {
		return first, err
	}
	it := &item{kind: followUp, word: p.next(), body: []*item{first}}
	it.then, _, err = p.block()
	return it, err
}

func (p *parser) item() (it *item, err error) {
	it = &item{word: p.peek()}
	switch it.word.text {
	case "{":
		it.kind = sequence
	case repeatWord:
		it.kind = loop
		p.next()
	case whenWord:
		it.kind = conditional
		it.word, err = p.name(p.next())
		if err != nil {
			return nil, err
		}
	case ifChangedWord, ifUnchangedWord:
		return nil, it.word.errorf("`%s` goes straight after the pass or the block that it asks about", it.word.text)
	default:
		return p.mention()
	}
	it.body, _, err = p.block()
	return it, err
}

// mention reads the name of a pass, or of a definition further up.
func (p *parser) mention() (*item, error) {
	name := p.next()
	if !name.isName() {
		return nil, expected("a pass", name)
	}
	if definition := p.text.find(defineWord, name.text); definition != nil {
		return &item{kind: sequence, word: name, body: definition.body}, nil
	}
	p.text.passes[passOf(name.text)] = true
	return &item{kind: onePass, word: name}, nil
}
