package script

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
)

// mostUniforms is how many a preview lists. Arrays make thousands.
const mostUniforms = 64

// Uniform is an input of a preview that can be set.
type Uniform struct {
	Name, Type string
	// Default is its value when it is not set. Fault says why the value that it was given was not used.
	Default, Fault string
}

// previewUniforms sets the uniforms that hold numbers, and lists the first of them.
func (r *runner) previewUniforms(set map[string]string) []Uniform {
	var list []Uniform
	seen := map[string]bool{}
	for _, m := range r.numericUniforms() {
		if seen[m.Key] || strings.HasPrefix(m.Path, "gl_") {
			continue
		}
		seen[m.Key] = true
		if _, isSet := r.resources.Uniforms[m.Key]; !isSet && m.Columns > 1 && !m.initialized {
			r.resources.Uniforms[m.Key] = identityOf(m.Member)
		}
		if _, isSet := r.resources.Uniforms[m.Key]; !isSet && m.Key == "iResolution" { // Shadertoy's
			size := machine.FloatTexel([4]float32{float32(r.requirements.Width), float32(r.requirements.Height), 1})
			r.resources.Uniforms[m.Key] = size[:]
		}
		uniform := Uniform{Name: m.Path, Type: typeName(m.Member), Default: "as declared"}
		if m.Block != "" {
			uniform.Name = m.Block + "." + m.Path
		}
		if value, isSet := r.resources.Uniforms[m.Key]; isSet || !m.initialized {
			uniform.Default = valueText(m.Member, value)
		}
		if err := r.setFromText(m.Member, set[uniform.Name]); err != nil {
			uniform.Fault = err.Error()
		}
		list = append(list, uniform)
	}
	return list[:min(len(list), mostUniforms)]
}

type numericUniform struct {
	*machine.Member
	initialized bool
}

func (r *runner) numericUniforms() []numericUniform {
	var found []numericUniform
	// The fragment stage's come first, as they matter most to the image.
	for _, s := range slices.Backward(r.source.Shaders) {
		for id, members := range machine.NewLayout(s).Members {
			for i := range members {
				if members[i].Rows > 0 {
					found = append(found, numericUniform{&members[i], s.Vars[id].Init != nil})
				}
			}
		}
	}
	return found
}

// setFromText gives a uniform the numbers in a text, if there are any. One number stands for all components.
func (r *runner) setFromText(m *machine.Member, text string) error {
	var value []uint32
	for _, l := range splitLines(shadertest.Section{Text: text}) {
		for l.more() && l.err == nil {
			switch {
			case m.Columns > 1 || m.Kind == ir.Float:
				value = append(value, l.scalar("float"))
			case m.Kind == ir.Bool:
				value = append(value, min(l.bits(), 1))
			default:
				value = append(value, l.bits())
			}
		}
		if l.err != nil {
			return l.err
		}
	}
	switch count := int(m.Columns * m.Rows); len(value) {
	case 0:
	case 1, count:
		r.resources.Uniforms[m.Key] = slices.Repeat(value, count/len(value))
	default:
		return fmt.Errorf("%d numbers are too many or too few for a %s", len(value), typeName(m))
	}
	return nil
}

func identityOf(m *machine.Member) []uint32 {
	value := make([]uint32, m.Columns*m.Rows)
	for i := range min(m.Columns, m.Rows) {
		value[i*m.Rows+i] = math.Float32bits(1)
	}
	return value
}

func typeName(m *machine.Member) string {
	scalar := map[ir.Kind]string{ir.Float: "float", ir.Int: "int", ir.Uint: "uint", ir.Bool: "bool"}[m.Kind]
	switch {
	case m.Columns > 1:
		return fmt.Sprintf("mat%dx%d", m.Columns, m.Rows)
	case m.Rows == 1:
		return scalar
	case m.Kind == ir.Float:
		return fmt.Sprint("vec", m.Rows)
	}
	return fmt.Sprint(scalar[:1], "vec", m.Rows)
}

// valueText prints a member's components. Those that value lacks are 0.
func valueText(m *machine.Member, value []uint32) string {
	words := slices.Repeat([]string{"0"}, int(m.Columns*m.Rows))
	for i, bits := range value[:min(len(value), len(words))] {
		switch {
		case m.Columns > 1 || m.Kind == ir.Float:
			words[i] = fmt.Sprint(math.Float32frombits(bits))
		case m.Kind == ir.Int:
			words[i] = strconv.Itoa(int(int32(bits)))
		default:
			words[i] = fmt.Sprint(bits)
		}
	}
	return strings.Join(words, " ")
}
