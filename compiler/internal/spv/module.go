package spv

import (
	"slices"
	"strings"

	"nirlab/internal/spirv"
)

// remarks say nothing about what a module computes.
var remarks = []spirv.Op{
	"Nop", "Source", "SourceContinued", "SourceExtension", "String", "Line", "NoLine", "ModuleProcessed",
	"Extension", "MemoryModel", "EntryPoint", "ExtInstWithForwardRefsKHR",
	"DecorateId", "DecorateString", "MemberDecorateString", "DecorationGroup",
}

// readModule reads what is declared outside functions, and finds the functions.
func (t *translator) readModule(main id) {
	code := t.stage.Module.Instructions
	t.demotes = slices.ContainsFunc(code, func(in spirv.Instruction) bool {
		return in.Op == "DemoteToHelperInvocation"
	})
	var modes []*spirv.Instruction
	for i := 0; i < len(code); i++ {
		t.in = &code[i]
		switch t.in.Op {
		case "Capability":
			t.noteCapability(spirv.CapabilityName(t.word(0)))
		case "ExtInstImport":
			t.imports[t.word(0)] = t.text(1)
		case "ExecutionMode", "ExecutionModeId":
			if t.word(0) == main {
				modes = append(modes, t.in)
			}
		case "Function":
			i += t.findFunction(code[i:])
		default:
			t.declareIfSupported()
		}
	}
	t.applyModes(modes)
}

// applyModes comes after the declarations, since a mode's operands may be constants.
func (t *translator) applyModes(modes []*spirv.Instruction) {
	workgroup := t.s.WorkgroupSize // a constant that is decorated WorkgroupSize overrides the modes
	for _, mode := range modes {
		t.in = mode
		t.executionMode()
	}
	if workgroup[0] != 0 {
		t.s.WorkgroupSize = workgroup
	}
	if !t.s.Stage.HasWorkgroups() {
		t.s.WorkgroupSize = [3]int32{}
	} else if t.s.WorkgroupSize[0] == 0 {
		t.damaged("the %s shader has no workgroup size", t.s.Stage)
	}
}

func (t *translator) declare() {
	if t.annotate() {
		return
	}
	switch op := t.in.Op; {
	case slices.Contains(remarks, op):
	case strings.HasPrefix(string(op), "Type"):
		t.declareType()
	case op == "Variable":
		t.declareGlobal()
	case op == "ExtInst" && t.isNonSemantic():
	case op == "Undef" || op == "ConstantNull":
		t.defineZero()
	default:
		t.declareConstant()
	}
}
