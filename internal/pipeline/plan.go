package pipeline

import (
	"fmt"
	"maps"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// Plan is a table's part of a text, with its definitions written out and its order checked.
type Plan[P Program] struct {
	table  *Table[P]
	phases []*phase
	slots  []*slot // in the order in which they are written
}

// phase is a section of a plan. Its node is a sequence.
type phase struct {
	name  string
	links bool
	*node
}

// node is an item of a plan. Its slots are those from first up to end.
type node struct {
	kind       kind
	word       word
	body, then []*node
	first, end int
}

// isFallback reports whether a followUp runs its block when nothing has changed.
func (n *node) isFallback() bool { return n.word.text == ifUnchangedWord }

// slot is one mention of a pass.
type slot struct {
	*Row
	pass int // in the table
	// label names the slot within its phase: cse, cse#2 and so on.
	label string
	word  word
	// use is the name of the definition that has brought the slot into its section, if any.
	use word
	// reach is the last slot after which this one may still run. In a loop, that is the loop's last.
	reach int
}

// Plan checks the table's part of a text, which is nil for the usual one. Its error is a diag.Diagnostic.
func (t *Table[P]) Plan(text *Text) (*Plan[P], error) {
	if text == nil {
		text = t.Usual()
	}
	if known, found := text.plans.Load(t); found {
		return known.(*Plan[P]), nil
	}
	sections := text.sectionsOf(t.BackEnd)
	switch {
	case sections != nil:
	case text.base != nil:
		return t.Plan(text.base)
	default:
		return nil, diag.Errorf(1, 1, "the pipeline has no order for the passes of %s", describeTable(t.BackEnd))
	}
	plan, err := t.expand(text, sections)
	if err != nil {
		return nil, err
	}
	if err := plan.check(sections[len(sections)-1].closing); err != nil {
		return nil, err
	}
	text.plans.Store(t, plan)
	return plan, nil
}

func describeTable(backEnd string) string {
	if backEnd == "" {
		return "the IR"
	}
	return "the " + backEnd + " back end"
}

func (t *Text) sectionsOf(backEnd string) (sections []*section) {
	for _, s := range t.sections {
		isOfIR := s.keyword.text == phaseWord || s.keyword.text == linkWord
		if isOfIR && backEnd == "" || s.keyword.text == backEndWord && s.name.text == backEnd {
			sections = append(sections, s)
		}
	}
	return sections
}

// expander makes a plan's nodes.
type expander[P Program] struct {
	*Plan[P]
	text     *Text
	nodes    int
	mentions map[string]int // of each pass, in the phase so far
}

// setting is what surrounds an item.
type setting struct {
	depth, loops int
	use          word
	// links says that passes run over all stages at once here.
	links bool
}

func (t *Table[P]) expand(text *Text, sections []*section) (*Plan[P], error) {
	for _, s := range text.sections {
		if s.keyword.text == defineWord && t.indexOf(s.name.text) >= 0 {
			return nil, s.name.errorf("%s is a pass, so a definition needs another name", s.name.text)
		}
	}
	e := expander[P]{Plan: &Plan[P]{table: t}, text: text}
	for _, s := range sections {
		e.mentions = map[string]int{}
		links := s.keyword.text == linkWord
		root, err := e.node(&item{kind: sequence, word: s.closing, body: s.body}, setting{links: links})
		if err != nil {
			return nil, err
		}
		e.phases = append(e.phases, &phase{s.name.text, links, root})
	}
	return e.Plan, nil
}

func (e *expander[P]) node(it *item, around setting) (n *node, err error) {
	inside, err := e.enter(it, around)
	if err != nil {
		return nil, err
	}
	n = &node{kind: it.kind, word: it.word, first: len(e.slots)}
	if it.kind == onePass {
		err = e.addSlot(it.word, around)
	} else {
		n.body, err = e.list(it.body, inside)
	}
	if err != nil {
		return nil, err
	}
	inside.links = false // what follows a change runs on each stage by itself
	n.then, err = e.list(it.then, inside)
	n.end = len(e.slots)
	if it.kind == loop {
		for _, s := range e.slots[n.first:] {
			s.reach = n.end - 1
		}
	}
	return n, err
}

func (e *expander[P]) list(items []*item, around setting) (nodes []*node, err error) {
	for _, it := range items {
		n, err := e.node(it, around)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// enter checks that an item may stand where it does, and returns the setting of its parts.
func (e *expander[P]) enter(it *item, around setting) (inside setting, err error) {
	e.nodes++
	inside = around
	if it.kind != onePass {
		inside.depth++
	}
	if it.kind == loop {
		inside.loops++
	}
	if it.kind == sequence && it.word.isName() && around.use.text == "" {
		inside.use = it.word
	}
	switch {
	case e.nodes > limits.PipelineItems:
		err = it.word.errorf("with its definitions written out, the pipeline passes the limit of %d passes and blocks",
			limits.PipelineItems)
	case inside.depth > limits.PipelineNesting:
		err = tooDeep(it.word)
	case inside.loops > limits.PipelineLoops:
		err = it.word.errorf("loops nest deeper than the limit of %d", limits.PipelineLoops)
	case it.kind == conditional && e.table.Conditions[it.word.text] == nil:
		hint := switches.Hint(it.word.text, slices.Sorted(maps.Keys(e.table.Conditions)))
		err = it.word.errorf("%s has no condition %q%s", describeTable(e.table.BackEnd), it.word.shown(), hint)
	case it.word.text == ifUnchangedWord && around.links:
		err = it.word.errorf("in `link`, only `if_changed` can follow a pass")
	case it.kind == followUp && around.links && it.body[0].kind != onePass:
		err = it.word.errorf("in `link`, `if_changed` follows a single pass, and runs on the stages that it changes")
	}
	return inside, err
}

func (e *expander[P]) addSlot(name word, around setting) error {
	index := e.table.indexOf(name.text)
	if index < 0 {
		return e.unknown(name)
	}
	pass := e.table.Passes[index]
	s := &slot{Row: &pass.Row, pass: index, label: name.text, word: name, use: around.use, reach: len(e.slots) - 1}
	switch links := pass.Links != nil; {
	case links && !around.links:
		return s.errorf("works on all stages at once, so it goes in `link`, outside any `if_changed`")
	case !links && around.links:
		return s.errorf("works on one stage, so in `link` it goes in the `if_changed` of a pass that links")
	}
	e.mentions[name.text]++
	if count := e.mentions[name.text]; count > 1 {
		s.label = fmt.Sprint(name.text, "#", count)
	}
	e.slots = append(e.slots, s)
	return nil
}

func (e *expander[P]) unknown(name word) error {
	shown := name.shown()
	if later := e.text.find(defineWord, name.text); later != nil {
		return name.errorf("%s can be used only below its definition, which ends on line %d", shown, later.closing.line)
	}
	known := slices.Clone(itemWords)
	for _, pass := range e.table.Passes {
		known = append(known, pass.Name)
	}
	for _, s := range e.text.sections {
		if s.keyword.text == defineWord {
			known = append(known, s.name.text)
		}
	}
	hint := switches.Hint(name.text, known)
	return name.errorf("%s has no pass %q%s", describeTable(e.table.BackEnd), shown, hint)
}

// errorf starts with the pass's name, and says which use of a definition is meant.
func (s *slot) errorf(format string, args ...any) error {
	subject := s.Name
	if s.use.text != "" {
		subject += fmt.Sprintf(", in the %s of line %d,", s.use.shown(), s.use.line)
	}
	return s.word.errorf("%s %s", subject, fmt.Sprintf(format, args...))
}

// describe names a slot that a message is not placed at.
func (s *slot) describe() string {
	if s.use.text != "" {
		return fmt.Sprintf("%s in the %s of line %d", s.Name, s.use.shown(), s.use.line)
	}
	return fmt.Sprintf("%s on line %d", s.Name, s.word.line)
}
