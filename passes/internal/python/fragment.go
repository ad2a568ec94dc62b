package python

// A fragment is what people paste: some items of a list, with the statements around them or without.
// This file has all in which its syntax differs from Python's, and finds where a faulty piece ends.
//
//	    (('ineg', ('ineg', a)), a),      <- a loose item
//	])                                   <- closes nothing
//	late_optimizations.extend([          <- never closed

// mostSkipped bounds the errors of a fragment.
const mostSkipped = 1000

func (p *parser) fragment() (statements []statement) {
	for p.ahead(0).kind != endToken && len(p.skipped) < mostSkipped {
		if t := p.ahead(0); t.closes() || t.isOneOf(",", ";") {
			p.next++
			continue
		}
		start := p.next
		p.parseOrSkip(p.endOfStatement, func() {
			body := p.statement()
			statements = append(statements, &skippableBlock{node{p.tokens[start].at}, body, p.linesSince(start)})
		})
	}
	if t := p.ahead(0); t.kind != endToken {
		const text = "there are too many errors, so the rest is not read"
		p.skipped = append(p.skipped, &Error{At: t.at, Text: text, Final: true})
	}
	return statements
}

func (p *parser) linesSince(start int) Lines {
	return Lines{p.tokens[start].at.Line, p.tokens[max(start, p.next-1)].lastLine()}
}

// parseOrSkip parses a piece, or else notes the error and goes on at the piece's end.
func (p *parser) parseOrSkip(endOf func(start int) int, parse func()) {
	start, surroundings := p.next, p.state
	err := attempt(parse)
	if err == nil {
		return
	}
	p.state = surroundings
	p.next = max(endOf(start), start+1)
	err.Piece = p.linesSince(start)
	p.skipped = append(p.skipped, err)
}

// startsItem reports whether a token starts what no statement does: a tuple in a tuple or with a string, or a `*`.
func (p *parser) startsItem(i int) bool {
	first := &p.tokens[i]
	return first.is("*") || first.is("(") && (p.tokens[i+1].is("(") || p.tokens[i+1].kind == stringToken)
}

// startsStatement reports whether a token ends a bracket that the present statement has left open.
func (p *parser) startsStatement(i int) bool {
	t := &p.tokens[i]
	isWord := t.kind == nameToken || t.kind == keywordToken
	return t.kind == endToken || t.startsLine && isWord && t.indent <= p.tokens[p.start].indent
}

// after returns the index after a token, or after all that it encloses.
func (p *parser) after(i int) int { return max(i, int(p.tokens[i].partner)) + 1 }

// endOfUnclosed ends a bracket that lacks its partner at the next statement, or the next tuple in a tuple.
func (p *parser) endOfUnclosed(bracket int) int {
	i := bracket + 1
	for p.tokens[i].is("(") {
		i++
	}
	startsRule := func() bool { return p.tokens[i].is("(") && p.tokens[i+1].is("(") }
	for !p.startsStatement(i) && !p.tokens[i].is("]") && !startsRule() {
		i++
	}
	return i
}

// endOfItem returns the index of the comma or the bracket after an item, or of the next loose line.
func (p *parser) endOfItem(start int) int {
	isComprehension := false
	for i := start; ; i = p.after(i) {
		t := &p.tokens[i]
		isComprehension = isComprehension || t.is("for")
		endsLine := i > start && t.startsLine && p.brackets == 0
		switch {
		case t.kind == endToken, t.is("]"), t.is(",") && !isComprehension, endsLine:
			return i
		case t.opens() && t.partner == 0:
			return p.endOfUnclosed(i)
		}
	}
}

// endOfStatement returns the index after a statement of the top level, with any blocks that it has.
func (p *parser) endOfStatement(start int) int {
	p.start = start
	if p.startsItem(start) {
		return p.endOfItem(start)
	}
	first := &p.tokens[start]
	goesOn := first.kind == keywordToken || first.is("@") // over the lines that are indented further
	for i := start; ; i = p.after(i) {
		t := &p.tokens[i]
		isInside := goesOn && t.indent > first.indent || t.isOneOf("elif", "else", "except", "finally")
		if t.kind == endToken || i > start && t.startsLine && !isInside {
			return i
		}
		goesOn = goesOn || t.opens() && t.partner == 0
	}
}

// looseItem parses an item that stands in the place of a statement.
func (p *parser) looseItem() statement {
	start := p.next
	item := p.starred()
	if t := p.peek(); t.kind != endToken && !t.closes() && !t.isOneOf(",", ";", "(") {
		p.expected("`,`")
	}
	return &looseStmt{node{p.tokens[start].at}, []expression{&skippableItem{item, p.linesSince(start)}}}
}

// loosen makes loose items of an expression that stands alone, unless it is run for its effect, or is a comment.
func (p *parser) loosen(value expression) statement {
	first := &p.tokens[p.start]
	items := []expression{value}
	switch value := value.(type) {
	case *callExpr:
		if _, isMethod := value.function.(*attributeExpr); isMethod {
			return &expressionStmt{node{first.at}, value}
		}
	case *constantExpr:
		if first.kind == stringToken && len(openingQuote(first.text)) > 1 {
			return &expressionStmt{node{first.at}, value}
		}
	case *tupleExpr:
		if value.isBare {
			items = value.items
		}
	}
	return &looseStmt{node{first.at}, items}
}

// skippableItems parses the contents of a list, whose items may fail one by one and lack their commas.
func (p *parser) skippableItems(bracket *token) expression {
	list := &listExpr{node: node{bracket.at}}
	var result expression = list
	for !p.atClose(bracket) {
		if p.accept(",") || p.accept(")") {
			continue
		}
		if len(p.skipped) >= mostSkipped {
			failAt(p.peek().at, "this list has too many errors")
		}
		start := p.next
		p.parseOrSkip(p.endOfItem, func() {
			item := p.starred()
			if len(list.items) == 0 && p.peek().is("for") && !p.atClose(bracket) {
				result = p.comprehension(bracket, item, nil)
			}
			isSeparated := result == list && p.peek().isOneOf(",", "(", ")")
			if !isSeparated && !p.atClose(bracket) {
				result = list
				p.expected("`,` or `]`")
			}
			list.items = append(list.items, &skippableItem{item, p.linesSince(start)})
		})
	}
	return result
}

// skippableBlock is a statement of a fragment's top level.
type skippableBlock struct {
	node
	body  []statement
	lines Lines
}

func (b *skippableBlock) run(m *machine, s *scope) flow {
	m.runOrSkip(b.lines, func() { m.runBlock(b.body, s) })
	return proceed
}

// skippableItem is an item that its list goes without if it fails. See machine.items.
type skippableItem struct {
	expression
	lines Lines
}

func (m *machine) runOrSkip(piece Lines, work func()) {
	depth, call := m.depth, m.outerCall
	err := attempt(work)
	if err == nil {
		return
	}
	if len(m.skipped) >= 2*mostSkipped && !err.Final {
		err.Text += "; there are too many errors, so the rest is not run"
		err.Final = true
	}
	if err.Final {
		panic(err)
	}
	m.depth, m.outerCall = depth, call
	err.Piece = piece
	m.skipped = append(m.skipped, err)
}

// looseStmt hands the host the values that stand alone. A list stands for its items.
type looseStmt struct {
	node
	items []expression
}

func (l *looseStmt) run(m *machine, s *scope) flow {
	for _, value := range m.items(l.items, s) {
		values := []Value{value}
		if list, isList := value.(*List); isList {
			values = list.Items
		}
		m.allocate(len(values) * itemBytes)
		for _, value := range values {
			m.fragment.Loose(value, l.at)
		}
	}
	return proceed
}
