// Package preview draws a snapshot's card as a PNG, which is what the link previews of chat programs take.
// It carries two fonts, so it is apart from package snapshot, which the page links.
package preview

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"nirlab/lab/snapshot"
)

// The size in pixels that previews are made for.
const (
	Width  = 1200
	Height = 630
)

const (
	margin      = 48
	largestFont = 34 // pixels

	// These are shares of the font's size.
	charWidth  = 0.6
	lineHeight = 1.6
	baseline   = 1.1 // below the top of a line
)

// PNG draws the card as large as it fits, in the middle of the picture.
func PNG(s *snapshot.Snapshot) ([]byte, error) {
	card := s.CardLayout()
	columns, lines := float64(card.Columns), float64(card.Lines)
	size := min(largestFont, (Width-2*margin)/(columns*charWidth), (Height-2*margin)/(lines*lineHeight))
	left := (Width - columns*charWidth*size) / 2
	top := (Height - lines*lineHeight*size) / 2

	plain, plainErr := faceOf(gomono.TTF, size)
	bold, boldErr := faceOf(gomonobold.TTF, size)
	if err := errors.Join(plainErr, boldErr); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, Width, Height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for _, text := range card.Texts {
		colour := color.RGBA{uint8(text.Colour >> 16), uint8(text.Colour >> 8), uint8(text.Colour), 0xff}
		x := left + float64(text.Column)*charWidth*size
		y := top + (float64(text.Line)*lineHeight+baseline)*size
		pen := font.Drawer{Dst: picture, Src: image.NewUniform(colour), Face: plain, Dot: fixed.P(int(x), int(y))}
		if text.Bold {
			pen.Face = bold
		}
		pen.DrawString(text.Text)
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

func faceOf(data []byte, size float64) (font.Face, error) {
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, err
	}
	const pixelForPoint = 72
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: pixelForPoint})
}
