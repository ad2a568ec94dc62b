// Package script runs the [test] section of a .shader_test file: the commands
// of piglit's shader_runner that set data, draw, dispatch and probe.
package script

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
)

// Bounds on what a script may ask for.
const (
	maxBinding     = 255
	maxBufferBytes = 64 << 20
	maxTexels      = 4 << 20
	maxVertices    = 1 << 16 // all are kept until the draw ends
	maxInvocations = 1 << 24 // instances in a draw, or workgroups in a dispatch
)

// Script is a parsed [test] section.
type Script struct {
	file  shadertest.File
	steps []step
	// LinkErrorLine is the line on which the script expects the shaders not to link, or 0.
	LinkErrorLine int
}

type step struct {
	line
	run command
}

// Parse finds the command on each line of the file's [test] section.
func Parse(file shadertest.File) (*Script, error) {
	section, found := file.Find(shadertest.Test)
	if !found {
		return nil, (&line{err: skipError("there is no [test] section")}).fault()
	}
	s := &Script{file: file}
	for _, l := range splitLines(section) {
		name := commandName(l.words)
		if name == "" {
			l.err = skipError(fmt.Sprintf("unknown command `%s`", leadingWords(l.words)))
			return nil, l.fault()
		}
		if name == linkError {
			s.LinkErrorLine = l.number
		}
		l.words = l.words[strings.Count(name, " ")+1:]
		s.steps = append(s.steps, step{l, commands[name]})
	}
	return s, nil
}

// commandName returns the longest command that the words start with, or "".
func commandName(words []string) string {
	const longest = 5
	for n := min(len(words), longest); n > 0; n-- {
		if name := strings.Join(words[:n], " "); commands[name] != nil {
			return name
		}
	}
	return ""
}

// leadingWords returns a line up to its first number.
func leadingWords(words []string) string {
	isNumber := func(word string) bool { return strings.Trim(word, "0123456789.-") == "" }
	if end := slices.IndexFunc(words, isNumber); end > 0 {
		words = words[:end]
	}
	return strings.Join(words, " ")
}

// runner is the state that commands change.
type runner struct {
	file         shadertest.File
	requirements shadertest.Requirements
	source       *ir.Program
	program      machine.Program
	resources    *machine.Resources
	uniforms     map[string][]*machine.Member // by the names that scripts use
	blockElement int
	lastTexture  *machine.Texture
	tolerance    [4]float32
	projection   projection
	madeBytes    int // of buffers and textures

	framebuffer
	pipeline
}

// Run runs the script on one form of the program that source is the first form
// of. It returns the window's pixels, as far as they were drawn, and a diagnostic
// if the script did not pass.
func (s *Script) Run(source *ir.Program, program machine.Program) (*machine.Level, error) {
	r := &runner{file: s.file, requirements: s.file.Requirements(), source: source, program: program}
	if err := r.start(s.file); err != nil {
		return nil, err
	}
	for _, step := range s.steps {
		if exceeded := limits.Within(func() { step.run(r, &step.line) }); exceeded != nil {
			step.failf("the script passes %v", exceeded)
		}
		if step.err != nil {
			return &r.window.Level, step.fault()
		}
	}
	return &r.window.Level, nil
}

// spend counts the bytes that a command is about to take, and ends it if they are too many.
func (r *runner) spend(bytes int) {
	r.madeBytes += bytes
	limits.Enforce(r.madeBytes, limits.ScriptBytes, "bytes of buffers and textures")
}

func (r *runner) start(file shadertest.File) error {
	width, height := r.requirements.Width, r.requirements.Height
	if width > maxTexels/height {
		return fmt.Errorf("a window of %d by %d is past the limit of %d pixels", width, height, maxTexels)
	}
	r.resources = machine.NewResources(0, machine.Tame, height)
	r.resources.ZeroUniforms = true
	r.tolerance = [4]float32{defaultTolerance, defaultTolerance, defaultTolerance, defaultTolerance}
	r.clearDepth = 1
	r.color = white
	r.patchVertices = defaultPatchVertices
	r.levels = defaultLevels
	r.window = newSurface(machine.NewLevel(width, height, 1), rgba8)
	r.probed = r.window
	r.drawTo(r.window)
	r.setMatrices(projection{identity, identity})
	r.setLighting()
	r.findUniforms()
	if r.program[ir.Vertex].Executor == nil {
		r.program[ir.Vertex] = fixedStage(r)
	}
	if r.program[ir.Fragment].Executor == nil {
		r.program[ir.Fragment] = fixedStage(r)
	}
	r.shadesAlike = shadesAlike(r.source.Stage(ir.Fragment))
	if section, found := file.Find(shadertest.VertexData); found {
		return r.readVertexData(section)
	}
	return nil
}
