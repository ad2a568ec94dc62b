package endpoint

import (
	"crypto/sha256"
	"encoding/base32"
)

const idBytes = 15 // 120 bits, which are 24 characters

var idEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// ID names stored JSON by its SHA-256.
func ID(data []byte) string {
	digest := sha256.Sum256(data)
	return idEncoding.EncodeToString(digest[:idBytes])
}

// isID reports whether text has the form of an ID.
func isID(text string) bool {
	digest, err := idEncoding.DecodeString(text)
	return err == nil && len(digest) == idBytes && len(text) == idEncoding.EncodedLen(idBytes)
}
