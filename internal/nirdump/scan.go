package nirdump

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// scanner goes through a text once, and cuts it into dumps.
type scanner struct {
	text  string
	dumps []*Dump
	log   loggedNames

	number, offset int // of the present line
	open           *Dump
	start          int // of the open dump's text
	hasMain        bool

	// heading is the last line that may introduce a dump, and origin the last mark of Program.Text.
	heading struct {
		form           Form
		text           string
		number, offset int
	}
	origin Origin
	// mapped is the dump whose map is being listed.
	mapped *Dump
	// latest has the last dump of each stage and form.
	latest map[string]*[SSA + 1]*Dump
}

func scan(text string) *scanner {
	s := &scanner{text: text, log: loggedNames{}, latest: map[string]*[SSA + 1]*Dump{}}
	if !strings.Contains(text, StageKey) {
		s.open = &Dump{Line: 1}
	}
	for line := range strings.Lines(text) {
		s.number++
		s.read(line)
		s.offset += len(line)
	}
	s.close(len(text))
	return s
}

func (s *scanner) read(line string) {
	switch {
	case strings.Contains(line, StageKey):
		s.readHeading(line) // a log may have joined the two lines
		_, stage, _ := strings.Cut(line, StageKey)
		stage, _ = CutWord(strings.TrimSpace(stage))
		s.begin(stage)
	case s.mapped != nil && strings.Contains(line, "_SLOT_"):
		s.addToMap(line)
	case strings.Contains(line, "NIR (") || strings.Contains(line, "Final NIR"):
		s.readHeading(line)
	case strings.Contains(line, " shader: "):
		s.readFigures(line)
	case strings.Contains(line, "UE map ("):
		s.beginMap(line)
	case strings.Contains(line, "impl main {"):
		if s.hasMain { // two functions without a header, as before and after a change
			s.begin("")
		}
		s.hasMain = true
	case strings.Contains(line, "Native code for"), strings.Contains(line, "GEN Assembly"):
		s.close(s.offset)
	case strings.HasPrefix(line, originMark):
		number, file, _ := strings.Cut(strings.TrimSpace(line[len(originMark):]), " of ")
		s.origin.File = file
		s.origin.Line, _ = strconv.Atoi(number) // 0 is no origin
	}
}

func (s *scanner) readHeading(line string) {
	for form := Listed; form <= SSA; form++ {
		if before, _, found := strings.Cut(line, Headings[form]); found {
			s.heading.form = form
			s.heading.text, _, _ = strings.Cut(before, " SIMD")
			s.heading.number = s.number
			s.heading.offset = s.offset
		}
	}
}

func (s *scanner) begin(stage string) {
	d := &Dump{Stage: stage, Line: s.number, Origin: s.origin}
	start := s.offset
	const mostLinesBetween = 3
	if s.heading.form != Unlabelled && s.number-s.heading.number <= mostLinesBetween {
		d.Form = s.heading.form
		d.Line = s.heading.number
		d.heading = s.heading.text
		start = s.heading.offset
	}
	s.close(start)
	s.open = d
	s.start = start
	s.heading.form = Unlabelled
	s.origin = Origin{}
	s.mapped = nil
}

func (s *scanner) close(end int) {
	d := s.open
	s.open = nil
	s.hasMain = false
	if d == nil {
		return
	}
	d.Text = s.text[s.start:max(end, s.start)]
	header, _, _ := strings.Cut(d.Text, "decl_")
	d.name, _ = Property(header, "name")
	sha1, _ := Property(header, "source_sha1")
	blake3, _ := Property(header, "source_blake3")
	d.hash = cmp.Or(sha1, blake3)

	if s.latest[d.Stage] == nil {
		s.latest[d.Stage] = new([SSA + 1]*Dump)
	}
	if latest := &s.latest[d.Stage][d.Form]; *latest == nil || !d.isOtherWidthOf(*latest) {
		*latest = d
		s.dumps = append(s.dumps, d)
	}
}

// isOtherWidthOf tells a shader that is printed again for each SIMD width. The code of all comes after the last.
func (d *Dump) isOtherWidthOf(earlier *Dump) bool {
	if d.Form == Listed {
		return d.heading == earlier.heading
	}
	hasWorkgroups := d.Stage == "COMPUTE" || d.Stage == "TASK" || d.Stage == "MESH"
	isSame := d.hash != "" && d.hash == earlier.hash
	return hasWorkgroups && d.Form != Unlabelled && isSame && earlier.figures == ""
}

// beginMap takes a line such as "TCS Output PUE map (5 slots, 3/patch, 2/vertex, non-SSO)".
func (s *scanner) beginMap(line string) {
	s.close(s.offset)
	s.mapped = nil
	words := strings.Fields(line)
	for i, stage := range loggedStages {
		if forms := s.latest[Stages[i]]; forms != nil && slices.Contains(words, stage) {
			s.mapped = cmp.Or(forms[SSA], forms[Final])
			s.addToMap(line)
		}
	}
}

func (s *scanner) addToMap(line string) {
	const mostBytes = 64 << 10
	if s.mapped != nil && len(s.mapped.Maps) < mostBytes {
		s.mapped.Maps += line
	}
}

// A shader-db log goes to another stream than the dumps, so its lines may be anywhere. Their figures tell
// which shader they are about:
//
//	SIMD8 shader: 71 instructions. 0 loops. 234 cycles.            after the dump
//	a.shader_test - VS SIMD8 shader: 71 inst, 0 loops, 234 cycles,   in the log

// loggedNames lists the programs that have a stage with some figures, in the order of the log.
type loggedNames map[string][]string

func (s *scanner) readFigures(line string) {
	before, after, _ := strings.Cut(line, " shader: ")
	words := strings.Fields(after)
	if len(words) < 6 || !strings.HasPrefix(words[1], "inst") {
		return
	}
	figures := words[0] + " " + words[4]
	if cut := strings.LastIndex(before, " - "); cut >= 0 && words[1] == "inst," {
		stage, _ := CutWord(before[cut+len(" - "):])
		s.log[stage+" "+figures] = append(s.log[stage+" "+figures], withoutPrefix(before[:cut]))
		return
	}
	if n := len(s.dumps); n > 0 {
		for _, d := range s.latest[s.dumps[n-1].Stage] {
			if d != nil && d.figures == "" {
				d.figures = figures
			}
		}
	}
}

// withoutPrefix drops what a log or a mail has put before a name.
func withoutPrefix(name string) string {
	for _, end := range []string{": ", "] ", "> "} {
		if cut := strings.LastIndex(name, end); cut >= 0 {
			name = name[cut+len(end):]
		}
	}
	return strings.TrimPrefix(name, "./")
}

// takeName returns the first name in the log that fits all the stages of a program, and uses it up.
func (log loggedNames) takeName(p *Program) string {
	var keys []string
	for _, d := range p.Dumps {
		if stage := slices.Index(Stages, d.Stage); stage >= 0 && d.figures != "" {
			keys = append(keys, loggedStages[stage]+" "+d.figures)
		}
	}
	if keys == nil {
		return ""
	}
	const mostTried = 64
	for _, name := range log[keys[0]][:min(len(log[keys[0]]), mostTried)] {
		if slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(log[key], name) }) {
			continue
		}
		for _, key := range keys {
			log[key] = slices.DeleteFunc(log[key], func(other string) bool { return other == name })
		}
		return name
	}
	return ""
}
