package ruletext

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nirlab/passes/internal/python"
)

// A rule file imports two of Mesa's modules, reads its command line and writes C. These stand in for all that.

// stageName has Mesa's names for a stage's list and for its pass.
type stageName struct{ list, pass string }

var stageNames = [...]stageName{
	Early:            {"optimizations", "nir_opt_algebraic"},
	BeforeFfma:       {"before_ffma_optimizations", "nir_opt_algebraic_before_ffma"},
	Late:             {"late_optimizations", "nir_opt_algebraic_late"},
	SourceModifiers:  {"distribute_src_mods", "nir_opt_algebraic_distribute_src_mods"},
	BeforeInt64:      {"before_lower_int64_optimizations", "nir_opt_algebraic_before_lower_int64"},
	IntegerPromotion: {"integer_promotion_optimizations", "nir_opt_algebraic_integer_promotion"},
	MatrixProducts:   {"mat_mul_optimizations", "nir_opt_reassociate_matrix_mul"},
}

// List returns the name of the stage's list in Mesa's file.
func (s Stage) List() string { return stageNames[s].list }

// stageOfList finds the stage of one of Mesa's lists.
func stageOfList(name string) (stage Stage, found bool) {
	i := slices.IndexFunc(stageNames[:], func(s stageName) bool { return s.list == name })
	return Stage(max(i, 0)), i >= 0
}

// passLog notes the calls of AlgebraicPass, while a whole file runs.
type passLog struct {
	isOpen bool
	made   []madePass
}

type madePass struct {
	name  string
	rules []python.Value
}

func (log *passLog) add(args []python.Value) (python.Value, error) {
	name, hasName := args[0].(string)
	rules, hasRules := python.Items(args[1])
	switch {
	case !log.isOpen:
		return nil, errors.New("only a whole file can make a pass")
	case !hasName || !hasRules:
		return nil, errors.New("`AlgebraicPass` takes a name and a list of rules")
	}
	log.made = append(log.made, madePass{name, slices.Clone(rules)})
	return python.Namespace("AlgebraicPass", members{"render": returning(""), "render_tests": returning("")}), nil
}

type members = map[string]python.Value

// returning makes a function that does nothing.
func returning(result python.Value) python.Value {
	return python.Func("stand-in", 0, func([]python.Value) (python.Value, error) { return result, nil })
}

// ignoreExact starts the tuple that stands for a call of that function.
const ignoreExact = "ignore_exact"

// testStatus is the name of each member of that enumeration, which concerns only Mesa's own tests.
const testStatus = "TestStatus"

var (
	nothing = returning(python.None)
	// output forgets what is written to it.
	output = python.Namespace("file", members{"write": nothing, "close": nothing})
	open   = python.Func("open", 1, func(args []python.Value) (python.Value, error) {
		if len(args) < 2 || args[1] != "w" && args[1] != "wb" {
			return nil, errors.New("a file of rules cannot read other files")
		}
		return output, nil
	})
)

func standIns(passes *passLog) map[string]*python.Object {
	statuses := members{}
	for _, name := range []string{"PASS", "XFAIL", "UNSUPPORTED"} {
		statuses[name] = python.Namespace(testStatus, nil)
	}
	// Each option has no value, but for the file to write.
	options := &python.Object{Name: "args", Attribute: func(name string) (python.Value, error) {
		if name == "out" {
			return "nir_opt_algebraic.c", nil
		}
		return python.None, nil
	}}
	parser := python.Namespace("ArgumentParser", members{"add_argument": nothing, "parse_args": returning(options)})
	return map[string]*python.Object{
		"nir_algebraic": python.Namespace("nir_algebraic", members{
			"AlgebraicPass": python.Func("AlgebraicPass", 2, passes.add),
			testStatus:      python.Namespace(testStatus, statuses),
			ignoreExact: python.Func(ignoreExact, 1, func(args []python.Value) (python.Value, error) {
				return &python.Tuple{Items: []python.Value{ignoreExact, &python.Tuple{Items: args}}}, nil
			}),
		}),
		"nir_opcodes": python.Namespace("nir_opcodes", typeFunctions()),
		"argparse":    python.Namespace("argparse", members{"ArgumentParser": returning(parser)}),
		"sys": python.Namespace("sys", members{
			"stdout": output, "stderr": output,
			"path": python.Namespace("sys.path", members{"insert": nothing, "append": nothing}),
		}),
	}
}

var sizesOfType = map[string][]python.Value{
	"bool":  {int64(1), int64(8), int64(16), int64(32)},
	"float": {int64(16), int64(32), int64(64)},
	"int":   {int64(1), int64(8), int64(16), int64(32), int64(64)},
	"uint":  {int64(1), int64(8), int64(16), int64(32), int64(64)},
}

// typeFunctions take the name of a type, such as "float" or "uint16".
func typeFunctions() members {
	functions := members{}
	define := func(name string, answer func(base string, size int64) python.Value) {
		functions[name] = python.Func(name, 1, func(args []python.Value) (python.Value, error) {
			text, _ := args[0].(string)
			base := strings.TrimRight(text, digits)
			if sizesOfType[base] == nil {
				return nil, fmt.Errorf("`%s` takes the name of a type", name)
			}
			size, _ := strconv.ParseInt(text[len(base):], 10, 64)
			return answer(base, size), nil
		})
	}
	define("type_base_type", func(base string, _ int64) python.Value { return base })
	define("type_has_size", func(_ string, size int64) python.Value { return size != 0 })
	define("type_size", func(_ string, size int64) python.Value { return size })
	define("type_sizes", func(base string, size int64) python.Value {
		if size != 0 {
			return []python.Value{size}
		}
		return slices.Clone(sizesOfType[base])
	})
	return functions
}

// prelude is what rules can use that are not in a whole file.
const prelude = `
import itertools, math, struct, nir_algebraic
from collections import OrderedDict
from math import pi
from nir_algebraic import TestStatus, ignore_exact
from nir_opcodes import type_sizes
a, b, c, d, e = 'abcde'
`
