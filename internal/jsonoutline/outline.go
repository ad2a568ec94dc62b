// Package jsonoutline measures JSON before it is decoded.
//
// What decoding takes follows the number of values, not of bytes: the three
// bytes "{}," become a whole struct. An outline counts the values, and leaves
// out the texts, so that the structure can be checked without copying them:
//
//	{"name": "a.frag", "text": "void main() { ... }"}   ->   {"name":"a.frag","text":""}
package jsonoutline

import "bytes"

// longestKept is the length of the longest string value that an outline keeps: enough for a keyword.
const longestKept = 32

// Outline is the structure of a JSON text.
type Outline struct {
	// Values counts the strings, numbers, objects and so on, at every depth. Keys are not values.
	Values int
	// JSON is the text without its spaces, and with its long string values empty.
	JSON []byte
}

// Of returns the outline of JSON. It stops, and reports false, where the outline
// would pass so many values or bytes. Text that is not JSON gives some outline too.
func Of(data []byte, mostValues, mostBytes int) (o Outline, whole bool) {
	for {
		data = trimSpace(data)
		if len(data) == 0 {
			return o, true
		}
		token := data[:tokenLength(data)]
		data = trimSpace(data[len(token):])
		isKey := bytes.HasPrefix(data, []byte(":"))
		if !isKey && startsValue(token[0]) {
			o.Values++
		}
		if !isKey && token[0] == '"' && len(token) > longestKept+len(`""`) {
			token = []byte(`""`)
		}
		if o.Values > mostValues || len(o.JSON)+len(token) > mostBytes {
			return o, false
		}
		o.JSON = append(o.JSON, token...)
	}
}

const spaces = " \t\r\n"

func trimSpace(data []byte) []byte { return bytes.TrimLeft(data, spaces) }

func startsValue(first byte) bool {
	return first != ',' && first != ':' && first != ']' && first != '}'
}

// tokenLength returns the length of the string, the punctuation mark or the literal that data starts with.
func tokenLength(data []byte) int {
	if data[0] == '"' {
		return stringLength(data)
	}
	end := bytes.IndexAny(data, `{}[],:"`+spaces)
	if end < 0 {
		return len(data)
	}
	return max(end, 1)
}

func stringLength(data []byte) int {
	for i := 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(data)
}
