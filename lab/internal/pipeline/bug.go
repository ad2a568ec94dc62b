package pipeline

import (
	"fmt"
	"path"

	"nirlab/internal/local"
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// Recover, when deferred, turns a panic into an error for fail, with a link that repeats it.
// Any site opens the link's fragment, and the page puts its own address in.
func (t *Target) Recover(source experiment.Source, fail func(error)) {
	cause := recover()
	if cause == nil {
		return
	}
	source.Name = path.Base(source.Name)
	repeat := snapshot.Snapshot{
		Version: snapshot.Version, Engine: version.Engine(),
		Experiment: experiment.Experiment{Sources: []experiment.Source{source}, Platform: t.Name, Before: t.config, After: t.config},
	}
	fail(fmt.Errorf("nirlab has a bug, which this shader shows: %v. Please report it with this link, which holds the shader and repeats it: %s",
		cause, repeat.Link(local.Site)))
}
