package python

import (
	"math"
	"slices"
	"strings"

	"nirlab/internal/fp"
)

// packedField is a number in the format of struct.pack.
type packedField struct {
	size              int // in bytes
	isSigned, isFloat bool
}

var packedFields = map[byte]packedField{
	'b': {1, true, false}, 'h': {2, true, false}, 'i': {4, true, false}, 'q': {8, true, false},
	'B': {1, false, false}, 'H': {2, false, false}, 'I': {4, false, false}, 'Q': {8, false, false},
	'e': {2, true, true}, 'f': {4, true, true}, 'd': {8, true, true},
}

// packing reads the format in the first argument. Without a mark for the order of the bytes, it is that of a PC.
func (c *invocation) packing() (fields []packedField, isBigEndian bool) {
	format := c.text(c.args[0])
	order := cutOneOf(&format, "@=<>!")
	isNative := order == "" || order == "@"
	if isNative {
		format = strings.NewReplacer("l", "q", "L", "Q").Replace(format)
	} else {
		format = strings.NewReplacer("l", "i", "L", "I").Replace(format)
	}
	for format != "" {
		var count layout
		c.cutSizes(&format, &count)
		letter := cutOneOf(&format, "bBhHiIqQefd")
		if letter == "" || isNative && len(fields) > 0 && fields[0].size != packedFields[letter[0]].size {
			c.fail("nirlab's Python cannot pack %s", quoted(c.text(c.args[0])))
		}
		c.allocate(max(count.width, 1) * itemBytes)
		fields = append(fields, slices.Repeat([]packedField{packedFields[letter[0]]}, max(count.width, 1))...)
	}
	return fields, order == ">" || order == "!"
}

// shift returns how far up in the number a byte of the field lies.
func (f packedField) shift(i int, isBigEndian bool) int {
	if isBigEndian {
		i = f.size - 1 - i
	}
	return 8 * i
}

func (m *machine) bitsOf(f packedField, value Value) uint64 {
	size := int64(8 * f.size)
	if f.isFloat {
		bits := fp.Encode(uint8(size), m.float(value))
		m.defined(fp.Decode(uint8(size), bits), m.float(value))
		return bits
	}
	bits := asInteger(m.binary("&", value, Unsigned(math.MaxUint64>>(64-size)))).Uint64()
	if !m.equal(f.valueOf(bits), value) {
		m.fail("%s does not fit its field", quoted(m.repr(value)))
	}
	return bits
}

func (f packedField) valueOf(bits uint64) Value {
	spare := 64 - 8*f.size
	switch {
	case f.isFloat:
		return fp.Decode(uint8(8*f.size), bits)
	case f.isSigned:
		return int64(bits<<spare) >> spare
	}
	return Unsigned(bits)
}

func pack(c *invocation) Value {
	fields, isBigEndian := c.packing()
	if len(fields) != len(c.args)-1 {
		c.fail("`pack` gets %d values for %d fields", len(c.args)-1, len(fields))
	}
	var data []byte
	for i, f := range fields {
		bits := c.bitsOf(f, c.args[1+i])
		for i := range f.size {
			data = append(data, byte(bits>>f.shift(i, isBigEndian)))
		}
	}
	return bytes(data)
}

func unpack(c *invocation) Value {
	fields, isBigEndian := c.packing()
	data, isBytes := c.args[1].(bytes)
	var values []Value
	for _, f := range fields {
		if len(data) < f.size {
			break
		}
		var bits uint64
		for i := range f.size {
			bits |= uint64(data[i]) << f.shift(i, isBigEndian)
		}
		values = append(values, f.valueOf(bits))
		data = data[f.size:]
	}
	if !isBytes || len(data) > 0 || len(values) < len(fields) {
		c.fail("`unpack` needs bytes, and as many as its format has")
	}
	return c.newTuple(values)
}
