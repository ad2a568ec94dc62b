package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// printer writes a result as text while it comes in, or as JSON at the end.
type printer struct {
	cmd    *cobra.Command
	asJSON bool
	err    error
}

func newPrinter(cmd *cobra.Command, asJSON bool) *printer { return &printer{cmd: cmd, asJSON: asJSON} }

func (p *printer) printf(format string, args ...any) {
	if !p.asJSON && p.err == nil {
		_, p.err = fmt.Fprintf(p.cmd.OutOrStdout(), format, args...)
	}
}

func (p *printer) finish(whole any) error {
	if p.asJSON {
		return printJSON(p.cmd, whole)
	}
	if p.err != nil {
		return failure{p.err}
	}
	return nil
}
