package nir

import (
	"strings"
	"unicode/utf8"

	"nirlab/internal/diag"
	"nirlab/internal/nirdump"
)

// statement is a line of NIR, taken apart as far as that needs no context.
//
//	vec4 32 div ssa_5 = intrinsic load_ubo (ssa_0, ssa_4) (access=0, range=64)	/* a remark */
//	div 32x4 %5 = @load_ubo (%0 (0x0), %4 (0x70)) (access=none, range=64)  // a remark
type statement struct {
	number int
	line   string // with its noise
	kind   nirdump.Kind
	text   string // without its comments
	remark string // its comments

	result      operand
	bits        uint8 // 0 if the text leaves it out, like comps
	comps       int
	op          string
	isIntrinsic bool
	texelType   string // of a texture op
	rest        string // what follows the op
}

// operand is a value or a register as a statement mentions it.
type operand struct {
	name, swizzle     string
	negated, absolute bool
	// notes are what follows in brackets: a constant's value, the role of a texture op's source, or both.
	notes []string
}

func (st *statement) errorAt(word, format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(st.number, 0, format, args...)
	if at := strings.Index(st.line, word); word != "" && at >= 0 {
		d.Column = utf8.RuneCountInString(st.line[:at]) + 1
		d.Length = utf8.RuneCountInString(word)
	}
	return d
}

// readStatements drops the noise, and joins the lines that a mail has wrapped.
func (r *reader) readStatements() (list []statement) {
	number := r.dump.Line - 1
	depth := 0
	for line := range strings.Lines(r.dump.Text) {
		number++
		text, kind := nirdump.Statement(line)
		last := len(list) - 1
		switch {
		case kind != nirdump.Noise:
			list = append(list, statement{number: number, line: line, kind: kind, text: text})
			depth += strings.Count(text, "{") - strings.Count(text, "}")
		case last >= 0 && number-list[last].number < mostWraps && continues(list[last].text, unquoted(line)):
			list[last].text += " " + unquoted(line)
		case depth > 0 && !r.isFragment && isMangled(line):
			r.at = &statement{number: number}
			r.failf("this line names a value, but is no instruction: was it cut, or mixed with other output?")
		}
	}
	for i := range list {
		list[i].cutRemarks()
		list[i].cutOp()
	}
	return list
}

const mostWraps = 8

func unquoted(line string) string { return strings.Trim(line, " \t\r\n>") }

func continues(text, next string) bool {
	isOpen := strings.Count(text, "(") > strings.Count(text, ")") || strings.HasSuffix(text, ",")
	isGroup := strings.HasPrefix(next, "(") && strings.Contains(next, "=") && !strings.Contains(text, "//")
	isBare := !strings.ContainsAny(text, "({}/") && nirdump.ValueName(next) != "" && strings.Contains(text, "=")
	return next != "" && (isOpen || isGroup || isBare)
}

func isMangled(line string) bool {
	isRemark := strings.Contains(line, "error: ") || strings.HasPrefix(unquoted(line), "/")
	return !isRemark && nirdump.MentionsValue(line)
}

func (st *statement) cutRemarks() {
	if !strings.Contains(st.text, "/") {
		return
	}
	var text, remark strings.Builder
	rest, last, _ := strings.Cut(st.text, "//")
	for rest != "" {
		var before, inside string
		before, rest, _ = strings.Cut(rest, "/*")
		inside, rest, _ = strings.Cut(rest, "*/")
		text.WriteString(before)
		remark.WriteString(inside)
	}
	st.text = strings.TrimSpace(text.String())
	st.remark = remark.String() + last
}

func (st *statement) cutOp() {
	text := st.text
	if st.kind == nirdump.Definition {
		var left string
		left, text, _ = strings.Cut(text, "=")
		st.cutResult(left)
		text = strings.TrimSpace(text)
	}
	if strings.HasPrefix(text, "(") {
		st.texelType, text, _ = strings.Cut(text[1:], ")")
	}
	text, isOld := strings.CutPrefix(text, "intrinsic ")
	text, isNew := strings.CutPrefix(text, "@")
	st.isIntrinsic = isOld || isNew
	end := strings.IndexAny(text+" ", " \t(")
	st.op = text[:end]
	st.rest = strings.TrimSpace(text[end:])
}

// cutResult reads a size in either form, and then a name.
func (st *statement) cutResult(text string) {
	for text != "" && nirdump.ValueName(text) == "" {
		var word string
		word, text = nirdump.CutWord(text)
		bits, comps, _ := nirdump.Size(word)
		st.bits = max(st.bits, bits)
		st.comps = max(st.comps, comps)
	}
	if st.bits != 0 {
		st.comps = max(st.comps, 1)
	}
	st.result, _ = parseOperand(text)
}

// parseOperand reads "ssa_1.xy", "-abs(r2.x)" or "%3 (0x0, 0x4).y (coord)".
func parseOperand(text string) (o operand, ok bool) {
	text, o.negated = strings.CutPrefix(strings.TrimSpace(text), "-")
	text, o.absolute = strings.CutPrefix(text, "abs(")
	o.name = nirdump.ValueName(text)
	for text = text[len(o.name):]; text != "" && o.name != ""; {
		switch text[0] {
		case ' ', '\t', ')':
			text = text[1:]
		case '.':
			end := strings.IndexAny(text+" ", " \t()")
			o.swizzle, text = text[1:end], text[end:]
		case '(':
			var note string
			note, text = cutGroup(text)
			o.notes = append(o.notes, note)
		default:
			return operand{}, false
		}
	}
	return o, o.name != ""
}

// cutGroup returns what is inside the brackets that text starts with, and what follows them.
func cutGroup(text string) (inside, rest string) {
	if !strings.HasPrefix(text, "(") {
		return "", text
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return text[1:i], strings.TrimSpace(text[i+1:])
		}
	}
	return text[1:], ""
}

// items splits a list at the commas that are in no brackets.
func items(text string) (list []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		case c == ',' && depth == 0:
			list = append(list, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		list = append(list, last)
	}
	return list
}

// sourcesAndIndices splits the rest of an intrinsic. Today's form leaves out the brackets of no sources,
// and older releases name the indices in comments.
func (st *statement) sourcesAndIndices() (sources []string, named indices) {
	first, rest := cutGroup(st.rest)
	if first != "" && nirdump.ValueName(first) == "" {
		first, rest = "", st.rest
	}
	second, _ := cutGroup(rest)
	return items(first), indices(" " + second + " " + st.remark)
}

// indices is the text of an intrinsic's constant parameters, after a space.
type indices string

// get returns the value of an index, or "".
func (text indices) get(key string) string {
	_, value, _ := strings.Cut(string(text), " "+key+"=")
	return value[:strings.IndexAny(value+" ", " ,")]
}

// has reports whether a word stands among the indices, such as dualsrc.
func (text indices) has(word string) bool {
	return strings.Contains(string(text)+" ", " "+word+" ") || strings.Contains(string(text), " "+word+",")
}
