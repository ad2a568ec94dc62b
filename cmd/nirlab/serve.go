package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"nirlab/internal/local"
	"nirlab/lab/endpoint"
)

// embedded holds the site under site/files, if it was built before the command.
//
//go:embed site
var embedded embed.FS

// newServer frees the connection, and the memory, of a client that stops sending or stops reading.
func newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      3 * time.Minute, // the engine takes this long at 130 kbit/s
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
}

func serveCommand() *cobra.Command {
	var (
		address, data, baseURL string
		perMinute              int
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground and the snapshot endpoint",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkBaseURL(baseURL); baseURL != "" && err != nil {
				return err
			}
			site, err := fs.Sub(embedded, "site/files")
			if err != nil {
				return err
			}
			files, err := siteHandler(site)
			err = errors.Join(err, folderStore(data).prepare(cmd.ErrOrStderr()))
			if err != nil {
				return failure{err}
			}
			handler := endpoint.New(endpoint.Config{
				Store:   folderStore(data),
				BaseURL: baseURL,
				Site:    files,
				Wait:    newRateLimit(perMinute).wait,
				Page:    func(context.Context) ([]byte, error) { return fs.ReadFile(site, "index.html") },
				Log:     func(err error) { cmd.PrintErrln("nirlab:", err) },
			})
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return failure{fmt.Errorf("%w; choose another address with --addr", err)}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "nirlab is at http://%s/ (Ctrl+C stops it)\n", listener.Addr())
			return serveUntilInterrupted(cmd.Context(), listener, handler)
		},
	}
	cmd.Flags().StringVar(&address, "addr", local.Address, "the `host:port` to listen on; port 0 picks a free one")
	cmd.Flags().StringVar(&data, "data", "nirlab-data", "keep snapshots in the folder `DIR`")
	cmd.Flags().StringVar(&baseURL, "base-url", "",
		"the public `URL` to use in links (default: the one that each request names)")
	cmd.Flags().IntVar(&perMinute, "rate", 30, "let each address post `N` snapshots a minute; 0 for no limit")
	return cmd
}

func serveUntilInterrupted(ctx context.Context, listener net.Listener, handler http.Handler) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := newServer(handler)
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports how it ended
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return failure{err}
	}
	return nil
}
