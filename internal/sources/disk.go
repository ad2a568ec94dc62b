package sources

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"

	"nirlab/internal/limits"
)

// disk is a volume of the file system. A file's path has no link in it, unless the file itself is one.
type disk struct {
	volume string // as in "C:"; it is empty outside Windows
	// realFolders remembers where links lead, since a pack's shaders ask for the same few folders.
	realFolders sync.Map
}

// folderOnDisk returns the place of a folder.
func (f *finder) folderOnDisk(name string) (place, error) {
	// Links go first: "link/.." is the folder above where the link leads.
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return place{}, bareCause(err)
	}
	if !filepath.IsAbs(resolved) {
		working, err := os.Getwd()
		if err != nil {
			return place{}, err
		}
		working, err = filepath.EvalSymlinks(working)
		if err != nil {
			return place{}, bareCause(err)
		}
		resolved = filepath.Join(working, resolved)
	}
	volume := filepath.VolumeName(resolved)
	if f.disks[volume] == nil {
		f.disks[volume] = &disk{volume: volume}
	}
	return place{f.disks[volume], rooted(filepath.ToSlash(resolved[len(volume):]))}, nil
}

// fileOnDisk returns a file that the user named.
func (f *finder) fileOnDisk(name string) (given, error) {
	folderName, base := filepath.Split(name)
	folder, err := f.folderOnDisk(folderName + ".")
	return given{name: printable(name), at: place{folder.tree, path.Join(folder.path, base)}, root: folder}, err
}

func (d *disk) native(at string) string { return d.volume + filepath.FromSlash(at) }

// resolve follows every link in a path.
func (d *disk) resolve(at string) (string, error) {
	resolved, err := filepath.EvalSymlinks(d.native(at))
	if err != nil {
		return "", err
	}
	if filepath.VolumeName(resolved) != d.volume {
		return at, nil
	}
	return filepath.ToSlash(resolved[len(d.volume):]), nil
}

func (d *disk) target(at string) string {
	if _, err := os.Readlink(d.native(at)); err != nil {
		return at
	}
	resolved, err := d.resolve(at)
	if err != nil {
		return at
	}
	return resolved
}

func (*disk) isAllGiven() bool { return false }

func (d *disk) open(at string) (io.ReadCloser, error) { return os.Open(d.native(at)) }

func (d *disk) find(at string) (string, bool) {
	// Reading a pipe or a device might never end.
	if info, err := os.Stat(d.native(at)); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	folder := path.Dir(at)
	resolved, known := d.realFolders.Load(folder)
	if !known {
		var err error
		resolved, err = d.resolve(folder)
		if err != nil {
			return "", false
		}
		d.realFolders.Store(folder, resolved)
	}
	return path.Join(resolved.(string), path.Base(at)), true
}

func (d *disk) namesIn(folder string) []string {
	entries, _ := os.ReadDir(d.native(folder)) // a folder that cannot be listed offers nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (d *disk) openArchive(at string, _ *budget) (*io.SectionReader, error) {
	info, err := os.Stat(d.native(at))
	if err != nil {
		return nil, bareCause(err)
	}
	if info.Size() > limits.CorpusBytes {
		return nil, tooLarge(limits.CorpusBytes)
	}
	return io.NewSectionReader(closedFile(d.native(at)), 0, info.Size()), nil
}

// closedFile is opened for each read. So an archive on a disk takes neither memory nor a descriptor.
type closedFile string

func (name closedFile) ReadAt(data []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, bareCause(err)
	}
	count, err := file.ReadAt(data, offset)
	return count, cmp.Or(err, file.Close())
}
