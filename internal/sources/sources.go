// Package sources finds the shaders in files, folders, zip files and Fossilize
// archives, and gives each as one text: SPIR-V as a listing, and GLSL with the
// files that it includes.
//
// Nothing that looks like a shader is lost on the way. It is a program, or a
// part of one, or it is listed with the reason why it is neither.
package sources

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nirlab/internal/limits"
)

// File is a program that is read when it is needed.
type File struct {
	// Name is the path as the user gave it, continued into the folder or archive. It is UTF-8, on one line.
	Name string
	// Warning is about the file that the program is in. Only the first of its programs has it.
	Warning string
	// Skipped says why a file that may be a shader is no program here. Such a file has no text.
	Skipped string
	text    func() (string, error)
}

// Text reads and decodes the file.
func (f File) Text() (string, error) {
	if f.Skipped != "" {
		return "", errors.New(f.Skipped)
	}
	return f.text()
}

// failed keeps an error for whoever reads the file, so that one bad file does not hide the others.
func failed(name string, err error) File {
	return File{Name: name, text: func() (string, error) { return "", err }}
}

// byName puts first, of two with one name, the file that is skipped.
func byName(a, b File) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(b.Skipped, a.Skipped))
}

// Stream returns the text that is read from r, or the listing of a SPIR-V module.
func Stream(name string, r io.Reader) File {
	return File{Name: printable(name), text: func() (string, error) {
		data, err := readSource(r)
		if err != nil {
			return "", err
		}
		return textOf(data)
	}}
}

// Open lists the programs in the contents of one source. They include nothing.
func Open(name string, data []byte) ([]File, error) {
	if files := dumpsIn(printable(name), data); files != nil {
		return files, nil
	}
	if len(data) > limits.SourceBytes {
		return nil, tooLarge(limits.SourceBytes)
	}
	return entryPoints(printable(name), func() ([]byte, error) { return data, nil })
}

func readSource(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limits.SourceBytes+1))
	if err != nil {
		return nil, bareCause(err)
	}
	if len(data) > limits.SourceBytes {
		return nil, tooLarge(limits.SourceBytes)
	}
	return data, nil
}

func tooLarge(limit int) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
}

// bareCause drops the path from an error, since the caller names the file.
func bareCause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// printable escapes control characters and bytes that are not UTF-8, as Go does.
// So a name keeps to its line of a log, and two names stay two in JSON.
func printable(name string) string {
	var text strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		character := name[:size]
		if unicode.IsControl(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		text.WriteString(character)
		name = name[size:]
	}
	return text.String()
}
