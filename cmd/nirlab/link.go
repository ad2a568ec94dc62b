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
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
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
		Long:  "Print a link to an experiment, or export it. FILE is a shader, or a snapshot as a .json file or a full link.",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return l.run(args[0]) },
	}
	flags := l.cmd.Flags()
	addPlatformFlag(l.cmd, &l.platform)
	l.sides.add(l.cmd)
	flags.StringVar(&l.baseURL, "base-url", "http://127.0.0.1:8080/", "the `URL` of the nirlab site that opens the link")
	flags.StringVar(&l.title, "title", "", "a `TITLE` for the snapshot")
	flags.StringVar(&l.format, "format", "link", "what to print: link, markdown, html, svg or json")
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
	if exports[l.format] == nil && l.format != "json" && l.format != "svg" {
		return fmt.Errorf("the format must be link, markdown, html, svg or json, not %q", l.format)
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
		return readSnapshot(l.cmd, path)
	}
	text, err := singleFile(l.cmd, path).Text()
	if err != nil {
		return nil, failure{fmt.Errorf("%s: %w", path, err)}
	}
	// The folders on the way to the file are nobody else's business.
	e, err := l.sides.experiment(l.cmd, experiment.Experiment{Platform: l.platform, Sources: []experiment.Source{{Name: filepath.Base(path), Text: text}}})
	if err != nil {
		return nil, err
	}
	if l.cmd.Flags().Changed("platform") {
		e.Platform = l.platform
	}
	sides, err := lab.NewComparison(e, nil)
	if err != nil {
		return nil, err
	}
	s, diagnostics, err := lab.Snapshot(e)
	if err == nil && !printDiagnostics(l.cmd, diagnostics) {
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
		l.cmd.PrintErrln("warning: the link points at this machine, so others cannot open it; give a public site with --base-url")
	}
	platform, _ := lab.Platform(s.Experiment.Platform) // one that is unknown has no switches to show
	var paths []string
	if len(s.Experiment.Sources) > 0 {
		paths = append(paths, s.Experiment.Sources[0].Name)
	}
	return exports[l.format](s, link, platform.Command(s.Experiment, paths...)), err
}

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
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return "", err
	}
	var answer struct{ URL string }
	if json.Unmarshal(text, &answer) != nil || answer.URL == "" {
		return "", fmt.Errorf("the site answered %s: %s", response.Status, snapshot.Excerpt(strings.TrimSpace(string(text)), 200))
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

func isSnapshot(path string) bool {
	return snapshot.IsLink(path) || strings.EqualFold(filepath.Ext(path), ".json")
}

func readSnapshot(cmd *cobra.Command, path string) (s *snapshot.Snapshot, err error) {
	if snapshot.IsLink(path) {
		if s, err = snapshot.ParseLink(path); err != nil {
			return nil, failure{err}
		}
		return s, nil
	}
	text, err := readWhole(cmd, path)
	if err != nil {
		return nil, failure{err}
	}
	if s, err = snapshot.Parse([]byte(text)); err != nil {
		return nil, failure{fmt.Errorf("%s: %w", path, err)}
	}
	return s, nil
}
