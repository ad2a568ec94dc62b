package check

import (
	"math/bits"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
)

// qualifiers is the qualifiers of one declaration. Each kind of declaration
// takes out those it has a use for, and restrict reports the rest.
type qualifiers struct {
	pos                token.Pos
	flags              tree.Flags
	storage, precision syntax.Qualifier
	layout             []layoutEntry
	subroutine         *syntax.Qualifier
}

// flagWords spells tree.Flags, lowest bit first.
var flagWords = []string{
	"coherent", "volatile", "restrict", "readonly", "writeonly", "const",
	"smooth", "flat", "noperspective", "centroid", "sample", "invariant", "precise", "patch", "perprimitiveEXT",
}

var flagsByWord = func() map[string]tree.Flags {
	table := map[string]tree.Flags{}
	for bit, word := range flagWords {
		table[word] = 1 << bit
	}
	return table
}()

// flagWord spells one of the flags.
func flagWord(flags tree.Flags) string { return flagWords[bits.TrailingZeros(uint(flags))] }

var anyQualifierOrder = lang.Since(420, 310, "ARB_shading_language_420pack")

// rank is a qualifier's place in the order that early versions demand, or 0 if it has none.
func rank(word string) int {
	switch flag := flagsByWord[word]; {
	case flag&(tree.Memory|tree.PerPrimitive) != 0 || word == "subroutine":
		return 0
	case flag == tree.Precise:
		return 1
	case flag == tree.Invariant:
		return 2
	case flag&tree.Interpolation != 0 || word == "layout":
		return 3
	case flag&(tree.Auxiliary|tree.Patch|tree.Const) != 0:
		return 4
	case !isPrecision(word):
		return 5
	}
	return 6
}

func isPrecision(word string) bool { return word == "lowp" || word == "mediump" || word == "highp" }

func (c *checker) qualifiers(list []syntax.Qualifier) *qualifiers {
	q := &qualifiers{} // this function is inlined, so q can be on its caller's stack
	c.addQualifiers(q, list)
	return q
}

func (c *checker) addQualifiers(q *qualifiers, list []syntax.Qualifier) {
	var latest syntax.Qualifier // of those with a rank
	for i, next := range list {
		if i == 0 {
			q.pos = next.Pos
		}
		if rank(next.Word) != 0 {
			if latest.Word != "" && rank(next.Word) < rank(latest.Word) && !c.Has(lang.Shader4) {
				c.require(anyQualifierOrder, next.Pos, "'"+next.Word+"' after '"+latest.Word+"'")
			}
			latest = next
		}
		c.addQualifier(q, next)
	}
}

func (c *checker) addQualifier(q *qualifiers, next syntax.Qualifier) {
	var rival string // an earlier qualifier that rules this one out
	switch flag := flagsByWord[next.Word]; {
	case next.Word == "layout":
		if len(q.layout) > 0 {
			c.require(anyQualifierOrder.Or("ARB_enhanced_layouts"), next.Pos, "a second layout qualifier")
		}
		c.addLayout(q, next.Layout)
	case next.Word == "subroutine":
		if q.subroutine != nil {
			rival = next.Word
		}
		q.subroutine = new(next)
	case flag != 0:
		for _, group := range [...]tree.Flags{flag &^ tree.Memory, tree.Interpolation, tree.Auxiliary | tree.Patch} {
			if flag&group != 0 && q.flags&group != 0 {
				rival = flagWord(q.flags & group)
			}
		}
		q.flags |= flag
		c.unit.HasPrecise = c.unit.HasPrecise || flag&(tree.Precise|tree.Invariant) != 0
	case isPrecision(next.Word):
		rival = q.precision.Word
		q.precision = next
	case next.Word == "out" && q.storage.Word == "varying" && c.Has(lang.Shader4):
		// This is how EXT_gpu_shader4 declares a fragment output.
		q.storage = next
	default:
		rival = q.storage.Word
		q.storage = next
	}
	if rival != "" {
		c.errorf(next.Pos, "'%s' cannot be added to '%s'", next.Word, rival)
	}
}

// restrict reports the storage and layout qualifiers that are left, and flags beyond those allowed.
func (c *checker) restrict(q *qualifiers, allowed tree.Flags, what string) {
	if q.storage.Word != "" {
		c.errorf(q.storage.Pos, "'%s' does not apply to %s", q.storage.Word, what)
	}
	if q.subroutine != nil {
		c.errorf(q.subroutine.Pos, "'subroutine' does not apply to %s", what)
	}
	if extra := q.flags &^ allowed; extra != 0 {
		c.errorf(q.pos, "'%s' does not apply to %s", flagWord(extra), what)
	}
	for _, entry := range q.layout {
		if !entry.taken {
			c.errorf(entry.pos, "layout(%s) does not apply to %s", entry.name, what)
		}
	}
}

// takeStorage returns the storage qualifier's word, or "".
func (q *qualifiers) takeStorage() string {
	word := q.storage.Word
	q.storage.Word = ""
	return word
}
