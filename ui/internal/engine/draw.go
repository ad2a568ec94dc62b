package engine

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// channels is the bytes of a pixel. The last is alpha.
const channels = 4

func uniformsIn(lines string) map[string]string {
	uniforms := map[string]string{}
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(line, "=")
		uniforms[name] = value
	}
	return uniforms
}

func (e *Engine) draw(uniforms map[string]string) (*protocol.Reply, error) {
	var sides [2]*experiment.Drawing
	for side, trace := range e.last {
		var err error
		sides[side], err = trace.Draw(uniforms)
		if sides[side] == nil {
			return &protocol.Reply{}, err
		}
	}
	before, after := sides[protocol.Before], sides[protocol.After]
	pictures := &protocol.Pictures{}
	mask := make([]byte, len(after.Pixels))
	for at := 0; at < len(mask); at += channels {
		if !bytes.Equal(before.Pixels[at:at+channels], after.Pixels[at:at+channels]) {
			pictures.Differing++
			copy(mask[at:], []byte{math.MaxUint8, math.MaxUint8, math.MaxUint8})
		}
	}
	pictures.Sides = [2]string{dataURL(before.Pixels, before.Size), dataURL(after.Pixels, after.Size)}
	pictures.Difference = dataURL(mask, after.Size)
	return &protocol.Reply{Pictures: pictures}, nil
}

// dataURL makes a square image of pixels. It is opaque, as a window is.
func dataURL(pixels []byte, size int) string {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	copy(picture.Pix, pixels)
	for alpha := channels - 1; alpha < len(picture.Pix); alpha += channels {
		picture.Pix[alpha] = math.MaxUint8
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // the image is valid, and a Buffer takes all that it is given
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}
