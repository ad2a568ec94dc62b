package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/build/internal/project"
	"nirlab/build/internal/site"
)

var releaseSystems = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func installCommand(p project.Project) *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Install the command, with the site inside, where go install puts programs",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := buildCompressed(p, site.Embedded(p)); err != nil {
				return err
			}
			if err := p.Run("go", "install", "-trimpath", "./cmd/nirlab"); err != nil {
				return err
			}
			return p.Run("go", "list", "-f", "Installed {{.Target}}", "./cmd/nirlab")
		},
	}
}

func releaseCommand(p project.Project) *cobra.Command {
	var systems []string
	cmd := &cobra.Command{
		Use:   "release [FOLDER]",
		Short: "Make archives of the command for each system, of the site, and of the Worker, in release/",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			work, err := os.MkdirTemp("", "nirlab-release")
			if err != nil {
				return err
			}
			r := release{Project: p, work: work, out: filepath.Join(p.Root, "release")}
			if len(args) > 0 {
				r.out = args[0]
			}
			return errors.Join(r.make(systems), os.RemoveAll(work))
		},
	}
	cmd.Flags().StringSliceVar(&systems, "systems", releaseSystems, "a `LIST` of GOOS/GOARCH")
	return cmd
}

type release struct {
	project.Project
	work, out string
}

func (r release) make(systems []string) error {
	files, worker := site.Embedded(r.Project), filepath.Join(r.work, "worker")
	for _, step := range []func() error{
		func() error { return os.MkdirAll(r.out, 0o755) },
		func() error { return site.Build(r.Project, files) },
		// Cloudflare compresses for itself.
		func() error { return os.CopyFS(filepath.Join(worker, "site"), os.DirFS(files)) },
		func() error { return site.BuildEdge(r.Project, worker) },
		func() error { return r.pack("worker.zip", worker) },
		func() error { return site.Compress(files) },
		func() error { return r.pack("site.zip", files) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, system := range systems {
		if err := r.command(system); err != nil {
			return err
		}
	}
	return nil
}

func (r release) command(system string) error {
	goos, goarch, _ := strings.Cut(system, "/")
	name, extension := goos+"-"+goarch, ".tar.gz"
	if goos == "windows" {
		extension = ".zip"
	}
	dir := filepath.Join(r.work, name)
	target := r.With("GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	into := dir + string(filepath.Separator)
	if err := target.Run("go", "build", "-trimpath", "-ldflags=-s -w", "-o", into, "./cmd/nirlab"); err != nil {
		return err
	}
	if err := site.CopyInto(dir, site.Embedded(r.Project), site.Notices); err != nil {
		return err
	}
	return r.pack(name+extension, dir)
}

// pack writes a folder's contents as an archive, and prints its path.
func (r release) pack(name, dir string) error {
	path := filepath.Join(r.out, "nirlab-"+name)
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	write := writeTarball
	if strings.HasSuffix(name, ".zip") {
		write = writeZip
	}
	if err := errors.Join(write(file, dir), file.Close()); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}

func writeZip(w io.Writer, dir string) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
}

func writeTarball(w io.Writer, dir string) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), packed.Close())
}
