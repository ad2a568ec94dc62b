package python

import "slices"

type node struct{ at Place }

func (n *node) place() Place { return n.at }

// flow says how a statement ended.
type flow uint8

const (
	proceed flow = iota
	nextRound
	leaveLoop
	leaveFunction
)

type statement interface {
	place() Place
	run(*machine, *scope) flow
}

func (m *machine) runBlock(statements []statement, s *scope) flow {
	m.enter()
	ending := proceed
	for i := 0; i < len(statements) && ending == proceed; i++ {
		m.at = statements[i].place()
		m.spend(1)
		ending = statements[i].run(m, s)
	}
	m.leave()
	return ending
}

type expressionStmt struct {
	node
	value expression
}

func (e *expressionStmt) run(m *machine, s *scope) flow {
	m.eval(e.value, s)
	return proceed
}

// assignStmt also serves def, import and with.
type assignStmt struct {
	node
	targets []expression
	value   expression
}

func (a *assignStmt) run(m *machine, s *scope) flow {
	value := m.eval(a.value, s)
	_, isInBrackets := a.value.(*listExpr)
	for _, target := range a.targets {
		name, isName := target.(*nameExpr)
		if isName && isInBrackets && s.isModule && m.fragment != nil {
			m.fragment.Assigning(name.name, name.at)
		}
		m.assign(target, value, s)
		if isName && s.isModule {
			s.find(name.name).isDefined = true
		}
	}
	return proceed
}

func (m *machine) assign(target expression, value Value, s *scope) {
	m.at = target.place()
	m.spend(1)
	switch target := target.(type) {
	case *nameExpr:
		m.bind(target.name, value, s)
	case *indexExpr:
		container, key := target.operands(m, s)
		m.setItem(container, key, value)
	case *tupleExpr:
		m.unpack(target.items, value, s)
	case *listExpr:
		m.unpack(target.items, value, s)
	case *starExpr:
		m.assign(target.value, value, s)
	case *skippableItem:
		m.assign(target.expression, value, s)
	}
}

func isStarred(e expression) bool {
	if item, isSkippable := e.(*skippableItem); isSkippable {
		e = item.expression
	}
	_, starred := e.(*starExpr)
	return starred
}

func (m *machine) unpack(targets []expression, value Value, s *scope) {
	values := m.collect(value)
	if star := slices.IndexFunc(targets, isStarred); star >= 0 && len(values) >= len(targets)-1 {
		end := star + len(values) - (len(targets) - 1)
		rest := m.newList(slices.Clone(values[star:end]))
		values = slices.Replace(values, star, end, Value(rest))
	}
	if len(values) != len(targets) {
		m.fail("cannot unpack %d values into %d", len(values), len(targets))
	}
	for i, target := range targets {
		m.assign(target, values[i], s)
	}
}

// updateStmt is an assignment such as +=.
type updateStmt struct {
	node
	target   expression
	operator string
	value    expression
}

func (u *updateStmt) run(m *machine, s *scope) flow {
	if item, isItem := u.target.(*indexExpr); isItem {
		container, key := item.operands(m, s)
		m.setItem(container, key, u.update(m, m.item(container, key), s))
	} else {
		m.assign(u.target, u.update(m, m.eval(u.target, s), s), s)
	}
	return proceed
}

// update changes a list or a dict in place, as all that share it must see.
func (u *updateStmt) update(m *machine, old Value, s *scope) Value {
	operand := m.eval(u.value, s)
	m.at = u.at
	list, isList := old.(*List)
	if isList && u.operator == "+" {
		m.extend(list, m.collect(operand)...)
		return list
	}
	result := m.binary(u.operator, old, operand)
	switch old := old.(type) {
	case *List:
		m.mustOwn(old.owner)
		*old = *result.(*List)
	case *dict:
		m.mustOwn(old.owner)
		*old = *result.(*dict)
	default:
		return result
	}
	return old
}

type ifStmt struct {
	node
	conditions []expression
	bodies     [][]statement
	otherwise  []statement
}

func (i *ifStmt) run(m *machine, s *scope) flow {
	for branch, condition := range i.conditions {
		if isTrue(m.eval(condition, s)) {
			return m.runBlock(i.bodies[branch], s)
		}
	}
	return m.runBlock(i.otherwise, s)
}

// loopStmt is a for loop, or without a target a while loop.
type loopStmt struct {
	node
	target, source  expression
	body, otherwise []statement
}

func (l *loopStmt) run(m *machine, s *scope) flow {
	startRound := func() bool { return isTrue(m.eval(l.source, s)) }
	if l.target != nil {
		next := m.iterate(m.eval(l.source, s))
		startRound = func() bool {
			value := next()
			if value != nil {
				m.assign(l.target, value, s)
			}
			return value != nil
		}
	}
	for startRound() {
		switch m.runBlock(l.body, s) {
		case leaveLoop:
			return proceed
		case leaveFunction:
			return leaveFunction
		}
	}
	return m.runBlock(l.otherwise, s)
}

// jumpStmt is break, continue or return.
type jumpStmt struct {
	node
	flow  flow
	value expression
}

func (j *jumpStmt) run(m *machine, s *scope) flow {
	if j.flow == leaveFunction {
		value := m.eval(j.value, s)
		if s.result == nil {
			s.result = value
		}
	}
	return j.flow
}

type yieldStmt struct {
	node
	value expression
}

func (y *yieldStmt) run(m *machine, s *scope) flow {
	m.extend(s.result.(*List), m.items([]expression{y.value}, s)...)
	return proceed
}

type assertStmt struct {
	node
	condition, message expression
}

func (a *assertStmt) run(m *machine, s *scope) flow {
	if isTrue(m.eval(a.condition, s)) {
		return proceed
	}
	text := "this assertion fails"
	if a.message != nil {
		text += ": " + quoted(m.str(m.eval(a.message, s)))
	}
	m.at = a.at
	panic(m.errorf("%s", text))
}

type raiseStmt struct {
	node
	value expression
}

func (r *raiseStmt) run(m *machine, s *scope) flow {
	text := m.str(m.eval(r.value, s))
	m.at = r.at
	panic(m.errorf("the script raises %s", quoted(text)))
}

type deleteStmt struct {
	node
	target expression
}

func (d *deleteStmt) run(m *machine, s *scope) flow {
	switch target := d.target.(type) {
	case *nameExpr:
		m.eval(target, s)
		delete(s.names, target.name)
	case *indexExpr:
		m.deleteItem(target.operands(m, s))
	case *tupleExpr:
		for _, item := range target.items {
			(&deleteStmt{d.node, item}).run(m, s)
		}
	default:
		m.fail("only a name or an item can be deleted")
	}
	return proceed
}

// outerStmt is global or nonlocal.
type outerStmt struct {
	node
	isGlobal bool
	names    []string
}

func (o *outerStmt) run(m *machine, s *scope) flow {
	module := s
	for !module.isModule {
		module = module.parent
	}
	if s.outer == nil {
		s.outer = map[string]*scope{}
	}
	for _, name := range o.names {
		m.allocate(objectBytes)
		s.outer[name] = module
		if !o.isGlobal {
			s.outer[name] = s.parent.holder(name)
		}
		if s.outer[name] == nil {
			m.fail("no function around this one has %s", quoted(name))
		}
	}
	return proceed
}
