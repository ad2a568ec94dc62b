package sources

import (
	"fmt"
	"io"

	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
	"nirlab/internal/textfile"
)

// readLog reads a source, or a longer text that has a NIR dump within its first bytes.
func readLog(r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, limits.SourceBytes+1))
	if err != nil || len(start) <= limits.SourceBytes {
		return start, bareCause(err)
	}
	if _, isDump := dumpText(start); !isDump {
		return nil, tooLarge(limits.SourceBytes)
	}
	rest, err := io.ReadAll(io.LimitReader(r, limits.DumpBytes-limits.SourceBytes))
	if len(start)+len(rest) > limits.DumpBytes {
		return start, tooLarge(limits.DumpBytes)
	}
	return append(start, rest...), bareCause(err)
}

func dumpText(data []byte) (text string, isDump bool) {
	text, err := textfile.Decode(data)
	return text, err == nil && nirdump.HasHeader(text)
}

// addDumps adds the programs that Mesa printed into a file, and reports whether it is such a file.
func (l *listing) addDumps(file given) bool {
	data, err := file.at.readWith(readLog)
	if err != nil {
		_, isDump := dumpText(data)
		if isDump {
			l.fail(file.name, err)
		}
		return isDump
	}
	found := dumpsIn(file.name, data)
	l.files = append(l.files, found...)
	return found != nil
}

// dumpsIn returns nil for a file without a dump. A lone program has the file's name. Each of several has the name
// that Mesa's log gives it there, so that the two logs can be compared, or else a name inside the file's.
func dumpsIn(name string, data []byte) (files []File) {
	text, isDump := dumpText(data)
	if !isDump {
		return nil
	}
	programs := nirdump.Programs(text)
	taken := map[string]int{}
	for i, program := range programs {
		own := text
		if len(programs) > 1 || len(text) > limits.SourceBytes {
			own = program.Text(name)
		}
		file := File{Name: name, text: func() (string, error) { return own, nil }}
		switch {
		case len(programs) == 1:
		case program.LoggedName != "":
			file.Name = printable(program.LoggedName)
		case program.Name != "":
			file.Name += "/" + printable(program.Name)
		default:
			file.Name += fmt.Sprintf("/%0*d", len(fmt.Sprint(len(programs))), i+1)
		}
		taken[file.Name]++
		if count := taken[file.Name]; count > 1 {
			file.Name += fmt.Sprintf("#%d", count)
		}
		files = append(files, file)
	}
	return files
}
