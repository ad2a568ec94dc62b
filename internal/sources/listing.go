package sources

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"nirlab/internal/fossil"
	"nirlab/internal/limits"
)

// finder is the work on all that a user gave at once.
type finder struct {
	includeFolders []place
	input          io.Reader
	disks          map[string]tree // by volume
	room           budget
	// named has the files that the user named, and candidates the GLSL files whose roles are to be decided.
	named      map[place]bool
	candidates []*candidate
	// commonTabs remembers, for each folder that is asked about, the files that may be Shadertoy's common tab.
	commonTabs map[place][]namedTab
	tabsMutex  sync.Mutex
}

func newFinder() *finder {
	return &finder{disks: map[string]tree{}, named: map[place]bool{}, commonTabs: map[place][]namedTab{}}
}

// given is a file that the user named, or that is in a folder or an archive that was named.
type given struct {
	name string
	at   place
	// root is the folder or the zip file in which it was found. For a file that was named, it is the file's folder.
	root     place
	nesting  int // how many zip files are around it
	readOnce bool
}

// listing collects the programs at one path.
type listing struct {
	*finder
	files         []File
	glsl          []*candidate
	unpackedBytes int
	err           error // why there is no list
}

var errNoShader = errors.New("no shader here ends in .shader_test, .vert, .frag, .comp, .glsl, .spv, .foz or the like")

func (f *finder) newListing() *listing { return &listing{finder: f} }

func (l *listing) count() int { return len(l.files) + len(l.glsl) }

func (l *listing) isFull() bool { return l.count() > mostFiles }

func (l *listing) skip(name, cause string) {
	l.files = append(l.files, File{Name: name, Skipped: cause})
}

func (l *listing) fail(name string, err error) { l.files = append(l.files, failed(name, err)) }

// addFound adds a file in a folder or a zip file, if its extension is a shader's.
func (l *listing) addFound(file given) {
	if l.isFull() {
		return
	}
	if cause := whyUnread(file.name); cause != "" {
		l.skip(file.name, cause)
		return
	}
	k := kindOf(file.name)
	if k == log {
		l.addDumps(file)
	}
	if k == unrelated || k == header || k == log {
		return
	}
	before := l.count()
	if err := l.add(file, k, false); err != nil {
		l.fail(file.name, err)
	} else if l.count() == before {
		l.skip(file.name, "the archive holds no shader")
	}
}

// addNamed adds a file that the user named, whatever it is called.
func (l *listing) addNamed(file given) {
	l.named[file.at] = true
	if file.readOnce {
		file.at.tree.(*pickedTree).keep(file.at.path)
		if !l.addDumps(file) {
			l.files = append(l.files, l.program(file))
		}
		return
	}
	k := kindOf(file.name)
	if k == unrelated || k == log {
		k = kindByContents(file.at)
		if k == shaderOrPart && l.addDumps(file) {
			return
		}
	}
	before := l.count()
	if err := l.add(file, k, true); err != nil {
		l.fail(file.name, err)
	} else if l.count() == before {
		l.fail(file.name, errNoShader)
	}
}

func kindByContents(at place) kind {
	reader, err := at.tree.open(at.path)
	if err != nil {
		return shaderOrPart // reading it will tell the user
	}
	const magicBytes = 16
	start, err := io.ReadAll(io.LimitReader(reader, magicBytes))
	switch {
	case errors.Join(err, reader.Close()) != nil:
		return shaderOrPart
	case bytes.HasPrefix(start, []byte(zipMagic)):
		return zipFile
	case fossil.IsArchive(start):
		return fossilFile
	}
	return shaderOrPart
}

func (l *listing) add(file given, k kind, named bool) error {
	switch k {
	case zipFile:
		return l.addZip(file)
	case fossilFile:
		return l.addFossil(file)
	case module:
		found, err := entryPoints(file.name, file.at.read)
		l.files = append(l.files, found...)
		return err
	case dump:
		if !l.addDumps(file) {
			l.files = append(l.files, l.program(file))
		}
	case complete:
		l.files = append(l.files, l.program(file))
	default:
		c := &candidate{given: file, kind: k, named: named}
		l.glsl = append(l.glsl, c)
		l.candidates = append(l.candidates, c)
	}
	return nil
}

// program returns a file as one program.
func (f *finder) program(file given) File {
	return File{Name: file.name, text: func() (string, error) {
		text, _, err := f.bundle(file)
		return text, err
	}}
}

// finish returns the list, once the roles are assigned.
func (l *listing) finish() ([]File, error) {
	if l.err != nil {
		return nil, l.err
	}
	files := l.files
	for _, c := range l.glsl {
		if c.isProgram {
			files = append(files, l.program(c.given))
		} else if c.skipped != "" {
			files = append(files, File{Name: c.name, Skipped: c.skipped})
		}
	}
	programs := 0
	for _, file := range files {
		if file.Skipped == "" {
			programs++
		}
	}
	if programs > limits.CorpusFiles || l.isFull() {
		return nil, errTooMany
	}
	// A folder of headers is not empty if the shaders of another path include them.
	if len(files) == 0 && !slices.ContainsFunc(l.glsl, (*candidate).isPart) {
		return nil, errNoShader
	}
	slices.SortFunc(files, byName)
	return files, nil
}
