// Package testenv finds what tests need from outside the project.
package testenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Missing skips a test that lacks something, and says how to run it. Under CI=true the test fails.
func Missing(tb testing.TB, howToRun string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal(howToRun)
	}
	tb.Skip(howToRun)
}

// Corpus returns the path of a folder of the public corpus, such as "shader-db" or "piglit".
func Corpus(tb testing.TB, folder string) string {
	tb.Helper()
	root := os.Getenv("NIRLAB_CORPUS")
	path := filepath.Join(root, folder)
	if _, err := os.Stat(path); root == "" || err != nil {
		Missing(tb, "to run this test, set NIRLAB_CORPUS to the absolute path of a folder that holds "+folder)
	}
	return path
}

// File is a file of the corpus, named from its folder.
type File struct {
	Name, Text string
}

// ShaderTests reads the .shader_test files in a folder of the corpus, in order.
func ShaderTests(tb testing.TB, folder string) []File {
	tb.Helper()
	root := os.DirFS(Corpus(tb, folder))
	var files []File
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".shader_test") {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files = append(files, File{path, string(data)})
		return err
	})
	if err != nil || files == nil {
		tb.Fatalf("no shaders could be read from %s: %v", folder, err)
	}
	return files
}

// OneIn returns how few of a slow test's inputs to try: one in n, or every one if NIRLAB_ALL is set.
func OneIn(n int) int {
	if os.Getenv("NIRLAB_ALL") != "" {
		return 1
	}
	return n
}

// Sample returns the files to try, as OneIn says, spread evenly.
func Sample(files []File, n int) (sample []File) {
	for i := 0; i < len(files); i += OneIn(n) {
		sample = append(sample, files[i])
	}
	return sample
}
