package spirv

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/limits"
)

// These make up the first line of a listing that is not a comment.
const (
	listingMagic   = "nirlab-spirv"
	listingVersion = 2
)

// textOperands says where an op has a literal string, for a listing to quote.
var textOperands = map[Op]int{
	"SourceContinued": 0, "Source": 3, "SourceExtension": 0, "Name": 1, "MemberName": 2, "String": 1, "Extension": 0,
	"ExtInstImport": 1, "EntryPoint": 2, "ModuleProcessed": 0, "DecorateString": 2, "MemberDecorateString": 3,
}

// Listing writes the stages of a pipeline, one instruction to a line. A lone
// module's source comes first, as comments, so that OpLine names lines of the listing.
func Listing(stages ...Stage) string {
	var text []byte
	if len(stages) == 1 {
		for _, line := range stages[0].Module.sourceLines() {
			text = fmt.Appendln(text, strings.TrimSpace("; "+line))
		}
	}
	text = fmt.Appendln(text, listingMagic, versionFor(stages))
	for _, stage := range stages {
		m := stage.Module
		text = fmt.Appendf(text, "\nmodule %#x %#x %d\n", m.Version, m.Generator, m.Bound)
		if stage.Entry != (EntryPoint{}) {
			text = fmt.Appendf(text, "entry %s %q\n", stage.Entry.Model, stage.Entry.Name)
		}
		if stage.PatchVertices != 0 {
			text = fmt.Appendln(text, "patch_vertices", stage.PatchVertices)
		}
		for _, id := range slices.Sorted(maps.Keys(stage.Specialization)) {
			value := stage.Specialization[id]
			text = fmt.Appendf(text, "specialize %d %#x", id, uint32(value))
			if value>>32 != 0 {
				text = fmt.Appendf(text, " %#x", value>>32)
			}
			text = append(text, '\n')
		}
		for i := range m.Instructions {
			text = m.Instructions[i].appendLine(text)
		}
	}
	return string(text)
}

// versionFor returns the oldest version that holds some stages. The second added patches and 64-bit constants.
func versionFor(stages []Stage) int {
	for _, stage := range stages {
		isLong := func(value uint64) bool { return value>>32 != 0 }
		if stage.PatchVertices != 0 || slices.ContainsFunc(slices.Collect(maps.Values(stage.Specialization)), isLong) {
			return listingVersion
		}
	}
	return 1
}

func (in *Instruction) appendLine(line []byte) []byte {
	const largestDecimal = 1 << 22 // above the ids, and below the bits of most floats
	line = append(append(line, "Op"...), in.Op...)
	textAt, hasText := textOperands[in.Op]
	for i := 0; i < len(in.Operands); i++ {
		line = append(line, ' ')
		if hasText && i == textAt {
			if text, next, err := in.Text(i); err == nil {
				line = strconv.AppendQuote(line, text)
				i = next - 1
				continue
			}
		}
		if word := uint64(in.Operands[i]); word > largestDecimal {
			line = strconv.AppendUint(append(line, "0x"...), word, 16)
		} else {
			line = strconv.AppendUint(line, word, 10)
		}
	}
	return append(line, '\n')
}

// mostSourceLines bounds the comments that one OpLine can ask for.
const mostSourceLines = 100_000

// SourceFile returns the id of the file that most OpLine instructions name, and the last line that they name in it.
func (m *Module) SourceFile() (file, lastLine uint32) {
	counts, last := map[uint32]int{}, map[uint32]uint32{}
	for _, in := range m.Instructions {
		if in.Op == "Line" && len(in.Operands) > 1 && in.Operands[1] <= mostSourceLines {
			id := in.Operands[0]
			counts[id]++
			last[id] = max(last[id], in.Operands[1])
			if counts[id] > counts[file] {
				file = id
			}
		}
	}
	return file, last[file]
}

// sourceLines returns the lines of SourceFile. Those that the module does not embed are numbered.
func (m *Module) sourceLines() (lines []string) {
	file, lastLine := m.SourceFile()
	var source strings.Builder
	wanted := false
	for _, in := range m.Instructions {
		if in.Op == "Source" {
			wanted = file != 0 && len(in.Operands) > 2 && in.Operands[2] == file
		}
		if wanted && (in.Op == "Source" || in.Op == "SourceContinued") {
			text, _, _ := in.Text(textOperands[in.Op]) // the source is optional
			source.WriteString(text)
		}
	}
	text := strings.ToValidUTF8(strings.ReplaceAll(source.String(), "\r", ""), "?")
	// For SPIR-V 1.0, glslang puts its options ahead of the source.
	if _, rest, found := strings.Cut(text, "\n#line 1\n"); found && strings.HasPrefix(text, "// OpModuleProcessed") {
		text = rest
	}
	lines = slices.Collect(strings.Lines(text))
	for len(lines) < int(lastLine) {
		lines = append(lines, fmt.Sprint("line ", len(lines)+1))
	}
	return lines
}

// IsListing reports whether text is what Listing writes, in this or another version.
func IsListing(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != ';' {
			word, _ := cutWord(line)
			return word == listingMagic
		}
	}
	return false
}

// ListingBytes bounds a listing. It holds any module within the limit on a source, whose words take more room as text.
const ListingBytes = 8 * limits.SourceBytes
