package python

// How tightly the operators bind, up to those of arithmetic.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	signLevel = 11
)

var arithmeticLevels = map[string]int{
	"|": 5, "^": 6, "&": 7, "<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "//": 10, "%": 10, "**": 12,
}

func (p *parser) startsExpression() bool {
	t := p.peek()
	if t.kind == symbolToken || t.kind == keywordToken {
		return t.opens() || t.isOneOf("-", "+", "~", "*", "not", "lambda", "None", "True", "False")
	}
	return t.kind != endToken
}

// expressionList parses an expression, or a tuple without parentheses.
func (p *parser) expressionList() expression { return p.commaList(p.starred) }

func (p *parser) commaList(item func() expression) expression {
	first := item()
	if !p.peek().is(",") {
		return first
	}
	tuple := &tupleExpr{node: node{first.place()}, items: []expression{first}, isBare: true}
	for p.accept(",") && p.startsExpression() {
		tuple.items = append(tuple.items, item())
	}
	return tuple
}

func (p *parser) starred() expression { return p.starredOr(p.expression) }

func (p *parser) starredOr(parse func() expression) expression {
	if star := p.peek(); p.accept("*") {
		return &starExpr{node{star.at}, parse()}
	}
	return parse()
}

func (p *parser) expression() expression {
	if first := p.peek(); p.accept("lambda") {
		p.descend()
		defer p.ascend()
		d := &definition{node: node{first.at}, name: "lambda"}
		p.parameters(d, ":")
		p.expect(":")
		d.body = []statement{&jumpStmt{d.node, leaveFunction, p.expression()}}
		return d
	}
	value := p.binary(0)
	if !p.peek().is("if") || p.hasItems && p.startsStatement(p.next) && p.endsInColon() {
		return value
	}
	p.next++
	p.descend()
	defer p.ascend()
	condition := p.binary(0)
	p.expect("else")
	return &choiceExpr{node{value.place()}, condition, value, p.expression()}
}

// endsInColon reports whether the line that starts at the next token opens a block.
func (p *parser) endsInColon() bool {
	i := p.next
	for !p.tokens[p.after(i)].startsLine {
		i = p.after(i)
	}
	return p.tokens[i].is(":")
}

// nextOperator returns the binary operator that comes next, with a level of 0 if none does.
func (p *parser) nextOperator() (operator string, level int) {
	switch t := p.peek(); {
	case t.kind != symbolToken && t.kind != keywordToken, t.text == ",", t.text == ")":
		return "", 0
	case t.is("or"):
		return t.text, orLevel
	case t.is("and"):
		return t.text, andLevel
	case t.is("not") && p.ahead(1).is("in"), t.is("is") && p.ahead(1).is("not"):
		return t.text + " " + p.ahead(1).text, comparisonLevel
	case t.isOneOf("<", ">", "<=", ">=", "==", "!=", "in", "is"):
		return t.text, comparisonLevel
	default:
		return t.text, arithmeticLevels[t.text]
	}
}

// binary parses operators that bind tighter than a level.
func (p *parser) binary(outer int) expression {
	p.descend()
	left := p.operand()
	var chain *comparisonExpr
	for operator, level := p.nextOperator(); level > outer; operator, level = p.nextOperator() {
		at := node{p.take().at}
		if operator == "not in" || operator == "is not" {
			p.next++
		}
		switch {
		case level == comparisonLevel:
			if chain == nil {
				chain = &comparisonExpr{node: at, first: left}
				left = chain
			}
			chain.links = append(chain.links, link{operator, p.binary(level)})
		case level < notLevel:
			left = &logicExpr{at, operator == "or", left, p.binary(level)}
		case operator == "**": // it groups to the right
			left = &binaryExpr{at, operator, left, p.binary(signLevel)}
		default:
			left = &binaryExpr{at, operator, left, p.binary(level)}
		}
	}
	p.ascend()
	return left
}

func (p *parser) operand() expression {
	switch t := p.peek(); {
	case p.accept("not"):
		return &unaryExpr{node{t.at}, t.text, p.binary(notLevel)}
	case t.isOneOf("-", "+", "~"):
		p.next++
		return &unaryExpr{node{t.at}, t.text, p.binary(signLevel)}
	}
	return p.postfix()
}

func (p *parser) postfix() expression {
	value := p.atom()
	for {
		_, isTuple := value.(*tupleExpr)
		switch t := p.peek(); {
		case t.is("(") && !isTuple: // after a tuple, it is a comma that is missing
			value = p.call(value)
		case t.is("["):
			value = p.index(value)
		case p.accept("."):
			name := p.name()
			value = &attributeExpr{name.node, value, name.name}
		default:
			return value
		}
	}
}

func (p *parser) call(function expression) expression {
	bracket := p.open(p.brackets == 0)
	call := &callExpr{node: node{function.place()}, function: function}
	for more := true; more && !p.atClose(bracket); more = p.accept(",") {
		switch {
		case p.accept("**"):
			call.named = append(call.named, parameter{"", p.expression()})
		case p.peek().kind == nameToken && p.ahead(1).is("="):
			name := p.name().name
			p.next++
			call.named = append(call.named, parameter{name, p.expression()})
		default:
			arg := p.starred()
			if p.peek().is("for") && !p.atClose(bracket) {
				arg = p.comprehension(bracket, arg, nil)
			}
			call.args = append(call.args, arg)
		}
	}
	p.close(bracket)
	return call
}

func (p *parser) index(container expression) expression {
	bracket := p.open(false)
	var bounds []expression
	for more := true; more; more = len(bounds) < len(slice{}) && p.accept(":") {
		isLeftOut := p.peek().is(":") || len(bounds) > 0 && p.atClose(bracket)
		if isLeftOut {
			bounds = append(bounds, &constantExpr{node{bracket.at}, None})
		} else {
			bounds = append(bounds, p.expressionList())
		}
	}
	p.close(bracket)
	if len(bounds) == 1 {
		return &indexExpr{node{bracket.at}, container, bounds[0]}
	}
	return &indexExpr{node{bracket.at}, container, &sliceExpr{node{bracket.at}, bounds}}
}

func (p *parser) atom() expression {
	switch t := p.peek(); {
	case t.kind == nameToken:
		return p.name()
	case t.kind == stringToken:
		return p.strings()
	case t.kind == numberToken:
		return &constantExpr{node{t.at}, parseNumber(p.take())}
	case t.is("("):
		return p.parenthesized()
	case t.is("["):
		return p.list()
	case t.is("{"):
		return p.braces()
	case p.accept("True"), p.accept("False"):
		return &constantExpr{node{t.at}, t.is("True")}
	case p.accept("None"):
		return &constantExpr{node{t.at}, None}
	}
	p.expected("a value")
	return nil
}

// display parses items with commas, or a comprehension, and the closing bracket. It returns one of the two.
func (p *parser) display(bracket *token) (items []expression, comprehension expression) {
	for more := true; more && !p.atClose(bracket); more = p.accept(",") {
		items = append(items, p.starred())
		if len(items) == 1 && p.peek().is("for") {
			comprehension = p.comprehension(bracket, items[0], nil)
			break
		}
	}
	p.close(bracket)
	return items, comprehension
}

func (p *parser) parenthesized() expression {
	bracket := p.open(false)
	if p.peek().kind == nameToken && p.ahead(1).is(":=") {
		name := p.name()
		p.next++
		value := p.expression()
		p.close(bracket)
		return &namingExpr{name.node, name, value}
	}
	items, comprehension := p.display(bracket)
	switch {
	case comprehension != nil:
		return comprehension
	case len(items) == 1 && !p.tokens[p.next-2].is(","):
		return items[0]
	}
	return &tupleExpr{node: node{bracket.at}, items: items}
}

func (p *parser) list() expression {
	isOutermost := p.hasItems && p.brackets <= 1
	bracket := p.open(isOutermost)
	if isOutermost {
		list := p.skippableItems(bracket)
		p.close(bracket)
		return list
	}
	items, comprehension := p.display(bracket)
	if comprehension != nil {
		return comprehension
	}
	return &listExpr{node{bracket.at}, items}
}

// braces parses a dict or a set.
func (p *parser) braces() expression {
	bracket := p.open(false)
	dict := &dictExpr{node: node{bracket.at}}
	var result expression = dict
	for more := true; more && !p.atClose(bracket); more = p.accept(",") {
		var key, value expression
		if !p.accept("**") {
			key = p.starred()
		}
		if len(dict.keys) == 0 {
			dict.isSet = key != nil && !p.peek().is(":")
		}
		if key != nil && !dict.isSet {
			p.expect(":")
		}
		if key == nil || !dict.isSet {
			value = p.expression()
		}
		if key != nil && len(dict.keys) == 0 && p.peek().is("for") {
			result = p.comprehension(bracket, key, value)
			break
		}
		dict.keys = append(dict.keys, key)
		dict.values = append(dict.values, value)
	}
	p.close(bracket)
	return result
}

// comprehension parses from `for` on. Only that of a dict has a value beside its item.
func (p *parser) comprehension(bracket *token, item, value expression) expression {
	c := &comprehensionExpr{node: node{bracket.at}, bracket: bracket.text, item: item, value: value}
	for p.peek().isOneOf("for", "if") {
		var next clause
		if p.take().is("for") {
			next.target = p.loopTarget()
		}
		next.source = p.binary(0)
		c.clauses = append(c.clauses, next)
	}
	return c
}
