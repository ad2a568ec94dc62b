package phiweb

import (
	"slices"

	"nirlab/internal/ir"
)

// Member is a web, with a value of its shape.
type Member struct {
	Web   Web
	Value ir.Value
}

func (p *Plan) orderByDefinition(s *ir.Shader) {
	for v := range s.All() {
		if web := p.Of(v); web != 0 {
			p.Order = append(p.Order, Member{web, v})
		}
	}
}

// orderByLastUse puts a web after those whose last mention comes earlier. The copies that vanish count too.
func (p *Plan) orderByLastUse(s *ir.Shader) {
	isMet := make([]bool, p.Webs())
	meet := func(web Web, v ir.Value) {
		if web != 0 && !isMet[web] {
			isMet[web] = true
			p.Order = append(p.Order, Member{web, v})
		}
	}
	copies := p.Copies
	meetCopies := func(at ir.Value, after bool) {
		first := len(copies)
		for first > 0 && copies[first-1].At == at && copies[first-1].After == after {
			first--
		}
		group := slices.Backward(copies[first:])
		if after { // those after a marker stand in reverse
			group = slices.All(copies[first:])
		}
		for _, c := range group {
			meet(c.To, c.Value)
			meet(c.From, c.Value)
		}
		copies = copies[:first]
	}
	for v := range s.Backward() {
		meetCopies(v, true)
		if s.Op(v) != ir.OpPhi {
			meet(p.Of(v), v)
			for _, src := range s.Srcs(v) {
				meet(p.Of(src.Value), src.Value)
			}
		}
		meetCopies(v, false)
	}
	slices.Reverse(p.Order)
}
