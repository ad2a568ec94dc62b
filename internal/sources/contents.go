package sources

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"nirlab/internal/fossil"
	"nirlab/internal/spirv"
	"nirlab/internal/textfile"
)

// textOf decodes a source. Its contents say whether it is text.
func textOf(data []byte) (string, error) {
	switch {
	case spirv.IsBinary(data):
		return listingOf(data, spirv.EntryPoint{})
	case fossil.IsArchive(data):
		return "", errors.New("this is a Fossilize archive: " +
			"give it as a file whose name ends in .foz, to a command that takes several programs")
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return "", errors.New("this is a zip file: " +
			"give it as a file whose name ends in .zip, to a command that takes several programs")
	}
	return textfile.Decode(data)
}

func listingOf(data []byte, entry spirv.EntryPoint) (string, error) {
	module, err := spirv.Decode(data)
	if err != nil {
		return "", err
	}
	return spirv.Listing(spirv.Stage{Module: module, Entry: entry}), nil
}

// entryPoints makes one program of a source, or one of each entry point of a module if they fit no one pipeline.
// It keeps none of the contents.
func entryPoints(name string, read func() ([]byte, error)) ([]File, error) {
	data, err := read()
	if err != nil {
		return nil, err
	}
	entries, err := entryPointsIn(name, data)
	if err != nil {
		return nil, err
	}
	program := func(name string, entry spirv.EntryPoint) File {
		return File{Name: name, text: func() (string, error) {
			data, err := read()
			if err != nil {
				return "", err
			}
			return textOfEntry(data, entry)
		}}
	}
	if fitOnePipeline(entries) {
		return []File{program(name, spirv.EntryPoint{})}, nil
	}
	names := map[string]int{}
	for _, entry := range entries {
		names[entry.Name]++
	}
	files := make([]File, len(entries))
	for i, entry := range entries {
		files[i] = program(name+"/"+printable(entry.Name), entry)
		if names[entry.Name] > 1 {
			files[i].Name += "." + printable(string(entry.Model))
		}
	}
	return files, nil
}

func fitOnePipeline(entries []spirv.EntryPoint) bool {
	var models []spirv.Model
	for _, entry := range entries {
		// Beyond so many, some are of no stage, and comparing them all would take long.
		const mostModels = 32
		if len(models) == mostModels || slices.ContainsFunc(models, entry.Model.Excludes) {
			return false
		}
		models = append(models, entry.Model)
	}
	return true
}

func entryPointsIn(name string, data []byte) ([]spirv.EntryPoint, error) {
	if !spirv.IsBinary(data) {
		text, err := textOf(data)
		if err != nil || spirv.IsAssembly(text) {
			return spirv.AssemblyEntryPoints(text), err
		}
		if spirv.IsListing(text) || !endsInOneOf(name, " .spv .spirv ") {
			return nil, nil
		}
	}
	module, err := spirv.Decode(data)
	if err != nil {
		return nil, err
	}
	return module.EntryPoints(), nil
}

func textOfEntry(data []byte, entry spirv.EntryPoint) (string, error) {
	if spirv.IsBinary(data) {
		return listingOf(data, entry)
	}
	text, err := textOf(data)
	if err != nil || entry == (spirv.EntryPoint{}) {
		return text, err
	}
	return spirv.KeepEntryPoint(text, entry), nil
}

// addFossil adds each pipeline in a Fossilize archive, named by its hash.
func (l *listing) addFossil(file given) error {
	contents, err := file.at.tree.openArchive(file.at.path, &l.room)
	if err != nil {
		return err
	}
	archive, err := fossil.Read(contents, mostEntries-l.room.entries)
	switch {
	case errors.Is(err, fossil.ErrTooManyEntries):
		return errManyEntries
	case err != nil:
		return err
	case len(archive.Pipelines) == 0 && archive.Warning != "":
		return errors.New(archive.Warning)
	case archive.Entries() == 0:
		return errors.New("the archive has no pipeline and no module")
	case l.count()+len(archive.Pipelines)+len(archive.Others) > mostFiles:
		return errTooMany
	}
	l.room.entries += archive.Entries()
	nameOf := func(hash uint64) string { return fmt.Sprintf("%s/%016x", file.name, hash) }
	first := len(l.files)
	for _, pipeline := range archive.Pipelines {
		l.files = append(l.files, File{Name: nameOf(pipeline.Hash), text: func() (string, error) {
			stages, err := pipeline.Stages()
			if err != nil {
				return "", err
			}
			return spirv.Listing(stages...), nil
		}})
	}
	slices.SortFunc(l.files[first:], byName)
	for _, other := range archive.Others {
		l.skip(nameOf(other.Hash), other.Cause)
	}
	l.files[first].Warning = archive.Warning
	return nil
}
