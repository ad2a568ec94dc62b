package ruletext

// listStages maps the lists of Mesa's file to the stages that apply them.
var listStages = map[string]Stage{
	"optimizations":             Early,
	"before_ffma_optimizations": BeforeFfma,
	"late_optimizations":        Late,
	"distribute_src_mods":       SourceModifiers,
}

const listNames = "`optimizations`, `before_ffma_optimizations`, `late_optimizations` and `distribute_src_mods`"

func (p *parser) isListName(i int) bool {
	_, known := listStages[p.tokens[i].text]
	return known && p.tokens[i].kind == nameToken
}

// spells reports whether some words and symbols follow the next token.
func (p *parser) spells(texts ...string) bool {
	for i, text := range texts {
		if t := p.peek(i + 1); !t.is(text) && !t.isName(text) {
			return false
		}
	}
	return true
}

func (p *parser) assignsList() bool {
	return (p.spells("=", "[") || p.spells("+", "=", "[")) && (p.startsRule(p.next+3) || p.startsRule(p.next+4))
}

// listStatement consumes `list = [`, `list += [`, `list.extend([`, a `[` alone or, with
// its one rule, `list.append(`. It reports false for anything else, and for Python that does more.
func (p *parser) listStatement() bool {
	start, first := p.next, p.peek(0)
	var length int
	switch {
	case first.is("[") && !p.inList:
		length = 1
	case !p.isListName(start):
		return false
	case p.spells("=", "["):
		length = 3
	case p.spells("+", "=", "["), p.spells(".", "append", "("):
		length = 4
	case p.spells(".", "extend", "(", "["):
		length = 5
	default:
		return false
	}
	bracket := start + length - 1
	if cause := p.whyNotLiteral(start, bracket); cause != nil {
		p.skip(start, cause)
		return true
	}
	if p.spells("=", "[") {
		p.assign(first)
	}
	p.next = bracket + 1
	if p.tokens[bracket].is("[") {
		p.inList = true
		p.list = first.text
		p.stage = listStages[first.text]
	} else if p.peek(0).kind != endToken {
		p.appendRule(first.text)
	}
	return true
}

// whyNotLiteral returns an error if the rules in a statement's bracket may not reach its list.
func (p *parser) whyNotLiteral(start, bracket int) error {
	first := p.tokens[start]
	if p.tokens[bracket].partner != 0 {
		end := p.after(bracket)
		if p.tokens[end].is(")") {
			end++
		}
		if p.tokens[end].is(",") {
			return nil // the page moves a rule to another stage with a call in its place
		}
		if word, found := p.alteringWord(end); found {
			return first.at.Errorf("%s at line %d is Python beyond literals, so this statement is skipped",
				word.describe(), word.at.Line)
		}
	}
	// Only a hunk tells where its margin is. One space is how people write after a mark.
	if p.lines[first.at.Line-1].hunk != 0 && first.startsLine && first.indent > 1 && first.kind == nameToken {
		return first.at.Errorf("this statement is indented, so it lies in Python beyond literals, which is skipped")
	}
	return nil
}

// alteringWord finds what, after a list, does more to it than add another to its end.
func (p *parser) alteringWord(i int) (word token, found bool) {
	if !p.continues(i) {
		return token{}, false
	}
	if !p.tokens[i].is("+") {
		return p.tokens[i], true
	}
	for end := p.endOfPiece(i); i < end; i = p.after(i) {
		if p.tokens[i].isName(joiningWords...) {
			return p.tokens[i], true
		}
	}
	return token{}, false
}

// appendRule reads the one rule of a call, which may stand in another list.
func (p *parser) appendRule(list string) {
	outerList, outerStage := p.list, p.stage
	p.list, p.stage = list, listStages[list]
	if p.inList {
		p.list = ""
	}
	p.entry()
	p.list, p.stage = outerList, outerStage
}

func (p *parser) endList() {
	p.inList = false
	p.list = ""
	p.stage = Early
	p.next++
}

func (p *parser) add(rule *Rule) {
	p.rules = append(p.rules, rule)
	if held, isAssigned := p.assigned[p.list]; isAssigned {
		p.assigned[p.list] = append(held, rule)
	}
}

// assign starts a list anew, which drops the rules that it had. In a diff, it only says where the lines are.
func (p *parser) assign(name token) {
	if p.oldSide || p.lines[name.at.Line-1].role != plain {
		return
	}
	if held := p.assigned[name.text]; len(held) > 0 {
		for _, rule := range held {
			p.dropped[rule] = true
		}
		fault := name.at.Errorf(
			"%s is assigned again, so the rules that it had from line %d on are not applied; `+=` keeps them",
			name.describe(), held[0].At.Line)
		p.errors = append(p.errors, fault)
	}
	p.assigned[name.text] = nil
}
