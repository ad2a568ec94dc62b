package endpoint

import (
	"crypto/sha256"
	"encoding/base32"
	"net/url"
	"path"
	"strings"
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

// withoutPunctuation drops what a chat program has taken into a link from the sentence around it.
func withoutPunctuation(link string) string { return strings.TrimRight(link, `.,;:!?)]}>'"*_`) }

// Locate returns the address of a short link's JSON, and its id. The id is empty if the text is no short link.
func Locate(link string) (address, id string) {
	u, err := url.Parse(withoutPunctuation(strings.TrimSpace(link)))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", ""
	}
	folder, id := path.Split(u.Path)
	site, isShort := strings.CutSuffix(folder, "/s/")
	if !isShort || !isID(id) {
		return "", ""
	}
	json := url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: site + "/api/snapshots/" + id}
	return json.String(), id
}
