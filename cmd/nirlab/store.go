package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// folderStore keeps each snapshot as ID.json in a folder, which the first one creates.
type folderStore string

func (folder folderStore) path(id string) string { return filepath.Join(string(folder), id+".json") }

func (folder folderStore) Get(_ context.Context, id string) ([]byte, error) {
	return os.ReadFile(folder.path(id))
}

// Put writes under another name and then renames, so that a snapshot is whole or absent.
func (folder folderStore) Put(_ context.Context, id string, data []byte) error {
	if _, err := os.Stat(folder.path(id)); err == nil {
		return syncFolder(string(folder)) // whoever renamed it may not have got this far
	}
	if _, err := os.Stat(string(folder)); err != nil {
		if err := errors.Join(os.MkdirAll(string(folder), 0o750), syncFolder(filepath.Dir(string(folder)))); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(string(folder), unfinishedPattern)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), folder.path(id))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return syncFolder(string(folder))
}

const unfinishedPattern = ".unfinished-*"

// sweep removes what a killed server was writing.
func (folder folderStore) sweep() error {
	entries, err := os.ReadDir(string(folder))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if unfinished, _ := filepath.Match(unfinishedPattern, entry.Name()); unfinished {
			err = errors.Join(err, os.Remove(filepath.Join(string(folder), entry.Name())))
		}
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
