package compile

import (
	"fmt"
	"path"

	"nirlab/internal/limits"
	"nirlab/internal/local"
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// Recover, when deferred, turns a panic into an error for fail, with a link that repeats it.
// Any site opens the link's fragment, and the page puts its own address in.
// An executor's limit is no bug, and gets no link.
func (s *Side) Recover(source experiment.Source, fail func(error)) {
	cause := recover()
	if cause == nil {
		return
	}
	if exceeded, isLimit := cause.(*limits.Exceeded); isLimit {
		fail(TooLargeToRun(exceeded))
		return
	}
	source.Name = path.Base(source.Name)
	repeat := snapshot.Snapshot{
		Version: snapshot.Version,
		Engine:  version.Engine(),
		Experiment: experiment.Experiment{
			Sources:  []experiment.Source{source},
			Platform: s.Platform,
			Before:   s.config,
			After:    s.config,
		},
	}
	fail(fmt.Errorf("nirlab has a bug, which this shader shows: %v. Please report it with this link, "+
		"which holds the shader and repeats it: %s",
		cause, repeat.Link(local.Site)))
}

// TooLargeToRun is the error for a limit that stopped an executor.
func TooLargeToRun(exceeded *limits.Exceeded) error {
	return fmt.Errorf("running the shader would pass %w", exceeded)
}
