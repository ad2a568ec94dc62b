package ir

import (
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

const (
	// mostBytes keeps sums of sizes and offsets within 32 bits.
	mostBytes = 1 << 30
	// mostVariableBytes is for what the interpreter must hold, and has room for the largest that a front end declares.
	mostVariableBytes = 16 << 20
)

// Diagnose checks a shader that was made from another text as Parse checks its own.
// It reports a fault in the declarations at the given line.
func (s *Shader) Diagnose(line int) []diag.Diagnostic {
	p := parser{s: s, contents: map[TypeID]contents{}}
	p.checkInfo(&s.Info)
	for id := range s.Types[1:] {
		p.noteContents(TypeID(id + 1))
	}
	for id := range s.Vars {
		p.checkVariable(&s.Vars[id])
	}
	if p.fault != nil {
		return []diag.Diagnostic{diag.Errorf(line, 0, "%s", p.fault.Text)}
	}
	return s.diagnoseCode()
}

func (s *Shader) diagnoseCode() (faults []diag.Diagnostic) {
	for _, violation := range s.violations() {
		faults = append(faults, diag.Errorf(int(s.At(violation.at).Line), 0, "%s", violation.text))
	}
	return faults
}

func (p *parser) checkRange(properties []property) {
	for _, property := range properties {
		if n := property.get(); n < 0 || n > mostBytes {
			p.failf("%s must be from 0 to %d, not %d", property.key, mostBytes, n)
		}
	}
}

func (p *parser) checkInfo(info *Info) {
	p.checkRange(info.properties())
	invocations := int64(1)
	for _, extent := range info.WorkgroupSize {
		invocations = min(invocations*int64(extent), mostBytes)
	}
	if err := info.CheckTopology(); err != nil {
		p.failf("%v", err)
	}
	if info.Stage.HasWorkgroups() && (invocations < 1 || invocations > limits.Invocations) {
		p.failf("local_size_x, local_size_y and local_size_z must give from 1 to %d invocations", limits.Invocations)
	}
}

func (p *parser) checkType(t *Type) {
	p.checkRange(t.properties())
	if t.Shape == ShapeArray && int64(t.Len)*int64(max(t.Stride, p.s.Type(t.Elem).Size, 1)) > mostBytes {
		p.failf("a type can take at most %d bytes", mostBytes)
	}
	if slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Offset < 0 || f.Offset > mostBytes }) {
		p.failf("a field's offset must be from 0 to %d", mostBytes)
	}
}

func (p *parser) checkVariable(v *Variable) {
	p.checkRange(v.properties())
	s, mode := p.s, modeNames[v.Mode]
	if err := s.checkStageVariable(v); err != nil {
		p.failf("%v", err)
		return
	}
	t, inner := s.Type(v.Type), s.Type(s.Innermost(v.Type))
	switch holds := p.contents[v.Type]; {
	case inner.Block && v.Mode != ModeUBO && v.Mode != ModeSSBO:
		p.failf("a %s variable cannot be a block", mode)
	case (v.Mode == ModeImage) != (inner.Shape == ShapeImage):
		p.failf("image variables, and no others, have an image type")
	case holds&holdsOpaque != 0 && v.Mode != ModeUniform && v.Mode != ModeImage:
		p.failf("a %s variable cannot hold a sampler or an image", mode)
	case holds&holdsUnsized != 0 && v.Mode != ModeSSBO:
		p.failf("an array in a %s variable needs a len", mode)
	case holds&holdsBoolean != 0 && !v.Mode.IsPrivate():
		p.failf("a %s variable cannot hold a 1-bit value", mode)
	case t.Size > mostVariableBytes && v.Mode != ModeUBO && v.Mode != ModeSSBO:
		p.failf("a %s variable can take at most %d bytes", mode, mostVariableBytes)
	case v.Mode == ModeShared && !s.Stage.HasWorkgroups():
		p.failf("only a compute, task or mesh shader has shared variables")
	case v.Init != nil && len(v.Init) < int(t.Size/WordBytes):
		p.failf("the initial value has %d words, not %d", len(v.Init), t.Size/WordBytes)
	case v.Mode == ModeIn || v.Mode == ModeOut:
		count := SlotsOfStage(s.Stage, v.Mode)
		words := max(inner.Comps*inner.Scalar.Words(), 1)
		if v.Location+s.SlotsOf(v) > count || inner.Comps > MaxComps || v.Component+min(words, MaxComps) > MaxComps {
			p.failf("%s is outside the %d %s slots of a %s shader", v.Name, count, mode, s.Stage)
		}
	}
}

// contents is what a type holds, at any depth, that some modes forbid.
type contents uint8

const (
	holdsOpaque contents = 1 << iota
	holdsUnsized
	holdsBoolean
)

// addType adds a type whose parts have been added.
func (p *parser) addType(t Type) TypeID {
	id := p.s.AddType(t)
	p.noteContents(id)
	return id
}

func (p *parser) noteContents(id TypeID) {
	t := p.s.Type(id)
	holds := p.contents[t.Elem]
	for _, field := range t.Fields {
		holds |= p.contents[field.Type]
	}
	switch {
	case t.Shape == ShapeSampler || t.Shape == ShapeImage:
		holds |= holdsOpaque
	case t.Shape == ShapeArray && t.Len == 0:
		holds |= holdsUnsized
	case t.Scalar.Bits == 1:
		holds |= holdsBoolean
	}
	p.contents[id] = holds
}
