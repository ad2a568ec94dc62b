package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"nirlab/internal/excerpt"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

var (
	errAbsent = refuse(http.StatusNotFound,
		"there is no such snapshot here: the link may be cut off, or the snapshot removed")
	errDamaged = refuse(http.StatusInternalServerError,
		"the server's copy of this snapshot is damaged; publishing the same snapshot again mends it")
)

func (e *endpoint) get(_ http.Header, r *http.Request) (answer, error) {
	defer e.takeTurn()()
	data, err := e.fetch(r.Context(), r.PathValue("id"))
	return answer{contentType: jsonType, body: data, immutable: true}, err
}

// fetch is the only way to a stored snapshot. It returns nothing but the bytes that the id was made from.
func (e *endpoint) fetch(ctx context.Context, id string) ([]byte, error) {
	if !isID(id) {
		return nil, errAbsent
	}
	data, err := e.Store.Get(ctx, id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errAbsent
	case err != nil:
		return nil, err
	case ID(data) != id:
		e.log(fmt.Errorf("the stored snapshot %s is damaged: its content does not match its id", id))
		return nil, errDamaged
	}
	return data, nil
}

// summary returns as much of a snapshot as its previews show: no view, and of
// the sources the first one's name. Those are the two parts of which a stored
// snapshot may have more than a post may. The rest was validated when it was posted.
func (e *endpoint) summary(ctx context.Context, id string) (*snapshot.Snapshot, error) {
	data, err := e.fetch(ctx, id)
	if err != nil {
		return nil, err
	}
	// An outer field hides the embedded one of its name, and an array drops the elements past its end.
	var stored struct {
		snapshot.Snapshot
		View       struct{} `json:"view"`
		Experiment struct {
			experiment.Experiment
			Sources [1]*struct{ Name string } `json:"sources"`
		} `json:"experiment"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("the stored snapshot %s: %w", id, err)
	}
	s := &stored.Snapshot
	s.Experiment = stored.Experiment.Experiment
	if first := stored.Experiment.Sources[0]; first != nil {
		s.Experiment.Sources = []experiment.Source{{Name: first.Name}}
	}
	shortenLabels(s.Results.Before)
	shortenLabels(s.Results.After)
	return s, nil
}

// shortenLabels cuts the names that a description repeats for each figure.
func shortenLabels(side []snapshot.Figures) {
	for i := range side {
		figures := &side[i]
		figures.Program = excerpt.Of(figures.Program, titleLength)
		for j, measure := range figures.Measures {
			figures.Measures[j].Name = excerpt.Of(measure.Name, titleLength)
		}
	}
}
