package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPutReplacesADamagedFile(t *testing.T) {
	folder := folderStore(t.TempDir())
	if err := os.WriteFile(folder.path("id"), []byte("who"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := folder.Put(t.Context(), "id", []byte("whole")); err != nil {
		t.Fatal(err)
	}
	if data, err := folder.Get(t.Context(), "id"); string(data) != "whole" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestPrepareLeavesAWritableFolderAsItWas(t *testing.T) {
	parent := t.TempDir()
	var warnings strings.Builder
	err := folderStore(filepath.Join(parent, "yet", "to come")).prepare(&warnings)
	if err != nil || warnings.Len() > 0 {
		t.Errorf("got %v, %q", err, &warnings)
	}
	if entries, err := os.ReadDir(parent); err != nil || len(entries) > 0 {
		t.Errorf("it left %v, %v", entries, err)
	}
}
