package main

import (
	"context"
	"errors"
	"os"

	"nirlab/build/internal/browser"
)

// withBase times loading a rule file in Chromium, and the corpus with it natively.
func (b *benchmark) withBase(ctx context.Context) error {
	if b.base == "" {
		return nil
	}
	text, err := os.ReadFile(b.base)
	if err != nil {
		return err
	}
	_, err = b.inChromium(ctx, func(tab context.Context, site string) error {
		seconds, err := browser.MeasureBase(tab, b.dir, site, b.platform, string(text))
		if err == nil {
			b.note("Chromium, loading the base", seconds, "s")
		}
		return err
	})
	return errors.Join(err, b.native(1, overBase, "--base", b.base))
}
