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
	"nirlab/internal/limits"
	"nirlab/lab/endpoint"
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
	text, err := exchange(request, longestAnswer)
	if err != nil {
		return "", err
	}
	var answer struct{ URL string }
	if json.Unmarshal(text, &answer) != nil || answer.URL == "" {
		return "", fmt.Errorf("%s gave no link, so it may not be a nirlab site", request.URL.Host)
	}
	return answer.URL, nil
}

// followLink returns the snapshot of a full link or a short one.
func followLink(link string) (*snapshot.Snapshot, error) {
	if snapshot.IsLink(link) {
		return snapshot.ParseLink(link)
	}
	address, id := endpoint.Locate(link)
	if id == "" {
		return nil, errors.New("the address is no nirlab link, which has #z= or ends with /s/ and 24 characters")
	}
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	data, err := exchange(request, limits.SnapshotBytes)
	if err != nil {
		return nil, fmt.Errorf("the short link does not open: %w", err)
	}
	if endpoint.ID(data) != id {
		return nil, fmt.Errorf("%s gave something else than the snapshot that the link names", request.URL.Host)
	}
	return snapshot.Parse(data)
}

// exchange returns the start of a site's answer, or says in plain words why there is none.
func exchange(request *http.Request, longest int64) ([]byte, error) {
	host := request.URL.Host
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if failed, isOfURL := errors.AsType[*url.Error](err); isOfURL && failed.Timeout() {
		return nil, fmt.Errorf("%s did not answer in time", host)
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be reached (%w)", host, innermost(err))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, longest))
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, fmt.Errorf("the answer of %s broke off (%w)", host, err)
	}
	if response.StatusCode == http.StatusOK {
		return body, nil
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return nil, fmt.Errorf("%s answered %s", host, response.Status)
	}
	const longestReason = 200
	reason := excerpt.Of(strings.TrimSpace(string(body)), longestReason)
	return nil, fmt.Errorf("%s answered %s: %q", host, response.Status, reason)
}

// innermost is the cause without the calls that led to it, such as "connection refused".
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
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
