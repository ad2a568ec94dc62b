package rules

import (
	"errors"
	"fmt"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Language says how the text of a rule is meant. The zero Language is for rules that stand alone.
type Language struct {
	// Base says that the rule is part of a whole file of Mesa's, of any release. It is read as Mesa reads it,
	// and a name of an op or an option that nirlab lacks is taken for another vendor's, not for a slip.
	Base bool
	// Modern says that the file is from Mesa 26 on, where `~` covers only a node and those below it,
	// and instructions say what they preserve.
	Modern bool
	// Defined has the conditions that the user defines.
	Defined map[string]*Condition
}

// Compile checks a rule that stands alone, and prepares it. The error is a diag.Diagnostic.
func Compile(source *ruletext.Rule) (*Rule, error) { return Language{}.Compile(source) }

// Compile checks a rule and prepares it. The error is a diag.Diagnostic.
func (lang Language) Compile(source *ruletext.Rule) (*Rule, error) {
	if err := checkGuard(source.Guard, lang.Base); err != nil {
		return nil, err
	}
	if reason := lang.foreignOp(source); reason != "" {
		return neverApplied(source, reason), nil
	}
	rule, err := lang.build(source, false)
	if fault, failed := errors.AsType[diag.Diagnostic](err); failed {
		if _, err := lang.build(source, true); err == nil {
			return neverApplied(source, "it is for a bit size that no such op has here: "+fault.Text), nil
		}
	}
	return rule, err
}

// foreignOp says why a base's rule cannot apply, if that is for an op which no shader has when rules run.
// A rule that could make one is left to be refused.
func (lang Language) foreignOp(source *ruletext.Rule) string {
	if !lang.Base {
		return ""
	}
	if name := unusableOp(source.Search); name != "" {
		return fmt.Sprintf("no shader has `%s`", name)
	}
	if name := unusableOp(source.Replace); name != "" && !(target{}).mayAllow(source.Guard) {
		return fmt.Sprintf("it makes `%s` under `%s`, which is for another target", name, source.Guard)
	}
	return ""
}

func unusableOp(term *ruletext.Term) string {
	if term.Kind != ruletext.Operation {
		return ""
	}
	if ops := opsNamed(term.Name); ops == nil || isWide(ops[0].Info()) {
		return term.Name
	}
	for _, arg := range term.Args {
		if name := unusableOp(arg); name != "" {
			return name
		}
	}
	return ""
}

func isWide(info *ir.OpInfo) bool {
	return info.Class == ir.ClassALU && max(info.InComps[0], info.OutComps) > ir.MaxComps
}

// neverApplied returns a rule whose two sides are an op that no instruction has.
func neverApplied(source *ruletext.Rule, reason string) *Rule {
	none := []ir.Op{ir.OpRemoved}
	return &Rule{
		Source:      source,
		Nodes:       []Node{{Term: source.Search, Ops: none}, {Term: source.Replace, Ops: none, Binder: 1}},
		Replacement: 1,
		Never:       reason,
		Text:        sync.OnceValue(source.String),
	}
}
