package sources

import (
	"io/fs"
	"os"
	"path"
	"strings"
)

// walker lists a folder on a disk. It follows links to folders, and lists each folder
// once. Links wait until the rest is done, so that a folder keeps its own name if it can.
type walker struct {
	*listing
	root   place
	listed map[place]string // the name that each folder has in the list
	links  []namedPath
}

// namedPath is a path for the system, and its name in the list.
type namedPath struct{ name, native string }

func (l *listing) addFolder(name string) error {
	root, err := l.folderOnDisk(name)
	if err != nil {
		return err
	}
	w := walker{listing: l, root: root, listed: map[place]string{}}
	if err := w.walk(printable(strings.TrimRight(name, "/")), root); err != nil {
		return err
	}
	for i := 0; i < len(w.links); i++ { //nolint:intrange // the list grows on the way
		w.follow(w.links[i])
	}
	return nil
}

func (w *walker) follow(link namedPath) {
	folder, err := w.folderOnDisk(link.native)
	switch {
	case err != nil:
		w.fail(link.name, err)
	case folder.holds(w.root):
		w.skip(link.name, "it links to a folder above the one that was given")
	default:
		w.descend(link.name, folder)
	}
}

func (w *walker) descend(name string, folder place) {
	if first, listed := w.listed[folder]; listed {
		w.skip(name, "it is the same folder as "+first+", whose shaders are listed once")
	} else if err := w.walk(name, folder); err != nil {
		w.fail(name, err)
	}
}

func (w *walker) walk(name string, folder place) error {
	w.listed[folder] = name
	d := folder.tree.(*disk)
	entries, err := os.ReadDir(d.native(folder.path))
	for _, entry := range entries {
		if w.isFull() {
			break
		}
		at := place{d, path.Join(folder.path, entry.Name())}
		w.addEntry(namedPath{name + "/" + printable(entry.Name()), d.native(at.path)}, at, entry.Type())
	}
	return bareCause(err)
}

func (w *walker) addEntry(entry namedPath, at place, mode fs.FileMode) {
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(entry.native)
		switch {
		case err != nil && kindOf(at.path) != unrelated:
			w.fail(entry.name, bareCause(err))
			return
		case err != nil && extension(at.path) == "": // it may have been a folder
			w.skip(entry.name, "it is a link that leads nowhere")
			return
		case err != nil:
			return
		case info.IsDir():
			w.links = append(w.links, entry)
			return
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir() && path.Base(at.path) != ".git":
		w.descend(entry.name, at)
	case mode.IsRegular():
		w.addFound(given{name: entry.name, at: at, root: w.root})
	case !mode.IsDir() && kindOf(at.path) != unrelated:
		w.skip(entry.name, "it is a pipe or a device, which is read only if it is named")
	}
}
