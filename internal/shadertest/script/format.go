package script

import (
	"strings"

	"nirlab/internal/machine"
)

var (
	rgba8   = machine.Formats["rgba8"]
	formats = openGLFormats()
)

// openGLFormats returns the formats by the names of OpenGL's constants.
func openGLFormats() map[string]machine.Format {
	named := map[string]machine.Format{"GL_RGBA": rgba8, "GL_COMPRESSED_RGBA": rgba8, "GL_RGB": machine.Formats["rgb8"]}
	for name, format := range machine.Formats {
		named["GL_"+strings.ToUpper(name)] = format
	}
	return named
}

func rgb(r, g, b float32) machine.Texel { return machine.FloatTexel([4]float32{r, g, b, 1}) }
