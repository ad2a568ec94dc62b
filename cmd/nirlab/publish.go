package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"nirlab/internal/excerpt"
	"nirlab/lab/snapshot"
)

func publish(base string, s *snapshot.Snapshot) (link string, err error) {
	const longestAnswer = 4096
	request, err := http.NewRequest(http.MethodPost, base+"api/snapshots", bytes.NewReader(gzipped(s.JSON())))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Content-Encoding", "gzip")
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	err = errors.Join(err, response.Body.Close())
	if err != nil {
		return "", err
	}
	var answer struct{ URL string }
	if json.Unmarshal(text, &answer) != nil || answer.URL == "" {
		said := excerpt.Of(strings.TrimSpace(string(text)), 200)
		return "", fmt.Errorf("the site answered %s: %s", response.Status, said)
	}
	return answer.URL, nil
}

func checkBaseURL(address string) error {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || strings.ContainsAny(address, "?#") {
		return fmt.Errorf("--base-url takes an address such as https://nirlab.example.com/, not %q", address)
	}
	return nil
}

func isLoopback(link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(u.Hostname()) // a name gives no address, which is no loopback
	return address.IsLoopback() || address.IsUnspecified() || strings.HasSuffix("."+u.Hostname(), ".localhost")
}
