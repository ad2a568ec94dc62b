package sources

import (
	"path"
	"strings"
)

// kind is what a file's extension says of it.
type kind int

const (
	unrelated kind = iota
	zipFile
	fossilFile
	module   // SPIR-V, as a binary or as assembly
	complete // a program that includes nothing
	dump     // NIR as Mesa prints it
	log      // it counts only if it has a dump in it
	// The kinds from here on are GLSL.
	stage         // a shader, unless another includes it
	likelyStage   // the same, if it has a main
	slang         // libretro's GLSL if it has a #version, and otherwise the Slang language
	shaderOrPart  // the extension serves for shaders and for their headers alike
	possibleStage // most such files are no shaders, so it needs a #version and a main
	header        // it counts only where it is included
)

// extensions lists those of each kind, between spaces.
var extensions = [...]string{
	zipFile:    " .zip ",
	fossilFile: " .foz ",
	module:     " .spv .spirv .spvasm ",
	complete:   " .shader_test .ir ",
	dump:       " .nir ",
	log:        " .txt .log .dump .out .err .stderr ",
	stage:      " .vert .frag .comp .geom .tesc .tese ",
	likelyStage: " .vs .fs .gs .tcs .tes .vsh .fsh .gsh .csh .vp .fp " +
		".vshader .fshader .gshader .glslv .glslf .glslg .vertex .fragment ",
	slang:         " .slang ",
	shaderOrPart:  " .glsl .essl .glsles .glsli .glslh .glh .glslinc ",
	possibleStage: " .cs .compute .shader .mesh .task .geometry ",
	header:        " .h .inc ",
}

// unread lists what looks like a shader, or like an archive of them, and is not compiled.
var unread = []struct{ extensions, cause string }{
	{" .rgen .rint .rahit .rchit .rmiss .rcall ", "nirlab does not compile ray-tracing shaders"},
	{" .hlsl .fx .cg ", "nirlab does not read HLSL or Cg: compile it to SPIR-V"},
	{" .wgsl ", "nirlab does not read WGSL: compile it to SPIR-V"},
	{" .metal ", "nirlab does not read Metal"},
	{" .7z .rar .tar .tgz .gz .xz .bz2 .zst ",
		"nirlab does not open this kind of archive: unpack it, or make a zip file"},
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func endsInOneOf(name, extensions string) bool {
	return strings.Contains(extensions, " "+extension(name)+" ")
}

func kindOf(name string) kind {
	// macOS adds a "._" twin of each file to archives.
	if strings.HasPrefix(path.Base(name), "._") {
		return unrelated
	}
	for k, list := range extensions {
		if endsInOneOf(name, list) {
			return kind(k)
		}
	}
	return unrelated
}

func (k kind) isGLSL() bool { return k >= stage }

// namesStage reports whether such a file is meant to be compiled, rather than included.
func (k kind) namesStage() bool { return k == stage || k == likelyStage || k == slang }

// whyUnread returns the reason for passing over a file that may be a shader, or "".
func whyUnread(name string) string {
	for _, row := range unread {
		if endsInOneOf(name, row.extensions) && !strings.HasPrefix(path.Base(name), "._") {
			return row.cause
		}
	}
	return ""
}
