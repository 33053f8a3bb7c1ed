// Command server runs the Loeve service. Run it with --help for its settings.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/service"
	"github.com/loeve-fda/loeve/internal/version"
)

func main() {
	settings, err := parseSettings(os.Args[1:], os.Getenv)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return
	case err != nil:
		fmt.Fprintln(os.Stderr, "loeve:", err)
		os.Exit(2)
	case settings.showVersion:
		fmt.Println(version.String())
		return
	}
	if err := serve(settings); err != nil {
		fmt.Fprintln(os.Stderr, "loeve:", err)
		os.Exit(1)
	}
}

func serve(settings settings) error {
	options := &slog.HandlerOptions{Level: settings.logLevel}
	log := slog.New(slog.NewTextHandler(os.Stderr, options))
	if settings.logFormat == "json" {
		log = slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	memory.TuneCollector()
	server, err := service.Start(ctx, settings.Config, log)
	if err != nil {
		return err
	}
	memory.LimitHeap(server.MemoryLimit)
	debug.FreeOSMemory() // what reading the spec took
	store := settings.DataDir
	if settings.NATSURL != "" {
		store = "NATS" // the URL may hold a password
	}
	log.Info("listening", "url", server.URL, "store", store, "version", version.String())
	select {
	case <-ctx.Done():
	case err = <-server.Failed:
	}
	stop() // a second signal ends the process at once
	log.Info("draining")
	return errors.Join(err, server.Stop())
}
