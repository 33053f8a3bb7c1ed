package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
)

// The subjects of an object's chunks and description, as NATS's ADR-20 lays them out.
const (
	chunkSubject = "$O." + blobsBucket + ".C."
	metaSubject  = "$O." + blobsBucket + ".M."
)

// purgePart removes an object without a trace. The client's own Delete leaves a mark for ever, and
// needs room to write it.
func (s *Store) purgePart(ctx context.Context, info *jetstream.ObjectInfo) error {
	if err := s.blobStream.Purge(ctx, jetstream.WithPurgeSubject(metaSubject+base64.URLEncoding.EncodeToString([]byte(info.Name)))); err != nil {
		return err
	}
	return s.blobStream.Purge(ctx, jetstream.WithPurgeSubject(chunkSubject+info.NUID))
}

func (s *Store) sweepOften(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour + rand.N(24*time.Hour)): // every process takes a turn, so each one seldom
		}
		if err := s.sweep(ctx, time.Now().Add(-6*time.Hour)); err != nil && ctx.Err() == nil {
			s.Log.Warn("sweeping unused blobs", "error", err)
		}
	}
}

// sweep removes the objects written before the cutoff that no record names: what a process leaves
// when it dies between writing a blob and its record.
func (s *Store) sweep(ctx context.Context, cutoff time.Time) error {
	if len(s.Usage()) == 0 { // the records may be lost, and about to be restored
		return nil
	}
	objects, err := s.blobs.List(ctx)
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil
	}
	for _, info := range objects {
		name := info.Name[:max(0, strings.LastIndexByte(info.Name, '/'))]
		text, _, _ := strings.Cut(name, "/")
		key, ok := store.ParseKey(text)
		if !ok || info.ModTime.After(cutoff) || s.index.names(key, name) {
			continue
		}
		e, err := s.entry(ctx, key)
		if (err == nil || errors.Is(err, store.ErrNotFound)) && e.Blob.Name != name && e.Spilled.Name != name {
			err = s.purgePart(ctx, info)
		}
		if err != nil {
			return err
		}
	}
	return err
}
