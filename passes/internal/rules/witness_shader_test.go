package rules_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// The shaders that may witness a rule. Each is one expression in the syntax of a pattern, whose variables are inputs.

// candidatesFor returns the rule's own pattern, alone and in some surroundings, and then the written witnesses,
// first those that have its op.
func candidatesFor(t *testing.T, rule *rules.Rule) []string {
	var patterns []string
	for choice := range sampleIntegers {
		if pattern := instantiate(rule, 0, choice); !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	candidates := slices.Clone(patterns)
	for _, reader := range readersOf(rule) {
		for _, pattern := range patterns {
			candidates = append(candidates, fmt.Sprintf(reader, pattern))
		}
	}
	// Many a rule gains only if a part of its pattern is needed anyway.
	for node, n := range rule.Pattern() {
		if node > 0 && n.Kind == ruletext.Operation {
			candidates = append(candidates, fmt.Sprintf("('vec2', %s, %s)",
				asNumber(rule, 0, patterns[0]), asNumber(rule, node, instantiate(rule, node, 0))))
		}
	}
	written := slices.DeleteFunc(writtenWitnesses(t), func(witness string) bool {
		return !strings.Contains(witness, "'"+rule.Nodes[0].Name+"'")
	})
	return slices.Concat(candidates, written, writtenWitnesses(t))
}

// readersOf returns formats of instructions that may read the result of a rule.
func readersOf(rule *rules.Rule) []string {
	if rule.Nodes[0].Size == 1 {
		return []string{"('b2f', %s)", "('iand', %s, 'other')"}
	}
	return []string{
		"('fadd', %s, 'other')", "('fmul', %s, 'other')", "('fmul', %s, 3.0)", "('fadd', %s, 3.0)", "('fneg', %s)",
		"('iadd', %s, 'other')", "('iadd', %s, 3)", "('i2f', %s)", "('u2f', %s)",
	}
}

func asNumber(rule *rules.Rule, node int, expression string) string {
	if rule.Nodes[node].Size == 1 {
		return fmt.Sprintf("('bcsel', %s, 'if_true', 'if_false')", expression)
	}
	return expression
}

func writtenWitnesses(t *testing.T) []string {
	text, err := os.ReadFile("testdata/witnesses.txt")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool {
		return line == "" || strings.HasPrefix(line, "#")
	})
}

var (
	sampleIntegers = []string{"5", "3", "12", "64", "-8", "7"}
	sampleFloats   = []string{"0.75", "0.25", "3.0", "-2.5", "0.5", "7.0"}
)

// meeting gives, for a condition, an expression of one input that is known to meet it.
var meeting = map[string]string{
	"is_fmul":                  "('fmul', %s, 'factor')",
	"is_integral":              "('ffloor', %s)",
	"is_a_number":              "('fsat', %s)",
	"is_not_negative":          "('fexp2', %s)",
	"is_not_positive":          "('fneg', ('fexp2', %s))",
	"is_a_number_not_negative": "('fsat', %s)",
	"is_a_number_not_positive": "('fneg', ('fsat', %s))",
	"is_le_pos_one":            "('fsin', %s)",
	"is_a_number_ge_pos_one":   "('fmax', %s, 2.0)",
	"is_a_number_zero_to_one":  "('fmul', ('fsat', %s), ('fsat', 'factor'))",
	"is_not_zero":              "('fmax', %s, 0.5)",
	"is_gt_zero":               "('fmax', %s, 0.5)",
	"is_a_number_gt_zero":      "('fmax', %s, 0.5)",
	"is_lt_zero":               "('fmin', %s, -0.5)",
	"is_a_number_lt_zero":      "('fmin', %s, -0.5)",
}

// instantiate writes a node of a pattern as an expression that it matches.
func instantiate(rule *rules.Rule, node, choice int) string {
	n := &rule.Nodes[node]
	switch n.Kind {
	case ruletext.Operation:
		words := []string{"'" + n.Name + "'"}
		for _, kid := range n.Kids {
			words = append(words, instantiate(rule, kid, choice))
		}
		return "(" + strings.Join(words, ", ") + ")"
	case ruletext.Variable:
		return instantiateVariable(rule, n.Binder, choice)
	}
	return n.String()
}

func instantiateVariable(rule *rules.Rule, binder, choice int) string {
	n := &rule.Nodes[binder]
	if n.Constant {
		samples := sampleIntegers
		if isReadAsFloat(rule, binder) {
			samples = sampleFloats
		}
		// Constants of different names get different values.
		return samples[(choice+int(n.Name[0]))%len(samples)]
	}
	input := "'" + n.Name + "'"
	if n.Size != 0 && n.Size != 32 {
		return fmt.Sprintf("'%s@%d'", n.Name, n.Size)
	}
	for _, condition := range n.Conditions {
		if format, found := meeting[condition]; found {
			return strings.ReplaceAll(fmt.Sprintf(format, input), "factor", "factor_"+n.Name)
		}
	}
	return input
}

func isReadAsFloat(rule *rules.Rule, binder int) bool {
	return slices.ContainsFunc(rule.Nodes, func(n rules.Node) bool { return n.Binder == binder && n.Use == ir.Float })
}

// programOf returns a fragment shader that writes the value of an expression.
func programOf(t *testing.T, expression string) *ir.Program {
	set, faults := rules.Parse(fmt.Sprintf("(%s, %[1]s)", expression))
	if faults != nil {
		t.Fatal(expression, faults)
	}
	writer := shaderWriter{nodes: set.User[0].Nodes}
	text := writer.write()
	program, faults := ir.Parse(text)
	if faults != nil {
		t.Fatal(text, faults)
	}
	return program
}

// shaderWriter prints a pattern as IR.
type shaderWriter struct {
	nodes        []rules.Node
	inputs       []string
	values       int
	declarations strings.Builder
	body         strings.Builder
}

// write stores the pattern in a colour: each argument of a vec2 in a channel, or else its one value.
func (w *shaderWriter) write() string {
	roots := []int{0}
	if w.nodes[0].Name == "vec2" {
		roots = w.nodes[0].Kids
	}
	zero := w.emit("32", "load_const (0)")
	channels := []string{zero, zero, zero, zero}
	for i, root := range roots {
		channels[i] = w.value(root)
		if size := w.nodes[root].Size; size > 1 && size != 32 {
			channels[i] = w.packed(channels[i], size)
		}
	}
	if w.nodes[0].Size == 1 {
		channels[0] = w.emit("32", "bcsel", channels[0], w.input("if_true"), w.input("if_false"))
	}
	colour := w.emit("32x4", "vec4", channels...)
	output := w.emit("32", "deref_var (var=colour)")
	return fmt.Sprintf(`nirlab-ir 1
shader fragment separate=true
%sdecl_var shader_out float32x4 colour location=4
impl main {
%s@store_deref (%s, %s) (wrmask=xyzw)
}
`, &w.declarations, &w.body, output, colour)
}

func (w *shaderWriter) value(node int) string {
	n := &w.nodes[node]
	size := cmp.Or(n.Size, 32)
	switch n.Kind {
	case ruletext.Variable:
		if size == 1 {
			return w.emit("1", "flt", w.input(n.Name), w.input("limit_"+n.Name))
		}
		if size != 32 {
			return w.sizedInput(n.Name, size)
		}
		return w.input(n.Name)
	case ruletext.Operation:
		var sources []string
		for _, kid := range n.Kids {
			sources = append(sources, w.value(kid))
		}
		return w.emit(fmt.Sprint(size), n.OpFor(size).String(), sources...)
	}
	if size == 1 {
		return w.emit("1", fmt.Sprintf("load_const (%t)", n.Literal(size) != 0))
	}
	return w.emit(fmt.Sprint(size), fmt.Sprintf("load_const (%#x)", n.Literal(size)))
}

// sizedInput and packed reach the other sizes through ops that no rule sees through.
func (w *shaderWriter) sizedInput(name string, size uint8) string {
	switch size {
	case 64:
		return w.emit("64", "f2f64", w.input(name))
	case 16:
		low := w.emit("16", "unpack_32_2x16_split_x", w.input(name))
		return w.emit("16", "umax", low, w.emit("16", "unpack_32_2x16_split_y", w.input(name)))
	}
	return w.emit("8", "f2i8", w.input(name))
}

func (w *shaderWriter) packed(value string, size uint8) string {
	if size == 64 {
		return w.emit("32", "f2f32", value)
	}
	count := int(32 / size)
	return w.emit("32", fmt.Sprintf("pack_32_%dx%d_split", count, size), slices.Repeat([]string{value}, count)...)
}

// input loads a variable anew each time, and leaves it to the pipeline to merge the loads.
func (w *shaderWriter) input(name string) string {
	const firstVarying = 32
	if !slices.Contains(w.inputs, name) {
		location := firstVarying + len(w.inputs)
		fmt.Fprintf(&w.declarations, "decl_var shader_in float32 in_%s location=%d\n", name, location)
		w.inputs = append(w.inputs, name)
	}
	variable := w.emit("32", fmt.Sprintf("deref_var (var=in_%s)", name))
	return w.emit("32", fmt.Sprintf("@load_deref (%s)", variable))
}

func (w *shaderWriter) emit(size, op string, sources ...string) string {
	w.values++
	value := fmt.Sprint("%", w.values)
	fmt.Fprintf(&w.body, "%s %s = %s %s\n", size, value, op, strings.Join(sources, ", "))
	return value
}
