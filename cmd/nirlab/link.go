package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/local"
	"nirlab/lab/experiment"
	"nirlab/lab/preview"
	"nirlab/lab/snapshot"
)

type linker struct {
	cmd                              *cobra.Command
	sides                            experimentFlags
	platform, baseURL, title, format string
	asJSON, publish                  bool
}

func linkCommand() *cobra.Command {
	var l linker
	l.cmd = &cobra.Command{
		Use:   "link [flags] FILE",
		Short: "Print a link to an experiment, or export it",
		Long: "Print a link to an experiment, or export it. FILE is a shader, " +
			"or a snapshot as a .json file or a full link.",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return l.run(args[0]) },
	}
	flags := l.cmd.Flags()
	addPlatformFlag(l.cmd, &l.platform)
	l.sides.add(l.cmd)
	flags.StringVar(&l.baseURL, "base-url", local.Site, "the `URL` of the nirlab site that opens the link")
	flags.StringVar(&l.title, "title", "", "a `TITLE` for the snapshot")
	flags.StringVar(&l.format, "format", "link", "what to print: link, markdown, html, svg, png or json")
	flags.BoolVar(&l.publish, "publish", false, "use a short link; this publishes the source on that site for good")
	addJSONFlag(l.cmd, &l.asJSON)
	return l.cmd
}

// exports holds the formats that carry a link.
var exports = map[string]func(s *snapshot.Snapshot, link, command string) string{
	"link":     func(_ *snapshot.Snapshot, link, _ string) string { return link + "\n" },
	"markdown": (*snapshot.Snapshot).Markdown,
	"html":     (*snapshot.Snapshot).HTML,
}

func (l *linker) run(path string) error {
	if l.asJSON {
		l.format = "json"
	}
	if exports[l.format] == nil && !slices.Contains([]string{"json", "svg", "png"}, l.format) {
		return fmt.Errorf("the format must be link, markdown, html, svg, png or json, not %q", l.format)
	}
	if err := checkBaseURL(l.baseURL); err != nil {
		return err
	}
	s, compileErr := l.snapshot(path)
	if s == nil {
		return compileErr
	}
	if l.title != "" {
		s.Title = l.title
	}
	text, err := l.export(s)
	if text == "" {
		return err
	}
	return errors.Join(printText(l.cmd, text), err, compileErr)
}

func (l *linker) snapshot(path string) (*snapshot.Snapshot, error) {
	if isSnapshot(path) {
		return l.reopen(path)
	}
	source, err := readShared(l.cmd, path)
	if err != nil {
		return nil, err
	}
	return l.record(experiment.Experiment{Platform: l.platform, Sources: []experiment.Source{source}})
}

// experimentFlagNames are the flags that make a snapshot's recorded results out of date.
var experimentFlagNames = []string{
	"platform", "set", "before", "after", "rules", "before-rules", "pipeline", "before-pipeline", "case", "define",
	"base", "before-base", "after-base",
}

// reopen passes a snapshot on as it is, or runs it again if the flags change its experiment.
func (l *linker) reopen(path string) (*snapshot.Snapshot, error) {
	saved, err := readSnapshot(l.cmd, path)
	if err != nil || !slices.ContainsFunc(experimentFlagNames, l.cmd.Flags().Changed) {
		return saved, err
	}
	if saved.OfLogs() {
		return nil, errors.New("the snapshot compares two logs, and has no experiment for the flags to change")
	}
	if saved.Results.Corpus != nil {
		l.cmd.PrintErrln("warning: the snapshot's report on a corpus is left out, as the flags change the experiment")
	}
	e := experimentOf(saved)
	for i, source := range e.Sources {
		e.Sources[i] = withDefines(l.cmd, source)
	}
	changed, err := l.record(e)
	if changed != nil {
		changed.Title = saved.Title
		changed.View = saved.View
	}
	return changed, err
}

// record applies the flags to an experiment, and runs it.
func (l *linker) record(e experiment.Experiment) (*snapshot.Snapshot, error) {
	e, err := l.sides.experiment(l.cmd, e)
	if err != nil {
		return nil, err
	}
	if l.cmd.Flags().Changed("platform") {
		e.Platform = l.platform
	}
	sides, err := l.sides.comparison(l.cmd, l.sides.on(e.Platform, e), nil)
	if err != nil {
		return nil, err
	}
	s, diagnostics := sides.Snapshot()
	if !printDiagnostics(l.cmd, diagnostics) {
		err = errFailed
	}
	return s, errors.Join(err, l.sides.reportRules(l.cmd, sides))
}

// export falls back on the full link if publishing fails, and then returns both a text and an error.
func (l *linker) export(s *snapshot.Snapshot) (text string, err error) {
	switch l.format {
	case "json":
		return string(s.JSON()), nil
	case "svg":
		return s.Card(), nil
	case "png":
		picture, err := preview.PNG(s)
		return string(picture), err
	}
	base := l.baseURL
	if !strings.HasSuffix(base, "/") && !strings.HasSuffix(base, ".html") {
		base += "/"
	}
	link := s.Link(base)
	if l.publish {
		if short, cause := publish(base, s); cause != nil {
			l.cmd.PrintErrf("nirlab: no short link: %v. The full link follows.\n", cause)
			err = errFailed
		} else {
			link = short
		}
	}
	if isLoopback(link) {
		l.cmd.PrintErrln("warning: the link points at this machine, so others cannot open it; " +
			"give a public site with --base-url")
	}
	return exports[l.format](s, link, commandOf(s)), err
}
