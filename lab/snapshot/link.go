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

// IsLink reports whether an address, or its fragment alone, carries a snapshot.
func IsLink(address string) bool { return strings.Contains(address, fragmentKey) }

// ParseLink reads the snapshot in a full link, or in its fragment alone.
func ParseLink(address string) (*Snapshot, error) {
	_, text, found := strings.Cut(strings.TrimSpace(address), fragmentKey)
	if !found {
		return nil, errors.New("the link carries no snapshot: it has no " + fragmentKey)
	}
	var data []byte
	reader, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(text)))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(reader, limits.SnapshotBytes+1))
	}
	if err != nil {
		return nil, errors.New("the link is cut off or damaged; mail and chat programs often shorten long ones, " +
			"so ask for it again, or for the JSON file")
	}
	return Parse(data)
}
