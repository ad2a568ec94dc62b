package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/chromedp/chromedp"

	"nirlab/lab/experiment"
)

//go:embed measure.js
var measureScript string

// Measured is what a worker made of some sources.
type Measured struct {
	// Seconds run from starting the worker to its last reply.
	Seconds float64 `json:"seconds"`
	// Stages holds the JSON of each source's stages, with their figures.
	Stages []string `json:"stages"`
}

// Measure compiles sources on one worker of the site at an address, which ends in a slash.
func Measure(tab context.Context, site string, sources []experiment.Source, platform string) (Measured, error) {
	list, err := json.Marshal(sources)
	if err != nil {
		return Measured{}, err
	}
	// Any file gives the tab the site's origin; the page itself would start a second worker.
	if err := chromedp.Do(tab, chromedp.Navigate(site+"style.css")); err != nil {
		return Measured{}, err
	}
	script := fmt.Sprintf("%s\nmeasure(%s, %q)", measureScript, list, platform)
	return chromedp.Run(tab, chromedp.Evaluate[Measured](script, chromedp.EvalAwaitPromise))
}
