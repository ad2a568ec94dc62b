package memory

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A private array is a table if one block fills it with constants before anything reads it.
// Its stores then go, and its loads read the shader's constant data.
//
//	a[0] = 1.0; ... a[15] = 0.5; %2 = a[%1]   =>  %2 = load_constant (4 * %1)

// LargeConstants moves the private arrays that only ever hold constants into the shader's constant data.
var LargeConstants = pass.Optional("large_constants",
	"Reads a constant table of more than 32 bytes from memory, rather than building it in each invocation.",
	largeConstants, inImmediates)

// largestInline is the size up to which a table is cheaper as a tree of selects.
const largestInline = 32

// table is a variable whose stores are all constants, in one block that comes before its loads.
type table struct {
	words    []uint32
	block    ir.BlockID
	read     bool
	rejected bool
	// reach is the most bytes among which one load chooses. Mesa splits off the levels that only constants index.
	reach int32
	base  int32 // in the constant data
	// columns is set for one that is computed from immediates, and so is not in the constant data.
	columns []packedColumn
}

func largeConstants(c *pass.Context) (changed bool) {
	s := c.S
	if !deref.Declares(s, ir.Mode.IsPrivate) {
		return false
	}
	var path deref.Path
	tables := make([]table, len(s.Vars))
	spent := 0
	for v := range s.All() {
		if deref.Mode(s, v).IsPrivate() {
			path.Trace(s, s.Arg(v, 0))
			tables[path.Var].observe(s, c.CFG(), v, &path, &spent)
		}
	}
	for id := range tables {
		if t := &tables[id]; t.read && !t.rejected && c.Settings.On(inImmediates) {
			t.columns = packColumns(s, s.Vars[id].Type, t.words)
		}
	}
	placeTables(s, tables)
	for v := range s.All() {
		if !deref.Mode(s, v).IsPrivate() {
			continue
		}
		path.Trace(s, s.Arg(v, 0))
		if tables[path.Var].isConstant() || tables[path.Var].columns != nil {
			tables[path.Var].lower(s, v, &path)
			changed = true
		}
	}
	return deref.RemoveDead(s) || changed
}

func (t *table) isConstant() bool { return t.reach > largestInline && !t.rejected && t.columns == nil }

// observe takes note of an access. spent counts the bytes of all tables.
func (t *table) observe(s *ir.Shader, g *ir.CFG, v ir.Value, path *deref.Path, spent *int) {
	size := s.Type(s.Var(path.Var).Type).Size
	accessed := s.Type(s.DerefType(s.Arg(v, 0)))
	switch {
	case t.rejected || accessed.Scalar.Bits != 32 || accessed.Stride != ir.WordBytes:
		t.rejected = true
	case s.Op(v) == ir.OpLoadDeref:
		t.read = true
		t.reach = max(t.reach, int32(min(path.Choices()*int64(accessed.Size), int64(size))))
		t.rejected = t.words == nil || !g.Dominates(t.block, g.BlockOf[v])
	case t.read || path.FirstIndirect() >= 0 || path.OutOfRange || (t.words != nil && t.block != g.BlockOf[v]):
		t.rejected = true
	default:
		if t.words == nil {
			*spent += int(size)
			limits.Enforce(*spent, limits.PrivateBytes, "bytes of arrays in memory")
			t.words = make([]uint32, size/ir.WordBytes)
			t.block = g.BlockOf[v]
		}
		t.record(s, v, t.words[path.Constant(deref.Bytes)/ir.WordBytes:])
	}
}

func (t *table) record(s *ir.Shader, store ir.Value, words []uint32) {
	for comp := range s.Comps(s.Arg(store, 1)) {
		if s.At(store).Get(ir.WriteMask)>>comp&1 != 0 {
			bits, ok := s.ConstChan(s.Chase(ir.Chan(s.Arg(store, 1), comp)), 0)
			words[comp] = uint32(bits)
			t.rejected = t.rejected || !ok
		}
	}
}

// placeTables stores equal tables once: inlining makes a copy for each call.
func placeTables(s *ir.Shader, tables []table) {
	var placed []*table
	for id := range tables {
		t := &tables[id]
		if !t.isConstant() {
			continue
		}
		twin := slices.IndexFunc(placed, func(other *table) bool { return slices.Equal(other.words, t.words) })
		if twin >= 0 {
			t.base = placed[twin].base
			continue
		}
		t.base = int32(len(s.ConstantData)) * ir.WordBytes
		placed = append(placed, t)
		s.ConstantData = append(slices.Clip(s.ConstantData), t.words...)
	}
}

func (t *table) lower(s *ir.Shader, v ir.Value, path *deref.Path) {
	if s.Op(v) == ir.OpStoreDeref {
		s.Remove(v)
		return
	}
	b := s.Before(v)
	if t.columns != nil {
		b.Flags = ir.Exact | ir.PreserveSignedZero
		var channels []ir.Src
		for c := range t.columns {
			channels = append(channels, ir.Chan(t.columns[c].fetch(&b, s.Arg(path.Steps[0].Deref, 1)), 0))
		}
		s.Replace(v, b.Vec(channels...))
		return
	}
	s.Rewrite(v, ir.OpLoadConstant, ir.Whole(path.Position(&b, deref.Bytes, 0)))
	in := s.At(v)
	in.Set(ir.Base, t.base)
	in.Set(ir.Range, int32(len(t.words))*ir.WordBytes)
	in.Set(ir.AlignMul, ir.WordBytes)
}
