package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/fp"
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
			value = append(value, readComponent(&l, m.Scalar)...)
		}
		if l.err != nil {
			return l.err
		}
	}
	switch count, given := int(m.Columns*m.Rows), len(value)/int(m.Words()); given {
	case 0:
	case 1, count:
		r.resources.Uniforms[m.Key] = slices.Repeat(value, count/given)
	default:
		return fmt.Errorf("%d numbers are too many or too few for a %s", given, typeName(m))
	}
	return nil
}

// readComponent returns the words of the next number.
func readComponent(l *line, t ir.Scalar) []uint32 {
	switch {
	case t.Bits == 64:
		return l.value(scalarName(t))
	case t.Kind == ir.Float && t.Bits == 16:
		return []uint32{uint32(fp.Encode(t.Bits, float64(l.float())))}
	case t.Kind == ir.Float:
		return l.value("float")
	case t.Kind == ir.Bool:
		return []uint32{min(l.bits(), 1)}
	}
	return []uint32{l.bits()}
}

func identityOf(m *machine.Member) []uint32 {
	value := make([]uint32, m.Columns*m.Rows*m.Words())
	one := fp.Encode(m.Bits, 1) >> (32 * (m.Words() - 1)) // a double's low word is 0
	for i := range min(m.Columns, m.Rows) {
		value[(i*m.Rows+i+1)*m.Words()-1] = uint32(one)
	}
	return value
}

func scalarName(t ir.Scalar) string {
	name := map[ir.Kind]string{ir.Float: "float", ir.Int: "int", ir.Uint: "uint", ir.Bool: "bool"}[t.Kind]
	switch {
	case t.Kind == ir.Float && t.Bits == 64:
		return "double"
	case t.Bits != 32:
		return fmt.Sprint(name, t.Bits, "_t")
	}
	return name
}

func typeName(m *machine.Member) string {
	scalar := scalarName(m.Scalar)
	prefix := scalar[:1]
	switch {
	case scalar == "float":
		prefix = ""
	case strings.HasSuffix(scalar, "_t"):
		prefix += fmt.Sprint(m.Bits)
	}
	switch {
	case m.Columns > 1:
		return fmt.Sprintf("%smat%dx%d", prefix, m.Columns, m.Rows)
	case m.Rows == 1:
		return scalar
	}
	return fmt.Sprint(prefix, "vec", m.Rows)
}

// valueText prints a member's components. Those that value lacks are 0.
func valueText(m *machine.Member, value []uint32) string {
	texts := slices.Repeat([]string{"0"}, int(m.Columns*m.Rows))
	words := int(m.Words())
	for i := range min(len(value)/words, len(texts)) {
		bits := uint64(value[i*words]) | uint64(value[(i+1)*words-1])<<32
		unused := 64 - m.Bits
		switch m.Kind {
		case ir.Float:
			texts[i] = strconv.FormatFloat(fp.Decode(m.Bits, bits), 'g', -1, int(max(m.Bits, 32)))
		case ir.Int:
			texts[i] = fmt.Sprint(int64(bits<<unused) >> unused)
		default:
			texts[i] = fmt.Sprint(bits & ir.Mask(m.Bits))
		}
	}
	return strings.Join(texts, " ")
}
