package sources

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nirlab/internal/fossil"
	"nirlab/internal/include"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
	"nirlab/internal/textfile"
)

// headerExtensions are those of files that may be there only to be included.
var headerExtensions = []string{".glsl", ".h", ".inc", ".glsli", ".glslh", ".glh"}

func isHeader(name string) bool { return slices.Contains(headerExtensions, extension(name)) }

func isText(name string) bool {
	return !slices.Contains([]string{".zip", ".foz", ".spv"}, extension(name))
}

func inMemory(data []byte) io.ReadCloser { return io.NopCloser(bytes.NewReader(data)) }

// list returns the programs in a file. Among other files, a header without a main function has none.
func (s stored) list(amongOthers bool) ([]File, error) {
	switch extension(s.name) {
	case ".zip":
		return s.unpack(unzip)
	case ".foz":
		return s.unpack(pipelines)
	case ".spv":
		return s.entryPoints()
	}
	if amongOthers && isHeader(s.name) {
		if text, err := s.decode(); err == nil && !definesMain(text) {
			return nil, nil
		}
	}
	return []File{s.program()}, nil
}

func definesMain(text string) bool {
	compact := strings.Join(strings.Fields(text), "")
	return strings.Contains(compact, "voidmain(") || strings.Contains(compact, "voidmainImage(")
}

func (s stored) unpack(list func(name string, data []byte) ([]File, error)) ([]File, error) {
	data, err := s.read(limits.CorpusBytes)
	if err != nil {
		return nil, err
	}
	return list(s.name, data)
}

func (s stored) decode() (string, error) {
	data, err := s.read(limits.SourceBytes)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// program returns a file as one program. Its contents say whether it is text.
func (s stored) program() File {
	return File{Name: s.name, text: func() (string, error) {
		data, err := s.read(limits.SourceBytes)
		switch {
		case err != nil:
			return "", err
		case spirv.IsBinary(data):
			return listing(data, spirv.EntryPoint{})
		case fossil.IsArchive(data):
			return "", errors.New("this is a Fossilize archive: give it as a file whose name ends in .foz, to a command that takes several programs")
		}
		text, err := textfile.Decode(data)
		if err != nil || s.neighbour == nil || extension(s.name) == ".shader_test" {
			return text, err
		}
		return include.Bundle(text, func(path string) (string, bool) {
			text, err := stored{open: func() (io.ReadCloser, error) { return s.neighbour(path) }}.decode()
			return text, err == nil
		}), nil
	}}
}

func listing(data []byte, entry spirv.EntryPoint) (string, error) {
	module, err := spirv.Decode(data)
	if err != nil {
		return "", err
	}
	return spirv.Listing(spirv.Stage{Module: module, Entry: entry}), nil
}

// entryPoints makes one program of a module, or one of each entry point if two are for the same stage.
func (s stored) entryPoints() ([]File, error) {
	data, err := s.read(limits.SourceBytes)
	if err != nil {
		return nil, err
	}
	module, err := spirv.Decode(data)
	if err != nil {
		return nil, err
	}
	entries, models, names := module.EntryPoints(), map[spirv.Model]bool{}, map[string]int{}
	for _, entry := range entries {
		models[entry.Model] = true
		names[entry.Name]++
	}
	if len(models) == len(entries) {
		return []File{s.program()}, nil
	}
	files := make([]File, len(entries))
	for i, entry := range entries {
		files[i] = File{Name: s.name + "/" + entry.Name, text: func() (string, error) { return listing(data, entry) }}
		if names[entry.Name] > 1 {
			files[i].Name += "." + string(entry.Model)
		}
	}
	return files, nil
}

// pipelines makes a program of each pipeline in a Fossilize archive, named by its hash.
func pipelines(name string, data []byte) ([]File, error) {
	archive, err := fossil.Read(data)
	switch {
	case err != nil:
		return nil, err
	case len(archive.Pipelines) > limits.CorpusFiles:
		return nil, errTooMany
	case len(archive.Pipelines) == 0 && archive.Warning != "":
		return nil, errors.New(archive.Warning)
	case len(archive.Pipelines) == 0:
		return nil, errors.New("the archive has no graphics or compute pipeline")
	}
	files := make([]File, len(archive.Pipelines))
	for i, pipeline := range archive.Pipelines {
		files[i] = File{Name: fmt.Sprint(name, "/", pipeline.Hash), text: func() (string, error) {
			stages, err := pipeline.Stages()
			return spirv.Listing(stages...), err
		}}
	}
	slices.SortFunc(files, byName)
	files[0].Warning = archive.Warning
	return files, nil
}
