package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"os"
	"strings"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/access"
	"github.com/loeve-fda/loeve/internal/memory"
	"github.com/loeve-fda/loeve/internal/service"
)

func remote(address string) *client.Client {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	return &client.Client{URL: address, Key: os.Getenv("LOEVE_KEY")}
}

// connect returns a client of the server that was named, or else of one that it starts in this
// process on a temporary store.
func connect(ctx context.Context, f *flags) (c *client.Client, stop func(), err error) {
	if f.server != "" {
		return remote(f.server), func() {}, nil
	}
	config, key := service.Defaults(), rand.Text() // the key keeps the machine's other users out
	config.Addr, config.DrainTimeout, config.JobTimeLimit, config.MaxBody = "127.0.0.1:0", 0, math.MaxInt64, 1<<40
	if config.Keys, err = access.ParseKeys("cli:" + key); err != nil {
		return nil, nil, err
	}
	if config.DataDir, err = os.MkdirTemp("", "loeve"); err != nil {
		return nil, nil, err
	}
	server, err := service.Start(ctx, config, slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(config.DataDir))
	}
	memory.LimitHeap(server.MemoryLimit)
	return &client.Client{URL: server.URL, Key: key}, func() {
		http.DefaultClient.CloseIdleConnections() // the server would wait for one that was dialled but never used
		_ = server.Stop()                         // nothing in the store is kept
		_ = os.RemoveAll(config.DataDir)
	}, nil
}
