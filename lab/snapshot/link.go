package snapshot

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"nirlab/internal/limits"
)

// fragmentKey starts the fragment of a full link.
const fragmentKey = "#z="

// Link returns a full link to the page at base: the snapshot is in its fragment, which no server sees.
func (s *Snapshot) Link(base string) string {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	if _, err := writer.Write(s.JSON()); err != nil || writer.Close() != nil {
		panic("a buffer takes every write")
	}
	return base + fragmentKey + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// restoreKey undoes the escapes that some chat programs put into the start of a fragment.
var restoreKey = strings.NewReplacer("#z%3D", fragmentKey, "#z%3d", fragmentKey, "%23z%3D", fragmentKey,
	"%23z=", fragmentKey).Replace

// IsLink reports whether an address, or its fragment alone, carries a snapshot.
func IsLink(address string) bool { return strings.Contains(restoreKey(address), fragmentKey) }

// ParseLink reads the snapshot in a full link, or in its fragment alone. What follows it, such as the full
// stop of a sentence, is passed over: the compressed data says where it ends, and has a checksum.
func ParseLink(address string) (*Snapshot, error) {
	_, text, found := strings.Cut(restoreKey(address), fragmentKey)
	if !found {
		return nil, errors.New("the link carries no snapshot: it has no " + fragmentKey)
	}
	if end := strings.IndexFunc(text, isPastBase64); end >= 0 {
		text = text[:end]
	}
	packed, _ := base64.RawURLEncoding.DecodeString(text) // an odd last character leaves the rest decoded
	var data []byte
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(reader, limits.SnapshotBytes+1))
	}
	if err != nil {
		return nil, errors.New("the link is cut off or damaged; mail and chat programs often shorten long ones, " +
			"so ask for it again, or for the JSON file")
	}
	return Parse(data)
}

// isPastBase64 lets line ends pass, since mail wraps long links.
func isPastBase64(r rune) bool {
	isLetterOrDigit := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isLetterOrDigit && !strings.ContainsRune("-_\r\n", r)
}
