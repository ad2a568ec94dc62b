package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"nirlab/internal/limits"
)

// folderStore keeps each snapshot as ID.json in a folder, which the first one creates.
type folderStore string

func (folder folderStore) path(id string) string { return filepath.Join(string(folder), id+".json") }

// Get reads no more of a file than it takes to see that it is too long for a snapshot.
func (folder folderStore) Get(_ context.Context, id string) ([]byte, error) {
	file, err := os.Open(folder.path(id))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limits.SnapshotBytes+1))
	return data, errors.Join(err, file.Close())
}

// Put writes under another name and then renames, so that a snapshot is whole or absent.
// It replaces a file that has been damaged since.
func (folder folderStore) Put(ctx context.Context, id string, data []byte) error {
	if stored, err := folder.Get(ctx, id); err == nil && bytes.Equal(stored, data) {
		return syncFolder(string(folder)) // whoever renamed it may not have got this far
	}
	if _, err := os.Stat(string(folder)); err != nil {
		parent := filepath.Dir(string(folder))
		if err := errors.Join(os.MkdirAll(string(folder), 0o750), syncFolder(parent)); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(string(folder), unfinishedPattern)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), folder.path(id))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return syncFolder(string(folder))
}

const unfinishedPattern = ".unfinished-*"

// unfinished lists what a killed server was writing. It fails if the folder cannot be read.
func (folder folderStore) unfinished() (paths []string, err error) {
	entries, err := os.ReadDir(string(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if matches, _ := filepath.Match(unfinishedPattern, entry.Name()); matches {
			paths = append(paths, filepath.Join(string(folder), entry.Name()))
		}
	}
	return paths, err
}

// tryWriting returns why no snapshot can be stored, if that is so. Permissions
// do not tell, on a read-only mount or a full disk, so it writes a file. For a
// folder that is yet to be made, it writes where that would be made.
func (folder folderStore) tryWriting() error {
	place := string(folder)
	for isAbsent(place) && filepath.Dir(place) != place {
		place = filepath.Dir(place)
	}
	file, err := os.CreateTemp(place, unfinishedPattern)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// prepare tidies the folder. One that can only be read still serves its links, so that is a warning and no error.
func (folder folderStore) prepare(warnings io.Writer) error {
	unfinished, err := folder.unfinished()
	if err != nil {
		return err
	}
	if err := folder.tryWriting(); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err // its path is that of the trial
		}
		fmt.Fprintf(warnings, "nirlab: warning: the folder %s is read-only (%v): stored snapshots are served, "+
			"but new ones cannot be published; choose another with --data\n", folder, err)
		return nil
	}
	for _, path := range unfinished {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
