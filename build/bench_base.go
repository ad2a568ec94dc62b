package main

import (
	"context"
	"errors"
	"os"
	"slices"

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
	return errors.Join(err, b.baseInPage(ctx, string(text)), b.native(1, overBase, "--base", b.base))
}

// baseInPage times it as a user meets it: picked in the page, and then behind each edit.
func (b *benchmark) baseInPage(ctx context.Context, text string) error {
	_, err := b.inChromium(ctx, func(tab context.Context, site string) error {
		loaded, err := browser.MeasureBaseInPage(tab, site, text, max(b.editCount, 1))
		if err != nil {
			return err
		}
		slices.SortFunc(loaded.Edits, bySeconds)
		b.note("picking the base to statistics", loaded.ToStatistics, "s")
		b.note("picking the base to its count of rules", loaded.ToCounts, "s")
		b.note("edit to statistics with the base: median", 1000*loaded.Edits[len(loaded.Edits)/2].Seconds, "ms")
		return nil
	})
	return err
}
