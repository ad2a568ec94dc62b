package builtin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var layouts = map[ir.Stage]string{
	ir.TessControl: "layout(vertices = 3) out;",
	ir.TessEval:    "layout(quads) in;",
	ir.Geometry:    "layout(points) in; layout(points, max_vertices = 1) out;",
	ir.Task:        "layout(local_size_x = 1) in;",
	ir.Mesh:        "layout(local_size_x = 1) in; layout(max_vertices = 3, max_primitives = 1) out;",
	ir.Compute:     "layout(local_size_x = 1) in;",
}

// meshOutput returns the layout that goes with a mesh shader's body.
func meshOutput(body string) string {
	switch {
	case strings.Contains(body, "Point"):
		return "layout(points) out;"
	case strings.Contains(body, "Line"):
		return "layout(lines) out;"
	}
	return "layout(triangles) out;"
}

// compile checks the IR of a body in one of the stages, in each of three versions that has the features.
func compile(t *testing.T, stages builtin.Stages, features []lang.Feature, globals, body string) {
	t.Helper()
	stage := ir.Vertex
	for !stages.Has(stage) {
		stage++
	}
	globals += layouts[stage]
	if stage == ir.Mesh {
		globals += meshOutput(body)
	}
	for header, version := range map[string]lang.Version{
		"460": {Number: 460}, "320 es": {Number: 320, ES: true}, "100": {Number: 100, ES: true},
	} {
		dialect := lang.NewDialect(version, false)
		dialect.Enable("all", true)
		if !hasAll(&dialect, features) || stage != ir.Vertex && stage != ir.Fragment && version.Number == 100 {
			continue
		}
		source := fmt.Sprintf("[%s shader]\n#version %s\n#extension all : warn\n%s\nvoid main() { %s; }",
			stage.Prose(), header, globals, body)
		program, diagnostics := compiler.Compile("", source)
		if program == nil {
			t.Fatalf("%v\n%s", diagnostics, source)
		}
		if err := program.Shaders[0].Validate(); err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
	}
}

func hasAll(dialect *lang.Dialect, features []lang.Feature) bool {
	return !slices.ContainsFunc(features, func(f lang.Feature) bool { return !dialect.Has(f) })
}

// argument returns an argument for a parameter, after the declaration that it needs.
func argument(p builtin.Param, name string) (declaration, use string) {
	typed := fmt.Sprintf("highp %s %s", p.Type, name)
	switch kind := p.Type.Kind; {
	case kind == types.Array:
		return "", "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))"
	case p.Role == builtin.Constant || p.Role == builtin.Component || p.Role == builtin.Cluster ||
		p.Role == builtin.Stream:
		return "", p.Type.Name + "(1)"
	case kind == types.Bool:
		return "uniform " + p.Type.Name + " " + name + ";", name
	case kind == types.AtomicUint:
		return "layout(binding = 0) uniform " + typed + ";", name
	case p.Role == builtin.Out:
		return typed + ";", name
	case p.Role == builtin.Memory:
		return "buffer B { " + typed + "; };", name
	case p.Role == builtin.Interpolant:
		return "in " + typed + ";", name
	}
	return "uniform " + typed + ";", name
}

func TestEveryOverloadGivesValidIR(t *testing.T) {
	for name, count := range builtin.FunctionNames() {
		overloads := builtin.Overloads(name)
		if len(overloads) != count {
			t.Errorf("%s has %d overloads in the tables, and %d are found", name, count, len(overloads))
		}
		for _, o := range overloads {
			features := []lang.Feature{o.Feature}
			globals := ""
			var args []string
			for i, p := range o.Params {
				declaration, use := argument(p, fmt.Sprint("a", i))
				features = append(features, types.Builtins()[p.Type.Name].Feature)
				globals += declaration
				args = append(args, use)
			}
			body := name + "(" + strings.Join(args, ", ") + ")"
			if name == "demote" || name == "terminateInvocation" { // statements
				body = name
			} else if o.Result.IsNumeric() {
				body = fmt.Sprintf("highp %s result = %s", o.Result, body)
				features = append(features, types.Builtins()[o.Result.Name].Feature)
			}
			compile(t, o.Stages, features, globals, body)
		}
	}
}

func TestEveryVariableGivesValidIR(t *testing.T) {
	for name, variables := range builtin.AllVariables() {
		for _, v := range variables {
			if v.Members == nil {
				compile(t, v.Stages, []lang.Feature{v.Feature}, "", useOf(name, v))
			}
			vertex := "[0]."
			if name == "gl_out" {
				vertex = "[gl_InvocationID]."
			}
			for _, m := range v.Members {
				compile(t, v.Stages, []lang.Feature{m.Feature}, "", useOf(name+vertex+m.Name, m))
			}
		}
	}
}

// useOf returns an expression that reads a variable and, if it is an output, writes it.
func useOf(use string, v *builtin.Variable) string {
	if v.Type.Kind == types.Array {
		use += "[0]"
	}
	if v.Class == builtin.Output {
		use += " = " + use
	}
	return use
}
