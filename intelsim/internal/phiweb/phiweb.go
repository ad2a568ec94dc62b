// Package phiweb plans the way out of SSA. Each phi gets a variable of its own,
// written on its edges and read after them, which is always correct. Those
// copies then vanish wherever their two sides are never live at once.
//
//	x = phi(a, b)   =>  on one edge t = a, on the other t = b, and after them x = t
//	                =>  a, b, t and x share a register, unless one outlives another
package phiweb

import (
	"cmp"
	"slices"

	"nirlab/intelsim/internal/platform"
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

// Web names a set of values that share one register. 0 is no web.
type Web int32

// Copy is a move that remains.
type Copy struct {
	// At is the edge that the copy comes before, or with After, the marker it follows.
	At    ir.Value
	After bool
	To    Web
	From  Web      // or 0, for a constant
	Value ir.Value // what is copied

	phi ir.Value
}

// Plan says which values share registers, and which copies remain.
type Plan struct {
	// Copies are in program order. Those at one place happen at once.
	Copies []Copy
	// Order has the webs in the order of their registers. It may leave some out.
	Order []Member

	webOf  []Web // by value
	parent []Web
	ranges [][]span // of each root, sorted
}

// New plans a shader whose blocks are in cfg. Mesa never gives a divergent and a uniform value the
// same register, and the copies that this leaves show in its figures.
func New(s *ir.Shader, cfg *ir.CFG, target *platform.Target) *Plan {
	p := &Plan{parent: []Web{0}, ranges: [][]span{nil}}
	style := target.Release.Selection.Phis
	var live *liveness
	var channels *divergence.Analysis
	for v := range s.All() {
		if s.Op(v) != ir.OpPhi {
			continue
		}
		if live == nil {
			live = newLiveness(s, cfg)
			live.inTurn = style.CopiesInTurn
			p.webOf = make([]Web, s.NumValues())
			channels = divergence.Find(s, cfg, target.Divergence(s.Stage))
		}
		p.isolate(live, v)
	}
	slices.SortStableFunc(p.Copies, func(a, b Copy) int { return cmp.Compare(a.place(cfg), b.place(cfg)) })
	for _, c := range p.Copies {
		if c.From != 0 && channels.Diverges(c.Value) == channels.Diverges(c.phi) {
			p.tryMerge(p.root(c.To), p.root(c.From))
		}
	}
	for i := range p.Copies {
		c := &p.Copies[i]
		c.To, c.From = p.root(c.To), p.root(c.From)
	}
	switch {
	case live == nil:
	case style.OrderByLastUse:
		p.orderByLastUse(s)
	default:
		p.orderByDefinition(s)
	}
	p.Copies = slices.DeleteFunc(p.Copies, func(c Copy) bool { return c.To == c.From })
	return p
}

// Webs bounds the web numbers.
func (p *Plan) Webs() int { return len(p.parent) }

// Of returns the web of a value, or 0 if no phi touches it.
func (p *Plan) Of(v ir.Value) Web {
	if p.webOf == nil {
		return 0
	}
	return p.root(p.webOf[v])
}

func (c Copy) place(cfg *ir.CFG) int64 {
	if c.After {
		return point(cfg, c.At, arrive)
	}
	return point(cfg, c.At, read)
}

// isolate gives a phi its variable, and the copies to and from it.
func (p *Plan) isolate(live *liveness, phi ir.Value) {
	s, cfg := live.shader, live.cfg
	marker := cfg.Blocks[cfg.BlockOf[phi]].Start
	variable := p.add(nil)
	spans := []span{{point(cfg, marker, arrive), live.arrival(phi)}}
	for _, src := range s.Srcs(phi) {
		if s.Op(src.Value) == ir.OpUndef {
			continue
		}
		edge := Copy{At: src.Edge(), To: variable, Value: src.Value, phi: phi}
		// A constant is cheaper to write again than to keep.
		if s.Op(src.Value) != ir.OpConst {
			edge.From = p.webFor(live, src.Value)
		}
		p.Copies = append(p.Copies, edge)
		spans = append(spans, span{point(cfg, edge.At, write) + live.turn(phi), point(cfg, edge.At, arrive)})
	}
	slices.SortFunc(spans, span.compare)
	p.ranges[variable] = spans
	arrival := Copy{At: marker, After: true, To: p.webFor(live, phi), From: variable, Value: phi, phi: phi}
	p.Copies = append(p.Copies, arrival)
}

func (p *Plan) add(spans []span) Web {
	web := Web(len(p.parent))
	p.parent = append(p.parent, web)
	p.ranges = append(p.ranges, spans)
	return web
}

func (p *Plan) webFor(live *liveness, v ir.Value) Web {
	if p.webOf[v] == 0 {
		p.webOf[v] = p.add(live.spans(v))
	}
	return p.webOf[v]
}

func (p *Plan) root(w Web) Web {
	for p.parent[w] != w {
		p.parent[w] = p.parent[p.parent[w]]
		w = p.parent[w]
	}
	return w
}

// tryMerge joins two webs that are never live at once, the smaller into the larger.
func (p *Plan) tryMerge(a, b Web) {
	if len(p.ranges[a]) < len(p.ranges[b]) {
		a, b = b, a
	}
	if a == b || overlap(p.ranges[a], p.ranges[b]) {
		return
	}
	p.parent[b] = a
	p.ranges[a] = merge(p.ranges[a], p.ranges[b])
	p.ranges[b] = nil
}
