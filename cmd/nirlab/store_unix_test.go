//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// withoutPrivileges makes permissions bind until the test ends, which they do not for root.
func withoutPrivileges(t *testing.T) {
	t.Helper()
	const root, nobody = 0, 65534
	if os.Geteuid() != root {
		return
	}
	if err := syscall.Seteuid(nobody); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Seteuid(root); err != nil {
			t.Fatal(err)
		}
	})
}

func TestPrepareSaysThatAFolderIsReadOnly(t *testing.T) {
	existing := t.TempDir()
	if err := errors.Join(os.Chmod(filepath.Dir(existing), 0o755), os.Chmod(existing, 0o555)); err != nil {
		t.Fatal(err)
	}
	withoutPrivileges(t)
	for _, folder := range []string{existing, filepath.Join(existing, "yet to come")} {
		var warnings strings.Builder
		err := folderStore(folder).prepare(&warnings)
		if err != nil || !strings.Contains(warnings.String(), folder+" is read-only") {
			t.Errorf("got %v, %q", err, &warnings)
		}
	}
}
