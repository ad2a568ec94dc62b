package ir

import (
	"iter"
	"strings"
)

// Swizzle says which component of its value each channel of an ALU source reads, in four bits for each
// channel from the lowest on. The zero Swizzle reads x everywhere.
type Swizzle uint64

// Identity reads each component in its own channel.
const Identity Swizzle = 0xfedcba9876543210

const channelBits, channelMask = 4, 0xf

// Splat returns the swizzle that reads one component in every channel.
func Splat(comp int) Swizzle { return Swizzle(comp) * 0x1111111111111111 }

// SwizzleFrom returns the swizzle that reads the components in order, from first on.
func SwizzleFrom(first int) Swizzle { return Identity >> (first * channelBits) }

// At returns the component that a channel reads.
func (s Swizzle) At(channel int) int { return int(s >> (channel * channelBits & 63) & channelMask) }

// With returns s with one channel changed.
func (s Swizzle) With(channel, comp int) Swizzle {
	return s ^ Swizzle(s.At(channel)^comp)<<(channel*channelBits)
}

// First returns s with x in all but the first channels, so that those that are not read tell no two apart.
func (s Swizzle) First(channels int) Swizzle { return s & (1<<uint(channels*channelBits) - 1) }

// Reads walks the components that the first channels read.
func (s Swizzle) Reads(channels int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for c := 0; c < channels && yield(s.At(c)); {
			c++
		}
	}
}

// Then returns the swizzle that reads through outer from the result of s.
func (s Swizzle) Then(outer Swizzle) (both Swizzle) {
	switch {
	case outer == Identity:
		return s
	case outer == Splat(outer.At(0)):
		return Splat(s.At(outer.At(0)))
	}
	for c := range MaxWidth {
		both |= Swizzle(s.At(outer.At(c))) << (c * channelBits)
	}
	return both
}

// IsIdentity reports whether each of the first comps channels reads its own component.
func (s Swizzle) IsIdentity(comps int) bool { return (s ^ Identity).First(comps) == 0 }

// The letters of components. A value of more than four takes the second set.
const swizzleLetters, wideLetters = "xyzw", "abcdefghijklmnop"

// text spells the first channels, for a value of some width.
func (s Swizzle) text(channels, width int) string {
	letters := swizzleLetters
	if width > MaxComps || s.First(channels)&Splat(channelMask&^(MaxComps-1)) != 0 {
		letters = wideLetters
	}
	var text []byte
	for comp := range s.Reads(channels) {
		text = append(text, letters[comp])
	}
	return string(text)
}

// parseSwizzle reads letters of either set.
func parseSwizzle(text string) (Swizzle, bool) {
	for _, letters := range []string{swizzleLetters, wideLetters} {
		if len(text) > MaxWidth || strings.Trim(text, letters) != "" {
			continue
		}
		s := Identity
		for c := range text {
			s = s.With(c, strings.IndexByte(letters, text[c]))
		}
		return s, true
	}
	return 0, false
}
