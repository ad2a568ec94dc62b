package site

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/andybalholm/brotli"
	"golang.org/x/sync/errgroup"
)

// Compress puts a Brotli file beside each asset of a built site, for servers to send in its place.
func Compress(dir string) error {
	fmt.Fprintln(os.Stderr, "Compressing the site, which takes about a minute.")
	assets, err := filepath.Glob(filepath.Join(dir, assetFolder, hashedNames))
	var group errgroup.Group
	for _, asset := range assets {
		group.Go(func() error { return compressFile(asset) })
	}
	return errors.Join(err, group.Wait())
}

func compressFile(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	const largestWindow = 24
	var packed bytes.Buffer
	options := brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: largestWindow}
	writer := brotli.NewWriterOptions(&packed, options)
	_, err = writer.Write(content)
	return errors.Join(err, writer.Close(), os.WriteFile(path+".br", packed.Bytes(), 0o644))
}
