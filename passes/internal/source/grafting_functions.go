package source

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Before inlining, an expression stays in its function, and passes no call. A built-in function's arguments are
// then written out at each use, so that an expression is a graph, whose shared parts stand at their first use.
//
//	n = a * rsq(dot(a, a)); x = c; y = n + d   =>  x = c; y = a * rsq(dot(a, a)) + d

// GraftingInFunctions is TreeGrafting for a release that has not inlined yet.
var GraftingInFunctions = &pass.Pass{Switch: TreeGrafting.Switch, Run: graftInFunctions}

// statements knows which statement each instruction will be a part of. Its slices are indexed by Value.
type statements struct {
	grafter
	s *ir.Shader
	g *ir.CFG
	// root is the instruction itself for one that stays where it is.
	root []ir.Value
	// isRepeated says that the source has it in an argument that a built-in function reads several times.
	isRepeated []bool
	isPlaced   []bool
	order      []ir.Value
	path       []visit
}

// visit is an instruction, with how many of its sources have been placed.
type visit struct {
	v    ir.Value
	next int
}

func graftInFunctions(c *pass.Context) (changed bool) {
	s, t := c.S, pass.Scratch[statements](c)
	t.s, t.g = s, c.CFG()
	defer func() { t.s = nil }()
	t.findExpiries()
	changed = t.forwardPairs()
	t.findRoots()
	t.isPlaced = pass.Zeroed(t.isPlaced, s.NumValues())
	for v := range s.All() {
		if t.root[v] == v {
			changed = t.gather(v) || changed
		}
	}
	return changed
}

// variableOf counts all that a function reaches through its parameters as one more variable.
func (t *statements) variableOf(access ir.Value) *usage {
	if id, isKnown := t.s.DerefVar(t.s.Arg(access, 0)); isKnown {
		return &t.variables[id]
	}
	return &t.variables[len(t.s.Vars)]
}

// findExpiries notes how far down each instruction may go, and the only load and store of each variable.
func (t *statements) findExpiries() {
	s := t.s
	t.variables = pass.Zeroed(t.variables, len(s.Vars)+1)
	t.expires = pass.Zeroed(t.expires, s.NumValues())
	t.isRepeated = pass.Zeroed(t.isRepeated, s.NumValues())
	nextCall := int32(math.MaxInt32)
	for v := range s.Backward() {
		t.expires[v] = math.MaxInt32
		t.noteRepeats(v)
		switch op := s.Op(v); {
		case op == ir.OpStoreDeref:
			u := t.variableOf(v)
			u.stores++
			u.nextStore = v
			t.expires[v] = nextCall
		case op == ir.OpLoadDeref:
			u := t.variableOf(v)
			u.loads++
			u.nextLoad = v
			if u.nextStore != ir.None {
				t.expires[v] = t.g.Position[u.nextStore]
			}
			if id, _ := s.DerefVar(s.Arg(v, 0)); !s.CanReorder(v) && s.Var(id).Mode != ir.ModeFunction {
				t.expires[v] = min(t.expires[v], nextCall)
			}
		case isResultOfBuiltin(s, v):
			t.expires[v] = nextCall
		case !op.Is(ir.Removable):
			nextCall = t.g.Position[v]
			t.notePassedVariables(v)
		}
	}
}

// notePassedVariables counts an instruction as a store to each variable that it takes by reference.
func (t *statements) notePassedVariables(v ir.Value) {
	for _, src := range t.s.Srcs(v) {
		if id, isKnown := t.s.DerefVar(src.Value); isKnown {
			t.variables[id].stores += 2 // so that it is never the only one
			t.variables[id].nextStore = v
		}
	}
}

// forwardPairs replaces each local variable that is written once and read once, if its value is still the same there.
func (t *statements) forwardPairs() (changed bool) {
	s := t.s
	for v := range s.All() {
		for _, src := range s.Srcs(v) {
			if t.mayMove(src.Value) && t.g.BlockOf[src.Value] == t.g.BlockOf[v] && s.Op(v) != ir.OpStoreDeref {
				t.expires[v] = min(t.expires[v], t.expires[src.Value])
			}
		}
		if s.Op(v) != ir.OpLoadDeref || !t.isOnlyReader(v) {
			continue
		}
		store := t.variableOf(v).nextStore
		value, limit := s.Arg(store, 1), t.expires[store]
		if t.mayMove(value) {
			limit = min(limit, t.expires[value])
		}
		if limit > t.g.Position[v] {
			t.expires[v] = limit
			s.Remove(store)
			s.Rewrite(v, ir.OpMov, ir.Whole(value))
			changed = true
		}
	}
	return changed
}

func (t *statements) isOnlyReader(load ir.Value) bool {
	s, u := t.s, t.variableOf(load)
	if u.loads != 1 || u.stores != 1 || !storesAll(s, u.nextStore) {
		return false
	}
	id, _ := s.DerefVar(s.Arg(load, 0))
	comesLater := t.g.BlockOf[u.nextStore] == t.g.BlockOf[load] && t.g.Position[u.nextStore] < t.g.Position[load]
	return s.Var(id).Mode == ir.ModeFunction && comesLater && !t.isRepeated[load] && takesExpression(s, load)
}

// takesExpression reports whether more than a variable may stand where one is read.
func takesExpression(s *ir.Shader, load ir.Value) bool {
	for use := range s.Uses(load) {
		user := s.User(use)
		isReturned := s.Op(user) == ir.OpStoreDeref && s.Op(s.Arg(user, 0)) == ir.OpLoadParam
		if isReturned || s.Op(user) == ir.OpDerefArray {
			return false
		}
	}
	return true
}

// noteRepeats needs to have seen an instruction's users.
func (t *statements) noteRepeats(v ir.Value) {
	s := t.s
	t.isRepeated[v] = t.isRepeated[v] || !isReadOnce(s, v)
	if t.isRepeated[v] && !hasTemporary(s, v) {
		for _, src := range s.Srcs(v) {
			t.isRepeated[src.Value] = true
		}
	}
}

// isReadOnce allows for a constructor and a matrix product, which take the components of one reading apart.
func isReadOnce(s *ir.Shader, v ir.Value) bool {
	if s.UsedOnce(v) {
		return true
	}
	last := ir.None
	for use := range s.Uses(v) {
		user, src := s.User(use), s.UseSrc(use)
		op, width := s.Op(user), s.Comps(user)
		isOneComponent := s.Comps(v) > 1 && src.Swizzle.First(width) == ir.Splat(src.Comp()).First(width)
		isColumnWeight := op == ir.OpFMul && isOneComponent
		isRowFactor := op.Info().Channel == ir.OpFMul && user != last
		if !op.IsVec() && !isColumnWeight && !isRowFactor {
			return false
		}
		last = user
	}
	return true
}

// isResultOfBuiltin also knows the copy that the front end makes of a result that looks like an operator's.
func isResultOfBuiltin(s *ir.Shader, v ir.Value) bool {
	op := s.Op(v)
	return isBuiltinCall(op) || op == ir.OpMov && s.IsWhole(s.Srcs(v)[0], s.Comps(v))
}

func hasTemporary(s *ir.Shader, v ir.Value) bool { return s.Op(v).IsVec() || isResultOfBuiltin(s, v) }

// mayMove reports whether an instruction is a part of its users' expression. A constructor is not, nor a
// built-in function's result that is read again.
func (t *statements) mayMove(v ir.Value) bool {
	s, op := t.s, t.s.Op(v)
	if op.IsVec() || t.isRepeated[v] && hasTemporary(s, v) {
		return false
	}
	if op != ir.OpLoadDeref {
		return op.Is(ir.Reorderable)
	}
	id, isKnown := s.DerefVar(s.Arg(v, 0))
	mode := s.Var(id).Mode
	return isKnown && (mode.IsReadOnly() || mode.IsPrivate() || mode == ir.ModeOut && !s.Stage.SharesOutputs())
}

func (t *statements) findRoots() {
	s := t.s
	t.root = pass.Zeroed(t.root, s.NumValues())
	for v := range s.Backward() {
		t.root[v] = v
		if root := t.rootOfUsers(v); root != ir.None && t.mayMove(v) && t.expires[v] >= t.g.Position[root] {
			t.root[v] = root
		}
	}
}

// rootOfUsers returns the one statement, in an instruction's own block, that all its users are in, or None.
func (t *statements) rootOfUsers(v ir.Value) (root ir.Value) {
	s := t.s
	for use := range s.Uses(v) {
		user := s.User(use)
		if s.Op(user) == ir.OpPhi || t.g.BlockOf[user] != t.g.BlockOf[v] || root != ir.None && root != t.root[user] {
			return ir.None
		}
		root = t.root[user]
	}
	return root
}

// gather puts a statement's parts right before it: its matrix products first, and operands from left to right.
func (t *statements) gather(root ir.Value) (changed bool) {
	s := t.s
	t.order = t.order[:0]
	t.list(root, root)
	parts := len(t.order)
	for _, v := range t.order {
		t.isPlaced[v] = false
	}
	for _, v := range t.order[:parts] {
		weights := weightsOfProduct(s, v)
		if weights != ir.None && s.Op(weights) != ir.OpLoadDeref {
			t.list(root, weights)
		}
		if weights != ir.None {
			t.list(root, v)
		}
	}
	t.list(root, root)
	order := t.order[parts:]
	for i := len(order) - 2; i >= 0; i-- {
		changed = changed || s.Next(order[i]) != order[i+1]
		s.Move(order[i], order[i+1])
	}
	return changed
}

// list appends a part of a statement to the order, after those of its operands that are not in it yet.
func (t *statements) list(root, part ir.Value) {
	s := t.s
	t.path = t.path[:0]
	enter := func(v ir.Value) {
		if t.root[v] == root && !t.isPlaced[v] {
			t.isPlaced[v] = true
			t.path = append(t.path, visit{v: v})
		}
	}
	for enter(part); len(t.path) > 0; {
		top := &t.path[len(t.path)-1]
		count := len(s.Srcs(top.v))
		if top.next == count {
			t.order = append(t.order, top.v)
			t.path = t.path[:len(t.path)-1]
			continue
		}
		i := top.next
		top.next++
		if isSearchStep(s, top.v) {
			i = count - 1 - i
		}
		enter(s.Arg(top.v, i))
	}
}

// isSearchStep reports whether an instruction chooses a half of a vector. Its operands are built from the last.
func isSearchStep(s *ir.Shader, v ir.Value) bool {
	return s.Op(v) == ir.OpBcsel && s.Op(s.Arg(v, 0)) == ir.OpILt && s.Comps(v) == 1
}

// weightsOfProduct returns the vector, if an instruction is a step in its product with a matrix variable.
func weightsOfProduct(s *ir.Shader, v ir.Value) ir.Value {
	if s.Op(v) != ir.OpFAdd || s.Op(s.Arg(v, 1)) != ir.OpFMul {
		return ir.None
	}
	column, weights := s.Arg(s.Arg(v, 1), 0), s.Arg(s.Arg(v, 1), 1)
	if s.Op(column) != ir.OpLoadDeref || s.Op(s.Arg(column, 0)) != ir.OpDerefArray || s.UsedOnce(weights) {
		return ir.None
	}
	if !s.Type(s.DerefType(s.Arg(s.Arg(column, 0), 0))).Matrix {
		return ir.None
	}
	return weights
}
