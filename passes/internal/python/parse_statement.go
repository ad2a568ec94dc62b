package python

import "strings"

// statementsAt parses the lines that have an indentation, up to one that has another.
func (p *parser) statementsAt(indent int16) (statements []statement) {
	for t := p.ahead(0); t.kind != endToken; t = p.ahead(0) {
		isItem := p.isFragment && p.function == nil && (t.indent > indent || !t.startsLine)
		switch {
		case isItem && t.is(","):
			p.next++
		case isItem || t.indent == indent:
			statements = append(statements, p.statement()...)
		default:
			return statements
		}
	}
	return statements
}

// block parses a colon and what it introduces.
func (p *parser) block() []statement {
	header := &p.tokens[p.start]
	p.expect(":")
	p.descend()
	defer p.ascend()
	if p.peek().kind != endToken {
		return p.simpleStatements()
	}
	if p.ahead(0).indent <= header.indent {
		failAt(header.at, "%s needs indented lines below it", header.describe())
	}
	body := p.statementsAt(p.ahead(0).indent)
	if t := p.ahead(0); t.indent > header.indent {
		failAt(t.at, "the indentation of this line matches no block above it")
	}
	return body
}

// statement parses a statement with blocks, or a line of simple ones.
func (p *parser) statement() []statement {
	p.start = p.next
	p.hasItems = false
	switch first := p.peek(); {
	case first.is("if"):
		return []statement{p.ifStatement()}
	case first.isOneOf("for", "while"):
		return []statement{p.loop()}
	case first.is("def"):
		return []statement{p.defStatement()}
	case first.is("with"):
		return p.withStatement()
	case first.isOneOf("class", "try", "async", "@"):
		failAt(first.at, "nirlab's Python has no %s", first.describe())
	case p.isFragment && p.function == nil && p.startsItem(p.next):
		return []statement{p.looseItem()}
	}
	return p.simpleStatements()
}

// continues reports whether the next line goes on with a statement, as `else` does, and starts that line.
func (p *parser) continues(first *token, keyword string) bool {
	found := p.ahead(0).is(keyword) && p.ahead(0).indent == first.indent
	if found {
		p.start = p.next
		p.hasItems = false
	}
	return found
}

func (p *parser) elseBlock(first *token) []statement {
	if !p.continues(first, "else") {
		return nil
	}
	p.next++
	return p.block()
}

func (p *parser) ifStatement() statement {
	first := p.peek()
	s := &ifStmt{node: node{first.at}}
	for more := true; more; more = p.continues(first, "elif") {
		p.next++
		s.conditions = append(s.conditions, p.expression())
		s.bodies = append(s.bodies, p.block())
	}
	s.otherwise = p.elseBlock(first)
	return s
}

func (p *parser) loop() statement {
	first := p.take()
	s := &loopStmt{node: node{first.at}}
	if first.is("for") {
		s.target = p.loopTarget()
		s.source = p.expressionList()
	} else {
		s.source = p.expression()
	}
	wasInLoop := p.inLoop
	p.inLoop = true
	s.body = p.block()
	p.inLoop = wasInLoop
	s.otherwise = p.elseBlock(first)
	return s
}

// loopTarget parses what follows `for`, up to and with `in`.
func (p *parser) loopTarget() expression {
	target := p.commaList(func() expression { return p.starredOr(p.postfix) })
	checkTarget(target)
	p.expect("in")
	return target
}

func checkTarget(target expression) {
	var parts []expression
	switch target := target.(type) {
	case *nameExpr, *indexExpr:
	case *starExpr:
		parts = []expression{target.value}
	case *tupleExpr:
		parts = target.items
	case *listExpr:
		parts = target.items
	case *skippableItem:
		parts = []expression{target.expression}
	default:
		failAt(target.place(), "only a name, an item, or a tuple of those can be assigned to")
	}
	for _, part := range parts {
		checkTarget(part)
	}
}

func (p *parser) defStatement() statement {
	p.next++
	name := p.name()
	d := &definition{node: name.node, name: name.name}
	if !p.peek().is("(") {
		p.expected("`(`")
	}
	bracket := p.open(false)
	p.parameters(d, ")")
	p.close(bracket)
	if p.accept("->") {
		p.expression()
	}
	function, wasInLoop := p.function, p.inLoop
	p.function, p.inLoop = d, false
	d.body = p.block()
	p.function, p.inLoop = function, wasInLoop
	return &assignStmt{node: name.node, targets: []expression{name}, value: d}
}

func (p *parser) parameters(d *definition, end string) {
	namedOnly := false
	name := func() string {
		name := p.name().name
		if end != ":" && p.accept(":") {
			p.expression() // an annotation
		}
		return name
	}
	for more := true; more && !p.peek().is(end); more = p.accept(",") {
		switch {
		case p.accept("/"):
		case p.accept("**"):
			d.otherNamed = name()
		case p.accept("*"):
			namedOnly = true
			if !p.peek().is(",") {
				d.others = name()
			}
		default:
			param := parameter{name: name()}
			if p.accept("=") {
				param.fallback = p.expression()
			}
			d.parameters = append(d.parameters, param)
			if !namedOnly {
				d.positional++
			}
		}
	}
}

// withStatement only binds the names: no object here has anything to do on entry or exit.
func (p *parser) withStatement() (statements []statement) {
	first := p.take()
	for more := true; more; more = p.accept(",") {
		s := &assignStmt{node: node{first.at}, value: p.expression()}
		if p.accept("as") {
			s.targets = []expression{p.name()}
		}
		statements = append(statements, s)
	}
	return append(statements, p.block()...)
}

func (p *parser) simpleStatements() (statements []statement) {
	p.hasItems = p.isFragment && p.function == nil
	for more := true; more; more = p.accept(";") && p.peek().kind != endToken {
		statements = append(statements, p.simpleStatement()...)
	}
	closesNothing := p.hasItems && p.peek().closes()
	if p.peek().kind != endToken && !closesNothing {
		p.expected("the end of the line")
	}
	return statements
}

func (p *parser) simpleStatement() []statement {
	first := p.peek()
	switch {
	case p.accept("pass"):
		return nil
	case first.isOneOf("import", "from"):
		return p.imports()
	case first.isOneOf("break", "continue", "return", "yield"):
		return []statement{p.jump()}
	case p.accept("assert"):
		s := &assertStmt{node: node{first.at}, condition: p.expression()}
		if p.accept(",") {
			s.message = p.expression()
		}
		return []statement{s}
	case p.accept("raise"):
		return []statement{&raiseStmt{node{first.at}, p.expression()}}
	case p.accept("del"):
		return []statement{&deleteStmt{node{first.at}, p.expressionList()}}
	case p.accept("global"), p.accept("nonlocal"):
		s := &outerStmt{node: node{first.at}, isGlobal: first.is("global")}
		for more := true; more; more = p.accept(",") {
			s.names = append(s.names, p.name().name)
		}
		return []statement{s}
	}
	return []statement{p.assignment()}
}

func (p *parser) jump() statement {
	first := p.take()
	s := &jumpStmt{node: node{first.at}, flow: leaveFunction, value: &constantExpr{node{first.at}, None}}
	switch {
	case first.isOneOf("break", "continue") && !p.inLoop:
		failAt(first.at, "%s is outside a loop", first.describe())
	case first.is("break"):
		s.flow = leaveLoop
	case first.is("continue"):
		s.flow = nextRound
	case p.function == nil:
		failAt(first.at, "%s is outside a function", first.describe())
	case first.is("yield"):
		p.function.isGenerator = true
		if p.accept("from") {
			return &yieldStmt{s.node, &starExpr{s.node, p.expression()}}
		}
		return &yieldStmt{s.node, p.expressionList()}
	case p.startsExpression():
		s.value = p.expressionList()
	}
	return s
}

func (p *parser) imports() (statements []statement) {
	dottedName := func() *nameExpr {
		name := p.name()
		for p.accept(".") {
			name.name += "." + p.name().name
		}
		return name
	}
	var from *nameExpr
	if p.accept("from") {
		from = dottedName()
	}
	p.expect("import")
	if p.peek().is("(") {
		defer func(brackets int) { p.brackets = brackets }(p.brackets)
		p.open(false)
	}
	for more := true; more && !p.peek().is(")"); more = p.accept(",") {
		name := dottedName()
		var value expression = &importExpr{name.node, name.name}
		if from != nil {
			value = &attributeExpr{name.node, &importExpr{from.node, from.name}, name.name}
		}
		if p.accept("as") {
			name = p.name()
		}
		statements = append(statements, &assignStmt{node: name.node, targets: []expression{name}, value: value})
	}
	if p.brackets > 0 {
		p.expect(")")
	}
	return statements
}

// assignment also parses an expression that stands alone.
func (p *parser) assignment() statement {
	at := node{p.peek().at}
	value := p.expressionList()
	sign := p.peek()
	if operator, hasSign := strings.CutSuffix(sign.text, "="); hasSign && arithmeticLevels[operator] > 0 {
		checkTarget(value)
		p.next++
		return &updateStmt{node{sign.at}, value, operator, p.expressionList()}
	}
	if _, isName := value.(*nameExpr); isName && p.accept(":") {
		p.expression() // an annotation
		if !p.peek().is("=") {
			p.expected("`=`")
		}
	}
	var targets []expression
	for p.accept("=") {
		checkTarget(value)
		targets = append(targets, value)
		value = p.expressionList()
	}
	switch {
	case targets != nil:
		return &assignStmt{at, targets, value}
	case p.hasItems:
		return p.loosen(value)
	}
	return &expressionStmt{at, value}
}
