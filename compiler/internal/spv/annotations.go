package spv

import (
	"fmt"
	"slices"
	"strings"
)

// member is a member of a struct type, or all of what an id names.
type member struct {
	id    id
	index int64
}

func whole(name id) member { return member{name, -1} }

// memberAt reads two operands: a struct type and the number of one of its members.
func (t *translator) memberAt(at int) member { return member{t.word(at), int64(t.word(at + 1))} }

type decoration struct{ kind, value uint32 }

// The decorations that have an effect.
const (
	decorRelaxedPrecision = 0
	decorSpecID           = 1
	decorBlock            = 2
	decorBufferBlock      = 3
	decorRowMajor         = 4
	decorArrayStride      = 6
	decorMatrixStride     = 7
	decorBuiltIn          = 11
	decorNoPerspective    = 13
	decorFlat             = 14
	decorPatch            = 15
	decorCentroid         = 16
	decorSample           = 17
	decorInvariant        = 18
	decorRestrict         = 19
	decorVolatile         = 21
	decorCoherent         = 23
	decorNonWritable      = 24
	decorNonReadable      = 25
	decorLocation         = 30
	decorComponent        = 31
	decorIndex            = 32
	decorBinding          = 33
	decorDescriptorSet    = 34
	decorOffset           = 35
	decorFPRoundingMode   = 39
	decorFPFastMathMode   = 40
	decorNoContraction    = 42
	decorPerPrimitive     = 5271
	decorNonUniform       = 5300
)

// lackedDecorations give an input or an output a meaning that nirlab lacks.
var lackedDecorations = map[uint32]string{
	4999: "ExplicitInterpAMD",
	5248: "OverrideCoverageNV",
	5250: "PassthroughNV",
	5252: "ViewportRelativeNV",
	5272: "PerViewNV",
	5285: "PerVertexKHR",
}

// annotate reads a name or a decoration, and reports whether the instruction is one.
func (t *translator) annotate() bool {
	switch t.in.Op {
	case "Name":
		t.names[whole(t.word(0))] = t.text(1)
	case "MemberName":
		t.names[t.memberAt(0)] = t.text(2)
	case "Decorate":
		t.decorate(whole(t.word(0)), t.decorationAt(1))
	case "MemberDecorate":
		t.decorate(t.memberAt(0), t.decorationAt(2))
	case "GroupDecorate":
		for _, target := range t.rest(1) {
			t.decorate(whole(target), t.decorations[whole(t.word(0))]...)
		}
	case "GroupMemberDecorate":
		for at := 1; t.has(at); at += 2 {
			t.decorate(t.memberAt(at), t.decorations[whole(t.word(0))]...)
		}
	default:
		return false
	}
	return true
}

func (t *translator) decorationAt(at int) decoration {
	d := decoration{kind: t.word(at)}
	if t.has(at + 1) {
		d.value = t.word(at + 1)
	}
	return d
}

// decorate keeps one decoration of each kind that has an effect, so a list stays short.
func (t *translator) decorate(target member, list ...decoration) {
	for _, d := range list {
		if d.kind == decorNonUniform {
			t.s.NonUniform = true
		}
		hasEffect := d.kind <= decorNoContraction || d.kind == decorPerPrimitive || lackedDecorations[d.kind] != ""
		if hasEffect && !t.decorated(target, d.kind) {
			t.decorations[target] = append(t.decorations[target], d)
		}
	}
}

func (t *translator) decoration(target member, kind uint32) (value uint32, found bool) {
	list := t.decorations[target]
	if i := slices.IndexFunc(list, func(d decoration) bool { return d.kind == kind }); i >= 0 {
		return list[i].value, true
	}
	return 0, false
}

func (t *translator) decorated(target member, kind uint32) bool {
	_, found := t.decoration(target, kind)
	return found
}

// nameOf returns a debug name as an identifier, or else one that is made of a prefix and a number.
func (t *translator) nameOf(target member, prefix string, number uint32) string {
	const longest = 64
	name, _, _ := strings.Cut(t.names[target], "(") // glslang appends a function's signature
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name[:min(len(name), longest)])
	if name == "" || name[0] <= '9' {
		return fmt.Sprint(prefix, number)
	}
	return name
}

// unique keeps apart the variables that executors bind by name.
func (t *translator) unique(name string, variable id) string {
	if t.usedNames[name] {
		name = fmt.Sprint(name, "_", variable)
	}
	t.usedNames[name] = true
	return name
}
