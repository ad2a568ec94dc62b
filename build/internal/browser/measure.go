package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"nirlab/build/internal/site"
	"nirlab/lab/experiment"
)

//go:embed measure.js
var measureScript string

// MemoryScript goes ahead of each script of a site whose memory is to be measured. Without it, sizes are 0.
//
//go:embed memory.js
var MemoryScript string

//go:embed edited.frag
var editedShader string

// Measured is what some workers made of some sources.
type Measured struct {
	// Seconds run from starting the workers to their last reply.
	Seconds float64 `json:"seconds"`
	// Stages holds the JSON of each source's stages, with their figures.
	Stages []string `json:"stages"`
	// WorkerBytes is the most memory that a worker had.
	WorkerBytes int `json:"workerBytes"`
}

// Measure compiles sources on workers of the site that was built in dir. Its address ends in a slash.
func Measure(
	tab context.Context, dir, address string, sources []experiment.Source, platform string, workers int,
) (Measured, error) {
	return callOnWorkers[Measured](tab, dir, address, "measure", sources, platform, workers)
}

// MeasureBase returns the seconds in which a new worker loads a base, and compiles a small shader with it.
func MeasureBase(tab context.Context, dir, address, platform, base string) (float64, error) {
	source := experiment.Source{Name: "small.frag", Text: "void main() { gl_FragColor = gl_Color * 2.0; }"}
	return callOnWorkers[float64](tab, dir, address, "measureBase", source, platform, base)
}

// Answered is what one worker made of some queries.
type Answered struct {
	// Replies holds the start of each.
	Replies     string `json:"replies"`
	WorkerBytes int    `json:"workerBytes"`
}

// MeasureQueries asks a new worker about an experiment, once for each kind of query. The first must be "run".
func MeasureQueries(
	tab context.Context, dir, address string, about experiment.Experiment, kinds []string,
) (Answered, error) {
	return callOnWorkers[Answered](tab, dir, address, "measureQueries", about, kinds)
}

// callOnWorkers is call for a function that starts workers of its own. Its first argument names their files.
func callOnWorkers[T any](tab context.Context, dir, address, function string, arguments ...any) (result T, err error) {
	engine, engineErr := site.Asset(dir, "engine.wasm")
	script, scriptErr := site.Asset(dir, "worker.js")
	if err := errors.Join(engineErr, scriptErr); err != nil {
		return result, err
	}
	assets := map[string]string{"engine": engine, "script": script}
	// Any file gives the tab the site's origin; the page itself would start another worker.
	return call[T](tab, address+"embed.js", function, append([]any{assets}, arguments...)...)
}

// Visit opens the page, and waits for its first results.
func Visit(tab context.Context, address string) error {
	_, err := call[bool](tab, address, "settled")
	return err
}

// Edit is the time from an edit to its result, and the memory taken by then.
type Edit struct {
	Seconds float64 `json:"seconds"`
	Bytes   int     `json:"bytes"`
}

// MeasureEdits changes a constant of a shader in the page's editor so many times.
// The memory is the page's and its worker's.
func MeasureEdits(tab context.Context, address string, count int) ([]Edit, error) {
	return call[[]Edit](tab, address, "measureEdits", editedVersions(count))
}

func editedVersions(count int) []string {
	versions := make([]string, count)
	for i := range versions {
		versions[i] = strings.Replace(editedShader, "EDIT", fmt.Sprint(i), 1)
	}
	return versions
}

// LoadedBase is the seconds from picking a base to the first results under it, and some edits after that.
type LoadedBase struct {
	ToStatistics float64 `json:"toStatistics"`
	ToCounts     float64 `json:"toCounts"`
	Edits        []Edit  `json:"edits"`
}

// MeasureBaseInPage gives it a whole nir_opt_algebraic.py, and then edits a shader as MeasureEdits does.
func MeasureBaseInPage(tab context.Context, address, base string, edits int) (LoadedBase, error) {
	return call[LoadedBase](tab, address, "measureBaseInPage", base, editedVersions(edits))
}

// MeasureRule runs a corpus in the page, and then enters a rule. The memory is the largest worker's.
func MeasureRule(tab context.Context, address string, sources []experiment.Source, rule string) (Edit, error) {
	return call[Edit](tab, address, "measureRule", sources, rule)
}

// Table is the longest task, in seconds, in each way of working a table of so many rows.
type Table struct {
	Rows                 int
	Sort, Scroll, Search float64
}

// MeasureTable runs a rule over so many generated shaders in the page, on three platforms, and works the table.
func MeasureTable(tab context.Context, address string, shaders int, rule string) (Table, error) {
	return call[Table](tab, address, "measureTable", shaders, rule, experiment.UsualPlatforms[1:])
}

// call opens an address in a fresh tab, and runs a function of measure.js there.
func call[T any](tab context.Context, address, function string, arguments ...any) (result T, err error) {
	list, err := json.Marshal(append([]any{}, arguments...))
	if err != nil {
		return result, err
	}
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: measureScript}
	_, err = chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, script)
	if err != nil {
		return result, err
	}
	if err := chromedp.Do(tab, chromedp.EmulateViewport(1440, 900), chromedp.Navigate(address)); err != nil {
		return result, err
	}
	return chromedp.Run(tab, chromedp.Evaluate[T](fmt.Sprintf("%s(...%s)", function, list), chromedp.EvalAwaitPromise))
}
