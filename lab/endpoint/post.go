package endpoint

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"

	"nirlab/internal/jsonoutline"
	"nirlab/internal/limits"
	"nirlab/internal/textfile"
	"nirlab/lab/snapshot"
)

var errTooLarge = refusal{http.StatusRequestEntityTooLarge, snapshot.ErrTooLarge}

// post stores a snapshot. Each step counts what the next one will take.
func (e *endpoint) post(header http.Header, r *http.Request) (answer, error) {
	if err := e.checkRate(header, r); err != nil {
		return answer{}, err
	}
	sent, err := receive(r)
	if err != nil {
		return answer{}, err
	}
	defer e.takeTurn()()
	text, err := unpack(sent, r.Header.Get("Content-Encoding"))
	if err != nil {
		return answer{}, err
	}
	data, err := canonical(text)
	if err != nil {
		return answer{}, err
	}
	id := ID(data)
	if err := e.store(r.Context(), id, data); err != nil {
		return answer{}, err
	}
	return jsonAnswer(map[string]string{"id": id, "url": e.base(r) + "s/" + id})
}

func (e *endpoint) checkRate(header http.Header, r *http.Request) error {
	if e.Wait == nil {
		return nil
	}
	seconds := int(math.Ceil(e.Wait(r).Seconds()))
	if seconds <= 0 {
		return nil
	}
	header.Set("Retry-After", strconv.Itoa(seconds))
	return refuse(http.StatusTooManyRequests, "too many snapshots; try again in %d s, or use a full link", seconds)
}

func receive(r *http.Request) ([]byte, error) {
	sent, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limits.SnapshotSent))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return nil, refuse(http.StatusRequestEntityTooLarge,
			"the snapshot is larger than the limit of %d MiB, as sent", limits.SnapshotSent>>20)
	}
	if err != nil {
		return nil, refusal{http.StatusBadRequest, err}
	}
	return sent, nil
}

// unpack returns a request's body as UTF-8.
func unpack(sent []byte, encoding string) ([]byte, error) {
	var body io.Reader = bytes.NewReader(sent)
	if encoding == "gzip" {
		unpacked, err := gzip.NewReader(body)
		if err != nil {
			return nil, refusal{http.StatusBadRequest, err}
		}
		body = unpacked
	}
	// The limit comes after the decoding, where a stray byte becomes three.
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(body), limits.SnapshotBytes+1))
	if err != nil {
		return nil, refusal{http.StatusBadRequest, err}
	}
	if len(text)+growthByEscapes(text) > limits.SnapshotBytes {
		return nil, errTooLarge
	}
	return text, nil
}

// growthByEscapes counts the bytes that the canonical form adds to texts. It escapes two characters that JSON need not.
func growthByEscapes(text []byte) int {
	separators := bytes.Count(text, []byte("\u2028")) + bytes.Count(text, []byte("\u2029"))
	return separators * (len(`\u2028`) - len("\u2028"))
}

// canonical validates a snapshot, and returns the form that is stored.
func canonical(text []byte) ([]byte, error) {
	if structure, whole := jsonoutline.Of(text, limits.SnapshotValues, limits.SnapshotOutline); !whole {
		return nil, tooComplex(structure)
	}
	s, err := snapshot.Parse(text)
	if err != nil {
		return nil, refusal{http.StatusBadRequest, err}
	}
	data := s.JSON()
	if len(data) > limits.SnapshotBytes { // the fields that were left out have been filled in
		return nil, errTooLarge
	}
	return data, nil
}

func tooComplex(structure jsonoutline.Outline) error {
	const status = http.StatusRequestEntityTooLarge
	if structure.Values > limits.SnapshotValues {
		return refuse(status, "the snapshot has more JSON values than the limit of %d; use a full link",
			limits.SnapshotValues)
	}
	return refuse(status, "the snapshot, without its texts, is larger than the limit of %d MiB; use a full link",
		limits.SnapshotOutline>>20)
}

// store succeeds too if the write fails and a sound copy is there: R2 takes one write a second for a key.
func (e *endpoint) store(ctx context.Context, id string, data []byte) error {
	err := e.Store.Put(ctx, id, data)
	if err == nil {
		return nil
	}
	if stored, getErr := e.Store.Get(ctx, id); getErr == nil && ID(stored) == id {
		e.log(err)
		return nil
	}
	return err
}
